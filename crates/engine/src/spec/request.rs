//! What JavaScript asks for when it starts a job or a session.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::confine::ConfineOptions;
use super::options::{EnvChanges, Options};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub command: Command,
    #[cfg_attr(test, ts(type = "Partial<Options>"))]
    pub options: Options,
    #[cfg_attr(test, ts(type = "Partial<Terms>"))]
    pub terms: Terms,
    /// `process.env` at the call. Its secrets are masked whether or not the command inherits it.
    pub host_env: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Command {
    /// A line for the shell.
    Line(String),
    /// A program and its arguments.
    Words(Vec<String>),
}

impl Command {
    pub fn text(&self) -> String {
        match self {
            Self::Line(line) => line.clone(),
            Self::Words(words) => words.join(" "),
        }
    }
}

/// What a front end, and not its caller, decides about a job.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Terms {
    /// It has readings, and its result comes when its last process has gone, whatever `background`.
    pub readable: bool,
    /// For a readable job: what the shell leaves running is beyond the timeout.
    pub timeout_ends_with_shell: bool,
    /// Stdin stays open for writes. Otherwise it ends after the `input`, if there is one.
    pub open_input: bool,
    /// Stderr goes into stdout, in the order written.
    pub merged: bool,
    /// The shell's last directory and variables become its session's.
    pub carries_state: bool,
    /// Nothing runs. The result's stdout is the `input`, redacted as a command's output would be.
    pub redact_only: bool,
    /// The caller has an `onOutput`.
    pub live: bool,
    /// The caller's signal had fired before the call.
    pub aborted: bool,
    /// The policy is asked, and nothing runs.
    pub judge_only: bool,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct SessionRequest {
    /// Without it, the host's.
    pub cwd: Option<PathBuf>,
    pub env: EnvChanges,
    /// `process.env` at the start.
    pub host_env: BTreeMap<String, String>,
    /// One confinement for all its jobs. Without it, a job that is confined has its own.
    #[cfg_attr(test, ts(type = "Partial<ConfineOptions> | null"))]
    pub confine: Option<ConfineOptions>,
    /// The `logDir` that its jobs have by default.
    pub log_dir: Option<PathBuf>,
    /// No job's directory or variables carry over. Without a `cwd`, each starts wherever the host is then.
    pub stateless: bool,
    /// For jobs with no `logDir`, a private folder for logs is made in this one.
    pub private_logs_in: Option<PathBuf>,
    /// Closing also removes the logs that jobs wrote in their own `logDir`.
    pub removes_all_logs: bool,
}
