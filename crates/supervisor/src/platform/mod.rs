//! What differs between systems, and all the `unsafe` code.

#![allow(unsafe_code)]

use rustix::process::Pid;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod unix;
#[cfg(target_os = "linux")]
mod vfork;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(target_os = "linux")]
pub use linux::{bring_loopback_up, enter_new_namespaces, landlock_abi};
#[cfg(target_os = "macos")]
use macos as system;
pub use system::{adopt_orphans, command_line, holds_pipe, process_table, signal};
pub use unix::{Signals, before_exec, close_inherited_descriptors, pipe_identity};
#[cfg(target_os = "linux")]
pub use vfork::spawn_lean;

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
}
