//! The supervisor: a small process that starts one command, holds its deadline, and answers for all
//! that descends from it. Windows has none. Its parts:
//!
//! - `supervise` is its life from start to end. Begin reading there.
//! - `control` is its stdin, a socket to the host, over which they speak [`aioson_protocol`].
//! - `shell` starts the command, within the restrictions of `confine` if it has any.
//! - `tree` finds, signals and reaps the command's processes.
//! - `platform` has what differs between systems, and all the `unsafe` code.
//!
//! [`serve`] makes the calling process a supervisor. Here it is its own host too, and stops a slow command:
//!
//! ```
//! # #[cfg(unix)] {
//! use std::io::{Read, Write};
//! use std::os::unix::net::UnixStream;
//! use std::time::Duration;
//!
//! use aioson_protocol::{Deadline, Goal, Report, Start, clock, descriptors, frame};
//!
//! let (mut host, supervisor) = UnixStream::pair()?;
//! descriptors::send(&host, &[])?;
//! host.write_all(&frame::encode(&Start {
//!     words: vec!["/bin/sleep".into(), "60".into()],
//!     cwd: "/".into(),
//!     deadline: Deadline { after: Some(Duration::from_millis(50)), goal: Goal::TreeEmpty },
//!     sent_at: clock::now(),
//!     ..Start::default()
//! })?)?;
//! aioson_supervisor::serve(supervisor.into());
//!
//! let mut received = Vec::new();
//! host.read_to_end(&mut received)?;
//! let mut reports = std::iter::from_fn(|| frame::take(&mut received)?.ok());
//! assert!(reports.any(|report| matches!(report, Report::Stopping(stop) if stop.timed_out)));
//! # }
//! # Ok::<(), std::io::Error>(())
//! ```

#![cfg(unix)]

#[cfg_attr(not(target_os = "linux"), path = "confine/unsupported.rs")]
mod confine;
mod control;
mod family;
mod hidden;
mod host_terminal;
mod limit_watch;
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
pub use signal_names::signal_number;
pub use supervise::{serve, supervise};

/// Tries confinement on this process, and prints what came of it as a message.
pub fn print_support() -> io::Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(&aioson_protocol::frame::encode(&confine::try_support())?)?;
    stdout.flush()
}
