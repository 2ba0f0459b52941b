//! Starts a run on our own threads, and carries its events back to JavaScript's.

use std::cell::OnceCell;

use napi::bindgen_prelude::{FnArgs, Result};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use tokio::sync::{mpsc, watch};

use super::{guarded, parse};
use crate::error::Error;
use crate::exec::{Chunk, Run};
use crate::outcome::Outcome;
use crate::{confinement, runtime};

type Event = FnArgs<(String, String)>;
/// Keeps the event loop alive for as long as it exists.
type OnEvent = ThreadsafeFunction<Event, (), Event, Status, false>;

#[napi]
pub struct RunHandle {
    abort: watch::Sender<bool>,
    taken: mpsc::UnboundedSender<()>,
    alive: watch::Receiver<()>,
}

#[napi]
impl RunHandle {
    /// Stops the tree: the run's, or after it has settled, the one that it released.
    #[napi]
    pub fn abort(&self) {
        self.abort.send_replace(true);
    }

    /// Whether the run, or anything that it released, is still going.
    #[napi]
    pub fn is_alive(&self) -> bool {
        self.alive.has_changed().is_ok()
    }

    /// Calls back once `is_alive` is false, keeping the host alive until then.
    #[napi]
    pub fn when_gone(
        &self,
        callback: ThreadsafeFunction<(), (), (), Status, false>,
    ) -> Result<(), &'static str> {
        let mut alive = self.alive.clone();
        guarded(|| {
            runtime::least_busy()
                .map_err(Error::cannot("start a thread"))?
                .spawn(async move {
                    let _ = alive.changed().await;
                    callback.call((), ThreadsafeFunctionCallMode::NonBlocking);
                });
            Ok(())
        })
    }

    /// Says that the last output event has been dealt with. Until then no other comes.
    #[napi]
    pub fn resume(&self) {
        let _ = self.taken.send(());
    }
}

/// The run's side of a [`RunHandle`].
struct Caller {
    abort: watch::Sender<bool>,
    taken: mpsc::UnboundedReceiver<()>,
    /// Dropped when the run and all that it released are over.
    alive: watch::Sender<()>,
    teardown: watch::Receiver<()>,
    on_event: OnEvent,
}

#[napi]
pub fn start(
    env: &Env,
    request: String,
    input: Option<&[u8]>,
    on_event: OnEvent,
) -> Result<RunHandle, &'static str> {
    guarded(|| {
        let run = Run::new(parse(&request)?, input.map(<[u8]>::to_vec))?;
        let (abort, taken, alive) = (
            watch::Sender::new(false),
            mpsc::unbounded_channel(),
            watch::channel(()),
        );
        let caller = Caller {
            abort: abort.clone(),
            taken: taken.1,
            alive: alive.0,
            teardown: teardown_of(env),
            on_event,
        };
        match runtime::least_busy() {
            Ok(thread) => drop(thread.spawn(caller.drive(run))),
            Err(error) => settle(
                caller.on_event,
                &Outcome::failed(Error::cannot("start a thread")(error).to_string()),
            ),
        }
        Ok(RunHandle {
            abort,
            taken: taken.0,
            alive: alive.1,
        })
    })
}

#[napi]
pub fn confinement_support(supervisor: String) -> Result<String, &'static str> {
    guarded(|| {
        Ok(serde_json::to_string(&confinement::support(supervisor.as_ref())).unwrap_or_default())
    })
}

impl Caller {
    async fn drive(self, run: Run) {
        let Self {
            abort,
            mut taken,
            alive,
            mut teardown,
            on_event,
        } = self;
        let (listener, mut chunks) = mpsc::unbounded_channel::<Chunk>();
        // In a task of its own, a panic drops the tree, which stops it, and comes back here as an error.
        let running = tokio::spawn(run.execute(abort.subscribe(), listener));
        let relay = async {
            while let Some(chunk) = chunks.recv().await {
                emit(&on_event, chunk.stream.name(), chunk.text);
                taken.recv().await;
                drop(chunk.taken);
            }
            std::future::pending().await
        };
        tokio::pin!(running);
        let finished = tokio::select! {
            finished = &mut running => Some(finished),
            _ = teardown.changed() => None,
            never = relay => never,
        };
        let Some(finished) = finished else {
            // Nobody is left to take output or a result.
            abort.send_replace(true);
            return;
        };
        let (outcome, released) =
            finished.unwrap_or_else(|_| (Outcome::failed(Error::Panicked.to_string()), None));
        settle(on_event, &outcome);
        if let Some(released) = released {
            released.linger(abort.subscribe()).await;
        }
        drop(alive);
    }
}

/// The last event. With `on_event` gone, the run no longer keeps the host alive.
fn settle(on_event: OnEvent, outcome: &Outcome) {
    emit(
        &on_event,
        "result",
        serde_json::to_string(outcome).unwrap_or_default(),
    );
}

fn emit(on_event: &OnEvent, kind: &str, text: String) {
    on_event.call(
        (kind.to_owned(), text).into(),
        ThreadsafeFunctionCallMode::NonBlocking,
    );
}

/// A channel that closes when this JavaScript thread, the main one or a worker, is torn down.
fn teardown_of(env: &Env) -> watch::Receiver<()> {
    thread_local!(static TEARDOWN: OnceCell<watch::Receiver<()>> = const { OnceCell::new() });
    TEARDOWN.with(|teardown| {
        let hook = || {
            let (sender, receiver) = watch::channel(());
            let _ = env.add_env_cleanup_hook(sender, drop);
            receiver
        };
        teardown.get_or_init(hook).clone()
    })
}
