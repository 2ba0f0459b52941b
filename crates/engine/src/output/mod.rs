//! What happens to one of a command's streams. It passes one line of stages, and then goes to sinks:
//!
//! ```text
//! bytes → screen (under `tty`) → decode → redact → clean and summarize ─┬▶ log
//!                                                                       ├▶ unread text
//!                                                                       └▶ live text
//! ```
//!
//! Redaction comes before any cut, so that no cut can halve a secret and hide it from its rule.

mod captured;
mod lines;
mod pipeline;
mod relay;
mod screen;
mod sinks;
mod stages;

pub use captured::Captured;
pub use pipeline::{Pipeline, PipelineSettings};
pub use sinks::{Log, LogFolder, OwnedLogs};
