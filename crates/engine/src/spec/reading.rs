//! What a running job answers when it is looked at.

use aioson_summary::LastLines;
use serde::Serialize;

use super::confine::Denial;
use super::notice::Notice;
use super::outcome::{Both, Edits, is_default};

/// The output since the last reading, and the job's state.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    #[serde(skip)]
    pub text: Both<String>,
    pub running: bool,
    pub exit_code: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(test, ts(optional, type = "true"))]
    pub waiting_for_input: bool,
    #[serde(flatten)]
    pub edits: Edits,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denials: Vec<Denial>,
    /// For a model. They are about this text, or have come up since the last reading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// The end of stdout, if that was summarized under `runOutput`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub last_lines: Option<LastLines>,
}

/// A look at the unread output that leaves it unread, for a caller that waits for some text.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Peek {
    /// The decided text that the last peek did not have.
    #[serde(skip)]
    pub text: Both<String>,
    /// What follows it on stdout and on stderr, and may still change.
    pub provisional: [String; 2],
    /// To be handed in for the next one.
    pub seen: Seen,
}

/// How far a caller's peeks have come.
#[derive(Clone, Copy, Default, PartialEq, Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    /// Changes whenever there may be new text.
    pub version: u64,
    /// Positions in the decided text of stdout and of stderr.
    pub decided: [u64; 2],
    pub waiting_for_input: bool,
}
