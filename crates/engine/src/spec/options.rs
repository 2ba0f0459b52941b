//! The options of a command, and their defaults. `index.d.ts` says what each means.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use aioson_policy::Policy;
use aioson_protocol::limits::Limits;
use aioson_redact::RedactOptions;
use aioson_summary::{RunBudgets, Settings, Style};
use serde::Deserialize;

use super::confine::ConfineOptions;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Options {
    pub timeout: Millis,
    pub kill_grace: Millis,
    pub cwd: Option<PathBuf>,
    pub shell: Option<String>,
    pub env: EnvChanges,
    pub inherit_env: Inherit,
    pub tty: Option<TerminalSize>,
    pub intent: Option<String>,
    pub max_output: usize,
    /// Only for output that a model reads.
    pub run_output: Option<RunOutput>,
    pub summary: Style,
    pub plain: bool,
    pub encoding: Option<String>,
    pub line_numbers: bool,
    pub log_dir: Option<PathBuf>,
    pub redact: RedactOptions,
    pub policy: Option<Policy>,
    pub confine: Option<ConfineOptions>,
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            timeout: Millis(30_000.0),
            kill_grace: Millis(500.0),
            cwd: None,
            shell: None,
            env: EnvChanges::new(),
            inherit_env: Inherit::All(true),
            tty: None,
            intent: None,
            max_output: 5120,
            run_output: None,
            summary: Style::Auto,
            plain: false,
            encoding: None,
            line_numbers: false,
            log_dir: None,
            redact: RedactOptions::default(),
            policy: None,
            confine: None,
            limits: Limits::default(),
        }
    }
}

impl Options {
    pub fn summary_settings(&self) -> Settings {
        let run_budgets = self.run_output.map(|run_output| match run_output {
            RunOutput::Usual => RunBudgets::USUAL.at_most(self.max_output),
            RunOutput::UsualUpTo(most) => RunBudgets::USUAL.at_most(most.min(self.max_output)),
            RunOutput::Bytes(budget) => RunBudgets::all(budget),
        });
        Settings {
            budget: self.max_output,
            run_budgets,
            style: self.summary,
            plain: self.plain,
            line_numbers: self.line_numbers,
        }
    }
}

/// The budget for the output of a build, an installation, a test run or a server.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RunOutput {
    /// 10,000 bytes for a run that failed, and less for one that succeeded.
    Usual,
    #[serde(skip)]
    UsualUpTo(usize),
    #[serde(untagged)]
    Bytes(usize),
}

impl RunOutput {
    /// From what a caller gave, who sets both budgets by giving only `maxOutput`.
    pub fn given(run_output: Option<usize>, max_output: Option<usize>) -> Self {
        run_output.or(max_output).map_or(Self::Usual, Self::Bytes)
    }

    /// For a client that cuts longer output itself.
    pub fn at_most(self, most: usize) -> Self {
        match self {
            Self::Usual => Self::UsualUpTo(most),
            Self::UsualUpTo(budget) => Self::UsualUpTo(budget.min(most)),
            Self::Bytes(budget) => Self::Bytes(budget.min(most)),
        }
    }
}

/// `None` removes a variable.
pub type EnvChanges = BTreeMap<String, Option<String>>;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Inherit {
    All(bool),
    Only(Selection),
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    NonSecret,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct TerminalSize {
    pub columns: u16,
    pub rows: u16,
}

impl Default for TerminalSize {
    /// Wider than the usual 80, since programs cut their tables to fit.
    fn default() -> Self {
        Self {
            columns: 120,
            rows: 40,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Millis(pub f64);

impl Millis {
    /// Capped at a century, which is as good as never and still safe to add to an instant. Less than
    /// nothing is nothing.
    pub fn duration(self) -> Duration {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);
        Duration::from_secs_f64((self.0.max(0.0) / 1000.0).min(CENTURY.as_secs_f64()))
    }
}
