//! Runs a shell command for an AI agent, with three guarantees: it ends, it does not leak, and it fits.
//!
//! It knows no Node. A front end fills in a [`spec::Request`], settles it as a [`job::Plan`], and starts a
//! [`job::Job`], which answers with events.
//!
//! ```
//! use std::sync::{Arc, mpsc};
//!
//! use aioson_engine::job::{Event, Host, Job, Plan};
//! use aioson_engine::spec::{Command, Request};
//!
//! let mut request = Request::new(Command::Line("git push https://ann:hunter2@example.com".into()));
//! request.options.policy = Some(aioson_policy::Policy {
//!     shell_whitelist: vec!["git status".into()],
//!     shell_blacklist: vec![],
//! });
//! let host = Host::new("path/to/aioson-supervisor".into());
//! let (sender, events) = mpsc::channel();
//! let plan = Plan::new(request, None, host, None)?;
//! let _job = Job::start(plan, Arc::new(move |event| _ = sender.send(event)));
//!
//! let Ok(Event::Ended { outcome, .. }) = events.recv() else { panic!("it has no result") };
//! assert!(outcome.refused_by_policy);
//! assert!(outcome.notices[0].text.contains("ann:[REDACTED]@example.com"));
//! # Ok::<(), aioson_engine::error::Error>(())
//! ```
//!
//! Each module uses only those below it:
//!
//! - [`job`] is one command's life, and the place to begin reading.
//! - [`session`] is what several jobs share.
//! - [`confinement`] decides what a command may touch, and `proxy` is its way to the allowed hosts.
//! - `process` starts and stops a process tree.
//! - [`output`] takes a stream through decoding, redaction and summarizing.
//! - [`policy`] says whether a command may run, with the values that [`masks`] puts back into it.
//! - [`secrets`] is the store of values that are known to be secret.
//! - [`spec`] has the plain types of a request and its answers, with every default.

#[cfg_attr(windows, path = "confinement/windows.rs")]
pub mod confinement;
pub mod error;
pub mod job;
pub mod lock;
pub mod masks;
pub mod output;
pub mod policy;
mod process;
#[cfg(unix)]
mod proxy;
pub mod secrets;
pub mod session;
pub mod spec;
mod syntax;
mod unique;
pub mod workers;
