//! Starts a supervisor's process, and tells when it has gone.

use std::io::ErrorKind;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::error::Error;

/// Not its path, or `pkill -f vite` would match it in a project called `vite-app`.
const NAME_IN_LISTINGS: &str = "aioson-supervisor";

/// Whether the other end of a socket is closed.
pub fn has_hung_up(socket: &impl AsFd) -> bool {
    let mut source = [PollFd::new(socket, PollFlags::IN)];
    poll(&mut source, Some(&Timespec::default())).is_ok()
        && source[0].revents().contains(PollFlags::HUP)
}

/// Asks for nothing that would make std fork in place of `posix_spawn`: a fork is slow on a large host.
pub fn spawn(path: &Path, control: OwnedFd) -> Result<Child, Error> {
    let mut command = std::process::Command::new(path);
    command.arg0(NAME_IN_LISTINGS).env_clear();
    command
        .stdin(control)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.spawn().map_err(|error| {
        Error::NotStarted(match error.kind() {
            ErrorKind::WouldBlock => "cannot start the command: too many processes".into(),
            _ => format!("cannot start the supervisor {}: {error}", path.display()),
        })
    })
}
