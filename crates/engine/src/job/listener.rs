//! Hands live output to the caller's `onOutput`, one piece at a time.

use std::collections::VecDeque;

use tokio::sync::watch;

use super::messages::{Event, Events, Stream};

/// How much may wait for a slow listener while the command must not be held up.
const ALLOWANCE: usize = 16 * 1024 * 1024;

pub struct Listener<'a> {
    events: &'a Events,
    queue: watch::Sender<Queue>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<(Stream, String)>,
    /// The caller has a piece, and has not asked for more.
    is_busy: bool,
    has_allowance: bool,
}

impl<'a> Listener<'a> {
    pub fn new(events: &'a Events) -> Self {
        Self {
            events,
            queue: watch::Sender::default(),
        }
    }

    /// `text` is UTF-8.
    pub fn push(&self, stream: Stream, text: &[u8]) {
        if text.is_empty() {
            return;
        }
        let text = String::from_utf8_lossy(text);
        self.update(|queue| {
            match queue
                .waiting
                .iter_mut()
                .find(|(waiting, _)| *waiting == stream)
            {
                Some((_, earlier)) => earlier.push_str(&text),
                None => queue.waiting.push_back((stream, text.into_owned())),
            }
        });
    }

    pub fn wants_more(&self) {
        self.update(|queue| queue.is_busy = false);
    }

    /// Lets output pile up for a while, or stops that.
    pub fn set_allowance(&self, has_allowance: bool) {
        self.update(|queue| queue.has_allowance = has_allowance);
    }

    /// Resolves when more output may be read. This is what slows a command to its listener's pace.
    pub async fn has_room(&self) {
        self.until(|queue| {
            let bytes: usize = queue.waiting.iter().map(|(_, text)| text.len()).sum();
            bytes == 0 || (queue.has_allowance && bytes < ALLOWANCE)
        })
        .await;
    }

    pub async fn has_taken_all(&self) {
        self.until(|queue| queue.waiting.is_empty() && !queue.is_busy)
            .await;
    }

    async fn until(&self, condition: impl FnMut(&Queue) -> bool) {
        let _ = self.queue.subscribe().wait_for(condition).await;
    }

    fn update(&self, change: impl FnOnce(&mut Queue)) {
        self.queue.send_modify(|queue| {
            change(queue);
            if !queue.is_busy
                && let Some((stream, text)) = queue.waiting.pop_front()
            {
                queue.is_busy = true;
                (self.events)(Event::Output(stream, text));
            }
        });
    }
}
