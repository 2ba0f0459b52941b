//! The addon's exports. Structured values cross as JSON, which is cheaper than a call per property.

// napi's macros expand to unsafe code, and leave its exports unused in a test build.
#![allow(unsafe_code)]
#![cfg_attr(test, allow(dead_code))]

mod run;
mod text;

use serde::de::DeserializeOwned;

use crate::error::Error;

/// JavaScript rethrows these with the class that `code` names.
impl From<Error> for napi::Error<&'static str> {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Type(_) => "TypeError",
            Error::Range(_) => "RangeError",
            _ => "Error",
        };
        Self::new(code, error.to_string())
    }
}

/// Runs an export's body, so that a panic in it becomes an exception.
fn guarded<T>(body: impl FnOnce() -> Result<T, Error>) -> napi::Result<T, &'static str> {
    Ok(std::panic::catch_unwind(std::panic::AssertUnwindSafe(body))
        .unwrap_or(Err(Error::Panicked))?)
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    // serde's own message would quote the value, which may be a secret.
    serde_json::from_str(json)
        .map_err(|_| Error::Type("the addon does not match its JavaScript: rebuild it".into()))
}
