//! The host's ends of the command's stdio. They are real pipes, so that `> /dev/stdout` works.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::buffer::spare_capacity;
use tokio::io::{AsyncReadExt, Interest};
use tokio::net::unix::pipe::{Receiver, Sender};

/// The most that a pipe can be made to hold. A writer that is still going must not keep us reading.
const MOST_WAITING: usize = 1024 * 1024;

/// One of the command's output streams.
pub struct OutputPipe(Receiver);

impl OutputPipe {
    /// Also returns the command's end.
    pub(super) fn open() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::reading(reader.into())?, writer.into()))
    }

    pub(super) fn reading(source: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&source, true)?;
        Ok(Self(Receiver::from_owned_fd_unchecked(source)?))
    }

    /// Waits for output and appends it to `chunk`. False at the end of the stream. Safe to cancel.
    pub async fn read(&mut self, chunk: &mut Vec<u8>) -> bool {
        self.0.read_buf(chunk).await.is_ok_and(|count| count > 0)
    }

    /// Appends what has been written and not yet read, without waiting for more.
    pub async fn read_waiting(&mut self, chunk: &mut Vec<u8>) {
        while chunk.len() < MOST_WAITING {
            chunk.reserve(1);
            if !rustix::io::read(&self.0, spare_capacity(chunk)).is_ok_and(|count| count > 0) {
                return;
            }
        }
    }
}

impl AsFd for OutputPipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The command's stdin. Dropping it ends the input.
pub struct InputPipe(Sender);

impl InputPipe {
    /// Also returns the command's end.
    pub(super) fn open() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::writing(writer.into())?, reader.into()))
    }

    pub(super) fn writing(sink: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&sink, true)?;
        Ok(Self(Sender::from_owned_fd_unchecked(sink)?))
    }

    pub fn gathers_lines(&self) -> bool {
        super::terminal::gathers_lines(&self.0)
    }

    pub async fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let readiness = self.0.ready(Interest::WRITABLE).await?;
            match self.0.try_write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                // A terminal that is full says only that, even once nobody is left to read it.
                Err(error)
                    if error.kind() == io::ErrorKind::WouldBlock
                        && !readiness.is_write_closed() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
