//! What Linux's `/proc` tells of processes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::process::{self, Pid, PidfdFlags, Signal};

use super::entry::{Entry, FileIdentity};

const LONGEST_COMMAND_LINE: u64 = 8192;
/// The kernel's flag for a task that has begun to exit.
const PF_EXITING: u64 = 4;

/// Another PID namespace's `/proc` gives our numbers to strangers.
static IS_OURS: LazyLock<bool> = LazyLock::new(|| {
    fs::read_link("/proc/self")
        .is_ok_and(|number| number == Path::new(&std::process::id().to_string()))
});

pub fn process_table() -> Vec<Entry> {
    numbers().filter_map(entry).collect()
}

/// At least the rows of this process, its session, those that are `wanted`, and their descendants.
/// Each row is a file to open, so if every supervisor read them all, hundreds would take half a minute.
pub fn process_table_near(wanted: impl Fn(Pid) -> bool) -> Vec<Entry> {
    let us = process::getpid();
    if children(us).is_none() {
        return process_table();
    }
    let is_near = |&number: &i32| {
        // SAFETY: it takes a number and returns one. rustix's would not survive the kernel's own 0.
        let session = unsafe { libc::getsid(number) };
        [number, session].contains(&us.as_raw_pid()) || Pid::from_raw(number).is_some_and(&wanted)
    };
    let mut rows: Vec<Entry> = numbers().filter(is_near).filter_map(entry).collect();
    let mut listed: HashSet<Pid> = rows.iter().map(|row| row.pid).collect();
    let mut next = 0;
    while let Some(row) = rows.get(next) {
        let its_children = children(row.pid).unwrap_or_default().into_iter();
        rows.extend(its_children.filter(|child| listed.insert(child.pid)));
        next += 1;
    }
    rows
}

fn numbers() -> impl Iterator<Item = i32> {
    entries_of("/proc").filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// `None` if the kernel was built without these lists, or the process cannot be seen.
pub fn children(parent: Pid) -> Option<Vec<Entry>> {
    // Each thread has children of its own.
    let lists =
        threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    let numbers = lists.reduce(|all, list| all + " " + &list)?;
    Some(
        numbers
            .split_ascii_whitespace()
            .filter_map(|number| entry(number.parse().ok()?))
            .collect(),
    )
}

fn entry(number: i32) -> Option<Entry> {
    let pid = Pid::from_raw(number).filter(|_| *IS_OURS)?;
    let mut stat = [0; 1024];
    let length = File::open(path_of(pid, "stat"))
        .ok()?
        .read(&mut stat)
        .ok()?;
    parse_stat(pid, &stat[..length])
}

fn parse_stat(pid: Pid, stat: &[u8]) -> Option<Entry> {
    // The name in parentheses may hold anything, so the fields are counted from its end.
    const STATE: usize = 0;
    const PARENT: usize = 1;
    const GROUP: usize = 2;
    const SESSION: usize = 3;
    const FLAGS: usize = 6;
    const THREADS: usize = 17;
    const STARTED: usize = 19;

    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    let fields: Vec<&str> = str::from_utf8(after_name)
        .ok()?
        .split_ascii_whitespace()
        .collect();
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let pid_at = |index| Pid::from_raw(number(index)?.try_into().ok()?);
    // The state and the flags are the main thread's, and others may live on.
    let is_alone = number(THREADS)? <= 1;
    let is_zombie = is_alone && matches!(fields[STATE], "Z" | "X");
    Some(Entry {
        pid,
        parent: pid_at(PARENT),
        group: pid_at(GROUP),
        session: pid_at(SESSION),
        started: number(STARTED)?,
        may_exec: matches!(fields[STATE], "R" | "D"),
        // gVisor prints every process's flags as 0, so the state counts too.
        ended: is_zombie || (is_alone && number(FLAGS)? & PF_EXITING != 0),
        is_zombie,
    })
}

/// Signals `target` unless its number has passed to another process.
pub fn signal(target: &Entry, signal: Signal) {
    let handle = process::pidfd_open(target.pid, PidfdFlags::empty());
    if entry(target.pid.as_raw_pid()).is_none_or(|now| now.started != target.started) {
        return;
    }
    let sent = handle.and_then(|handle| process::pidfd_send_signal(handle, signal));
    // Old kernels and some containers lack one of the two calls.
    if sent.is_err_and(|error| error != rustix::io::Errno::SRCH) {
        let _ = process::kill_process(target.pid, signal);
    }
}

pub fn command_line(pid: Pid) -> String {
    let mut arguments = Vec::new();
    if let Ok(file) = File::open(path_of(pid, "cmdline")) {
        let _ = file.take(LONGEST_COMMAND_LINE).read_to_end(&mut arguments);
    }
    if arguments.is_empty() {
        arguments = fs::read(path_of(pid, "comm")).unwrap_or_default();
    }
    String::from_utf8_lossy(&arguments)
        .replace('\0', " ")
        .trim_end()
        .to_owned()
}

/// Whether it has inherited what `take_mark` set.
pub fn has_mark(pid: Pid, mark: u64) -> bool {
    let limits = fs::read_to_string(path_of(pid, "limits")).unwrap_or_default();
    let locks = limits
        .lines()
        .find_map(|line| line.strip_prefix("Max file locks"));
    locks.and_then(|values| values.split_ascii_whitespace().next()?.parse().ok()) == Some(mark)
}

pub fn has_open(pid: Pid, files: &[FileIdentity]) -> bool {
    let open = entries_of(path_of(pid, "fd"));
    open.filter_map(|descriptor| FileIdentity::at(&descriptor.path()))
        .any(|file| files.contains(&file))
}

/// The folder of each thread.
pub fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    entries_of(path_of(pid, "task")).map(|thread| thread.path())
}

/// None at all if `/proc` cannot be trusted.
fn entries_of(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder)
        .into_iter()
        .filter(|_| *IS_OURS)
        .flatten()
        .flatten()
}

fn path_of(pid: Pid, file: &str) -> String {
    format!("/proc/{}/{file}", pid.as_raw_pid())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zombie_has_ended_even_with_no_flags_unless_a_thread_lives_on() {
        let ended = |state: &str, threads: u32| {
            let stat = format!("7 (a) b) {state} 1 7 7 0 0 0 0 0 0 0 0 0 0 0 20 0 {threads} 0 99");
            parse_stat(Pid::INIT, stat.as_bytes()).unwrap().ended
        };
        assert_eq!(
            [ended("Z", 1), ended("Z", 2), ended("S", 1)],
            [true, false, false]
        );
    }
}
