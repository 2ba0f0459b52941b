//! Replaces secrets with `[REDACTED]`.
//!
//! The detectors (`tokens`, `context`, `private_key`, `known`, `patterns`) are pure functions of some
//! whole lines, and note what they find in a `Scan`. [`Rules`] runs them. [`Redactor`] feeds them a
//! stream in a way that gives the same text however the stream is chunked.

mod context;
mod filter;
mod known;
mod partial_match;
mod patterns;
mod private_key;
mod rows;
mod rules;
mod scan;
mod shape;
mod stream;
mod tokens;
mod unfinished;
mod utf16;
mod visible;

use std::collections::BTreeMap;

pub use aioson_text::MASK;
pub use filter::Filter;
pub use known::holds_secret;
pub use patterns::{BadPattern, Pattern, Patterns};
pub use rules::{RedactOptions, Rules};
pub use stream::Redactor;
pub use unfinished::LastWord;
pub use utf16::redact_utf16;

/// How many masks each rule made.
pub type Counts = BTreeMap<&'static str, u64>;
