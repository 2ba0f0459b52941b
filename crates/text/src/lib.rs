//! What redaction and summaries both need to know about text, as bytes that are mostly UTF-8.
//!
//! | Module | Role |
//! |---|---|
//! | [`decode`] | Turns a program's bytes into UTF-8 |
//! | [`escape`] | Tells where a terminal's escape sequence ends |
//! | [`literals`] | Finds hundreds of short strings in one pass |
//! | [`classes`] | Finds runs of one class of bytes, such as base64 |
//! | [`work`] | Counts the bytes that are read, so that a test needs no stopwatch |
//!
//! The functions at the top level move about in a line and compare words.
//!
//! ```
//! use aioson_text::literals::Literals;
//! use aioson_text::{line_start, next_line};
//!
//! let text = b"ok 1\nFAIL totals\nok 3\n";
//! let found = Literals::new(&[b"error", b"fail"]).candidates(text);
//! let [(position, which)] = found[..] else { panic!() };
//!
//! assert_eq!(which, 1);
//! assert_eq!(&text[line_start(text, position)..next_line(text, position)], b"FAIL totals\n");
//! ```

mod byte_set;
mod bytes;
pub mod classes;
pub mod decode;
pub mod escape;
pub mod literals;
pub mod mask;
#[cfg(target_arch = "x86_64")]
mod vector;
pub mod work;

pub use byte_set::ByteSet;
pub use bytes::*;
pub use mask::{MASK, MASK_START};
