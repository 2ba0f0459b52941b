//! The parts of a stream that a summary could use, each with its place in the stream.

use std::ops::Range;

/// Kept beyond the budget, so that a cut can see what it would fall inside.
const MARGIN: usize = 64;

pub struct Retained {
    /// How much of each end is kept.
    capacity: usize,
    head: Vec<u8>,
    /// What follows the head. Its older part is dropped from time to time.
    tail: Vec<u8>,
    length: u64,
}

impl Retained {
    pub fn new(budget: usize) -> Self {
        Self { capacity: budget.saturating_add(MARGIN), head: Vec::new(), tail: Vec::new(), length: 0 }
    }

    pub fn push(&mut self, text: &[u8]) {
        self.length += text.len() as u64;
        let room = self.capacity - self.head.len();
        let (head, rest) = text.split_at(room.min(text.len()));
        self.head.extend_from_slice(head);
        if rest.len() >= self.capacity {
            self.tail.clear();
        } else if self.tail.len() >= 2 * self.capacity {
            self.tail.drain(..self.tail.len() - self.capacity);
        }
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(self.capacity)..]);
    }

    /// Of the whole stream.
    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn into_head(self) -> Vec<u8> {
        self.head
    }

    /// The bytes at `range` in the stream, which must lie in what is retained.
    pub fn get(&self, range: Range<u64>) -> Vec<u8> {
        let parts = [(0, &self.head), (self.length - self.tail.len() as u64, &self.tail)];
        let mut bytes = Vec::new();
        for (start, part) in parts {
            let within = |position: u64| position.saturating_sub(start).min(part.len() as u64) as usize;
            bytes.extend_from_slice(&part[within(range.start)..within(range.end)]);
        }
        bytes
    }
}
