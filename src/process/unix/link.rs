//! The host's end of the socket to a supervisor, and the supervisor's process.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Child;
use std::sync::Arc;

use aioson_protocol::{Order, Report, Start, frame};
use rustix::net::{Shutdown, shutdown};
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::AsyncWriteExt;
use tokio::net::UnixStream;

use super::supervisor::{has_hung_up, spawn};
use super::warden::Warden;
use crate::error::Error;

/// Dropping it closes the socket, at which the supervisor stops the tree.
pub struct Link {
    /// `None` once reaped: from then on its number may be someone else's.
    supervisor: RefCell<Option<Child>>,
    /// In place of that, for a supervisor inside a session's confinement.
    warden: Option<Arc<Warden>>,
    mark: u64,
    socket: UnixStream,
    received: RefCell<Vec<u8>>,
}

impl Link {
    /// `their_end` already holds the command's descriptors.
    pub(super) async fn open(
        supervisor: &Path,
        warden: Option<Arc<Warden>>,
        socket: UnixStream,
        their_end: OwnedFd,
        start: &Start,
    ) -> Result<Self, Error> {
        let message = frame::encode(start).map_err(Error::cannot("describe the command"))?;
        // What fits is there when the supervisor starts, so it need not wait for us.
        let sent = rustix::io::write(&socket, &message).unwrap_or(0);
        let supervisor = match &warden {
            Some(warden) => warden.start_supervisor(their_end).map(|()| None)?,
            None => Some(spawn(supervisor, their_end)?),
        };
        let mut link = Self {
            supervisor: RefCell::new(supervisor),
            warden,
            mark: start.mark,
            socket,
            received: RefCell::default(),
        };
        // A supervisor that is gone is noticed on the reading side.
        let _ = link.socket.write_all(&message[sent..]).await;
        Ok(link)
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

    pub fn stop(&self) {
        let _ = shutdown(&self.socket, Shutdown::Write);
    }

    /// The command may have sent the supervisor SIGSTOP.
    pub fn wake(&self) {
        if let Some(supervisor) = &*self.supervisor.borrow() {
            let _ = kill_process(Pid::from_child(supervisor), Signal::CONT);
        }
    }

    /// Kills what can be found without the supervisor's help, and the supervisor.
    pub fn kill_all(&self) {
        if let Some(supervisor) = &*self.supervisor.borrow() {
            aioson_supervisor::kill_orphans(Pid::from_child(supervisor), self.mark);
        }
        self.reap();
        // In a session's confinement, a supervisor's socket outlasts its tree. So this one is stuck.
        if let Some(warden) = &self.warden
            && !has_hung_up(&self.socket)
        {
            warden.close();
        }
    }

    /// Waits for the supervisor to close its end, which it does last of all, and reaps it.
    pub async fn clear_away(&self) {
        self.wake();
        while self.next_report().await.is_some() {}
        self.reap();
    }

    /// The kill makes sure that the wait is short.
    fn reap(&self) {
        if let Some(mut supervisor) = self.supervisor.take() {
            let _ = supervisor.kill();
            let _ = supervisor.wait();
        }
    }
}

impl Drop for Link {
    /// There is a supervisor left only after a panic. It stops its tree in its own time.
    fn drop(&mut self) {
        if let Some(mut supervisor) = self.supervisor.take() {
            let _ = std::thread::Builder::new().spawn(move || supervisor.wait());
        }
    }
}
