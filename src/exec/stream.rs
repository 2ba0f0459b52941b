//! Reads the command's two pipes, each in a task of its own so that neither waits for the other.

use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

use super::ending::turns_true;
use crate::error::Error;
use crate::output::Pipeline;
use crate::process::Pipe;

/// A pipe's own capacity.
const CHUNK: usize = 64 * 1024;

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
    pub fn read(pipes: [Pipe; 2], pipeline: impl Fn() -> Pipeline) -> Self {
        let mut readers = JoinSet::new();
        let cutoff = watch::Sender::new(false);
        let [stdout, stderr] = pipes.map(|pipe| {
            let (closed, finished) = (watch::channel(false), oneshot::channel());
            readers.spawn(pump(pipe, pipeline(), cutoff.subscribe(), closed.0, finished.0));
            (closed.1, finished.1)
        });
        Self { _readers: readers, closed: [stdout.0, stderr.0], cutoff, finished: [stdout.1, stderr.1] }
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
        Ok([stdout.await.map_err(|_| Error::Panicked)?, stderr.await.map_err(|_| Error::Panicked)?])
    }
}

async fn pump(
    mut pipe: Pipe,
    mut pipeline: Pipeline,
    mut cutoff: watch::Receiver<bool>,
    closed: watch::Sender<bool>,
    finished: oneshot::Sender<Pipeline>,
) {
    let mut chunk = Vec::with_capacity(CHUNK);
    loop {
        chunk.clear();
        tokio::select! {
            biased;
            () = turns_true(&mut cutoff) => {
                pipeline.push(&pipe.read_waiting().await);
                break;
            }
            more = pipe.read(&mut chunk) => if !more { break },
        }
        pipeline.push(&chunk);
        // A flood must not keep the thread from other commands' deadlines.
        tokio::task::yield_now().await;
    }
    closed.send_replace(true);
    pipeline.finish();
    let _ = finished.send(pipeline);

    // Released processes must neither block on a full pipe nor die of a closed one.
    while pipe.read(&mut chunk).await {
        chunk.clear();
    }
}
