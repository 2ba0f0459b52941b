//! Secrets that only their surroundings give away.
//!
//! ```text
//! trigger → reader → cue, layout and value → features → rules, in order → verdict
//! ```
//!
//! A reader, in `read/`, knows one family of syntaxes. It finds where a value lies and judges nothing.
//! The rules, in `judge/`, know no syntax. The first that applies decides, and is the explanation.

mod awaited;
mod candidate;
mod context_scan;
mod judge;
mod key;
mod read;
mod vocabulary;

pub use context_scan::{ContextScan, Read};
pub use judge::{is_distinctive, is_unfilled, names_a_secret};
pub use read::{LaterLines, at_key, before_host, triggers};
pub use vocabulary::stems;
