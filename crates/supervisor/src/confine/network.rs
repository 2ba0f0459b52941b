//! Keeps the command off the network, or gives it a loopback of its own.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};

use aioson_protocol::confinement::Network;
use aioson_protocol::descriptors;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::namespaces;
use crate::platform::{self, Namespace};

/// On x86-64, every call also has a number with this bit set, for 32-bit pointers.
const X32_BIT: i64 = if cfg!(target_arch = "x86_64") {
    0x4000_0000
} else {
    0
};

/// Refuses other socket families, and io_uring, which can make sockets with no `socket` call. It filters
/// nothing else: wider filters break programs that talk to their own children through socket pairs.
pub fn socket_filter(network: Network) -> Result<Option<BpfProgram>, String> {
    // Netlink reaches only the kernel, and listing the interfaces needs it.
    let families: &[i32] = match network {
        Network::None => &[libc::AF_UNIX, libc::AF_NETLINK],
        Network::Loopback => &[
            libc::AF_UNIX,
            libc::AF_NETLINK,
            libc::AF_INET,
            libc::AF_INET6,
        ],
        Network::All => return Ok(None),
    };
    compile(families)
        .map(Some)
        .map_err(|error| format!("cannot filter sockets: {error}"))
}

fn compile(families: &[i32]) -> Result<BpfProgram, BackendError> {
    let is_not = |&family: &i32| {
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, family as u64)
    };
    let other_family = SeccompRule::new(families.iter().map(is_not).collect::<Result<_, _>>()?)?;
    let calls = [0, X32_BIT].into_iter().flat_map(|bit| {
        [
            (libc::SYS_socket | bit, vec![other_family.clone()]),
            (libc::SYS_io_uring_setup | bit, Vec::new()),
        ]
    });
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    SeccompFilter::new(
        calls.collect(),
        SeccompAction::Allow,
        refuse,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}

/// Moves this process into a user and a network namespace of its own, as the same user, with `lo` up.
pub fn isolate() -> Result<(), String> {
    namespaces::enter_user().and_then(|()| enter_own()).map_err(|error| {
        format!("network 'loopback' needs user and network namespaces, which this system refuses: {error}")
    })
}

pub fn enter_own() -> io::Result<()> {
    platform::enter_new(Namespace::Network)?;
    platform::bring_loopback_up()
}

/// A socket stays in the namespace that it was made in, so the host can accept the command's
/// connections on it while dialling out from its own.
pub fn listen_for(proxy: &OwnedFd, addresses: &[SocketAddr]) -> Result<(), String> {
    addresses.iter().try_for_each(|address| {
        TcpListener::bind(address)
            .and_then(|listener| descriptors::send(proxy, &[listener.as_fd()]))
            .map_err(|error| format!("cannot listen on its own {address}: {error}"))
    })
}
