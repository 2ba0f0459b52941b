//! Answers what the caller asks of a running job.

use std::cell::Cell;

use tokio::sync::mpsc;

use super::messages::{Ask, AskId, Event, Events, Feed};
use super::prompt::Prompts;
use super::report::{Reporter, last_word};
use super::streams::Streams;
use crate::process::Tree;
use crate::spec::{Both, Peek, Reading, Seen, Until};

pub struct Requests<'a> {
    pub tree: &'a Tree,
    pub streams: &'a Streams<'a>,
    pub reporter: Reporter<'a>,
    pub prompts: &'a Prompts<'a>,
    pub events: &'a Events,
    /// The mode's, unless the caller has changed its mind since.
    pub until: Cell<Until>,
}

impl Requests<'_> {
    /// Resolves once the caller has let go of the job.
    pub async fn serve(&self, mut asked: mpsc::UnboundedReceiver<Ask>) {
        let mut progress = self.streams.progress();
        let mut peeks: Vec<(AskId, Seen)> = Vec::new();
        loop {
            let wants_prompt = peeks.iter().any(|(_, seen)| !seen.waiting_for_input);
            let mut is_waiting = false;
            tokio::select! {
                ask = asked.recv() => match ask {
                    Some(ask) => self.handle(ask, &mut peeks).await,
                    None => return,
                },
                _ = progress.changed(), if !peeks.is_empty() => {}
                () = self.prompts.until_waiting(), if wants_prompt => is_waiting = true,
            }
            let version = self.streams.version();
            let has_news =
                |seen: &Seen| seen.version != version || (is_waiting && !seen.waiting_for_input);
            for (id, seen) in peeks.extract_if(.., |(_, seen)| has_news(seen)) {
                (self.events)(Event::Peek(id, self.peek(seen, version, is_waiting)));
            }
        }
    }

    async fn handle(&self, ask: Ask, peeks: &mut Vec<(AskId, Seen)>) {
        match ask {
            Ask::Read(id) => {
                // The readers get a turn first, for what is already in the pipes.
                tokio::task::yield_now().await;
                let is_waiting = self.prompts.is_waiting().await;
                (self.events)(Event::Reading(id, self.read(true, is_waiting)));
                // A wait that timed out leaves its peek open, and is followed by a read. Open peeks get
                // an empty answer here, so that they cannot pile up. One that is still wanted is sent again.
                for (id, seen) in peeks.drain(..) {
                    (self.events)(Event::Peek(
                        id,
                        Peek {
                            seen,
                            ..Peek::default()
                        },
                    ));
                }
            }
            Ask::Peek(id, seen) => peeks.push((id, seen)),
            Ask::FindFailure(id) => {
                let pipelines = self.streams.pipelines();
                let line = pipelines.and_then(|mut it| self.reporter.unread_failure(&mut it));
                (self.events)(Event::Failure(id, line));
            }
            Ask::Write(id, bytes) => self.write(id, bytes),
            Ask::CloseInput => self.streams.feed(Feed::End),
            Ask::Signal(number) => self.tree.signal(number),
            Ask::MoreOutput => {
                if let Some(listener) = self.streams.listener() {
                    listener.wants_more();
                }
            }
            Ask::StopLeftovers => self.until.set(Until::LeftoversStopped),
        }
    }

    fn write(&self, id: AskId, bytes: Vec<u8>) {
        let mut open_line = self.streams.open_line.borrow_mut();
        match self.reporter.plan.restore_input(bytes, &open_line) {
            Ok(bytes) => {
                open_line.note_input(&bytes);
                self.streams.feed(Feed::Bytes(Some(id), bytes));
            }
            // It quotes nothing but masks.
            Err(refusal) => (self.events)(Event::Written(id, Some(refusal.to_string()))),
        }
    }

    pub fn read(&self, running: bool, waiting_for_input: bool) -> Reading {
        let exit_code = self.tree.status().own_exit().and_then(|exit| exit.code);
        let mut reading = Reading {
            running,
            exit_code,
            waiting_for_input,
            ..Reading::default()
        };
        if let Some(mut pipelines) = self.streams.pipelines() {
            self.reporter.add_output(&mut reading, &mut pipelines);
        }
        reading
    }

    fn peek(&self, mut seen: Seen, version: u64, is_waiting: bool) -> Peek {
        seen.version = version;
        seen.waiting_for_input = is_waiting;
        let Some(mut pipelines) = self.streams.pipelines() else {
            return Peek {
                seen,
                ..Peek::default()
            };
        };
        let [(stdout, after_stdout), (stderr, after_stderr)] = [0, 1]
            .map(|stream| pipelines[stream].peek(&mut seen.decided[stream], last_word(is_waiting)));
        Peek {
            text: Both { stdout, stderr },
            provisional: [after_stdout, after_stderr],
            seen,
        }
    }
}
