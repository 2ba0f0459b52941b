//! Puts a run's ending into words. Any text that came from the caller or the command is redacted here.

use std::cell::LazyCell;
use std::sync::Arc;

use super::ending::{Cause, Ending};
use crate::options::Request;
use crate::outcome::{Leftover, Outcome, Truncated};
use crate::output::Pipeline;
use crate::process::Process;
use aioson_redact::Rules;
use aioson_summary::{label, shorten};

const DEFAULT_INTENT_CHARS: usize = 60;
const LONGEST_COMMAND: usize = 200;
const LONGEST_MESSAGE: usize = 1000;

pub struct Reporter<'a> {
    pub request: &'a Request,
    pub rules: &'a Arc<Rules>,
}

impl Reporter<'_> {
    pub fn never_started(&self, cause: Cause) -> Outcome {
        self.with_cause(
            Outcome::default(),
            &Ending {
                cause,
                ..Ending::default()
            },
        )
    }

    pub fn finished(&self, ending: &Ending, pipelines: [Pipeline; 2]) -> Outcome {
        let exit_code = ending
            .exit
            .code
            .filter(|_| matches!(ending.cause, Cause::Exited));
        let ok = exit_code == Some(0);
        let label = LazyCell::new(|| self.label());
        let [stdout, stderr] = pipelines.map(|pipeline| {
            let mut captured = pipeline.into_captured(!ok, || label.as_str().into());
            if let Some(error) = captured
                .truncation
                .as_mut()
                .and_then(|truncation| truncation.log_error.as_mut())
            {
                *error = self.safe(error, LONGEST_MESSAGE);
            }
            captured
        });
        let mut redactions = stdout.redactions;
        stderr
            .redactions
            .into_iter()
            .for_each(|(rule, count)| *redactions.entry(rule).or_default() += count);
        let leftover = |process: &Process| Leftover {
            pid: process.pid,
            command: self.safe(&process.command, LONGEST_COMMAND),
            killed: ending.stopped,
        };
        let outcome = Outcome {
            ok,
            stdout: stdout.text,
            stderr: stderr.text,
            exit_code,
            signal: ending.exit.signal.clone(),
            truncated: Truncated {
                stdout: stdout.truncation,
                stderr: stderr.truncation,
            },
            redactions,
            leftovers: ending.leftovers.iter().map(leftover).collect(),
            ..Outcome::default()
        };
        self.with_cause(outcome, ending)
    }

    fn with_cause(&self, mut outcome: Outcome, ending: &Ending) -> Outcome {
        match &ending.cause {
            Cause::Exited => {}
            Cause::Aborted => outcome.aborted = true,
            Cause::Refused(reason) => {
                outcome.refused_by_policy = true;
                outcome.add_notice(&format!(
                    "[autonomy-policy] command refused: {}",
                    self.safe(reason, LONGEST_MESSAGE)
                ));
            }
            Cause::Failed(error) => outcome.fail(self.safe(&error.to_string(), LONGEST_MESSAGE)),
            Cause::TimedOut => {
                outcome.timed_out = true;
                if let Some(advice) = self.held_output_advice(ending) {
                    outcome.add_notice(&advice);
                }
                outcome.add_notice(&format!(
                    "Command timed out after {}ms",
                    self.request.timeout.0
                ));
            }
        }
        outcome
    }

    /// For a timeout that came after the shell had exited.
    fn held_output_advice(&self, ending: &Ending) -> Option<String> {
        let holder = ending
            .leftovers
            .iter()
            .find(|process| process.holds_output)
            .or(ending.leftovers.first())?;
        let status = ending
            .exit
            .code
            .map(|code| format!(" with code {code}"))
            .unwrap_or_default();
        Some(format!(
            "The shell had exited{status}, but process {} ({}) still held its output open. To leave a process \
             running, redirect its output (command >log 2>&1 &) or use background: 'release'.",
            holder.pid,
            label(&self.rules.redact(&holder.command)),
        ))
    }

    fn label(&self) -> String {
        let intent = self.request.intent.as_ref().map_or_else(
            || {
                let command = self.rules.redact(&self.request.command.text());
                let end = command
                    .char_indices()
                    .nth(DEFAULT_INTENT_CHARS)
                    .map_or(command.len(), |(at, _)| at);
                shorten(&command, end).to_owned()
            },
            |intent| self.rules.redact(intent),
        );
        // Joining lines can bring a key and its value together.
        label(&self.rules.redact(&label(&intent)))
    }

    /// Redacted first and shortened after.
    fn safe(&self, text: &str, limit: usize) -> String {
        shorten(&self.rules.redact(text), limit).to_owned()
    }
}
