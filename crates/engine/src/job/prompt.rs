//! Tells whether a command with a terminal is waiting for input.

use std::cell::Cell;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::streams::Streams;
use crate::process::Tree;

/// Between two looks, in which the last of a prompt has time to arrive.
const CONFIRMATION: Duration = Duration::from_millis(10);
/// The kernel hands keys over in its own time. Until then the command still seems to wait.
const KEYS_IN_FLIGHT: Duration = Duration::from_millis(100);
/// A command is looked at often just after its output, and then ever less.
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

pub struct Prompts<'a> {
    tree: &'a Tree,
    streams: &'a Streams<'a>,
    has_terminal: bool,
    /// When keys were last typed, and the output's version then.
    typed: Cell<Option<(Instant, u64)>>,
}

impl<'a> Prompts<'a> {
    pub fn new(tree: &'a Tree, streams: &'a Streams<'a>, has_terminal: bool) -> Self {
        Self {
            tree,
            streams,
            has_terminal,
            typed: Cell::default(),
        }
    }

    pub fn note_typing(&self) {
        self.typed
            .set(Some((Instant::now(), self.streams.version())));
    }

    pub async fn is_waiting(&self) -> bool {
        let before = (self.streams.version(), self.typed.get());
        let is_unanswered =
            |(at, version): (Instant, u64)| version == before.0 && at.elapsed() < KEYS_IN_FLIGHT;
        if !self.has_terminal
            || before.1.is_some_and(is_unanswered)
            || !self.tree.waits_for_input().await
        {
            return false;
        }
        sleep(CONFIRMATION).await;
        self.tree.waits_for_input().await && before == (self.streams.version(), self.typed.get())
    }

    pub async fn until_waiting(&self) {
        if !self.has_terminal || !cfg!(target_os = "linux") {
            return std::future::pending().await;
        }
        let mut pause = SHORTEST_PAUSE;
        loop {
            sleep(pause).await;
            if self.is_waiting().await {
                return;
            }
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}
