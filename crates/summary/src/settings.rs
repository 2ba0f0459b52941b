//! What a summary is told: its settings when the stream begins, and its context when it is made.

use serde::Deserialize;

use crate::purpose::Purpose;
use crate::run_budgets::RunBudgets;

#[derive(Clone, Copy)]
pub struct Settings {
    /// In bytes, markers included.
    pub budget: usize,
    /// For a summary that an agent reads. A run's output gets one of these in place of `budget`, and
    /// binary output is left out.
    pub run_budgets: Option<RunBudgets>,
    pub style: Style,
    /// Clean the text even if it fits.
    pub plain: bool,
    /// Markers name the lines that they stand for.
    pub line_numbers: bool,
}

impl Settings {
    /// With nothing turned on.
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            run_budgets: None,
            style: Style::Auto,
            plain: false,
            line_numbers: false,
        }
    }

    /// The most that a summary can take, whatever the text turns out to be.
    pub(crate) fn largest_budget(&self) -> usize {
        let for_runs = self.run_budgets.map_or(0, |budgets| budgets.failed);
        self.budget.max(for_runs)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `Failures` if the command failed or its output says that something did, else `Ends`.
    #[default]
    Auto,
    Failures,
    Ends,
}

/// What is known of the command. The two functions are called only if they can matter.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub status: Status,
    /// What the first marker calls the command.
    pub label: &'a dyn Fn() -> String,
    pub purpose: &'a dyn Fn() -> Purpose,
}

impl Context<'_> {
    /// For a command of which nothing else is known.
    pub fn new(status: Status) -> Self {
        Self {
            status,
            label: &String::new,
            purpose: &Purpose::default,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Succeeded,
    Failed,
    /// A server's exit may never come, so its output is searched for failures as it stands.
    Running,
}
