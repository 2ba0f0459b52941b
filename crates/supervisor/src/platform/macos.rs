//! macOS: no subreaper and no pidfds, so the tree is what the process table shows of it.

use std::ptr::null_mut;

use rustix::process::{self, Pid, Signal};

use super::entry::{Entry, FileIdentity};

const MOST_PROCESSES: usize = 32 * 1024;
/// The kernel's flags for a process that has begun to exit, and for one that has called `exec`.
const PROC_FLAG_INEXIT: u32 = 0x4;
const PROC_FLAG_EXEC: u32 = 0x4000;

pub const USUALLY_ADOPTS: bool = false;

pub fn adopt_orphans() -> bool {
    false
}

pub fn process_table() -> Vec<Entry> {
    let mut pids = vec![0i32; MOST_PROCESSES];
    // SAFETY: the buffer has the size given.
    let count =
        unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32) };
    pids.into_iter()
        .take(count.max(0) as usize)
        .filter_map(|pid| entry(Pid::from_raw(pid)?))
        .collect()
}

fn entry(pid: Pid) -> Option<Entry> {
    let size = size_of::<libc::proc_bsdinfo>() as i32;
    // SAFETY: the struct is plain numbers, for which zeroes are valid, and it has the size given.
    let (info, written) = unsafe {
        let mut info: libc::proc_bsdinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(
            pid.as_raw_pid(),
            libc::PROC_PIDTBSDINFO,
            0,
            (&raw mut info).cast(),
            size,
        );
        (info, written)
    };
    (written == size).then(|| Entry {
        pid,
        parent: Pid::from_raw(info.pbi_ppid.cast_signed()),
        group: Pid::from_raw(info.pbi_pgid.cast_signed()),
        session: process::getsid(Some(pid)).ok(),
        started: info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec,
        may_exec: info.pbi_flags & PROC_FLAG_EXEC == 0,
        ended: info.pbi_status == libc::SZOMB || info.pbi_flags & PROC_FLAG_INEXIT != 0,
    })
}

/// Signals `target` unless its number has passed to another process.
pub fn signal(target: &Entry, signal: Signal) {
    if entry(target.pid).is_some_and(|now| now.started == target.started) {
        let _ = process::kill_process(target.pid, signal);
    }
}

/// Only the program's path: the call that gives the arguments gives the environment with them.
pub fn command_line(pid: Pid) -> String {
    let mut path = [0u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer has the size given.
    let length = unsafe {
        libc::proc_pidpath(
            pid.as_raw_pid(),
            path.as_mut_ptr().cast(),
            path.len() as u32,
        )
    };
    String::from_utf8_lossy(&path[..length.max(0) as usize]).into_owned()
}

pub fn children(_: Pid) -> Option<Vec<Entry>> {
    None
}

pub fn is_reading(_: Pid, _: &[FileIdentity]) -> bool {
    false
}

pub fn has_open(_: Pid, _: &[FileIdentity]) -> bool {
    false
}

pub fn close_descriptors_from(_: u32) -> bool {
    false
}

pub fn reset_signal_dispositions() {
    for signal in 1..32 {
        // SAFETY: an all-zero action is SIG_DFL, and no old action is asked for.
        unsafe { libc::sigaction(signal, &std::mem::zeroed(), null_mut()) };
    }
}
