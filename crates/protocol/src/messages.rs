//! The messages. Paths, arguments and variables are bytes, as the system has them.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::confinement::Confine;
use crate::faults::ProgramFault;
use crate::limits::{Limit, Limits};

/// The host's first message.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Start {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub cwd: OsString,
    pub env: Vec<(OsString, OsString)>,
    /// `None` leaves the host's.
    pub umask: Option<u32>,
    /// What each attached descriptor is for, in order.
    pub descriptors: Vec<Purpose>,
    pub deadline: Deadline,
    /// By `clock::now`. On a busy machine a supervisor can
    /// take long to start, and that must not lengthen the timeout.
    pub sent_at: Duration,
    /// A large random number, by which the command's processes can be told from all others.
    pub mark: u64,
    /// From SIGTERM to SIGKILL.
    pub grace: Duration,
    pub confine: Option<Confine>,
    pub limits: Limits,
}

impl Start {
    /// Whether the supervisor must call `setsid`. Only a session can own a terminal, and a confined
    /// command must not be able to join one of the host's process groups.
    pub fn needs_session(&self) -> bool {
        self.has_terminal() || self.confine.is_some()
    }

    pub fn has_terminal(&self) -> bool {
        self.descriptors.contains(&Purpose::Terminal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// The command gets it under this number.
    Inherited(i32),
    /// The reading end of an output stream. The supervisor only watches it for its end.
    Output,
    /// The command's controlling terminal.
    Terminal,
    /// A socket to the host's proxy, which is sent a listener for each of [`Confine::listeners`].
    /// It is held open for as long as the confinement lasts.
    Proxy,
    /// With this there is no command: the confinement is kept for a session. The socket brings the
    /// control socket of each call.
    Calls,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Deadline {
    /// From the moment that the host sends it. `None` is never.
    pub after: Option<Duration>,
    /// What must have happened by then, or the tree is stopped.
    pub goal: Goal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    ShellExited,
    /// The shell has exited, and no process has its output open.
    OutputClosed,
    #[default]
    TreeEmpty,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Order {
    /// Answered by [`Report::Processes`].
    List,
    /// Answered by [`Report::WaitsForInput`].
    LookForPrompt,
    /// Leave what still runs to itself, even when the host ends.
    Detach,
    /// Send the signal of this number to the foreground processes, as a terminal does for Ctrl-C.
    /// Without a terminal, those are the shell's process group.
    Signal(i32),
    /// Stop the tree. A host that closes its socket, or dies, has the same effect.
    Stop,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// Nothing ran, for this reason. No report follows.
    NotStarted(String),
    /// The same, where the fault was the program's.
    ProgramFailed(ProgramFault, String),
    /// A session's confinement takes calls.
    Ready,
    /// The command has arrived, and is started next. If the supervisor dies before this, nothing ran.
    Accepted,
    /// The system refused to let the supervisor adopt orphans, so a daemon can escape.
    CannotAdopt,
    Exited(Exit),
    /// The [`Goal`] was reached in time, so the deadline is lifted.
    GoalReached,
    Processes(Vec<Process>),
    WaitsForInput(bool),
    /// The tree is being stopped: at the deadline, at a limit, or at the host's wish.
    Stopping(Stop),
    /// No process is left.
    Empty,
    /// The command's temporary files are gone too. No report follows.
    Done,
}

/// How the shell ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    pub code: Option<i64>,
    /// Its name, since the numbers differ between systems.
    pub signal: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub timed_out: bool,
    pub limit_exceeded: Option<Limit>,
    /// What had outlived the shell, if the shell had exited by itself.
    pub leftovers: Option<Vec<Process>>,
}

/// Its command line is not redacted yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    pub command: String,
    /// Whether it is known to have the command's stdout or stderr open.
    pub holds_output: bool,
}

/// A fork bomb must not flood a list of processes.
pub const MOST_PROCESSES_LISTED: usize = 100;
