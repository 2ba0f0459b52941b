//! How a job ended. The order of the fields is the order of the result's keys.

use aioson_protocol::limits::Limit;
use aioson_redact::Counts;
use serde::Serialize;

use super::confine::{ConfinementReport, Denial};
use super::notice::{Fact, Notice};

/// A value for each of a command's two streams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Both<T> {
    pub stdout: T,
    pub stderr: T,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub ok: bool,
    /// It crosses beside the JSON, whose escapes could make it too long for a JavaScript string.
    #[serde(skip)]
    pub text: Both<String>,
    pub exit_code: Option<i64>,
    pub timed_out: bool,
    pub signal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, type = "true"))]
    pub aborted: bool,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, type = "true"))]
    pub refused_by_policy: bool,
    #[serde(flatten)]
    pub edits: Edits,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<Leftover>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, type = "true"))]
    pub daemons_may_survive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub confinement: Option<ConfinementReport>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denials: Vec<Denial>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub limit_exceeded: Option<Limit>,
    /// Not a key of the result: each front end has its own place for them.
    pub notices: Vec<Notice>,
}

impl Outcome {
    /// `message` must be redacted already.
    pub fn failed(message: String) -> Self {
        Self {
            error: Some(message.clone()),
            notices: vec![Fact::failed(message).into()],
            ..Self::default()
        }
    }
}

/// How the text that comes back differs from what the command wrote.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edits {
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: Truncated,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, type = "Record<string, number>"))]
    pub redactions: Counts,
}

#[derive(Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Truncated {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<Truncation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Truncation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Truncation {
    /// What the command wrote, before redaction and cleaning.
    pub total_bytes: u64,
    pub omitted_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_error: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Leftover {
    pub pid: u32,
    pub command: String,
    pub killed: bool,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
