//! Starts a command and stops all that descends from it. Each system has its own [`Tree`] and [`Pipe`],
//! with the same methods.

use std::path::Path;
use std::time::Duration;

use aioson_supervisor::confinement::Confine;

use crate::options::Command;

mod shell_family;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use shell_family::ShellFamily;
#[cfg(unix)]
pub use unix::{Pipe, Tree, check_length, start};
#[cfg(windows)]
pub use windows::{Pipe, Tree, check_length, start};

pub struct Launch<'a> {
    pub command: &'a Command,
    /// `None` is the system's own shell.
    pub shell: Option<&'a str>,
    /// Absolute.
    pub cwd: &'a Path,
    pub env: Vec<(String, String)>,
    pub input: Option<Vec<u8>>,
    /// How long a process has to end by itself before it is killed.
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "a job ends its processes at once")
    )]
    pub grace: Duration,
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "a job does the supervisor's work")
    )]
    pub supervisor: &'a Path,
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "only Linux gets a plan to confine")
    )]
    pub confine: Option<Confine>,
}

pub struct Started {
    pub tree: Tree,
    pub stdout: Pipe,
    pub stderr: Pipe,
}

/// How the shell ended.
#[derive(Clone, Default)]
pub struct Exit {
    pub code: Option<i64>,
    pub signal: Option<String>,
}

/// A process that outlived the shell. Its command line is not redacted yet.
pub struct Process {
    pub pid: u32,
    pub command: String,
    pub holds_output: bool,
}

/// For what no event announces: asks `done` at pauses that double from a millisecond to `longest_pause`.
async fn poll_until(longest_pause: Duration, mut done: impl FnMut() -> bool) {
    let mut pause = Duration::from_millis(1);
    while !done() {
        tokio::time::sleep(pause).await;
        pause = longest_pause.min(pause * 2);
    }
}
