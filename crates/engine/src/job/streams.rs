//! Reads the command's output into its pipelines.

use std::cell::{RefCell, RefMut};
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::sleep;

use super::listener::Listener;
use super::messages::{Feed, Stream, turns_true};
use super::open_line::OpenLine;
use crate::output::Pipeline;
use crate::process::OutputPipe;

/// A pipe's own capacity.
const CHUNK: usize = 64 * 1024;
/// This much at once means that the writer has more behind it.
const BACKED_UP: usize = 4096;

/// Output may trail the shell's exit, as it does through `exec > >(tee log)`. It is waited for in
/// steps, of which only those count that brought little: 60 ms of them, and half a second in all.
const DRAIN_STEP: Duration = Duration::from_millis(10);
const QUIET_DRAIN_STEPS: usize = 6;
const MOST_DRAIN_STEPS: usize = 50;

pub struct Streams<'a> {
    /// Stdout's and stderr's, from when the rules are ready until the result is made.
    pipelines: RefCell<Option<[Pipeline; 2]>>,
    listener: Option<Listener<'a>>,
    /// For a terminal's replies.
    input: mpsc::UnboundedSender<Feed>,
    /// Takes in what the shell has reported, which may be a secret that the next chunk holds.
    learn_secrets: &'a dyn Fn(),
    progress: watch::Sender<Progress>,
    /// Turns true when only what is already written counts.
    cutoff: watch::Sender<bool>,
    pub open_line: RefCell<OpenLine>,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Of both streams together.
    bytes: u64,
    has_begun: bool,
    finished_streams: usize,
}

impl<'a> Streams<'a> {
    pub fn new(
        listener: Option<Listener<'a>>,
        input: mpsc::UnboundedSender<Feed>,
        learn_secrets: &'a dyn Fn(),
    ) -> Self {
        Self {
            pipelines: RefCell::default(),
            listener,
            input,
            learn_secrets,
            progress: watch::Sender::default(),
            cutoff: watch::Sender::default(),
            open_line: RefCell::default(),
        }
    }

    /// Reads until both pipes end.
    pub async fn read(
        &self,
        stdout: OutputPipe,
        stderr: Option<OutputPipe>,
        pipelines: [Pipeline; 2],
    ) {
        self.pipelines.replace(Some(pipelines));
        self.progress
            .send_modify(|progress| progress.has_begun = true);
        let read_stderr = async {
            match stderr {
                Some(pipe) => self.read_one(Stream::Stderr, pipe).await,
                None => self.finish(Stream::Stderr),
            }
        };
        tokio::join!(self.read_one(Stream::Stdout, stdout), read_stderr);
    }

    pub fn listener(&self) -> Option<&Listener<'a>> {
        self.listener.as_ref()
    }

    pub fn progress(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    /// Changes whenever there may be new text, as there also is when a stream's end releases some.
    pub fn version(&self) -> u64 {
        let progress = self.progress.borrow();
        progress.bytes + progress.finished_streams as u64
    }

    pub fn feed(&self, feed: Feed) {
        let _ = self.input.send(feed);
    }

    pub fn pipelines(&self) -> Option<RefMut<'_, [Pipeline; 2]>> {
        RefMut::filter_map(self.pipelines.borrow_mut(), Option::as_mut).ok()
    }

    /// For a shell that has exited: resolves when the output that trails it has come.
    pub async fn drain(&self) {
        // A slow listener must not keep that output in its writer's hands.
        self.set_allowance(true);
        self.until(|progress| progress.has_begun).await;
        tokio::select! {
            () = self.all_finished() => {}
            () = self.falls_quiet() => {}
        }
        self.set_allowance(false);
    }

    /// Takes in what has been written so far, and resolves when the listener has had all of it.
    pub async fn conclude(&self) {
        self.cutoff.send_replace(true);
        self.all_finished().await;
        if let Some(listener) = &self.listener {
            listener.has_taken_all().await;
        }
    }

    /// After [`Self::conclude`].
    pub fn take_pipelines(&self) -> Option<[Pipeline; 2]> {
        self.pipelines.take()
    }

    async fn read_one(&self, stream: Stream, mut pipe: OutputPipe) {
        let mut chunk = Vec::with_capacity(CHUNK);
        let cutoff = self.cutoff.subscribe();
        let mut is_open = true;
        while is_open {
            chunk.clear();
            is_open = tokio::select! {
                biased;
                () = turns_true(&cutoff) => {
                    pipe.read_waiting(&mut chunk).await;
                    false
                }
                more = self.read_when_wanted(&mut pipe, &mut chunk) => more,
            };
            self.open_line.borrow_mut().note_output(&chunk);
            self.pass_on(stream, |pipeline| pipeline.push(&chunk));
            self.progress
                .send_modify(|progress| progress.bytes += chunk.len() as u64);
            yield_if_flooded(&chunk).await;
        }
        self.finish(stream);

        // Released processes must neither block on a full pipe nor die of a closed one.
        chunk.clear();
        while pipe.read(&mut chunk).await {
            yield_if_flooded(&chunk).await;
            chunk.clear();
        }
    }

    async fn read_when_wanted(&self, pipe: &mut OutputPipe, chunk: &mut Vec<u8>) -> bool {
        if let Some(listener) = &self.listener {
            listener.has_room().await;
        }
        pipe.read(chunk).await
    }

    fn finish(&self, stream: Stream) {
        self.pass_on(stream, Pipeline::finish);
        self.progress
            .send_modify(|progress| progress.finished_streams += 1);
    }

    /// `advance` returns the text that is to be shown live.
    fn pass_on(&self, stream: Stream, advance: impl FnOnce(&mut Pipeline) -> &[u8]) {
        (self.learn_secrets)();
        let Some(mut pipelines) = self.pipelines() else {
            return;
        };
        let pipeline = &mut pipelines[stream as usize];
        let text = advance(pipeline);
        if let Some(listener) = &self.listener {
            listener.push(stream, text);
        }
        if let Some(reply) = pipeline.take_reply() {
            self.feed(Feed::Reply(reply));
        }
    }

    async fn falls_quiet(&self) {
        let mut quiet_steps = 0;
        for _ in 0..MOST_DRAIN_STEPS {
            let before = self.progress.borrow().bytes;
            sleep(DRAIN_STEP).await;
            if self.progress.borrow().bytes - before < BACKED_UP as u64 {
                quiet_steps += 1;
            }
            if quiet_steps == QUIET_DRAIN_STEPS {
                return;
            }
        }
    }

    fn set_allowance(&self, has_allowance: bool) {
        if let Some(listener) = &self.listener {
            listener.set_allowance(has_allowance);
        }
    }

    async fn all_finished(&self) {
        self.until(|progress| progress.finished_streams == Stream::BOTH.len())
            .await;
    }

    async fn until(&self, condition: impl FnMut(&Progress) -> bool) {
        let _ = self.progress().wait_for(condition).await;
    }
}

/// A flood must not keep the job from its other stream, its reports and its caller.
async fn yield_if_flooded(chunk: &[u8]) {
    if chunk.len() > BACKED_UP {
        tokio::task::yield_now().await;
    }
}
