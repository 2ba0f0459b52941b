//! The result of a run, as the caller sees it. The order of the fields is the order of the keys.

use serde::Serialize;

use crate::confinement::Confinement;
use aioson_redact::Counts;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub ok: bool,
    pub stdout: String,
    pub stderr: String,
    pub exit_code: Option<i64>,
    pub timed_out: bool,
    pub signal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub aborted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub refused_by_policy: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub truncated: Truncated,
    #[serde(skip_serializing_if = "is_default")]
    pub redactions: Counts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<Leftover>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confinement: Option<Confinement>,
}

#[derive(Default, PartialEq, Serialize)]
pub struct Truncated {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<Truncation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Truncation>,
}

#[derive(Debug, PartialEq, Serialize)]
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
pub struct Leftover {
    pub pid: u32,
    pub command: String,
    pub killed: bool,
}

impl Outcome {
    /// `message` must be redacted already.
    pub fn failed(message: String) -> Self {
        let mut outcome = Self::default();
        outcome.fail(message);
        outcome
    }

    pub fn fail(&mut self, message: String) {
        self.add_notice(&message);
        self.error = Some(message);
    }

    /// Our own words go on a line of their own, after whatever the command wrote.
    pub fn add_notice(&mut self, notice: &str) {
        if !self.stderr.is_empty() && !self.stderr.ends_with('\n') {
            self.stderr.push('\n');
        }
        self.stderr.push_str(notice);
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
