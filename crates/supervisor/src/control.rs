//! The supervisor's end of the control socket.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use aioson_protocol::{Order, Report, Start, descriptors, frame};
use rustix::buffer::spare_capacity;
use rustix::io::{ioctl_fionbio, retry_on_intr};

/// Enough for most commands with their variables.
const READ_SIZE: usize = 16 * 1024;

pub struct Control {
    /// As a file, so that it is written with `write` and not `send`.
    socket: File,
    received: Vec<u8>,
    /// Reports that the host has not taken yet. Those that leave together wake it once.
    unsent: Vec<u8>,
}

impl Control {
    pub fn new(socket: OwnedFd) -> Self {
        Self {
            socket: socket.into(),
            received: Vec::new(),
            unsent: Vec::new(),
        }
    }

    pub fn receive_start(&mut self) -> io::Result<(Start, Vec<OwnedFd>)> {
        let descriptors = descriptors::receive(&self.socket)?;
        let start: Start = loop {
            if let Some(start) = frame::take(&mut self.received) {
                break start?;
            }
            if !self.receive() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        };
        if descriptors.len() < start.descriptors.len() {
            return Err(io::Error::other("too many open files"));
        }
        // From here on, a host that is suspended must not hold up the deadline.
        ioctl_fionbio(&self.socket, true)?;
        Ok((start, descriptors))
    }

    /// Takes in what the host has sent. False once it has closed the socket or died.
    pub fn receive(&mut self) -> bool {
        self.received.reserve(READ_SIZE);
        let read = || rustix::io::read(&self.socket, spare_capacity(&mut self.received));
        retry_on_intr(read).is_ok_and(|count| count > 0)
    }

    /// The next order among those received.
    pub fn next_order(&mut self) -> Option<Order> {
        frame::take(&mut self.received)?.ok()
    }

    pub fn report(&mut self, report: &Report) {
        self.unsent
            .extend(frame::encode(report).unwrap_or_default());
    }

    pub fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Sends as much as the host has room for.
    pub fn flush(&mut self) {
        if !self.has_unsent() {
            return;
        }
        let sent = match self.socket.write(&self.unsent) {
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            // A host that is gone is noticed on the reading side.
            Err(_) => self.unsent.len(),
        };
        self.unsent.drain(..sent);
    }
}

impl AsFd for Control {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.flush();
        if self.has_unsent() && ioctl_fionbio(&self.socket, false).is_ok() {
            let _ = self.socket.write_all(&self.unsent);
        }
    }
}
