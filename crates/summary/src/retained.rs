//! The parts of a stream that a summary could use, each with its place in the stream.

use std::ops::Range;

use super::failures::Sieve;

/// Kept beyond the budget, so that a cut can see what it would fall inside.
const MARGIN: usize = 64;
/// With failures to look for, this much of the start is kept whole. Most logs are shorter, and a
/// successful command then pays nothing for the search.
const SEARCHED_HEAD: usize = 512 * 1024;
/// The tail gives up its oldest text in blocks of this size, so at places that chunking cannot move.
const BLOCK: usize = 128 * 1024;

pub struct Retaining {
    head: Vec<u8>,
    head_capacity: usize,
    /// What follows the head, less the blocks that it has given up.
    tail: Vec<u8>,
    tail_capacity: usize,
    /// Sees each block before it goes.
    sieve: Option<Sieve>,
    length: u64,
}

/// A stretch of the stream.
pub struct Part {
    pub start: u64,
    pub text: Vec<u8>,
}

pub struct Retained {
    /// In order, with a gap between each two.
    pub parts: Vec<Part>,
    /// Of the whole stream.
    pub length: u64,
}

impl Retaining {
    pub fn new(budget: usize, for_failures: bool) -> Self {
        let ends = budget.saturating_add(MARGIN);
        Self {
            head: Vec::new(),
            head_capacity: if for_failures {
                ends.max(SEARCHED_HEAD)
            } else {
                ends
            },
            tail: Vec::new(),
            tail_capacity: ends.max(Sieve::AFTER),
            sieve: for_failures.then(Sieve::default),
            length: 0,
        }
    }

    pub fn push(&mut self, text: &[u8]) {
        self.length += text.len() as u64;
        let (head, rest) = text.split_at(text.len().min(self.head_capacity - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(rest);

        // A block is at least as long as what stays, or moving that up would take quadratic time.
        let block = BLOCK.max(self.tail_capacity);
        while self.tail.len() >= block + Sieve::BEFORE + self.tail_capacity {
            if let Some(sieve) = &mut self.sieve {
                let start = self.length - self.tail.len() as u64;
                let first = if start == self.head.len() as u64 {
                    0
                } else {
                    Sieve::BEFORE
                };
                sieve.sift(
                    &self.tail[..block + Sieve::BEFORE + Sieve::AFTER],
                    first..block + Sieve::BEFORE,
                    start,
                );
            }
            self.tail.drain(..block);
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn finish(self) -> Retained {
        let tail = Part {
            start: self.length - self.tail.len() as u64,
            text: self.tail,
        };
        let mut parts = vec![Part {
            start: 0,
            text: self.head,
        }];
        for part in self
            .sieve
            .into_iter()
            .flat_map(Sieve::into_parts)
            .chain([tail])
        {
            match parts.last_mut().filter(|last| part.start <= last.end()) {
                Some(last) => last
                    .text
                    .extend(part.text.iter().skip((last.end() - part.start) as usize)),
                None => parts.push(part),
            }
        }
        Retained {
            parts,
            length: self.length,
        }
    }
}

impl Part {
    pub fn end(&self) -> u64 {
        self.start + self.text.len() as u64
    }
}

impl Retained {
    /// The bytes from `range.start` to `range.end`, or to the end of the part that they are in.
    pub fn get(&self, range: Range<u64>) -> &[u8] {
        let part = &self.parts[self.parts.partition_point(|part| part.start <= range.start) - 1];
        let within = |position: u64| (position.min(part.end()) - part.start) as usize;
        &part.text[within(range.start)..within(range.end)]
    }
}
