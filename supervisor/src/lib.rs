//! The supervisor: a small process that starts one command and answers for all that descends from it.
//!
//! Its stdin is a socket to the host. The host sends the command's pipes and a [`messages::Start`], and
//! hears [`messages::Report`]s back. EOF on that socket means "stop everything", so a timeout, an abort
//! and the death of the host are all the same event here.

#![cfg(unix)]

mod control;
pub mod messages;
mod platform;
mod shell;
mod supervise;
mod tree;

pub use supervise::supervise;
pub use tree::kill_session;
