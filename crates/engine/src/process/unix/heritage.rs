//! What a process hands down to its children, as far as a running host can change it.

use std::fs::File;
use std::io::Read;

use rustix::process::Pid;

use super::calls;

/// Lines of `/proc/PID/status`, by how they begin.
const IN_STATUS: [&str; 8] = [
    "Umask",
    "Uid",
    "Gid",
    "Groups",
    "Cap",
    "NoNewPrivs",
    "Seccomp",
    "Cpus_allowed",
];
/// The line of `/proc/PID/limits` whose soft limit is a supervisor's mark.
const MARKED: &str = "Max file locks";
/// Room for either file in one read, unless a user has hundreds of groups.
const USUAL_SIZE: usize = 4096;

/// A process's user, groups, privileges, umask, processors, resource limits and priorities.
#[derive(PartialEq)]
pub struct Heritage {
    lines: String,
    priorities: [libc::c_long; 3],
}

impl Heritage {
    /// `None` where the system does not tell all of it.
    pub fn of(process: Pid) -> Option<Self> {
        Self::read(&format!("/proc/{process}"), Some(process))
    }

    pub fn of_this_thread() -> Option<Self> {
        Self::read("/proc/thread-self", None)
    }

    fn read(folder: &str, process: Option<Pid>) -> Option<Self> {
        let priorities = calls::priorities(process)?;
        let [status, limits] = ["status", "limits"].map(|name| {
            let mut text = String::with_capacity(USUAL_SIZE);
            let file = File::open(format!("{folder}/{name}")).ok()?;
            // `take` keeps std from asking for a size that these files do not know.
            file.take(u64::MAX).read_to_string(&mut text).ok()?;
            Some(text)
        });
        // Old kernels and gVisor do not tell the umask.
        let (status, limits) = (status.filter(|text| text.contains("Umask"))?, limits?);
        let is_handed_down = |line: &&str| IN_STATUS.iter().any(|name| line.starts_with(name));
        let status = status.lines().filter(is_handed_down);
        let lines = status.chain(limits.lines().map(without_mark)).collect();
        Some(Self { lines, priorities })
    }
}

/// Of `Max file locks  4611686018427387904  unlimited  locks`, only the hard limit and its unit.
fn without_mark(line: &str) -> &str {
    let columns = line.strip_prefix(MARKED).map(str::trim_start);
    let after_soft_limit = columns.and_then(|columns| columns.split_once(' '));
    after_soft_limit.map_or(line, |(_, rest)| rest.trim_start())
}
