//! Answers what the caller asks of a running job.

use std::cell::{Cell, OnceCell};

use aioson_redact::LastWord;
use tokio::sync::mpsc;

use super::input::Feed;
use super::messages::{Ask, AskId, Event, Events};
use super::report::Reporter;
use super::streams::Streams;
use crate::process::Tree;
use crate::spec::{Both, Glimpse, Reading, Seen};

pub struct Requests<'a> {
    pub tree: &'a Tree,
    pub streams: &'a Streams<'a>,
    /// There from when the rules are ready.
    pub reporter: &'a OnceCell<Reporter<'a>>,
    pub input: mpsc::UnboundedSender<Feed>,
    pub events: &'a Events,
    pub is_disowned: Cell<bool>,
}

impl Requests<'_> {
    /// Resolves once the caller has let go of the job.
    pub async fn serve(&self, mut asked: mpsc::UnboundedReceiver<Ask>) {
        let mut progress = self.streams.progress();
        let mut glimpses: Vec<(AskId, Seen)> = Vec::new();
        loop {
            tokio::select! {
                ask = asked.recv() => match ask {
                    Some(ask) => self.handle(ask, &mut glimpses).await,
                    None => return,
                },
                _ = progress.changed(), if !glimpses.is_empty() => {}
            }
            let version = progress.borrow_and_update().version();
            for (id, seen) in glimpses.extract_if(.., |(_, seen)| seen.version != version) {
                (self.events)(Event::Glimpse(id, self.glimpse(seen, version)));
            }
        }
    }

    async fn handle(&self, ask: Ask, glimpses: &mut Vec<(AskId, Seen)>) {
        match ask {
            Ask::Read(id) => {
                // The readers get a turn first, for what is already in the pipes.
                tokio::task::yield_now().await;
                (self.events)(Event::Reading(id, self.read(true)));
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
            Ask::Write(id, bytes) => self.feed(Feed::Bytes(Some(id), bytes)),
            Ask::CloseInput => self.feed(Feed::End),
            Ask::MoreOutput => {
                if let Some(listener) = self.streams.listener() {
                    listener.wants_more();
                }
            }
            Ask::Disown => self.is_disowned.set(true),
        }
    }

    pub fn feed(&self, feed: Feed) {
        let _ = self.input.send(feed);
    }

    pub fn read(&self, running: bool) -> Reading {
        let exit_code = self.tree.status().own_exit().and_then(|exit| exit.code);
        let mut reading = Reading {
            running,
            exit_code,
            ..Reading::default()
        };
        if let (Some(mut pipelines), Some(reporter)) =
            (self.streams.pipelines(), self.reporter.get())
        {
            // What a server prints is searched for failures too: its exit may never come.
            let failed = running || exit_code != Some(0);
            let captured = pipelines.each_mut().map(|pipeline| {
                pipeline.read(LastWord::Withheld, failed, || reporter.label().into())
            });
            (reading.text, reading.edits) = reporter.combine(captured);
        }
        reading
    }

    fn glimpse(&self, mut seen: Seen, version: u64) -> Glimpse {
        seen.version = version;
        let Some(pipelines) = self.streams.pipelines() else {
            return Glimpse {
                seen,
                ..Glimpse::default()
            };
        };
        let [(stdout, after_stdout), (stderr, after_stderr)] = [0, 1]
            .map(|stream| pipelines[stream].glimpse(&mut seen.decided[stream], LastWord::Withheld));
        Glimpse {
            text: Both { stdout, stderr },
            provisional: [after_stdout, after_stderr],
            seen,
        }
    }
}
