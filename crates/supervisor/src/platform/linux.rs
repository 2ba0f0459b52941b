//! Linux: a child subreaper, `/proc`, pidfds, and the calls that confinement needs.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{self, Pid, PidfdFlags, Signal};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::Entry;

const LONGEST_COMMAND_LINE: u64 = 8192;
/// The kernel's flag for a task that has begun to exit.
const PF_EXITING: u64 = 4;

/// Makes orphaned descendants our children, in place of init's. False if that cannot be had.
pub fn adopt_orphans() -> bool {
    process::set_child_subreaper(Some(process::getpid())).is_ok()
}

pub fn process_table() -> Vec<Entry> {
    let names = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    names
        .filter_map(|name| entry(Pid::from_raw(name.to_str()?.parse().ok()?)?))
        .collect()
}

fn entry(pid: Pid) -> Option<Entry> {
    let mut stat = [0; 1024];
    let length = File::open(proc_path(pid, "stat"))
        .ok()?
        .read(&mut stat)
        .ok()?;
    // The name in parentheses may hold anything, so the fields are counted from its end.
    let after_name = stat[..length].rsplit(|&byte| byte == b')').next()?;
    let fields: Vec<&str> = str::from_utf8(after_name)
        .ok()?
        .split_ascii_whitespace()
        .collect();
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let pid_at = |index| Pid::from_raw(number(index)?.try_into().ok()?);
    Some(Entry {
        pid,
        parent: pid_at(1),
        group: pid_at(2),
        session: pid_at(3),
        started: number(19)?,
        may_exec: matches!(fields[0], "R" | "D"),
        // The flags are the main thread's, which other threads can outlive.
        ended: number(6)? & PF_EXITING != 0 && number(17)? <= 1,
    })
}

/// Signals `target` unless its number has passed to another process.
pub fn signal(target: &Entry, signal: Signal) {
    let handle = process::pidfd_open(target.pid, PidfdFlags::empty());
    if entry(target.pid).is_none_or(|now| now.started != target.started) {
        return;
    }
    let _ = match handle {
        Ok(handle) => process::pidfd_send_signal(handle, signal),
        Err(Errno::SRCH) => Ok(()),
        // Old kernels and some containers have no pidfds.
        Err(_) => process::kill_process(target.pid, signal),
    };
}

pub fn command_line(pid: Pid) -> String {
    let mut arguments = Vec::new();
    if let Ok(file) = File::open(proc_path(pid, "cmdline")) {
        let _ = file.take(LONGEST_COMMAND_LINE).read_to_end(&mut arguments);
    }
    if arguments.is_empty() {
        arguments = fs::read(proc_path(pid, "comm")).unwrap_or_default();
    }
    String::from_utf8_lossy(&arguments)
        .replace('\0', " ")
        .trim_end()
        .to_owned()
}

pub fn holds_pipe(pid: Pid, pipes: &[u64; 2]) -> bool {
    let names = pipes.map(|inode| PathBuf::from(format!("pipe:[{inode}]")));
    let mut descriptors = fs::read_dir(proc_path(pid, "fd"))
        .into_iter()
        .flatten()
        .flatten();
    descriptors.any(|descriptor| {
        fs::read_link(descriptor.path()).is_ok_and(|target| names.contains(&target))
    })
}

fn proc_path(pid: Pid, file: &str) -> String {
    format!("/proc/{}/{file}", pid.as_raw_nonzero())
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
