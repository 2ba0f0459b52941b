//! What the host and a supervisor say to each other.
//!
//! They share a socket. The host sends one byte, the [`VERSION`], with the command's descriptors
//! attached, then a [`Start`], then any [`Order`]s. The supervisor sends [`Report`]s. To stop the
//! tree the host closes its side, so an abort and the death of the host are one event.
//!
//! On Windows a thread of the host plays the supervisor, with the same orders and reports.

#[cfg(unix)]
pub mod clock;
pub mod confinement;
#[cfg(unix)]
pub mod descriptors;
pub mod faults;
pub mod frame;
pub mod limits;
mod messages;

pub use messages::*;

/// Changes whenever a message does.
pub const VERSION: u8 = 3;

/// For two sides that cannot read each other.
pub const MISMATCH: &str = "the supervisor does not match the addon: rebuild both";
