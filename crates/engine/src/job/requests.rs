//! Answers what the caller asks of a running job.

use std::cell::{Cell, OnceCell};

use aioson_redact::LastWord;
use tokio::sync::mpsc;

use super::messages::{Ask, AskId, Event, Events, Feed};
use super::prompt::Prompts;
use super::report::Reporter;
use super::streams::Streams;
use crate::confinement::ConfinedRun;
use crate::process::Tree;
use crate::spec::{Both, Glimpse, Reading, Seen};

pub struct Requests<'a> {
    pub tree: &'a Tree,
    pub streams: &'a Streams<'a>,
    /// There from when the rules are ready.
    pub reporter: &'a OnceCell<Reporter<'a>>,
    pub prompts: &'a Prompts<'a>,
    pub confined_run: Option<&'a ConfinedRun>,
    pub events: &'a Events,
    pub is_disowned: Cell<bool>,
}

impl Requests<'_> {
    /// Resolves once the caller has let go of the job.
    pub async fn serve(&self, mut asked: mpsc::UnboundedReceiver<Ask>) {
        let mut progress = self.streams.progress();
        let mut glimpses: Vec<(AskId, Seen)> = Vec::new();
        loop {
            let wants_prompt = glimpses.iter().any(|(_, seen)| !seen.waiting_for_input);
            let mut is_waiting = false;
            tokio::select! {
                ask = asked.recv() => match ask {
                    Some(ask) => self.handle(ask, &mut glimpses).await,
                    None => return,
                },
                _ = progress.changed(), if !glimpses.is_empty() => {}
                () = self.prompts.until_waiting(), if wants_prompt => is_waiting = true,
            }
            let version = self.streams.version();
            let has_news =
                |seen: &Seen| seen.version != version || (is_waiting && !seen.waiting_for_input);
            for (id, seen) in glimpses.extract_if(.., |(_, seen)| has_news(seen)) {
                (self.events)(Event::Glimpse(id, self.glimpse(seen, version, is_waiting)));
            }
        }
    }

    async fn handle(&self, ask: Ask, glimpses: &mut Vec<(AskId, Seen)>) {
        match ask {
            Ask::Read(id) => {
                // The readers get a turn first, for what is already in the pipes.
                tokio::task::yield_now().await;
                let is_waiting = self.prompts.is_waiting().await;
                (self.events)(Event::Reading(id, self.read(true, is_waiting)));
                // Their askers have usually given up, and the others will ask again.
                for (id, seen) in glimpses.drain(..) {
                    (self.events)(Event::Glimpse(
                        id,
                        Glimpse {
                            seen,
                            ..Glimpse::default()
                        },
                    ));
                }
            }
            Ask::Glimpse(id, seen) => glimpses.push((id, seen)),
            Ask::Write(id, bytes) => self.streams.feed(Feed::Bytes(Some(id), bytes)),
            Ask::CloseInput => self.streams.feed(Feed::End),
            Ask::MoreOutput => {
                if let Some(listener) = self.streams.listener() {
                    listener.wants_more();
                }
            }
            Ask::Disown => self.is_disowned.set(true),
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
        if let (Some(mut pipelines), Some(reporter)) =
            (self.streams.pipelines(), self.reporter.get())
        {
            reporter.plan().share_learned(&*pipelines);
            // What a server prints is searched for failures too: its exit may never come.
            let failed = running || exit_code != Some(0);
            let captured = pipelines.each_mut().map(|pipeline| {
                pipeline.read(last_word(waiting_for_input), failed, || {
                    reporter.label().into()
                })
            });
            (reading.text, reading.edits) = reporter.combine(captured);
            if let Some(confined_run) = self.confined_run {
                reporter.add_new_denials(&mut reading, confined_run);
            }
        }
        reading
    }

    fn glimpse(&self, mut seen: Seen, version: u64, is_waiting: bool) -> Glimpse {
        seen.version = version;
        seen.waiting_for_input = is_waiting;
        let Some(pipelines) = self.streams.pipelines() else {
            return Glimpse {
                seen,
                ..Glimpse::default()
            };
        };
        let [(stdout, after_stdout), (stderr, after_stderr)] = [0, 1].map(|stream| {
            pipelines[stream].glimpse(&mut seen.decided[stream], last_word(is_waiting))
        });
        Glimpse {
            text: Both { stdout, stderr },
            provisional: [after_stdout, after_stderr],
            seen,
        }
    }
}

fn last_word(is_waiting_for_input: bool) -> LastWord {
    if is_waiting_for_input {
        LastWord::Shown
    } else {
        LastWord::Withheld
    }
}
