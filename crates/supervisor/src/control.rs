//! The supervisor's end of the control socket.

use std::io::{self, BufRead, BufReader, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use serde::de::DeserializeOwned;

use crate::messages::{Report, encode};

pub struct Control {
    socket: BufReader<UnixStream>,
    /// Reports that leave together wake the host once.
    unsent: Vec<u8>,
}

/// The command's ends of its pipes.
pub struct Pipes {
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
    pub stdin: Option<OwnedFd>,
}

impl Control {
    pub fn from_stdin() -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        Ok(Self {
            socket: BufReader::new(socket),
            unsent: Vec::new(),
        })
    }

    pub fn receive_pipes(&self) -> io::Result<Pipes> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        recvmsg(
            self,
            &mut [IoSliceMut::new(&mut [0])],
            &mut attached,
            RecvFlags::empty(),
        )?;
        let missing = || io::Error::other("the command's pipes did not arrive");
        let Some(RecvAncillaryMessage::ScmRights(mut received)) = attached.drain().next() else {
            return Err(missing());
        };
        let mut next = || {
            received
                .next()
                .filter(|pipe| fcntl_setfd(pipe, FdFlags::CLOEXEC).is_ok())
        };
        Ok(Pipes {
            stdout: next().ok_or_else(missing)?,
            stderr: next().ok_or_else(missing)?,
            stdin: next(),
        })
    }

    /// The next message, or `None` once the host has closed its side or died.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = String::new();
        self.socket.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }

    /// Whether a message was read ahead, so that polling the socket would not show it.
    pub fn has_buffered(&self) -> bool {
        !self.socket.buffer().is_empty()
    }

    pub fn report(&mut self, report: &Report) {
        self.unsent.extend(encode(report).unwrap_or_default());
    }

    pub fn flush(&mut self) {
        // A host that is gone is noticed on the reading side.
        let _ = self.socket.get_ref().write_all(&self.unsent);
        self.unsent.clear();
    }
}

impl AsFd for Control {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.get_ref().as_fd()
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.flush();
    }
}
