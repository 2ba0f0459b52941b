//! What redaction and summaries both need to know about text: bytes, encodings, terminal escape
//! sequences, a map of classes of bytes, and a search for many literals at once.

mod byte_set;
mod bytes;
pub mod classes;
pub mod decode;
pub mod escape;
pub mod literals;
#[cfg(target_arch = "x86_64")]
mod vector;
pub mod work;

pub use byte_set::ByteSet;
pub use bytes::*;

/// What stands in place of a secret. Redaction writes it, and no summary cuts through it.
pub const MASK: &str = "[REDACTED]";
