//! Starts a command and stops all that descends from it.
//!
//! Each system has a `start`, its pipes, and a `Link` to whatever holds the tree and its deadline.
//! [`Tree`] follows that link in the same way everywhere.

mod launch;
mod tree;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use launch::{Confined, Invocation, Launch};
pub use system::standby::Standby;
pub use system::{InputPipe, OutputPipe, check_length, console_encoding};
pub use tree::{Status, Tree};
#[cfg(unix)]
pub use unix::cleanup_process::CleanupProcess;

use crate::error::Error;

pub type Pipes = launch::Pipes<InputPipe, OutputPipe>;

pub async fn start(launch: Launch<'_>) -> Result<(Tree, Pipes), Error> {
    let (deadline, grace) = (launch.deadline, launch.grace);
    let (link, pipes) = system::start(launch).await?;
    Ok((Tree::new(link, deadline, grace), pipes))
}
