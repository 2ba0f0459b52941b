//! Linux: a child subreaper, and the calls that confinement needs.

use std::io;
use std::os::fd::AsRawFd;

use rustix::net::{AddressFamily, SocketType};
use rustix::process;
use rustix::thread::{UnshareFlags, unshare_unsafe};

pub const USUALLY_ADOPTS: bool = true;

/// Makes orphaned descendants our children, in place of init's. False if that cannot be had.
pub fn adopt_orphans() -> bool {
    process::set_child_subreaper(Some(process::getpid())).is_ok()
}

pub fn close_descriptors_from(first: u32) -> bool {
    // SAFETY: the caller has opened nothing yet, so nothing owns these descriptors.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) == 0 }
}

pub fn reset_signal_dispositions() {
    let default_action = [0u64; 4];
    // Straight to the kernel, because libc refuses to touch the two signals that its `posix_spawn` ignores.
    for signal in 1..=64 {
        // SAFETY: zeroes are the kernel's `sigaction` for SIG_DFL, and no old action is asked for.
        unsafe {
            libc::syscall(
                libc::SYS_rt_sigaction,
                signal,
                default_action.as_ptr(),
                0usize,
                8usize,
            )
        };
    }
}

/// The kernel's version of Landlock: 0 or less if it has none.
pub fn landlock_abi() -> i32 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_FOR_VERSION,
        ) as i32
    }
}

pub fn enter_new_namespaces() -> io::Result<()> {
    // SAFETY: only unsharing the descriptor table is unsafe, and these flags do not.
    Ok(unsafe { unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNET) }?)
}

pub fn bring_loopback_up() -> io::Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: zeroes are a valid request, and it outlives the call that reads it.
    let result = unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|byte| byte as libc::c_char));
        request.ifr_ifru.ifru_flags = libc::IFF_UP as libc::c_short;
        libc::ioctl(
            socket.as_raw_fd(),
            libc::SIOCSIFFLAGS as _,
            &raw const request,
        )
    };
    if result == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
