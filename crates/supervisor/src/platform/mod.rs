//! What differs between systems, and all the `unsafe` code.

#![allow(unsafe_code)]

mod entry;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
mod prompt;
mod spawn;
mod unix;

pub use entry::{Entry, FileIdentity};
#[cfg(target_os = "macos")]
pub use macos::*;
pub use spawn::{Program, inherit_as, spawn, take_foreground};
pub use unix::{Signals, close_inherited_descriptors, foreground_group, reset_signals};
#[cfg(target_os = "linux")]
pub use {
    linux::*,
    memory::{can_measure, use_more_than, volunteer_for_oom_kill},
    procfs::{
        children, command_line, has_mark, has_open, process_table, process_table_near, signal,
    },
    prompt::is_reading,
    unix::keep_only_as_stdin,
};
