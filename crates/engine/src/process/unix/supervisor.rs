//! Starts a supervisor's process, and tells when it has gone.

use std::io::ErrorKind;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use crate::error::Error;

/// Not its path, or `pkill -f vite` would match it in a project called `vite-app`.
const NAME_IN_LISTINGS: &str = "aioson-supervisor";

/// Whether the other end of a socket is closed.
pub fn has_hung_up(socket: &impl AsFd) -> bool {
    let mut source = [PollFd::new(socket, PollFlags::IN)];
    poll(&mut source, Some(&Timespec::default())).is_ok()
        && source[0].revents().contains(PollFlags::HUP)
}

/// A supervisor's process. Dropping it leaves it to end in its own time, when it finds its sockets closed.
pub struct Supervisor {
    /// `None` only while it is being dropped.
    process: Option<Child>,
    pid: Pid,
}

impl Supervisor {
    /// Asks for nothing that would make std fork in place of `posix_spawn`: a fork is slow on a large host.
    pub fn start(executable: &Path, control: OwnedFd) -> Result<Self, Error> {
        let mut command = std::process::Command::new(executable);
        command.arg0(NAME_IN_LISTINGS).env_clear();
        command
            .stdin(control)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let process = command.spawn().map_err(|error| {
            Error::NotStarted(match error.kind() {
                ErrorKind::WouldBlock => "cannot start the command: too many processes".into(),
                _ => format!(
                    "cannot start the supervisor {}: {error}",
                    executable.display()
                ),
            })
        })?;
        Ok(Self {
            pid: Pid::from_child(&process),
            process: Some(process),
        })
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    /// The system may refuse, as it does once the host has given up root.
    pub fn signal(&self, signal: Signal) {
        let _ = kill_process(self.pid, signal);
    }

    /// Returns when it has been reaped.
    pub fn kill(self) {
        self.signal(Signal::KILL);
        self.wait();
    }

    pub fn wait(mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.wait();
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = std::thread::Builder::new().spawn(move || process.wait());
        }
    }
}
