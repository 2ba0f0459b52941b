//! What the host and the supervisor say to each other: one line of JSON per message.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The host's first message. One byte goes ahead of it, carrying the descriptors for the command's
/// stdout, its stderr and, if it has input, its stdin.
#[derive(Debug, Serialize, Deserialize)]
pub struct Start {
    pub program: String,
    pub args: Vec<String>,
    /// `None` keeps the directory that the supervisor inherited.
    pub cwd: Option<PathBuf>,
    pub env: Vec<(String, String)>,
    /// From SIGTERM to SIGKILL.
    pub grace: Duration,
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
