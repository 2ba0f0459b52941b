//! Runs a shell command for an AI agent, with three guarantees: it ends, it does not leak, and it fits.
//!
//! - `exec` is one run from start to finish, and the place to begin reading.
//! - `process` starts and stops a process tree.
//! - `output` takes each stream through decoding, redaction and summarizing. Those two are pure stages:
//!   bytes are pushed in, they do no I/O, and their state is bounded.
//! - `binding` is the only module that knows Node.

mod binding;
mod confinement;
mod environment;
mod error;
mod exec;
mod options;
mod outcome;
pub mod output;
mod policy;
mod process;
mod runtime;
mod unique;
