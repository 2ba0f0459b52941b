//! The supervisor: a small process that starts a command, holds its deadline, and answers for all
//! that descends from it. Its stdin is a socket to the host, over which they speak `aioson_protocol`.
//! Begin reading at `supervise`.
//!
//! Windows has no supervisor.

#![cfg(unix)]

#[cfg_attr(not(target_os = "linux"), path = "confine/unsupported.rs")]
mod confine;
mod control;
mod distance;
mod family;
mod gauge;
mod hidden;
mod outputs;
mod platform;
mod scratch;
mod shell;
mod signal_names;
mod sleep;
mod supervise;
mod tree;

use std::io::{self, Write};

pub use confine::not_enforced;
pub use family::kill_orphans;
pub use supervise::supervise;

/// Tries confinement on this process, and prints what came of it as a message.
pub fn print_support() -> io::Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(&aioson_protocol::frame::encode(&confine::try_support())?)?;
    stdout.flush()
}
