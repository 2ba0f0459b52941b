//! Tells on Linux whether a process is waiting to read a terminal, from the system call that each of
//! its threads is blocked in.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::process::Pid;

use super::entry::FileIdentity;
use super::procfs;

/// A prompt watches few descriptors, and a server's thousands need not be read.
const MOST_WATCHED: usize = 1024;

/// The calls of each kind. Newer processors have only the later ones.
#[cfg(target_arch = "x86_64")]
mod calls {
    pub const SELECT: &[i64] = &[libc::SYS_select, libc::SYS_pselect6];
    pub const POLL: &[i64] = &[libc::SYS_poll, libc::SYS_ppoll];
    pub const EPOLL: &[i64] = &[
        libc::SYS_epoll_wait,
        libc::SYS_epoll_pwait,
        libc::SYS_epoll_pwait2,
    ];
}
#[cfg(not(target_arch = "x86_64"))]
mod calls {
    pub const SELECT: &[i64] = &[libc::SYS_pselect6 as i64];
    pub const POLL: &[i64] = &[libc::SYS_ppoll as i64];
    pub const EPOLL: &[i64] = &[libc::SYS_epoll_pwait as i64, libc::SYS_epoll_pwait2 as i64];
}

pub fn is_reading(pid: Pid, terminal: &[FileIdentity]) -> bool {
    // Password prompts open the controlling terminal under this name.
    let alias = FileIdentity::at(Path::new("/dev/tty"));
    procfs::threads(pid).any(|thread| {
        let awaited = awaited_descriptors(&thread).unwrap_or_default().into_iter();
        awaited
            .filter_map(|number| FileIdentity::at(&thread.join(format!("fd/{number}"))))
            .any(|file| terminal.contains(&file) || Some(file) == alias)
    })
}

/// The descriptors that a thread is waiting to read.
fn awaited_descriptors(thread: &Path) -> Option<Vec<usize>> {
    // The call's number and then its arguments, as in `0 0x3 0x7ffd1000 0x400`.
    let blocked_in = fs::read_to_string(thread.join("syscall")).ok()?;
    let mut fields = blocked_in.split_ascii_whitespace();
    let call: i64 = fields.next()?.parse().ok()?;
    let mut argument = || usize::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok();
    let (first, second) = (argument()?, argument()?);
    if call == libc::SYS_read || call == libc::SYS_readv {
        Some(vec![first])
    } else if calls::SELECT.contains(&call) {
        in_select_set(thread, second, first.min(MOST_WATCHED))
    } else if calls::POLL.contains(&call) {
        in_poll_list(thread, first, second.min(MOST_WATCHED))
    } else if calls::EPOLL.contains(&call) {
        in_epoll_set(thread, first)
    } else {
        None
    }
}

fn in_select_set(thread: &Path, address: usize, count: usize) -> Option<Vec<usize>> {
    let bits = memory(thread, address, count.div_ceil(8))?;
    Some(
        (0..count)
            .filter(|number| bits[number / 8] >> (number % 8) & 1 == 1)
            .collect(),
    )
}

fn in_poll_list(thread: &Path, address: usize, count: usize) -> Option<Vec<usize>> {
    let list = memory(thread, address, count * size_of::<libc::pollfd>())?;
    let read_from = |entry: &[u8]| {
        let (number, rest) = entry.split_first_chunk()?;
        let events = i16::from_ne_bytes(*rest.first_chunk()?);
        usize::try_from(i32::from_ne_bytes(*number))
            .ok()
            .filter(|_| events & libc::POLLIN != 0)
    };
    Some(
        list.chunks(size_of::<libc::pollfd>())
            .filter_map(read_from)
            .collect(),
    )
}

/// Each is described in a line like `tfd: 17 events: 19 data: 11`.
fn in_epoll_set(thread: &Path, epoll: usize) -> Option<Vec<usize>> {
    let description = fs::read_to_string(thread.join(format!("fdinfo/{epoll}"))).ok()?;
    let read_from = |line: &str| {
        let mut fields = line.strip_prefix("tfd:")?.split_ascii_whitespace();
        let number = fields.next()?.parse().ok()?;
        let events = i64::from_str_radix(fields.nth(1)?, 16).ok()?;
        (events & i64::from(libc::EPOLLIN) != 0).then_some(number)
    };
    Some(
        description
            .lines()
            .filter_map(read_from)
            .take(MOST_WATCHED)
            .collect(),
    )
}

fn memory(thread: &Path, address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    File::open(thread.join("mem"))
        .ok()?
        .read_exact_at(&mut bytes, address as u64)
        .ok()?;
    Some(bytes)
}
