//! The host's hold on the process that keeps a session's confinement.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use aioson_protocol::confinement::Confine;
use aioson_protocol::{Purpose, Report, Start, descriptors, frame};
use rustix::process::Signal;

use super::supervisor::{Supervisor, has_hung_up};
use crate::error::Error;
use crate::lock::lock;

/// For setting up, which takes milliseconds, and for taking a call.
const PATIENCE: Duration = Duration::from_secs(10);

/// Dropping it ends the confinement.
pub struct CleanupProcess {
    /// `None` once reaped.
    process: Mutex<Option<Supervisor>>,
    control: UnixStream,
    calls: UnixStream,
}

impl CleanupProcess {
    /// Returns when it takes calls. `proxy` is the socket on which the proxy awaits its listeners.
    pub fn start(
        supervisor: &Path,
        confine: Confine,
        proxy: Option<OwnedFd>,
    ) -> Result<Self, Error> {
        let cannot = Error::cannot("set up the session's confinement");
        let (control, their_control) = UnixStream::pair().map_err(&cannot)?;
        let (calls, their_calls) = UnixStream::pair().map_err(&cannot)?;
        let cleanup = Self {
            process: Mutex::new(Some(Supervisor::start(supervisor, their_control.into())?)),
            control,
            calls,
        };
        let failure = match cleanup.set_up(confine, their_calls.into(), proxy) {
            Ok(Report::Ready) => return Ok(cleanup),
            Ok(Report::NotStarted(reason)) => Error::NotStarted(reason),
            Ok(_) => Error::NotStarted(aioson_protocol::MISMATCH.into()),
            Err(error) => cannot(error),
        };
        cleanup.close();
        Err(failure)
    }

    fn set_up(
        &self,
        confine: Confine,
        calls: OwnedFd,
        proxy: Option<OwnedFd>,
    ) -> io::Result<Report> {
        let mut control = &self.control;
        control.set_read_timeout(Some(PATIENCE))?;
        self.calls.set_write_timeout(Some(PATIENCE))?;
        let mut sent = vec![(Purpose::Calls, calls.as_fd())];
        sent.extend(proxy.iter().map(|proxy| (Purpose::Proxy, proxy.as_fd())));
        let (descriptors, ends): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
        descriptors::send(control, &ends)?;
        control.write_all(&frame::encode(&Start {
            descriptors,
            confine: Some(confine),
            ..Start::default()
        })?)?;

        let mut received = Vec::new();
        loop {
            let mut byte = [0];
            control.read_exact(&mut byte)?;
            received.extend(byte);
            if let Some(report) = frame::take(&mut received) {
                return report;
            }
        }
    }

    pub fn takes_calls(&self) -> bool {
        !has_hung_up(&self.calls)
    }

    /// Has a supervisor started inside the confinement, with this as its control socket.
    pub(super) fn start_supervisor(&self, control: OwnedFd) -> Result<(), Error> {
        descriptors::send(&self.calls, &[control.as_fd()]).map_err(Error::cannot(
            "start the command in the session's confinement",
        ))
    }

    /// Kills all that is in the confinement, and returns when that and its folders have gone.
    pub fn close(&self) {
        let _ = self.calls.shutdown(Shutdown::Both);
        // The lock is held throughout, so that a second caller waits too.
        let mut process = lock(&self.process);
        if let Some(process) = process.take() {
            process.signal(Signal::TERM);
            process.signal(Signal::CONT);
            process.wait();
        }
    }
}
