//! The addon's exports, and the only Rust that knows Node. The work is `aioson_engine`'s.
//!
//! `host` opens sessions and starts jobs, `job` carries a job's questions and events, `policy` asks a policy,
//! and `text` redacts and summarizes text that the caller has. Structured values cross as JSON, which is
//! cheaper than a call per property. `js/core/addon.d.ts` describes the exports from JavaScript's side.

// napi's macros expand to unsafe code, and leave its exports unused in a test build.
#![allow(unsafe_code)]
#![cfg_attr(test, allow(dead_code))]

#[cfg(feature = "count-allocations")]
mod allocations;
mod host;
mod job;
mod policy;
mod questions;
mod text;

use napi_derive::napi;
use serde::Serialize;
use serde::de::DeserializeOwned;

use aioson_engine::confinement;
use aioson_engine::error::Error;

#[napi]
pub fn confinement_support(supervisor: String) -> napi::Result<String, &'static str> {
    guarded(|| Ok(json(&confinement::support(supervisor.as_ref()))))
}

/// JavaScript rethrows these with the class that `code` names.
fn exception(error: Error) -> napi::Error<&'static str> {
    napi::Error::new(class_of(&error), error.to_string())
}

fn class_of(error: &Error) -> &'static str {
    match error {
        Error::Type(_) => "TypeError",
        Error::Range(_) => "RangeError",
        _ => "Error",
    }
}

/// Runs an export's body, so that a panic in it becomes an exception.
fn guarded<T>(body: impl FnOnce() -> Result<T, Error>) -> napi::Result<T, &'static str> {
    unless_it_panics(body).map_err(exception)
}

fn unless_it_panics<T>(body: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).unwrap_or(Err(Error::Panicked))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    // serde's own message would quote the value, which may be a secret.
    serde_json::from_str(json)
        .map_err(|_| Error::Type("the addon does not match its JavaScript: rebuild it".into()))
}
