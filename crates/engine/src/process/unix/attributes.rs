//! The attributes that a process hands down to its children, as far as a running host can change them.

use std::fs::File;
use std::io::Read;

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
/// Room for any of the files in one read, unless a user has hundreds of groups.
const USUAL_SIZE: usize = 4096;

/// The user, groups, privileges, umask, processors, resource limits, cgroup and priorities.
#[derive(PartialEq)]
pub struct InheritedAttributes {
    status: String,
    limits: String,
    /// `None` on a kernel that has no cgroups.
    cgroup: Option<String>,
    priorities: [libc::c_long; 3],
}

impl InheritedAttributes {
    /// `None` where the system does not tell them all, as on macOS.
    pub fn of_this_thread() -> Option<Self> {
        let priorities = calls::priorities()?;
        // Old kernels and gVisor do not tell the umask.
        let status = read("status").filter(|text| text.contains("Umask"))?;
        let is_inherited = |line: &&str| IN_STATUS.iter().any(|name| line.starts_with(name));
        Some(Self {
            status: status.lines().filter(is_inherited).collect(),
            limits: read("limits")?,
            cgroup: read("cgroup"),
            priorities,
        })
    }
}

fn read(name: &str) -> Option<String> {
    let mut text = String::with_capacity(USUAL_SIZE);
    let file = File::open(format!("/proc/thread-self/{name}")).ok()?;
    // `take` keeps std from asking for a size that these files do not know.
    file.take(u64::MAX).read_to_string(&mut text).ok()?;
    Some(text)
}
