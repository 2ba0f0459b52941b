//! The user namespace, inside which an ordinary user may have a network and mounts of its own.

use std::{fs, io};

use rustix::process::{getegid, geteuid};

use crate::platform::{self, Namespace};

/// The process stays the same user.
pub fn enter_user() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    platform::enter_new(Namespace::User)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}
