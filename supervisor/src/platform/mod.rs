//! What differs between systems, and all the `unsafe` code.

#![allow(unsafe_code)]

use rustix::process::Pid;

#[cfg(target_os = "linux")]
mod linux;
mod unix;

#[cfg(target_os = "linux")]
use linux as system;
pub use system::{adopt_orphans, command_line, holds_pipe, process_table, signal};
pub use unix::{Signals, before_exec, close_inherited_descriptors, pipe_identity};

/// One row of the system's process table.
pub struct Entry {
    pub pid: Pid,
    pub parent: Option<Pid>,
    pub group: Option<Pid>,
    pub session: Option<Pid>,
    /// Tells this process from a later one with the same number.
    pub started: u64,
    /// On a processor or waiting for one.
    pub running: bool,
    /// A zombie, or on its way there.
    pub ended: bool,
}
