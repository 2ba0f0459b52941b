//! A call as JavaScript sends it, already checked for types and ranges, and every default.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use crate::confinement::ConfineOptions;
use crate::environment::Inherit;
use aioson_policy::Policy;
use aioson_redact::RedactOptions;
use aioson_summary::Style;

pub const DEFAULT_MAX_OUTPUT: usize = 5120;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub command: Command,
    /// Where the supervisor's executable is. Windows has none.
    #[serde(default)]
    pub supervisor: PathBuf,
    /// `process.env` at the call, whether or not the command inherits it.
    pub host_env: BTreeMap<String, String>,
    /// `None` removes a variable.
    #[serde(default)]
    pub env: BTreeMap<String, Option<String>>,
    #[serde(default)]
    pub inherit_env: Inherit,
    pub cwd: Option<PathBuf>,
    pub shell: Option<String>,
    pub intent: Option<String>,
    #[serde(default = "Millis::of::<30_000>")]
    pub timeout: Millis,
    #[serde(default = "Millis::of::<500>")]
    pub kill_grace: Millis,
    #[serde(default)]
    pub background: Background,
    #[serde(default = "default_max_output")]
    pub max_output: usize,
    #[serde(default)]
    pub summary: Style,
    #[serde(default)]
    pub plain: bool,
    pub log_dir: Option<PathBuf>,
    /// Whether the caller has an `onOutput`.
    #[serde(default)]
    pub live: bool,
    #[serde(default)]
    pub redact: RedactOptions,
    pub policy: Option<Policy>,
    pub confine: Option<ConfineOptions>,
    /// The caller's signal had fired before the call.
    #[serde(default)]
    pub aborted: bool,
}

fn default_max_output() -> usize {
    DEFAULT_MAX_OUTPUT
}

#[derive(Clone, Deserialize)]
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

/// What becomes of processes that outlive the shell.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Background {
    #[default]
    Wait,
    Release,
    Kill,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Millis(pub f64);

impl Millis {
    fn of<const N: u32>() -> Self {
        Self(N.into())
    }

    /// Capped at a century, which is as good as never and still safe to add to an instant.
    pub fn duration(self) -> Duration {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);
        Duration::try_from_secs_f64(self.0 / 1000.0)
            .map_or(CENTURY, |duration| duration.min(CENTURY))
    }
}
