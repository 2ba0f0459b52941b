//! Holds on to a stream's start and end, and lets the sampler save what it wants from between them.

use crate::failures::Sampler;
use crate::retained::{Retained, Segment, count_line_ends};
use crate::store::{PAGE, Store};

/// Kept beyond the budget, so that a cut can see what it would fall inside.
const MARGIN: usize = 64;
/// With failures to look for, this much of the start is kept whole. Most logs are shorter, and
/// never meet the sampler.
const SEARCHED_HEAD: usize = 512 * 1024;
/// The tail gives up its oldest text in blocks of this size, so at places that chunking cannot move.
const BLOCK: usize = 128 * 1024;

#[derive(Clone)]
pub struct Retainer {
    head_capacity: usize,
    /// Empty until the stream is longer than its head.
    store: Store,
    /// The stream's latest text, which at first is all of it.
    tail: Vec<u8>,
    tail_capacity: usize,
    /// How many bytes come before the tail, and how many line ends.
    tail_start: u64,
    lines_before_tail: u64,
    for_failures: bool,
    /// Sees each block before it goes. Made for the first, as most streams have none.
    sampler: Option<Sampler>,
}

impl Retainer {
    pub fn new(budget: usize, for_failures: bool) -> Self {
        let ends = budget.saturating_add(MARGIN);
        Self {
            head_capacity: if for_failures {
                ends.max(SEARCHED_HEAD)
            } else {
                ends
            },
            store: Store::default(),
            tail: Vec::new(),
            tail_capacity: ends.max(Sampler::LOOKAHEAD),
            tail_start: 0,
            lines_before_tail: 0,
            for_failures,
            sampler: None,
        }
    }

    /// The stream's next text is to be appended here. Writing it in place spares a copy.
    pub fn end(&mut self) -> &mut Vec<u8> {
        &mut self.tail
    }

    /// The stream's latest text.
    pub fn tail(&self) -> &[u8] {
        &self.tail
    }

    /// Gives up the blocks that the tail no longer needs. Its last `unsettled` bytes may yet change,
    /// so they do not count.
    pub fn trim(&mut self, unsettled: usize) {
        if self.length() - unsettled as u64 <= self.head_capacity as u64 {
            return;
        }
        if self.tail_start == 0 {
            self.store_head();
        }
        // A block is at least as long as what stays, or moving that up would take quadratic time.
        let block = BLOCK.max(self.tail_capacity).next_multiple_of(PAGE);
        let mut rest = &self.tail[..];
        while rest.len() >= block + self.tail_capacity + unsettled {
            if self.for_failures {
                let tail = Segment {
                    start: self.tail_start,
                    lines_before: self.lines_before_tail,
                    text: rest,
                };
                let sampler = self.sampler.get_or_insert_with(Sampler::new);
                sampler.sample(tail, block, &mut self.store);
            }
            self.tail_start += block as u64;
            self.lines_before_tail += count_line_ends(&rest[..block]);
            rest = &rest[block..];
        }
        self.tail.drain(..self.tail.len() - rest.len());
    }

    fn store_head(&mut self) {
        let rest = self.tail.split_off(self.head_capacity);
        let head = std::mem::replace(&mut self.tail, rest);
        self.tail_start = head.len() as u64;
        self.lines_before_tail = count_line_ends(&head);
        self.store = Store::new(head);
    }

    /// All that is retained, in no order that can be relied on.
    pub fn texts(&self) -> [&[u8]; 2] {
        [self.store.bytes(), &self.tail]
    }

    pub fn length(&self) -> u64 {
        self.tail_start + self.tail.len() as u64
    }

    pub fn line_ends(&self) -> u64 {
        self.lines_before_tail + count_line_ends(&self.tail)
    }

    /// All of a stream that is within its budget.
    pub fn into_whole(self) -> Vec<u8> {
        self.tail
    }

    /// Frees what only the passing stream needed, for ranking to use.
    pub fn finish(&mut self) -> Retained<'_> {
        self.trim(0);
        self.sampler = None;
        self.store.finish(Segment {
            start: self.tail_start,
            lines_before: self.lines_before_tail,
            text: &std::mem::take(&mut self.tail),
        })
    }
}
