//! Replaces secrets with `[REDACTED]`.
//!
//! The detectors (`tokens`, `context`, `private_key`, `known`, `patterns`) are pure functions of some
//! whole lines, and note what they find in a `Scan`. [`Rules`] runs them. [`Redactor`] feeds them a
//! stream in a way that gives the same text however the stream is chunked.

mod context;
mod known;
mod patterns;
mod private_key;
mod rows;
mod rules;
mod scan;
mod shape;
mod stream;
mod tokens;
mod visible;

use std::collections::BTreeMap;

pub use known::holds_secret;
pub use patterns::Patterns;
pub use rules::{RedactOptions, Rules};
pub use stream::Redactor;

pub const MASK: &str = "[REDACTED]";

/// How many masks each rule made.
pub type Counts = BTreeMap<&'static str, u64>;
