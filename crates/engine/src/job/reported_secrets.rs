//! Hears the values that a line's [substitutions](crate::secrets::with_reports) report.

use std::cell::RefCell;
use std::io;

use rustix::buffer::spare_capacity;
use tokio::net::unix::pipe::Receiver;

use crate::process::Launch;
use crate::secrets::{REPORTS, Secrets};

/// Of a longer value nothing is learned. No variable that is exported can be as long.
const LONGEST_REPORT: usize = 128 * 1024;

pub struct ReportedSecrets {
    pipe: Receiver,
    /// The start of a report whose end has not come.
    unfinished: RefCell<Vec<u8>>,
}

impl ReportedSecrets {
    /// Gives the command the other end of the pipe.
    pub fn open(launch: &mut Launch) -> io::Result<Self> {
        let (ours, theirs) = io::pipe()?;
        launch.side_channels.push((REPORTS, theirs.into()));
        Ok(Self {
            pipe: Receiver::from_owned_fd(ours.into())?,
            unfinished: RefCell::default(),
        })
    }

    /// Keeps the pipe from filling, until nothing can write to it.
    pub async fn attend(&self, store: &Secrets) {
        while self.pipe.readable().await.is_ok() {
            if let Ok(0) = self.pipe.try_io(|| self.learn(store)) {
                return;
            }
            tokio::task::yield_now().await;
        }
    }

    /// Takes in what is in the pipe, without waiting, and returns how many bytes that was. A value is
    /// reported before it can be printed, so calling this before each chunk of output is in time.
    pub fn learn(&self, store: &Secrets) -> io::Result<usize> {
        let mut bytes = self.unfinished.borrow_mut();
        if bytes.len() > LONGEST_REPORT {
            bytes.clear();
        }
        bytes.reserve(LONGEST_REPORT);
        let count = rustix::io::read(&self.pipe, spare_capacity(&mut bytes))?;

        let end = memchr::memrchr(0, &bytes).map_or(0, |last| last + 1);
        let text = String::from_utf8_lossy(&bytes[..end]);
        let variables = text.split('\0').filter_map(|it| it.split_once('='));
        store.add_changed_variables(&variables.collect::<Vec<_>>());
        bytes.drain(..end);
        Ok(count)
    }
}
