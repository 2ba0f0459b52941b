//! The host's end of the socket to a supervisor, and the supervisor's process.

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use aioson_protocol::{Order, Purpose, Report, Start, descriptors, frame};
use rustix::net::{Shutdown, shutdown};
use rustix::process::Signal;
use tokio::io::AsyncWriteExt;
use tokio::net::unix::pipe::Receiver;

use super::OPEN_PIPES;
use super::cleanup_process::CleanupProcess;
use super::spares::{self, Kind};
use super::supervisor::{Supervisor, has_hung_up};
use crate::error::Error;

/// Dropping it closes the socket, at which the supervisor stops the tree.
pub struct Link {
    /// `None` once reaped: from then on its number may be someone else's.
    supervisor: RefCell<Option<Supervisor>>,
    /// In place of that, for a supervisor inside a session's confinement.
    cleanup: Option<Arc<CleanupProcess>>,
    mark: u64,
    /// Watched as a pipe is, only for reading. Otherwise the supervisor's every read would wake this thread.
    socket: Receiver,
    received: RefCell<Vec<u8>>,
    /// What the supervisor's next command could be, and the socket for it.
    next: Cell<Option<(Kind, UnixStream)>>,
    /// Whether it has said that it takes one.
    is_ready: Cell<bool>,
}

impl Link {
    /// `ends` are the descriptors that `start` lists.
    pub(super) async fn open(
        executable: &Path,
        cleanup: Option<Arc<CleanupProcess>>,
        mut start: Start,
        ends: &[BorrowedFd<'_>],
    ) -> Result<Self, Error> {
        let no_pipes = Error::cannot(OPEN_PIPES);
        let kind = cleanup.is_none().then(|| Kind::needed_for(&start));
        let may_go_on = kind.is_some() && !start.changes_supervisor();
        let next = may_go_on.then(UnixStream::pair).transpose();
        let (our_next, their_next) = next.map_err(&no_pipes)?.unzip();
        let mut ends = ends.to_vec();
        if let Some(their_next) = &their_next {
            start.descriptors.push(Purpose::Next);
            ends.push(their_next.as_fd());
        }
        let message = frame::encode(&start).map_err(Error::cannot("describe the command"))?;

        let send = |socket| send_first_message(socket, &ends, &message);
        let spare = kind.and_then(spares::take);
        // A spare that was killed while it waited has heard nothing, and a new one takes its place.
        let woken = spare.and_then(|(spare, socket)| Some((Some(spare), send(socket).ok()?)));
        let (supervisor, (socket, unsent)) = match woken {
            Some(woken) => woken,
            None => {
                let (ours, theirs) = UnixStream::pair().map_err(&no_pipes)?;
                // What fits is there when the supervisor starts, so it need not wait for us.
                let sent = send(ours).map_err(&no_pipes)?;
                (
                    start_supervisor(executable, cleanup.as_deref(), theirs)?,
                    sent,
                )
            }
        };
        let link = Self {
            supervisor: RefCell::new(supervisor),
            cleanup,
            mark: start.mark,
            socket,
            received: RefCell::default(),
            next: Cell::new(kind.zip(our_next)),
            is_ready: Cell::new(false),
        };
        if !unsent.is_empty() {
            link.send_rest(unsent).await.map_err(&no_pipes)?;
        }
        Ok(link)
    }

    async fn send_rest(&self, unsent: &[u8]) -> io::Result<()> {
        let socket = self.socket.as_fd().try_clone_to_owned()?;
        let mut writer = tokio::net::UnixStream::from_std(socket.into())?;
        // A supervisor that is gone is noticed on the reading side.
        let _ = writer.write_all(unsent).await;
        Ok(())
    }

    /// `None` once the supervisor has gone. Safe to cancel.
    pub async fn next_report(&self) -> Option<Report> {
        loop {
            if let Some(report) = frame::take(&mut self.received.borrow_mut()) {
                if matches!(report, Ok(Report::Ready)) {
                    self.is_ready.set(true);
                }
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

    pub fn stop(&self) {
        let _ = shutdown(&self.socket, Shutdown::Write);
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
        if let Some(cleanup) = &self.cleanup
            && !has_hung_up(&self.socket)
        {
            cleanup.close();
        }
    }

    /// Keeps the supervisor as a spare, or else waits for it to close its end, which it does last of
    /// all, and reaps it.
    pub async fn clear_away(&self) {
        if !self.is_ready.get() {
            self.wake();
        }
        while !self.is_ready.get() && self.next_report().await.is_some() {}
        let next = self.next.take().filter(|_| self.is_ready.get());
        match (self.supervisor.take(), next) {
            (Some(supervisor), Some((kind, socket))) => spares::keep(supervisor, kind, socket),
            (Some(supervisor), None) => supervisor.kill(),
            (None, _) => {}
        }
    }
}

/// Returns the socket, now watched, and the part of `message` for which it had no room.
fn send_first_message<'a>(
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

/// `None` for a cleanup process's, which is not our child.
fn start_supervisor(
    executable: &Path,
    cleanup: Option<&CleanupProcess>,
    control: UnixStream,
) -> Result<Option<Supervisor>, Error> {
    match cleanup {
        Some(cleanup) => cleanup.start_supervisor(control.into()).map(|()| None),
        None => Supervisor::start(executable, control.into()).map(Some),
    }
}
