//! Runs a shell command for an AI agent, with three guarantees: it ends, it does not leak, and it fits.
//!
//! Each module uses only those below it:
//!
//! - `job` is one command's life, and the place to begin reading.
//! - `session` is what several jobs share.
//! - `confinement` decides what a command may touch, and `proxy` is its way to the allowed hosts.
//! - `process` starts and stops a process tree.
//! - `output` takes a stream through decoding, redaction and summarizing.
//! - `spec` has the plain types of a request and its answers, with every default.

#[cfg_attr(windows, path = "confinement/windows.rs")]
pub mod confinement;
pub mod env_files;
pub mod error;
pub mod job;
pub mod lock;
pub mod output;
mod policy;
mod process;
#[cfg(unix)]
mod proxy;
pub mod session;
pub mod spec;
mod unique;
pub mod workers;
