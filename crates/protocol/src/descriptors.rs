//! The byte that opens the conversation: the version, with descriptors attached.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::{MISMATCH, VERSION};

const SPACE: usize = rustix::cmsg_space!(ScmRights(16));

/// The host has other threads, which may start a program at any moment.
#[cfg(target_os = "linux")]
const FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const FLAGS: RecvFlags = RecvFlags::empty();

pub fn send(socket: impl AsFd, descriptors: &[BorrowedFd]) -> io::Result<()> {
    send_before(socket, descriptors, &[]).map(drop)
}

/// As much of `message` as fits goes along, so that the other side wakes once. Returns how much did.
pub fn send_before(
    socket: impl AsFd,
    descriptors: &[BorrowedFd],
    message: &[u8],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(descriptors));
    let parts = [IoSlice::new(&[VERSION]), IoSlice::new(message)];
    let sent = sendmsg(socket, &parts, &mut attached, SendFlags::empty())?;
    Ok(sent.saturating_sub(size_of_val(&VERSION)))
}

/// They close at `exec`.
pub fn receive(socket: impl AsFd) -> io::Result<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let mut version = [0];
    recvmsg(
        socket,
        &mut [IoSliceMut::new(&mut version)],
        &mut attached,
        FLAGS,
    )?;
    if version != [VERSION] {
        return Err(io::Error::other(MISMATCH));
    }
    let descriptors: Vec<_> = match attached.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    for descriptor in descriptors.iter().filter(|_| FLAGS.is_empty()) {
        rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
    }
    Ok(descriptors)
}
