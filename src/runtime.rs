//! The threads that runs live on, so that a deadline holds while JavaScript is busy.
//!
//! They start on demand, each with a single-threaded tokio runtime. Tokio's own pool would start them all
//! at the first call, and it panics where the system refuses a thread.

use std::io;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

use tokio::runtime::{Builder, Handle};

static THREADS: Mutex<Vec<Handle>> = Mutex::new(Vec::new());
static MOST_THREADS: LazyLock<usize> = LazyLock::new(|| {
    thread::available_parallelism()
        .map_or(2, usize::from)
        .clamp(2, 8)
});

/// The least busy thread: a new one if all are at work and there is room for more.
pub fn least_busy() -> io::Result<Handle> {
    let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    let load = |thread: &Handle| thread.metrics().num_alive_tasks();
    match threads.iter().min_by_key(|thread| load(thread)).cloned() {
        Some(thread) if load(&thread) == 0 || threads.len() >= *MOST_THREADS => Ok(thread),
        busy => start_thread()
            .inspect(|thread| threads.push(thread.clone()))
            .or_else(|error| busy.ok_or(error)),
    }
}

fn start_thread() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new()
        .name("aioson-sandbox".into())
        .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}
