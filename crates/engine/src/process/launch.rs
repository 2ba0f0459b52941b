//! All that a system needs to know to start a command.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use aioson_protocol::Deadline;
#[cfg(unix)]
use aioson_protocol::confinement::Confine;
use aioson_protocol::limits::Limits;

use super::system::standby::Standby;
use crate::spec::{Stdin, TerminalSize};

pub struct Launch<'a> {
    pub invocation: Invocation<'a>,
    /// Absolute.
    pub cwd: &'a Path,
    pub env: Vec<(OsString, OsString)>,
    /// `None` leaves the host's.
    pub umask: Option<u32>,
    /// Only an open one gets a pipe.
    pub stdin: Stdin,
    /// Stderr goes into stdout.
    pub merged: bool,
    /// It takes the place of all three pipes.
    pub terminal: Option<TerminalSize>,
    /// Further descriptors for the command, each with the number that it gets.
    #[cfg(unix)]
    pub side_channels: Vec<(i32, std::os::fd::OwnedFd)>,
    pub deadline: Deadline,
    /// How long a process has to end by itself before it is killed.
    pub grace: Duration,
    pub supervisor: &'a Path,
    /// Where a supervisor may be parked already, and where one is parked afterwards.
    pub standby: Option<&'a Standby>,
    pub confined: Confined,
    pub limits: Limits,
}

pub enum Confined {
    No,
    /// With the socket on which its proxy awaits the listeners, if it has one.
    #[cfg(unix)]
    Alone(Box<Confine>, Option<std::os::fd::OwnedFd>),
    /// Together with the other calls of its session.
    #[cfg(unix)]
    Within(std::sync::Arc<super::unix::cleanup_process::CleanupProcess>),
}

pub enum Invocation<'a> {
    /// A line for a shell. `None` is the system's own.
    Line {
        line: &'a str,
        shell: Option<&'a str>,
    },
    /// A line into which a session has put commands of its own.
    #[cfg(windows)]
    Wrapped { line: String, shell: Option<String> },
    /// A program and its arguments.
    Words(Vec<OsString>),
}

/// The host's ends of the command's stdio.
pub struct Pipes<Input, Output> {
    pub stdin: Option<Input>,
    pub stdout: Output,
    /// `None` if it goes into stdout.
    pub stderr: Option<Output>,
}
