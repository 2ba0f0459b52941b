//! Asks a policy about a command, with no job.

use std::sync::Arc;

use aioson_engine::error::Error;
use aioson_engine::session::Session;
use aioson_engine::spec::{Fact, Request};
use aioson_engine::{policy, workers};
use napi::Status;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};

use crate::parse;

/// It gets a `Refused` or a `Failed` fact, or `null`, as JSON. It keeps the event loop alive until then.
pub type OnVerdict = ThreadsafeFunction<String, (), String, Status, false>;

/// A long line is read on another thread, where it cannot stall the event loop.
pub fn check(
    request: &str,
    session: Option<Arc<Session>>,
    on_verdict: OnVerdict,
) -> Result<(), Error> {
    let request: Request = parse(request)?;
    aioson_engine::session::check_length(&request.command, request.options.shell.as_deref())?;
    workers::start(move |_| {
        let verdict = crate::unless_it_panics(|| policy::verdict(&request, session.as_deref()));
        let fact = verdict.unwrap_or_else(|error| Some(Fact::failed(error.to_string())));
        on_verdict.call(crate::json(&fact), ThreadsafeFunctionCallMode::NonBlocking);
    })
}
