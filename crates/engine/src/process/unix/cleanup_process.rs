//! The host's hold on the process that keeps a session's confinement.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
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
const SET_UP: &str = "set up the session's confinement";

/// Dropping it ends the confinement.
pub struct CleanupProcess {
    /// `None` once reaped.
    process: Mutex<Option<Supervisor>>,
    control: UnixStream,
    /// To the fork server that takes the calls now. An earlier one retires when its socket is dropped.
    calls: Mutex<UnixStream>,
}

impl CleanupProcess {
    /// Returns when it takes calls. `proxy` is the socket on which the proxy awaits its listeners.
    pub fn start(
        supervisor: &Path,
        confine: &Confine,
        proxy: Option<OwnedFd>,
    ) -> Result<Self, Error> {
        let (control, their_control) = UnixStream::pair().map_err(Error::cannot(SET_UP))?;
        let process = Supervisor::start(supervisor, their_control.into())?;
        match start_fork_server(&control, confine, proxy) {
            Ok(calls) => Ok(Self {
                process: Mutex::new(Some(process)),
                control,
                calls: Mutex::new(calls),
            }),
            Err(error) => {
                end(process);
                Err(error)
            }
        }
    }

    /// Later calls run under `confine`, and those that are running go on as they are.
    pub fn replace_fork_server(
        &self,
        confine: &Confine,
        proxy: Option<OwnedFd>,
    ) -> Result<(), Error> {
        let calls = start_fork_server(&self.control, confine, proxy)?;
        *lock(&self.calls) = calls;
        Ok(())
    }

    /// For terms that differ from the present ones only in their listeners and names.
    pub fn update_network(&self, confine: &Confine) -> Result<(), Error> {
        send_terms(&self.control, confine, Vec::new())
    }

    pub fn takes_calls(&self) -> bool {
        !has_hung_up(&*lock(&self.calls))
    }

    /// Has a supervisor started inside the confinement, with this as its control socket.
    pub(super) fn start_supervisor(&self, control: OwnedFd) -> Result<(), Error> {
        descriptors::send(&*lock(&self.calls), &[control.as_fd()]).map_err(Error::cannot(
            "start the command in the session's confinement",
        ))
    }

    /// Kills all that is in the confinement, and returns when that and its folders have gone.
    pub fn close(&self) {
        let _ = lock(&self.calls).shutdown(Shutdown::Both);
        // The lock is held throughout, so that a second caller waits too.
        let mut process = lock(&self.process);
        if let Some(process) = process.take() {
            end(process);
        }
    }
}

fn end(process: Supervisor) {
    process.signal(Signal::TERM);
    process.signal(Signal::CONT);
    process.wait();
}

/// Returns the socket on which it takes calls.
fn start_fork_server(
    control: &UnixStream,
    confine: &Confine,
    proxy: Option<OwnedFd>,
) -> Result<UnixStream, Error> {
    let cannot = Error::cannot(SET_UP);
    let (calls, their_calls) = UnixStream::pair().map_err(&cannot)?;
    calls.set_write_timeout(Some(PATIENCE)).map_err(&cannot)?;
    let mut sent = vec![(Purpose::Calls, their_calls.as_fd())];
    sent.extend(proxy.iter().map(|proxy| (Purpose::Proxy, proxy.as_fd())));
    send_terms(control, confine, sent).map(|()| calls)
}

fn send_terms(
    control: &UnixStream,
    confine: &Confine,
    sent: Vec<(Purpose, BorrowedFd)>,
) -> Result<(), Error> {
    let (descriptors, ends): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
    let start = Start {
        descriptors,
        confine: Some(confine.clone()),
        ..Start::default()
    };
    match exchange(control, &start, &ends).map_err(Error::cannot(SET_UP))? {
        Report::Ready => Ok(()),
        Report::NotStarted(reason) => Err(Error::NotStarted(reason)),
        _ => Err(Error::NotStarted(aioson_protocol::MISMATCH.into())),
    }
}

fn exchange(mut control: &UnixStream, start: &Start, ends: &[BorrowedFd]) -> io::Result<Report> {
    control.set_read_timeout(Some(PATIENCE))?;
    descriptors::send(control, ends)?;
    control.write_all(&frame::encode(start)?)?;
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
