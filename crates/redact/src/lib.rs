//! Replaces secrets with `[REDACTED]`.
//!
//! The detectors (`tokens`, `context`, `private_key`, `encoded`, `known`, `patterns`) read some whole
//! lines, and note what they find in a `Scan`. [`Rules`] runs them. [`Redactor`] feeds them a stream in
//! a way that gives the same text however the stream is chunked, and [`Filter`] decodes it first.

mod built_in;
mod context;
mod dotenv;
mod encoded;
mod explain;
mod filter;
mod fragments;
mod known;
mod masks;
mod names;
mod partial_match;
mod patterns;
mod private_key;
mod rows;
mod rule_id;
mod rules;
mod scan;
mod shape;
mod stream;
mod tokens;
mod unfinished;
mod utf16;
mod visible;
mod window;

pub use aioson_text::MASK;
pub use explain::Decision;
pub use filter::Filter;
pub use known::{
    Known, KnownValues, Origin, holds_secret, known_in_dotenv, known_in_file, known_in_variables,
};
pub use masks::{Counts, count_known_values, write_mask_for};
pub use names::{MaskNote, NameKey, Names, Unusable};
pub use patterns::{BadPattern, Pattern, Patterns};
pub use rules::{RedactOptions, Rules};
pub use stream::Redactor;
pub use unfinished::LastWord;
pub use utf16::{Part, redact_utf16};
