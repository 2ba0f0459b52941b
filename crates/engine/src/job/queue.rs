//! Finds each job a thread, so that JavaScript's own does not have to.
//!
//! If it started a hundred threads for a hundred calls, it would then wait behind them all for the
//! processor. So it finds a thread for the first job only, that thread finds one for the next, and so on.
//! While calls keep coming, they hold back a moment, so that JavaScript gets back to its event loop.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;

use crate::error::Error;
use crate::lock::lock;
use crate::workers;

type Task = Box<dyn FnOnce(Result<&Runtime, Error>) + Send>;

/// Calls this close together come from one loop, as in `Promise.all(files.map(lint))`.
const BURST_GAP: Duration = Duration::from_micros(500);
/// How long a job may be held back for such a loop to end.
const LONGEST_HOLD: Duration = Duration::from_millis(20);
/// So few jobs cannot crowd out their caller.
const FEW: usize = 2;

/// Each with when it came. While it is not empty, exactly one thread is on its way to the first.
static WAITING: Mutex<VecDeque<(Instant, Task)>> = Mutex::new(VecDeque::new());

/// `task` gets a thread to itself and that thread's runtime, or else is told why it cannot.
pub fn push(task: impl FnOnce(Result<&Runtime, Error>) + Send + 'static) {
    let mut waiting = lock(&WAITING);
    waiting.push_back((Instant::now(), Box::new(task)));
    let is_first = waiting.len() == 1;
    drop(waiting);
    if is_first {
        find_thread();
    }
}

fn find_thread() {
    while let Err(error) = workers::start(run_first) {
        let (task, has_followers) = take_first();
        task(Err(error));
        if !has_followers {
            return;
        }
    }
}

fn run_first(runtime: &Runtime) {
    while is_holding_for_burst() {
        thread::sleep(BURST_GAP);
    }
    let (task, has_followers) = take_first();
    if has_followers {
        find_thread();
    }
    task(Ok(runtime));
}

fn is_holding_for_burst() -> bool {
    let waiting = lock(&WAITING);
    let age = |index: usize| waiting[index].0.elapsed();
    waiting.len() > FEW && age(waiting.len() - 1) < BURST_GAP && age(0) < LONGEST_HOLD
}

fn take_first() -> (Task, bool) {
    let mut waiting = lock(&WAITING);
    let (_, task) = waiting.pop_front().expect("only this thread takes from it");
    (task, !waiting.is_empty())
}
