//! What redaction and summaries both need to know about text: bytes, encodings, terminal escape
//! sequences, and a search for many literals at once.

mod bytes;
pub mod decode;
pub mod escape;
pub mod literals;
pub mod work;

pub use bytes::*;

/// What stands in place of a secret. Redaction writes it, and no summary cuts through it.
pub const MASK: &str = "[REDACTED]";
