//! Keeps the command to the kinds of socket that its network allows.

use aioson_protocol::confinement::Network;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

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
