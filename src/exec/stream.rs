//! Reads the command's two pipes, each in a task of its own so that neither waits for the other.

use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinSet;

use super::ending::turns_true;
use crate::error::Error;
use crate::output::Pipeline;
use crate::process::Pipe;
use aioson_text::into_string;

/// A pipe's own capacity.
const CHUNK: usize = 64 * 1024;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
        }
    }
}

/// Live output. Its stream is read no further until `taken` is dropped.
pub struct Chunk {
    pub stream: Stream,
    pub text: String,
    pub taken: oneshot::Sender<()>,
}

pub type Listener = mpsc::UnboundedSender<Chunk>;

/// Dropping it closes the pipes.
pub struct Streams {
    _readers: JoinSet<()>,
    /// Each turns true at its stream's end.
    closed: [watch::Receiver<bool>; 2],
    /// Turns true when the run is over and only what is already written counts.
    cutoff: watch::Sender<bool>,
    finished: [oneshot::Receiver<Pipeline>; 2],
}

impl Streams {
    pub fn read(
        [stdout, stderr]: [Pipe; 2],
        pipeline: impl Fn(Stream) -> Pipeline,
        listener: Option<Listener>,
    ) -> Self {
        let mut readers = JoinSet::new();
        let cutoff = watch::Sender::new(false);
        let [stdout, stderr] =
            [(Stream::Stdout, stdout), (Stream::Stderr, stderr)].map(|(stream, pipe)| {
                let (closed, finished) = (watch::channel(false), oneshot::channel());
                let reader = Reader {
                    stream,
                    pipe,
                    pipeline: pipeline(stream),
                    listener: listener.clone(),
                };
                readers.spawn(reader.run(cutoff.subscribe(), closed.0, finished.0));
                (closed.1, finished.1)
            });
        Self {
            _readers: readers,
            closed: [stdout.0, stderr.0],
            cutoff,
            finished: [stdout.1, stderr.1],
        }
    }

    /// Resolves when no process has either stream open. Safe to cancel.
    pub async fn closed(&mut self) {
        for closed in &mut self.closed {
            // A reader that is gone has closed its stream.
            let _ = closed.wait_for(|&closed| closed).await;
        }
    }

    /// Takes in what has been written so far, and hands over stdout's and stderr's finished pipelines.
    pub async fn conclude(&mut self) -> Result<[Pipeline; 2], Error> {
        self.cutoff.send_replace(true);
        let [stdout, stderr] = &mut self.finished;
        Ok([
            stdout.await.map_err(|_| Error::Panicked)?,
            stderr.await.map_err(|_| Error::Panicked)?,
        ])
    }
}

struct Reader {
    stream: Stream,
    pipe: Pipe,
    pipeline: Pipeline,
    listener: Option<Listener>,
}

impl Reader {
    async fn run(
        self,
        mut cutoff: watch::Receiver<bool>,
        closed: watch::Sender<bool>,
        finished: oneshot::Sender<Pipeline>,
    ) {
        let Self {
            stream,
            mut pipe,
            mut pipeline,
            listener,
        } = self;
        let mut chunk = Vec::with_capacity(CHUNK);
        let mut is_open = true;
        while is_open {
            chunk.clear();
            is_open = tokio::select! {
                biased;
                () = turns_true(&mut cutoff) => {
                    chunk = pipe.read_waiting().await;
                    false
                }
                more = pipe.read(&mut chunk) => more,
            };
            let forwarding = forward(listener.as_ref(), stream, pipeline.push(&chunk));
            tokio::pin!(forwarding);
            // A slow listener must not make a command that has finished look unfinished.
            tokio::select! {
                biased;
                () = &mut forwarding => {}
                () = pipe.abandoned() => {
                    closed.send_replace(true);
                    forwarding.await;
                }
            }
            if chunk.len() > CHUNK / 16 {
                // A flood must not keep the thread from other commands' deadlines.
                tokio::task::yield_now().await;
            }
        }
        closed.send_replace(true);
        forward(listener.as_ref(), stream, pipeline.finish()).await;
        drop(listener);
        let _ = finished.send(pipeline);

        // Released processes must neither block on a full pipe nor die of a closed one.
        chunk = Vec::with_capacity(CHUNK);
        while pipe.read(&mut chunk).await {
            chunk.clear();
        }
    }
}

/// Resolves when the listener, if there is one, has taken `text`.
async fn forward(listener: Option<&Listener>, stream: Stream, text: &[u8]) {
    if let Some(listener) = listener.filter(|_| !text.is_empty()) {
        let (taken, when_taken) = oneshot::channel();
        let _ = listener.send(Chunk {
            stream,
            text: into_string(text.to_vec()),
            taken,
        });
        let _ = when_taken.await;
    }
}
