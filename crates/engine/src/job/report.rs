//! Makes a job's outcome. Any text that came from the caller or the command is redacted here.

use std::cell::OnceCell;
use std::sync::Arc;

use aioson_protocol::Process;
use aioson_redact::Rules;
use aioson_summary::{label, shorten};

use super::confined;
use super::ending::{Cause, Ending};
use super::plan::{Plan, Span};
use crate::confinement::ConfinedRun;
use crate::output::{Captured, Pipeline};
use crate::spec::{Background, Both, Denial, Edits, Leftover, Notice, Outcome, Reading, Truncated};

const DEFAULT_INTENT_CHARS: usize = 60;
const LONGEST_COMMAND: usize = 200;
const LONGEST_MESSAGE: usize = 1000;

pub struct Reporter<'a> {
    plan: &'a Plan,
    rules: Arc<Rules>,
    label: OnceCell<String>,
}

impl<'a> Reporter<'a> {
    pub fn new(plan: &'a Plan, rules: Arc<Rules>) -> Self {
        Self {
            plan,
            rules,
            label: OnceCell::new(),
        }
    }

    pub fn plan(&self) -> &Plan {
        self.plan
    }

    pub fn rules(&self) -> Arc<Rules> {
        Arc::clone(&self.rules)
    }

    pub fn never_started(&self, cause: Cause) -> Outcome {
        self.with_cause(
            Outcome::default(),
            &Ending {
                cause,
                ..Ending::default()
            },
        )
    }

    pub fn echoed(&self, text: &[u8]) -> Outcome {
        let mut outcome = Outcome::default();
        outcome.text.stdout = self.rules.redact(&String::from_utf8_lossy(text));
        outcome
    }

    pub fn finished(&self, ending: &Ending, pipelines: [Pipeline; 2]) -> Outcome {
        let exit_code = ending
            .exit
            .code
            .filter(|_| matches!(ending.cause, Cause::Exited));
        let ok = exit_code == Some(0);
        let (text, edits) = self
            .combine(pipelines.map(|pipeline| pipeline.into_captured(!ok, || self.label().into())));
        let leftover = |process: &Process| Leftover {
            pid: process.pid,
            command: self.safe(&process.command, LONGEST_COMMAND),
            killed: ending.stopped,
        };
        let outcome = Outcome {
            ok,
            text,
            exit_code,
            signal: ending.exit.signal.clone(),
            edits,
            leftovers: ending.leftovers.iter().map(leftover).collect(),
            daemons_may_survive: ending.stop_was_partial,
            ..Outcome::default()
        };
        self.with_cause(outcome, ending)
    }

    /// Stdout's and stderr's, as a result or a reading has them.
    pub fn combine(&self, mut captured: [Captured; 2]) -> (Both<String>, Edits) {
        let truncations = captured
            .iter_mut()
            .filter_map(|stream| stream.truncation.as_mut());
        for error in truncations.filter_map(|truncation| truncation.log_error.as_mut()) {
            *error = self.safe(error, LONGEST_MESSAGE);
        }
        if let Some(rules) = self.plan.exported.get() {
            for stream in &mut captured {
                stream.redact_again(rules);
            }
        }
        let [stdout, stderr] = captured;
        let mut redactions = stdout.redactions;
        for (rule, count) in stderr.redactions {
            *redactions.entry(rule).or_default() += count;
        }
        let truncated = Truncated {
            stdout: stdout.truncation,
            stderr: stderr.truncation,
        };
        (
            Both {
                stdout: stdout.text,
                stderr: stderr.text,
            },
            Edits {
                truncated,
                redactions,
            },
        )
    }

    pub fn add_confinement(&self, outcome: &mut Outcome, confined_run: &ConfinedRun) {
        let mut confinement = confined_run.describe();
        for gap in &mut confinement.not_enforced {
            *gap = self.safe(gap, LONGEST_MESSAGE);
        }
        outcome.confinement = Some(confinement);
        outcome.denials = self
            .safe_denials(confined_run.denials(&outcome.text, &confined::directories(self.plan)));
    }

    pub fn add_new_denials(&self, reading: &mut Reading, confined_run: &ConfinedRun) {
        reading.denials = self.safe_denials(
            confined_run.new_denials(&reading.text, &confined::directories(self.plan)),
        );
    }

    fn safe_denials(&self, mut denials: Vec<Denial>) -> Vec<Denial> {
        for denial in &mut denials {
            let (Denial::Network { host: text, .. }
            | Denial::Read { path: text }
            | Denial::Write { path: text }) = denial;
            *text = self.safe(text, LONGEST_MESSAGE);
        }
        denials
    }

    pub fn directory_notice(&self) -> Option<Notice> {
        let snapshot = self.plan.snapshot()?;
        let show = |path: &std::path::Path| self.safe(&path.to_string_lossy(), LONGEST_MESSAGE);
        Some(Notice::DirectoryGone {
            missing: show(snapshot.missing.as_ref()?),
            instead: show(&snapshot.cwd),
        })
    }

    fn with_cause(&self, mut outcome: Outcome, ending: &Ending) -> Outcome {
        outcome.notices.extend(self.directory_notice());
        match &ending.cause {
            Cause::Exited | Cause::Passed => {}
            Cause::Aborted => outcome.aborted = true,
            Cause::Refused(refusal) => {
                outcome.refused_by_policy = true;
                outcome.notices.push(Notice::Refused {
                    list: refusal.kind,
                    reason: self.safe(&refusal.reason, LONGEST_MESSAGE),
                });
            }
            Cause::Failed(error) => {
                let message = self.safe(&error.to_string(), LONGEST_MESSAGE);
                outcome.error = Some(message.clone());
                outcome.notices.push(Notice::Failed { message });
            }
            &Cause::Exceeded(limit) => {
                let most = self
                    .plan
                    .request
                    .options
                    .limits
                    .of(limit)
                    .unwrap_or_default();
                outcome.limit_exceeded = Some(limit);
                outcome.notices.push(Notice::LimitExceeded { limit, most });
            }
            Cause::TimedOut => {
                outcome.timed_out = true;
                outcome.notices.extend(self.output_holder(ending));
                outcome.notices.push(Notice::TimedOut {
                    timeout: self.plan.request.options.timeout.0,
                });
            }
        }
        outcome
    }

    /// For a timeout that came after the shell had exited, while the call waited for its output.
    fn output_holder(&self, ending: &Ending) -> Option<Notice> {
        if self.plan.span() != Span::Call(Background::Wait) {
            return None;
        }
        let known_holder = ending.leftovers.iter().find(|process| process.holds_output);
        let holder = known_holder.or(ending.leftovers.first())?;
        Some(Notice::OutputHeld {
            pid: holder.pid,
            command: label(&self.rules.redact(&holder.command)),
            exit_code: ending.exit.code,
        })
    }

    /// What a summary's marker calls the command.
    pub fn label(&self) -> &str {
        self.label.get_or_init(|| {
            let intent = match &self.plan.request.options.intent {
                Some(intent) => self.rules.redact(intent),
                None => self.start_of_command(),
            };
            // Joining lines can bring a key and its value together.
            label(&self.rules.redact(&label(&intent)))
        })
    }

    fn start_of_command(&self) -> String {
        let command = self.rules.redact(&self.plan.request.command.text());
        let first_left_out = command.char_indices().nth(DEFAULT_INTENT_CHARS);
        shorten(&command, first_left_out.map_or(command.len(), |(at, _)| at)).to_owned()
    }

    /// Redacted first and shortened after.
    fn safe(&self, text: &str, limit: usize) -> String {
        shorten(&self.rules.redact(text), limit).to_owned()
    }
}
