//! Holds what a job's shell changed until the front end gives it to the session.
//!
//! A slow command's `cd` must not take effect between a reply and the next call, which would then run
//! somewhere its caller does not expect. Only the front end knows when it is replying.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::lock::lock;
use crate::session::{Change, Session};
use crate::spec::{Notice, Outcome};

/// It is shared by the job's thread and its handle.
#[derive(Clone)]
pub struct Carry {
    session: Arc<Session>,
    change: Arc<Mutex<Option<Change>>>,
}

impl Carry {
    pub fn new(session: Arc<Session>) -> Self {
        Self {
            session,
            change: Arc::default(),
        }
    }

    pub fn hold(&self, change: Change) {
        *lock(&self.change) = Some(change);
    }

    /// The directory that the shell moved to, until that is carried over.
    pub fn new_directory(&self) -> Option<PathBuf> {
        lock(&self.change).as_ref()?.cwd.clone()
    }

    pub fn apply(&self) -> Vec<Notice> {
        let change = lock(&self.change).take();
        change.map_or_else(Vec::new, |change| self.session.carry(change))
    }

    pub fn apply_as_init(&self, outcome: &Outcome) {
        let change = lock(&self.change).take();
        self.session.end_init(outcome, change.unwrap_or_default());
    }
}
