//! The host's ends of the command's stdio. They are real pipes, so that `> /dev/stdout` works.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::task::JoinHandle;

/// One of the command's output streams.
pub struct Pipe(Receiver);

impl Pipe {
    /// Also returns the command's end.
    pub(super) fn open() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((
            Self(Receiver::from_owned_fd_unchecked(reader.into())?),
            writer.into(),
        ))
    }

    /// Waits for output and appends it to `chunk`. False at the end of the stream. Safe to cancel.
    pub async fn read(&mut self, chunk: &mut Vec<u8>) -> bool {
        self.0.read_buf(chunk).await.is_ok_and(|count| count > 0)
    }

    /// Resolves when no process has the pipe open, though output may still wait in it.
    pub async fn abandoned(&self) {
        // Waiting output hides the hang-up from the runtime's own notifications.
        let mut source = [PollFd::new(&self.0, PollFlags::IN)];
        while poll(&mut source, Some(&Timespec::default())).is_err()
            || !source[0].revents().contains(PollFlags::HUP)
        {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// What has been written and not yet read, without waiting for more.
    pub async fn read_waiting(&mut self) -> Vec<u8> {
        let waiting = rustix::io::ioctl_fionread(&self.0).unwrap_or(0);
        let mut chunk = vec![0; usize::try_from(waiting).unwrap_or(0)];
        let count = rustix::io::read(&self.0, &mut chunk[..]).unwrap_or(0);
        chunk.truncate(count);
        chunk
    }
}

/// Writes `input` in the background, and returns that task and the command's end.
pub(super) fn feed(input: Vec<u8>) -> io::Result<(JoinHandle<()>, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    let mut writer = Sender::from_owned_fd(writer.into())?;
    let feeding = tokio::spawn(async move {
        // A command is free not to read its input.
        let _ = writer.write_all(&input).await;
    });
    Ok((feeding, reader.into()))
}
