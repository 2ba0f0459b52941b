//! The supervisor: a small process that starts one command and answers for all that descends from it.
//!
//! Its stdin is a socket to the host. The host sends the command's pipes and a `messages::Start`, and
//! hears `messages::Report`s back. EOF on that socket means "stop everything", so a timeout, an abort
//! and the death of the host are all the same event here.
//!
//! Windows has no supervisor, and takes only the terms of confinement from this crate.

#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), path = "confine/unsupported.rs")]
mod confine;
pub mod confinement;
#[cfg(unix)]
mod control;
#[cfg(unix)]
pub mod messages;
#[cfg(unix)]
mod platform;
#[cfg(unix)]
mod scratch;
#[cfg(unix)]
mod shell;
#[cfg(unix)]
mod supervise;
#[cfg(unix)]
mod tree;

#[cfg(unix)]
pub use {supervise::supervise, tree::kill_session};

/// Tries confinement on this process, and prints what came of it as JSON.
#[cfg(unix)]
pub fn print_support() -> std::io::Result<()> {
    use std::io::Write;

    let mut stdout = std::io::stdout();
    stdout.write_all(&messages::encode(&confine::try_support())?)?;
    stdout.flush()
}
