//! Holds on to a stream's start and end, and lets the sieve save what it wants from between them.

use crate::failures::Sieve;
use crate::retained::{Part, Retained, count_line_ends};

/// Kept beyond the budget, so that a cut can see what it would fall inside.
const MARGIN: usize = 64;
/// With failures to look for, this much of the start is kept whole. Most logs are shorter, and
/// never meet the sieve.
const SEARCHED_HEAD: usize = 512 * 1024;
/// The tail gives up its oldest text in blocks of this size, so at places that chunking cannot move.
const BLOCK: usize = 128 * 1024;

pub struct Retainer {
    head: Part,
    head_capacity: usize,
    /// What follows the head, less the blocks that it has given up.
    tail: Part,
    tail_capacity: usize,
    for_failures: bool,
    /// Sees each block before it goes. Made for the first, as most streams have none.
    sieve: Option<Sieve>,
}

impl Retainer {
    pub fn new(budget: usize, for_failures: bool) -> Self {
        let ends = budget.saturating_add(MARGIN);
        Self {
            head: Part::default(),
            head_capacity: if for_failures {
                ends.max(SEARCHED_HEAD)
            } else {
                ends
            },
            tail: Part::default(),
            tail_capacity: ends.max(Sieve::LOOKAHEAD),
            for_failures,
            sieve: None,
        }
    }

    pub fn push(&mut self, text: &[u8]) {
        let room = self.head_capacity - self.head.text.len();
        let (head, rest) = text.split_at(text.len().min(room));
        self.head.text.extend_from_slice(head);
        self.tail.start += head.len() as u64;
        self.tail.lines_before += count_line_ends(head);

        // A block is at least as long as what stays, or moving that up would take quadratic time.
        let block = BLOCK.max(self.tail_capacity);
        for piece in rest.chunks(block) {
            self.tail.text.extend_from_slice(piece);
            if self.tail.text.len() >= block + self.tail_capacity {
                self.give_up(block);
            }
        }
    }

    fn give_up(&mut self, block: usize) {
        if self.for_failures {
            let sieve = self.sieve.get_or_insert_with(Sieve::new);
            sieve.sift(&self.tail, block);
        }
        self.tail.start += block as u64;
        self.tail.lines_before += count_line_ends(&self.tail.text[..block]);
        self.tail.text.drain(..block);
    }

    pub fn length(&self) -> u64 {
        self.tail.end()
    }

    pub fn line_ends(&self) -> u64 {
        self.tail.lines_through()
    }

    pub fn finish(self) -> Retained {
        let length = self.length();
        let saved = self.sieve.into_iter().flat_map(Sieve::into_parts);
        let mut parts = vec![self.head];
        for part in saved.chain([self.tail]) {
            match parts.last_mut() {
                Some(last) if last.end() == part.start => last.text.extend(part.text),
                _ => parts.push(part),
            }
        }
        Retained { parts, length }
    }
}
