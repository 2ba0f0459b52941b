//! The host's end of the socket to a supervisor, and the supervisor's process.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use aioson_protocol::{Order, Report, Start, descriptors, frame};
use rustix::process::Signal;
use tokio::io::AsyncWriteExt;
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::time::timeout;

use super::cleanup_process::CleanupProcess;
use super::standby::Standby;
use super::supervisor::{Supervisor, has_hung_up};
use crate::error::Error;

/// How long a parked supervisor is watched for its death, before it is trusted like a new one. It
/// usually accepts its command within a tenth of a millisecond.
const ACCEPT_PATIENCE: Duration = Duration::from_millis(250);

/// Where a command's supervisor comes from.
pub(super) enum Source {
    /// It is our child: the parked one if there is any, or else a new one.
    Host(PathBuf, Option<Standby>),
    /// It is forked inside a session's confinement.
    Confinement(Arc<CleanupProcess>),
}

/// Dropping it closes the socket, at which the supervisor stops the tree.
pub struct Link {
    /// `None` if it is not our child, and once reaped: from then on its number may be someone else's.
    supervisor: RefCell<Option<Supervisor>>,
    source: Source,
    mark: u64,
    /// Watched as a pipe is, only for reading. Otherwise the supervisor's every read would wake this thread.
    socket: Receiver,
    received: RefCell<Vec<u8>>,
}

impl Link {
    /// `ends` are the descriptors that `start` lists.
    pub(super) async fn open(
        mut source: Source,
        start: &Start,
        ends: &[BorrowedFd<'_>],
    ) -> Result<Self, Error> {
        let no_pipes = Error::cannot("open the command's pipes");
        let message = frame::encode(start).map_err(Error::cannot("describe the command"))?;
        let link = |supervisor, source, socket| Self {
            supervisor: RefCell::new(supervisor),
            source,
            mark: start.mark,
            socket,
            received: RefCell::default(),
        };

        if let Some((supervisor, socket)) = source.take_parked()
            && let Ok((socket, unsent)) = send_first_part(socket, ends, &message)
        {
            let parked = link(Some(supervisor), source, socket);
            parked.send_rest(unsent).await.map_err(&no_pipes)?;
            match timeout(ACCEPT_PATIENCE, parked.next_report()).await {
                Ok(Some(Report::Accepted)) | Err(_) => return Ok(parked),
                // It was killed before it ran anything, so a new one can take its place.
                Ok(_) => source = parked.source,
            }
        }
        let (ours, theirs) = UnixStream::pair().map_err(&no_pipes)?;
        // What fits is there when the supervisor starts, so it need not wait for us.
        let (socket, unsent) = send_first_part(ours, ends, &message).map_err(&no_pipes)?;
        let new = link(source.start_supervisor(theirs)?, source, socket);
        new.send_rest(unsent).await.map_err(&no_pipes)?;
        Ok(new)
    }

    async fn send_rest(&self, unsent: &[u8]) -> io::Result<()> {
        if !unsent.is_empty() {
            let socket = self.socket.as_fd().try_clone_to_owned()?;
            let mut writer = Sender::from_owned_fd_unchecked(socket)?;
            // A supervisor that is gone is noticed on the reading side.
            let _ = writer.write_all(unsent).await;
        }
        Ok(())
    }

    /// `None` once the supervisor has gone. Safe to cancel.
    pub async fn next_report(&self) -> Option<Report> {
        loop {
            if let Some(report) = frame::take(&mut self.received.borrow_mut()) {
                return report.ok();
            }
            self.socket.readable().await.ok()?;
            let mut received = self.received.borrow_mut();
            received.reserve(1024);
            match self.socket.try_read_buf(&mut *received) {
                Ok(1..) => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Ok(0) | Err(_) => return None,
            }
        }
    }

    /// An order is a few bytes, for which the socket has room.
    pub fn order(&self, order: Order) {
        let _ = rustix::io::write(&self.socket, &frame::encode(&order).unwrap_or_default());
    }

    /// The command may have sent the supervisor SIGSTOP.
    pub fn wake(&self) {
        if let Some(supervisor) = &*self.supervisor.borrow() {
            supervisor.signal(Signal::CONT);
        }
    }

    /// Kills what can be found without the supervisor's help, and the supervisor.
    pub fn kill_all(&self) {
        if let Some(supervisor) = self.supervisor.take() {
            aioson_supervisor::kill_orphans(supervisor.pid(), self.mark);
            supervisor.kill();
        }
        // In a session's confinement, a supervisor's socket outlasts its tree. So this one is stuck.
        if let Source::Confinement(cleanup) = &self.source
            && !has_hung_up(&self.socket)
        {
            cleanup.close();
        }
    }

    /// Waits for the supervisor to close its end, which it does last of all, and reaps it. Then it parks
    /// another for the next call.
    pub async fn clear_away(&self) {
        self.wake();
        while self.next_report().await.is_some() {}
        if let Some(supervisor) = self.supervisor.take() {
            supervisor.kill();
        }
        if let Source::Host(executable, Some(standby)) = &self.source {
            standby.fill(executable);
        }
    }
}

impl Source {
    fn take_parked(&self) -> Option<(Supervisor, UnixStream)> {
        match self {
            Self::Host(_, standby) => standby.as_ref()?.take(),
            Self::Confinement(_) => None,
        }
    }

    /// `None` for one that is not our child.
    fn start_supervisor(&self, control: UnixStream) -> Result<Option<Supervisor>, Error> {
        match self {
            Self::Host(executable, _) => Supervisor::start(executable, control.into()).map(Some),
            Self::Confinement(cleanup) => cleanup.start_supervisor(control.into()).map(|()| None),
        }
    }
}

/// Returns the socket, now watched, and the part of `message` for which it had no room.
fn send_first_part<'a>(
    socket: UnixStream,
    ends: &[BorrowedFd],
    message: &'a [u8],
) -> io::Result<(Receiver, &'a [u8])> {
    socket.set_nonblocking(true)?;
    let socket = Receiver::from_owned_fd_unchecked(socket.into())?;
    // macOS can refuse descriptors that come with more than its small buffer holds.
    let along = if cfg!(target_os = "linux") {
        message
    } else {
        &[]
    };
    let sent = descriptors::send_before(&socket, ends, along)?;
    Ok((socket, &message[sent..]))
}
