//! Tells when nobody has the command's output open any more, however much of it the host has read.

use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// The reading ends of the streams that are still open.
pub struct Outputs(Vec<OwnedFd>);

impl Outputs {
    pub fn new(reading_ends: Vec<OwnedFd>) -> Self {
        Self(reading_ends)
    }

    pub fn are_closed(&mut self) -> bool {
        self.0.retain(|stream| {
            let mut source = [PollFd::new(stream, PollFlags::IN)];
            poll(&mut source, Some(&Timespec::default())).is_err()
                || !source[0].revents().contains(PollFlags::HUP)
        });
        self.0.is_empty()
    }

    /// They ask for no event, so only a hang-up wakes the poll, and output does not. On macOS nothing does,
    /// and the hang-up is seen at the next look for orphans.
    pub fn hang_ups(&self) -> impl Iterator<Item = PollFd<'_>> {
        self.0
            .iter()
            .map(|stream| PollFd::new(stream, PollFlags::empty()))
    }

    /// Lets go of them, so that a writer whose host has died gets SIGPIPE and does not block.
    pub fn release(&mut self) {
        self.0.clear();
    }
}
