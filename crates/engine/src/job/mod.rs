//! One command's life. Every entry point is a job: `sandboxExec` starts one and waits for its result.
//!
//! A job has a thread to itself. `lifecycle` leads it from start to end, and the other files are its parts.

mod carry;
mod confined;
mod ending;
mod environment;
mod input;
mod launch;
mod lifecycle;
mod listener;
mod mask_notes;
mod messages;
mod open_line;
mod plan;
mod prompt;
mod queue;
mod report;
#[cfg_attr(windows, path = "reported_secrets_windows.rs")]
mod reported_secrets;
mod requests;
mod streams;
mod typed_line;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tokio::sync::{mpsc, watch};

pub use self::messages::{Ask, Event, Events, Stream};
pub use self::plan::{Host, Plan};

use self::carry::Carry;
use self::messages::Inbox;
use crate::error::Error;
use crate::spec::{Notice, Outcome, StateUse};

/// The caller's hold on a job. Dropping it leaves the job running.
pub struct Job {
    stop: watch::Sender<bool>,
    asks: mpsc::UnboundedSender<Ask>,
    carry: Option<Carry>,
}

impl Job {
    /// However the job goes, `events` hears [`Event::Ended`] or [`Event::Mistake`] once.
    pub fn start(mut plan: Plan, mut events: Arc<Events>) -> Self {
        let mut carry = plan.carry.clone();
        if let Some(init) = carry.take_if(|_| plan.request.mode.state == StateUse::Init) {
            events = Arc::new(move |event| {
                // A session's jobs never end in a `Mistake`, since its options were checked before.
                if let Event::Ended { outcome, .. } = &event {
                    init.apply_as_init(outcome);
                }
                events(event);
            });
        }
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
        Self { stop, asks, carry }
    }

    /// Gives the session what the job's shell changed, and tells what of that did not carry over. It does
    /// nothing before [`Event::ShellDone`] or [`Event::Ended`], and nothing a second time.
    pub fn carry_over(&self) -> Vec<Notice> {
        self.carry.as_ref().map_or_else(Vec::new, Carry::apply)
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
