//! macOS: no subreaper and no pidfds, so the tree is what the process table shows of it.

use std::io;
use std::ptr::null_mut;

use rustix::process::{self, Pid, Signal};

use super::entry::{Entry, FileIdentity};

/// The kernel's flags for a process that has begun to exit, and for one that has called `exec`.
const P_WEXIT: i32 = 0x2000;
const P_EXEC: i32 = 0x4000;
/// For processes that start between asking for the table's size and reading it.
const SPARE_ROWS: usize = 64;
/// A process's output is among its first descriptors, so a server's thousands need not be read.
const MOST_DESCRIPTORS: usize = 256;

/// `struct kinfo_proc` of `<sys/sysctl.h>`, which the libc crate lacks. `proc_pidinfo` would not do:
/// it hides other users' processes, and so all that `sudo` starts.
#[repr(C)]
struct Row {
    started: libc::timeval,
    _before_flags: [u8; 16],
    flags: i32,
    status: u8,
    pid: i32,
    _before_parent: [u8; 516],
    parent: i32,
    group: i32,
    _rest: [u8; 80],
}

const _: () = assert!(size_of::<Row>() == 648);

/// `struct vnode_fdinfo` of `<sys/proc_info.h>`, which the libc crate lacks too.
#[repr(C)]
struct OpenFile {
    _flags_and_offset: [u64; 3],
    node: libc::vnode_info,
}

const _: () = assert!(size_of::<OpenFile>() == 176);

pub const USUALLY_ADOPTS: bool = false;
/// Once a program has opened `/dev/tty`, as bash does when it starts, the kernel keeps the terminal open
/// until the supervisor, which leads its session, has exited.
pub const TERMINAL_HANGS_UP: bool = false;

pub fn adopt_orphans() -> bool {
    false
}

pub fn process_table() -> Vec<Entry> {
    let rows = read_rows(libc::KERN_PROC_ALL, 0);
    rows.iter().filter_map(to_entry).collect()
}

/// Here the whole table is one call.
pub fn process_table_near(_wanted: impl Fn(Pid) -> bool) -> Vec<Entry> {
    process_table()
}

fn entry(pid: Pid) -> Option<Entry> {
    to_entry(read_rows(libc::KERN_PROC_PID, pid.as_raw_pid()).first()?)
}

fn read_rows(selector: i32, argument: i32) -> Vec<Row> {
    let mut name = [libc::CTL_KERN, libc::KERN_PROC, selector, argument];
    let mut ask = |buffer: *mut Row, size: &mut usize| {
        let (parts, length) = (name.as_mut_ptr(), name.len() as u32);
        // SAFETY: both calls below pass null, which asks for the size, or a buffer of that size.
        unsafe { libc::sysctl(parts, length, buffer.cast(), size, null_mut(), 0) == 0 }
    };
    let mut size = 0;
    while ask(null_mut(), &mut size) {
        let mut rows = Vec::<Row>::with_capacity(size / size_of::<Row>() + SPARE_ROWS);
        size = rows.capacity() * size_of::<Row>();
        if ask(rows.as_mut_ptr(), &mut size) {
            // SAFETY: the kernel has written `size` bytes, and any bytes are a valid row.
            unsafe { rows.set_len(size / size_of::<Row>()) };
            return rows;
        }
        let has_grown = io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM);
        if !has_grown {
            break;
        }
    }
    Vec::new()
}

fn to_entry(row: &Row) -> Option<Entry> {
    let pid = Pid::from_raw(row.pid)?;
    let microseconds = row.started.tv_sec * 1_000_000 + i64::from(row.started.tv_usec);
    // SAFETY: it takes a number and returns one. rustix's would not survive the kernel's own 0.
    let session = unsafe { libc::getsid(row.pid) };
    Some(Entry {
        pid,
        parent: Pid::from_raw(row.parent),
        group: Pid::from_raw(row.group),
        session: Pid::from_raw(session.max(0)),
        started: microseconds.cast_unsigned(),
        may_exec: row.flags & P_EXEC == 0,
        ended: u32::from(row.status) == libc::SZOMB || row.flags & P_WEXIT != 0,
        is_zombie: u32::from(row.status) == libc::SZOMB,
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

pub fn volunteer_for_oom_kill() {}

pub fn can_measure() -> bool {
    false
}

pub fn use_more_than(_: &[Entry], _: u64) -> bool {
    false
}

pub fn take_mark(_: u64) -> bool {
    false
}

pub fn has_mark(_: Pid, _: u64) -> bool {
    false
}

pub fn give_up_terminal() -> bool {
    false
}

/// It sees files and terminals but no pipes, and only in this user's processes.
pub fn has_open(pid: Pid, files: &[FileIdentity]) -> bool {
    let pid = pid.as_raw_pid();
    let mut open = Vec::<libc::proc_fdinfo>::with_capacity(MOST_DESCRIPTORS);
    let room = (MOST_DESCRIPTORS * size_of::<libc::proc_fdinfo>()) as i32;
    // SAFETY: the buffer has the size given, and the kernel has written `size` bytes of it.
    unsafe {
        let size = libc::proc_pidinfo(
            pid,
            libc::PROC_PIDLISTFDS,
            0,
            open.as_mut_ptr().cast(),
            room,
        );
        open.set_len(size.max(0) as usize / size_of::<libc::proc_fdinfo>());
    }
    open.iter()
        .filter_map(|descriptor| file_behind(pid, descriptor.proc_fd))
        .any(|file| files.contains(&file))
}

fn file_behind(pid: i32, descriptor: i32) -> Option<FileIdentity> {
    const PROC_PIDFDVNODEINFO: i32 = 1;
    let size = size_of::<OpenFile>() as i32;
    // SAFETY: zeroes are a valid value, and the buffer has the size given.
    let (written, file) = unsafe {
        let mut file: OpenFile = std::mem::zeroed();
        let buffer = (&raw mut file).cast();
        (
            libc::proc_pidfdinfo(pid, descriptor, PROC_PIDFDVNODEINFO, buffer, size),
            file,
        )
    };
    let stat = file.node.vi_stat;
    (written == size).then(|| FileIdentity::new(stat.vst_dev.cast_signed().into(), stat.vst_ino))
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
