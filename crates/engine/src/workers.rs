//! A thread for each job, so that whatever one job is busy with, the system goes on running the others.
//!
//! Each has a single-threaded tokio runtime, and waits a while for another job before it ends.
//! Tokio's own pool would let one job's long step hold up others, and panics where the system refuses
//! a thread.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;

use crate::error::Error;
use crate::lock::lock;

/// How long a thread with nothing to do stays, beyond those that always do.
const IDLE_LIFE: Duration = Duration::from_secs(2);
/// Two, since a job's thread is still tidying up when its caller starts the next.
const ALWAYS_KEPT: usize = 2;

type Task = Box<dyn FnOnce(&Runtime) + Send>;

/// The most recently used is last.
static IDLE: Mutex<Vec<(ThreadId, Sender<Task>)>> = Mutex::new(Vec::new());

/// Runs `task` on a thread that does nothing else meanwhile.
pub fn start(task: impl FnOnce(&Runtime) + Send + 'static) -> Result<(), Error> {
    let task: Task = Box::new(task);
    if let Some((_, thread)) = idle().pop() {
        // A thread ends only after taking itself off the list.
        return thread.send(task).map_err(|_| Error::Panicked);
    }
    start_thread(task).map_err(Error::cannot("start a thread"))
}

/// The outcome of `work`, which is done on another thread so that this one stays responsive.
pub async fn elsewhere<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let (sender, outcome) = oneshot::channel();
    start(move |_| {
        let _ = sender.send(work());
    })?;
    outcome.await.map_err(|_| Error::Panicked)
}

fn start_thread(first: Task) -> io::Result<()> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    thread::Builder::new()
        .name("aioson-sandbox".into())
        .spawn(move || {
            let (sender, tasks) = mpsc::channel();
            let mut next = Some(first);
            while let Some(task) = next {
                // Whoever waits for the task learns of a panic when its channel closes.
                let _ = catch_unwind(AssertUnwindSafe(|| task(&runtime)));
                idle().push((thread::current().id(), sender.clone()));
                next = wait_for_task(&tasks);
            }
        })?;
    Ok(())
}

fn wait_for_task(tasks: &Receiver<Task>) -> Option<Task> {
    if let Ok(task) = tasks.recv_timeout(IDLE_LIFE) {
        return Some(task);
    }
    let mut idle = idle();
    let place = idle
        .iter()
        .position(|(id, _)| *id == thread::current().id());
    if let Some(place) = place.filter(|_| idle.len() > ALWAYS_KEPT) {
        idle.remove(place);
        return None;
    }
    drop(idle);
    tasks.recv().ok()
}

fn idle() -> MutexGuard<'static, Vec<(ThreadId, Sender<Task>)>> {
    lock(&IDLE)
}
