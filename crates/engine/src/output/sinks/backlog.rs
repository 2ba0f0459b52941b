//! The unread text of a stream, unsummarized, for a caller that waits for something in it.

use aioson_text::{floor_char, is_continuation, skip};

/// How much of its start is kept, and the least that is kept of its end.
const KEPT_ENDS: usize = 1024 * 1024;

#[derive(Default)]
pub struct Backlog {
    /// The position in the stream at which it begins.
    start: u64,
    head: Vec<u8>,
    /// How much has been dropped between the head and the tail.
    dropped: u64,
    tail: Vec<u8>,
}

impl Backlog {
    /// `text` is in whole characters.
    pub fn push(&mut self, text: &[u8]) {
        let room = if self.tail.is_empty() {
            KEPT_ENDS - self.head.len()
        } else {
            0
        };
        let (head, rest) = text.split_at(floor_char(text, room.min(text.len())));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(rest);
        if self.tail.len() > 2 * KEPT_ENDS {
            let oldest = skip(&self.tail, self.tail.len() - KEPT_ENDS, is_continuation);
            self.tail.drain(..oldest);
            self.dropped += oldest as u64;
        }
    }

    pub fn end(&self) -> u64 {
        self.tail_start() + self.tail.len() as u64
    }

    /// What is kept of the text from `position` on.
    pub fn since(&self, position: u64) -> Vec<u8> {
        let from = |part: &[u8], start: u64| {
            position.saturating_sub(start).min(part.len() as u64) as usize
        };
        let head = &self.head[from(&self.head, self.start)..];
        let tail = &self.tail[from(&self.tail, self.tail_start())..];
        [head, tail].concat()
    }

    pub fn clear(&mut self) {
        *self = Self {
            start: self.end(),
            ..Self::default()
        };
    }

    fn tail_start(&self) -> u64 {
        self.start + self.head.len() as u64 + self.dropped
    }
}
