//! Starts a run on our own threads, and carries its events back to JavaScript's.

use std::cell::OnceCell;

use napi::bindgen_prelude::{FnArgs, Result};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use tokio::sync::watch;

use super::{guarded, parse};
use crate::error::Error;
use crate::exec::Run;
use crate::outcome::Outcome;
use crate::runtime;

type Event = FnArgs<(String, String)>;
/// Keeps the event loop alive for as long as it exists.
type OnEvent = ThreadsafeFunction<Event, (), Event, Status, false>;

#[napi]
pub struct RunHandle {
    abort: watch::Sender<bool>,
}

#[napi]
impl RunHandle {
    #[napi]
    pub fn abort(&self) {
        self.abort.send_replace(true);
    }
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
        let abort = watch::Sender::new(false);
        match runtime::least_busy() {
            Ok(thread) => drop(thread.spawn(drive(run, abort.clone(), teardown_of(env), on_event))),
            Err(error) => {
                settle(on_event, &Outcome::failed(Error::cannot("start a thread")(error).to_string()))
            }
        }
        Ok(RunHandle { abort })
    })
}

async fn drive(run: Run, abort: watch::Sender<bool>, mut teardown: watch::Receiver<()>, on_event: OnEvent) {
    // In a task of its own, a panic drops the tree, which stops it, and comes back here as an error.
    let mut running = tokio::spawn(run.execute(abort.subscribe()));
    let finished = tokio::select! {
        finished = &mut running => finished,
        _ = teardown.changed() => {
            abort.send_replace(true);
            running.await
        }
    };
    let (outcome, released) =
        finished.unwrap_or_else(|_| (Outcome::failed(Error::Panicked.to_string()), None));
    settle(on_event, &outcome);
    if let Some(released) = released {
        released.linger(abort.subscribe()).await;
    }
}

fn settle(on_event: OnEvent, outcome: &Outcome) {
    let json = serde_json::to_string(outcome).unwrap_or_default();
    on_event.call(("result".to_owned(), json).into(), ThreadsafeFunctionCallMode::NonBlocking);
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
