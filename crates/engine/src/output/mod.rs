//! What happens to one of a command's streams: decode, redact, then summarize, log and forward.
//! A terminal's output is first played on a screen.
//!
//! Redaction comes before any cut, so that no cut can halve a secret and hide it from its rule.

mod backlog;
mod captured;
mod lines;
mod log;
mod log_folder;
mod pipeline;
mod relay;
mod screen;
mod shown;
mod unread;

pub use captured::Captured;
pub use log::Log;
pub use log_folder::{LogFolder, OwnedLogs};
pub use pipeline::Pipeline;
pub use screen::Screen;
