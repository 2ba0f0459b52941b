//! The addon's exports. Structured values cross as JSON, which is cheaper than a call per property.

// napi's macros expand to unsafe code, and leave its exports unused in a test build.
#![allow(unsafe_code)]
#![cfg_attr(test, allow(dead_code))]

#[cfg(feature = "count-allocations")]
mod allocations;
mod host;
mod job;
mod questions;
mod text;

use napi_derive::napi;
use serde::de::DeserializeOwned;

use aioson_engine::confinement;
use aioson_engine::error::Error;

#[napi]
pub fn confinement_support(supervisor: String) -> napi::Result<String, &'static str> {
    guarded(|| {
        Ok(serde_json::to_string(&confinement::support(supervisor.as_ref())).unwrap_or_default())
    })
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
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(body))
        .unwrap_or(Err(Error::Panicked))
        .map_err(exception)
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    // serde's own message would quote the value, which may be a secret.
    serde_json::from_str(json)
        .map_err(|_| Error::Type("the addon does not match its JavaScript: rebuild it".into()))
}
