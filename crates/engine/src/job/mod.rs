//! One command's life. Every entry point is a job: `sandboxExec` starts one and waits for its result.
//!
//! A job has a thread to itself. `lifecycle` leads it from start to end, and the other files are its parts.

mod confined;
mod ending;
mod environment;
mod input;
mod launch;
mod lifecycle;
mod listener;
mod messages;
mod plan;
mod prompt;
mod queue;
mod report;
mod requests;
mod streams;
mod typed_line;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tokio::sync::{mpsc, watch};

pub use self::messages::{Ask, Event, Events, Stream};
pub use self::plan::{Host, Plan};

use self::messages::Inbox;
use crate::error::Error;
use crate::spec::Outcome;

/// The caller's hold on a job. Dropping it leaves the job running.
pub struct Job {
    stop: watch::Sender<bool>,
    asks: mpsc::UnboundedSender<Ask>,
}

impl Job {
    /// However the job goes, `events` hears [`Event::Ended`] or [`Event::Mistake`] once.
    pub fn start(mut plan: Plan, events: Arc<Events>) -> Self {
        if plan.request.options.confine.is_some() {
            let events = Arc::clone(&events);
            plan.asker = Some(Arc::new(move |question| {
                events(Event::MayConnect(question))
            }));
        }
        let (stop, stop_requested) = watch::channel(plan.request.is_aborted);
        let (asks, asked) = mpsc::unbounded_channel();
        let inbox = Inbox {
            stop_requested,
            asked,
        };
        queue::push(move |runtime| {
            let lived = runtime.and_then(|runtime| {
                // A panic drops the tree, which stops it.
                let live = || runtime.block_on(lifecycle::run(plan, inbox, &*events));
                catch_unwind(AssertUnwindSafe(live)).map_err(|_| Error::Panicked)
            });
            if let Err(error) = lived {
                // Neither kind holds any text of the caller's.
                events(Event::ended(Outcome::failed(error.to_string()), false));
            }
        });
        Self { stop, asks }
    }

    /// Stops the tree: the job's, or after its result, what it released.
    pub fn stop(&self) {
        self.stop.send_replace(true);
    }

    /// A job that has ended answers nothing more.
    pub fn ask(&self, ask: Ask) {
        let _ = self.asks.send(ask);
    }
}
