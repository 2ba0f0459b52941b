//! What every system can say of a process or an open file.

use std::os::fd::AsFd;

use rustix::fs::Stat;
use rustix::process::Pid;

/// One row of the system's process table.
pub struct Entry {
    pub pid: Pid,
    pub parent: Option<Pid>,
    pub group: Option<Pid>,
    pub session: Option<Pid>,
    /// Tells this process from a later one with the same number.
    pub started: u64,
    /// Whether it could be on its way to an `exec`.
    pub may_exec: bool,
    /// A zombie, or on its way there.
    pub ended: bool,
    /// Only then has it closed its files. A large server holds its port long after it has begun to exit.
    pub is_zombie: bool,
}

/// Tells a file, a pipe or a terminal from all others, under whatever name or number it is open.
#[derive(Clone, Copy, PartialEq)]
pub struct FileIdentity {
    device: i128,
    inode: u64,
}

impl FileIdentity {
    pub fn of(descriptor: impl AsFd) -> Option<Self> {
        rustix::fs::fstat(descriptor).ok().map(Self::from_stat)
    }

    #[cfg(target_os = "linux")]
    pub fn at(path: &std::path::Path) -> Option<Self> {
        rustix::fs::stat(path).ok().map(Self::from_stat)
    }

    fn from_stat(stat: Stat) -> Self {
        Self::new(stat.st_dev.into(), stat.st_ino)
    }

    pub(super) fn new(device: i128, inode: u64) -> Self {
        Self { device, inode }
    }
}
