//! The proxy's questions that JavaScript has not answered yet. One can outlive the job that it came
//! through, so they are kept here.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use napi_derive::napi;
use tokio::sync::oneshot::Sender;

use aioson_engine::lock::lock;

static OPEN: Mutex<BTreeMap<u32, Sender<bool>>> = Mutex::new(BTreeMap::new());
static NEXT_ID: AtomicU32 = AtomicU32::new(0);

/// Returns the id to answer with.
pub fn keep(answer: Sender<bool>) -> u32 {
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    let mut open = lock(&OPEN);
    open.retain(|_, answer| !answer.is_closed());
    open.insert(id, answer);
    id
}

#[napi]
pub fn answer_question(id: u32, is_allowed: bool) {
    if let Some(answer) = lock(&OPEN).remove(&id) {
        let _ = answer.send(is_allowed);
    }
}
