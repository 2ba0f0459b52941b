//! Where a stream's redacted text goes, besides its summary.

mod backlog;
mod live;
mod log;
mod log_folder;
mod shown;
mod unread;

pub use live::Live;
pub use log::Log;
pub use log_folder::{LogFolder, OwnedLogs};
pub use unread::Unread;
