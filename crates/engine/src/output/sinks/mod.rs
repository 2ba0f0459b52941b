//! Where a stream's redacted text goes: to what is [`Kept`] of it, and to a [`Live`] listener.

mod backlog;
mod kept;
mod live;
mod log;
mod log_folder;
mod shown;
mod unread;

pub use kept::Kept;
pub use live::Live;
pub use log::Log;
pub use log_folder::{LogFolder, OwnedLogs};
pub use unread::Unread;
