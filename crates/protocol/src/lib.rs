//! What the host and a supervisor say to each other, over the socket that they share.
//!
//! - The **host** is the program that wants a command run. It sends one byte, the [`VERSION`], with the
//!   command's [`descriptors`] attached, then a [`Start`], then any [`Order`]s.
//! - The **supervisor** runs that one command, and sends [`Report`]s. When the socket closes it stops
//!   the command, so nothing outlives a host that dies. On Windows a thread of the host plays its part.
//! - A [`frame`] is one message as bytes.
//!
//! Both sides use only `read`, `write`, `sendmsg` and `recvmsg` on the socket. Sandboxes that forbid
//! the network, such as Codex's, refuse `send`, `shutdown` and `setsockopt` even on a socket pair.
//!
//! ```
//! use aioson_protocol::{Order, frame};
//!
//! let mut received = frame::encode(&Order::Signal(2))?;
//! received.extend(frame::encode(&Order::Stop)?);
//!
//! assert!(matches!(frame::take(&mut received), Some(Ok(Order::Signal(2)))));
//! assert!(matches!(frame::take(&mut received), Some(Ok(Order::Stop))));
//! assert!(frame::take::<Order>(&mut received).is_none());
//! # Ok::<(), std::io::Error>(())
//! ```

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
pub const VERSION: u8 = 4;

/// For two sides that cannot read each other.
pub const MISMATCH: &str = "the supervisor does not match the addon: rebuild both";
