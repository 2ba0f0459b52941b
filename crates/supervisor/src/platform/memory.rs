//! How much memory Linux's processes use, and which it kills when there is none left.

use std::fs;

use rustix::fs::{Mode, OFlags, open};
use rustix::process::{Pid, getpid};

use super::entry::Entry;
use super::procfs::threads;

/// Has the kernel kill this process and its descendants before any other, such as the host.
pub fn volunteer_for_oom_kill() {
    let flags = OFlags::WRONLY | OFlags::CLOEXEC;
    if let Ok(score) = open(c"/proc/self/oom_score_adj", flags, Mode::empty()) {
        let _ = rustix::io::write(score, b"1000");
    }
}

/// False where `/proc` is missing, or is another namespace's.
pub fn can_measure() -> bool {
    resident(getpid()) > 0
}

/// Counts what the kernel cannot take back, so not the pages of programs and other mapped files.
pub fn use_more_than(processes: &[Entry], bytes: u64) -> bool {
    // The quick count has a shared page once for each process, so it only rules out.
    let at_most: u64 = processes.iter().map(|process| resident(process.pid)).sum();
    if at_most <= bytes {
        return false;
    }
    let owners = processes.iter().filter(|process| !borrows_memory(process));
    let share = |pid| proportional(pid).unwrap_or_else(|| resident(pid));
    owners.map(|process| share(process.pid)).sum::<u64>() > bytes
}

fn resident(pid: Pid) -> u64 {
    // gVisor gives only the total.
    sum_of_fields(pid, "status", &["RssAnon:", "RssShmem:"])
        .or_else(|| sum_of_fields(pid, "status", &["VmRSS:"]))
        .unwrap_or(0)
}

/// A page that several processes share is divided among them. `None` if the process may not be traced.
fn proportional(pid: Pid) -> Option<u64> {
    sum_of_fields(pid, "smaps_rollup", &["Pss_Anon:", "Pss_Shmem:"])
}

/// In bytes, from lines such as `RssAnon:  120 kB`. A main thread that has ended has none, so the
/// others are asked too.
fn sum_of_fields(pid: Pid, file: &str, names: &[&str]) -> Option<u64> {
    threads(pid).find_map(|thread| {
        let text = fs::read(thread.join(file)).ok()?;
        let text = String::from_utf8_lossy(&text);
        let kibibytes = |name: &&str| {
            let value = text.lines().find_map(|line| line.strip_prefix(name))?;
            value.trim_end_matches("kB").trim().parse::<u64>().ok()
        };
        Some(names.iter().map(kibibytes).sum::<Option<u64>>()? * 1024)
    })
}

/// Between `vfork` and `exec` a child runs in its parent's memory, and shows all of it as its own.
fn borrows_memory(process: &Entry) -> bool {
    const KCMP_VM: i32 = 1;
    process.parent.is_some_and(|parent| {
        let (child, parent) = (process.pid.as_raw_pid(), parent.as_raw_pid());
        // SAFETY: it takes only numbers.
        unsafe { libc::syscall(libc::SYS_kcmp, child, parent, KCMP_VM, 0usize, 0usize) == 0 }
    })
}
