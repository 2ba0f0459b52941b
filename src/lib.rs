//! Runs a shell command for an AI agent, with three guarantees: it ends, it does not leak, and it fits.
//!
//! Each module uses only those below it:
//!
//! - `binding` is the only one that knows Node.
//! - `job` is one command's life, and the place to begin reading.
//! - `session` is what several jobs share.
//! - `process` starts and stops a process tree.
//! - `output` takes a stream through decoding, redaction and summarizing.
//! - `spec` has the plain types of a request and its answers, with every default.

mod binding;
mod confinement;
mod env_files;
mod error;
mod job;
pub mod output;
mod policy;
mod process;
mod session;
mod spec;
mod unique;
mod workers;
