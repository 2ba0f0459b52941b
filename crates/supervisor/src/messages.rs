//! What the host and the supervisor say to each other: one line of JSON per message.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use serde::{Deserialize, Serialize};

use crate::confinement::Confine;

/// The host's first message. One byte goes ahead of it, carrying the descriptors for the command's
/// stdout, its stderr and, if it has input, its stdin.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Start {
    pub program: String,
    pub args: Vec<String>,
    /// `None` keeps the directory that the supervisor inherited.
    pub cwd: Option<PathBuf>,
    pub env: Vec<(String, String)>,
    /// From SIGTERM to SIGKILL.
    pub grace: Duration,
    pub confine: Option<Confine>,
    /// Work as on a system with no subreaper, so that this way can be tested on Linux.
    pub without_adoption: bool,
}

/// The host's later messages. To stop the tree, it closes its side instead.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Answered by [`Report::Processes`].
    List,
    /// Leave what still runs to itself, even when the host ends.
    Detach,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// Nothing ran, for this reason. No report follows.
    NotStarted(String),
    /// The shell ended.
    Exited {
        code: Option<i32>,
        signal: Option<i32>,
    },
    Processes(Vec<Process>),
    /// No process is left. No report follows.
    Empty,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    pub command: String,
    /// Whether it is known to have the command's stdout or stderr open.
    pub holds_output: bool,
}

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

/// Sends the byte that goes ahead of [`Start`].
pub fn send_pipes(control: &UnixStream, ends: Vec<OwnedFd>) -> io::Result<()> {
    let ends: Vec<BorrowedFd> = ends.iter().map(AsFd::as_fd).collect();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&ends));
    sendmsg(
        control,
        &[IoSlice::new(&[0])],
        &mut attached,
        SendFlags::empty(),
    )?;
    Ok(())
}
