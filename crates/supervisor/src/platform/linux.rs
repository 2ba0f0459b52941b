//! Linux: a child subreaper, and the calls that confinement needs.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::net::{AddressFamily, SocketType};
use rustix::process::{self, Pid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

pub const USUALLY_ADOPTS: bool = true;
/// Whether the host's end of a terminal tells when the command's processes have all closed theirs.
pub const TERMINAL_HANGS_UP: bool = true;

/// Makes orphaned descendants our children, in place of init's. False if that cannot be had.
pub fn adopt_orphans() -> bool {
    process::set_child_subreaper(Some(process::getpid())).is_ok()
}

/// Sets the limit on file locks to `mark`. Every descendant inherits it, whatever else it changes, and
/// Linux has not enforced that limit since 2.4. False if it cannot be set.
pub fn take_mark(mark: u64) -> bool {
    let limit = process::Rlimit {
        current: Some(mark),
        maximum: None,
    };
    process::getrlimit(process::Resource::Locks)
        .maximum
        .is_none()
        && process::setrlimit(process::Resource::Locks, limit).is_ok()
}

/// Whether this process is now without a controlling terminal. The rest of its session keeps it.
pub fn give_up_terminal() -> bool {
    use rustix::fs::{Mode, OFlags, open};

    match open(
        "/dev/tty",
        OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    ) {
        // SAFETY: the descriptor is open, and this request takes no argument.
        Ok(terminal) => unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY) == 0 },
        Err(error) => error == rustix::io::Errno::NXIO,
    }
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

pub enum Namespace {
    User,
    Network,
    Mount,
}

pub fn enter_new(namespace: Namespace) -> io::Result<()> {
    let flag = match namespace {
        Namespace::User => UnshareFlags::NEWUSER,
        Namespace::Network => UnshareFlags::NEWNET,
        Namespace::Mount => UnshareFlags::NEWNS,
    };
    // SAFETY: only unsharing the descriptor table is unsafe, and these flags do not.
    Ok(unsafe { unshare_unsafe(flag) }?)
}

/// For a mount that is not attached yet, and all the mounts inside it.
pub fn make_read_only(mount: &OwnedFd) -> io::Result<()> {
    const MOUNT_ATTR_RDONLY: u64 = 1;
    // The kernel's `mount_attr`: what to set, what to clear, the propagation and a user namespace.
    let change = [MOUNT_ATTR_RDONLY, 0, 0, 0];
    // SAFETY: the path and `change` outlive the call, which only reads them.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            mount.as_raw_fd(),
            c"".as_ptr(),
            libc::AT_EMPTY_PATH | libc::AT_RECURSIVE,
            change.as_ptr(),
            size_of_val(&change),
        )
    };
    if result != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Runs `child` in a copy of this process, which then exits and drops nothing that it inherited.
pub fn fork(child: impl FnOnce() -> io::Result<()>) -> io::Result<Pid> {
    // SAFETY: this process has one thread, so the child finds no lock held and may run any code.
    let pid = unsafe { libc::fork() };
    if pid == 0 {
        let failed = child().is_err();
        // SAFETY: it takes a number, and does not return.
        unsafe { libc::_exit(failed.into()) };
    }
    Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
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
