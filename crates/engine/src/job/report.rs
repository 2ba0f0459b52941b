//! Makes a job's outcome and its readings. Any text that came from the caller or the command is redacted here.

use std::mem::take;

use aioson_protocol::Process;
use aioson_redact::LastWord;
use aioson_summary::{Context, Purpose, Status, label, shorten};

use super::ending::{Cause, Ending};
use super::plan::Plan;
use super::{confined, mask_notes};
use crate::confinement::ConfinedRun;
use crate::output::{Captured, Pipeline};
use crate::secrets::CallSecrets;
use crate::spec::{
    Both, Denial, Edits, Fact, LONGEST_MESSAGE, Leftover, Outcome, Reading, Truncated, Until,
};

const DEFAULT_INTENT_CHARS: usize = 60;
const LONGEST_COMMAND: usize = 200;

#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub plan: &'a Plan,
    pub secrets: &'a CallSecrets,
    /// `None` for a command that is not confined.
    pub confined: Option<&'a ConfinedRun>,
}

impl Reporter<'_> {
    pub fn never_started(&self, cause: Cause) -> Outcome {
        let ending = Ending {
            cause,
            ..Ending::default()
        };
        self.with_cause(Outcome::default(), &ending)
    }

    pub fn finished(&self, ending: &Ending, pipelines: [Pipeline; 2]) -> Outcome {
        let exit_code = ending
            .exit
            .code
            .filter(|_| matches!(ending.cause, Cause::Exited));
        let ok = exit_code == Some(0);
        // A readable job's last reading has just done so.
        if !self.plan.request.mode.is_readable() {
            self.look_at_files(&pipelines);
        }
        let context = Context {
            status: if ok {
                Status::Succeeded
            } else {
                Status::Failed
            },
            label: &|| self.label(),
            purpose: &|| self.purpose(),
        };
        let (text, edits) =
            self.combine(&mut pipelines.map(|pipeline| pipeline.into_captured(context)));
        if let Some(names) = self.secrets.store().names() {
            for text in [&text.stdout, &text.stderr] {
                names.note_shown(text, |_| false);
            }
        }
        let leftover = |process: &Process| Leftover {
            pid: process.pid,
            command: self.safe(&process.command, LONGEST_COMMAND),
            killed: ending.stopped,
        };
        let mut outcome = Outcome {
            ok,
            text,
            exit_code,
            signal: ending.exit.signal.clone(),
            edits,
            leftovers: ending.leftovers.iter().map(leftover).collect(),
            daemons_may_survive: ending.stop_was_partial,
            ..Outcome::default()
        };
        if let Some(confined) = self.confined.filter(|_| ending.has_run()) {
            self.add_confinement(&mut outcome, confined);
        }
        self.with_cause(outcome, ending)
    }

    /// Fills `reading`, which has the job's state, with what is new in `pipelines`.
    pub fn add_output(&self, reading: &mut Reading, pipelines: &mut [Pipeline; 2]) {
        let context = Context {
            status: match (reading.running, reading.exit_code) {
                (true, None | Some(0)) => Status::Running,
                (false, Some(0)) => Status::Succeeded,
                _ => Status::Failed,
            },
            label: &|| self.label(),
            purpose: &|| self.purpose(),
        };
        let last_word = last_word(reading.waiting_for_input);
        self.look_at_files(pipelines);
        let mut captured = pipelines
            .each_mut()
            .map(|pipeline| pipeline.read(last_word, context));
        (reading.text, reading.edits) = self.combine(&mut captured);
        reading.last_lines = captured[0].last_lines.take();
        let shows_replaced_bytes = |(pipeline, text): (&mut Pipeline, &String)| {
            pipeline.has_replaced_bytes() && text.contains(char::REPLACEMENT_CHARACTER)
        };
        let texts = [&reading.text.stdout, &reading.text.stderr];
        if pipelines.iter_mut().zip(texts).any(shows_replaced_bytes) {
            reading.notices.push(Fact::NotUtf8.into());
        }
        for text in texts {
            for mut fact in
                mask_notes::facts_about(text, self.secrets, self.plan.cwd.as_deref().ok())
            {
                if let Fact::MaskSource { source, .. } = &mut fact {
                    *source = self.safe(source, LONGEST_MESSAGE);
                }
                reading.notices.push(fact.into());
            }
        }
        if let Some(confined) = self.confined {
            let denials = confined.new_denials(&reading.text, &confined::directories(self.plan));
            reading.denials = self.safe_denials(denials);
        }
    }

    /// The command may have printed a secret and then stored it, as a rotation does.
    fn look_at_files(&self, pipelines: &[Pipeline; 2]) {
        if pipelines.iter().any(Pipeline::has_output) {
            // The command has run, so a failure can no longer refuse it.
            let _ = self.secrets.read_files();
        }
    }

    /// Stdout's and stderr's, as a result or a reading has them.
    fn combine(&self, captured: &mut [Captured; 2]) -> (Both<String>, Edits) {
        let truncations = captured
            .iter_mut()
            .filter_map(|stream| stream.truncation.as_mut());
        for error in truncations.filter_map(|truncation| truncation.log_error.as_mut()) {
            *error = self.safe(error, LONGEST_MESSAGE);
        }
        let [stdout, stderr] = captured;
        let mut redactions = take(&mut stdout.redactions);
        for (rule, count) in take(&mut stderr.redactions) {
            *redactions.entry(rule).or_default() += count;
        }
        let truncated = Truncated {
            stdout: stdout.truncation.take(),
            stderr: stderr.truncation.take(),
        };
        (
            Both {
                stdout: take(&mut stdout.text),
                stderr: take(&mut stderr.text),
            },
            Edits {
                truncated,
                redactions,
            },
        )
    }

    fn add_confinement(&self, outcome: &mut Outcome, confined: &ConfinedRun) {
        let mut confinement = confined.finish();
        for gap in &mut confinement.not_enforced {
            *gap = self.safe(gap, LONGEST_MESSAGE);
        }
        outcome.confinement = Some(confinement);
        outcome.denials =
            self.safe_denials(confined.denials(&outcome.text, &confined::directories(self.plan)));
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

    fn with_cause(&self, mut outcome: Outcome, ending: &Ending) -> Outcome {
        let options = &self.plan.request.options;
        let mut facts = Vec::new();
        match &ending.cause {
            Cause::Exited => {}
            Cause::Aborted => outcome.aborted = true,
            Cause::Refused(refusal) => {
                outcome.refused_by_policy = true;
                facts.push(Fact::Refused {
                    list: refusal.kind,
                    reason: self.safe(&refusal.reason, LONGEST_MESSAGE),
                });
            }
            Cause::Failed(error) => {
                let message = self.safe(&error.to_string(), LONGEST_MESSAGE);
                outcome.error = Some(message.clone());
                let program = error.program_fault();
                facts.push(Fact::Failed { message, program });
            }
            &Cause::Exceeded(limit) => {
                let most = options.limits.of(limit).unwrap_or_default();
                outcome.limit_exceeded = Some(limit);
                facts.push(Fact::LimitExceeded { limit, most });
            }
            Cause::TimedOut => {
                outcome.timed_out = true;
                facts.extend(self.output_holder(ending));
                facts.push(Fact::TimedOut {
                    timeout: options.timeout.0,
                });
            }
        }
        outcome.notices.extend(facts.into_iter().map(Into::into));
        outcome
    }

    /// For a timeout that came after the shell had exited, while the call waited for its output.
    fn output_holder(&self, ending: &Ending) -> Option<Fact> {
        if self.plan.request.mode.until != Until::OutputClosed {
            return None;
        }
        let known_holder = ending.leftovers.iter().find(|process| process.holds_output);
        let holder = known_holder.or(ending.leftovers.first())?;
        Some(Fact::OutputHeld {
            pid: holder.pid,
            command: label(&self.redact(&holder.command)),
            exit_code: ending.exit.code,
        })
    }

    /// A line of unread output that reports a failure.
    pub fn unread_failure(&self, pipelines: &mut [Pipeline; 2]) -> Option<String> {
        let line = pipelines.iter_mut().find_map(Pipeline::unread_failure)?;
        Some(label(&self.redact(&line)))
    }

    fn purpose(&self) -> Purpose {
        Purpose::of(&crate::policy::printers(&self.plan.request.command))
    }

    /// What a summary's marker calls the command.
    fn label(&self) -> String {
        let intent = match &self.plan.request.options.intent {
            Some(intent) => self.redact(intent),
            None => self.start_of_command(),
        };
        // Joining lines can bring a key and its value together.
        label(&self.redact(&label(&intent)))
    }

    fn start_of_command(&self) -> String {
        let command = self.redact(&self.plan.request.command.text());
        let first_left_out = command.char_indices().nth(DEFAULT_INTENT_CHARS);
        shorten(&command, first_left_out.map_or(command.len(), |(at, _)| at)).to_owned()
    }

    /// Redacted first and shortened after.
    fn safe(&self, text: &str, limit: usize) -> String {
        shorten(&self.redact(text), limit).to_owned()
    }

    fn redact(&self, text: &str) -> String {
        self.secrets.rules().redact(text)
    }
}

pub fn last_word(is_waiting_for_input: bool) -> LastWord {
    if is_waiting_for_input {
        LastWord::Shown
    } else {
        LastWord::Withheld
    }
}
