//! One buffer for all that is retained of a long stream: its head, the pages that the sampler has
//! saved, and at last its tail. Neighbours in the stream then join without being copied.

use crate::retained::{Retained, Segment};

/// The middle of a stream is saved in pages of this size.
pub const PAGE: usize = 2048;

#[derive(Clone, Default)]
pub struct Store {
    /// The head, and then a page in each slot.
    bytes: Vec<u8>,
    head_length: usize,
    /// Where in the stream the page in each slot is.
    places: Vec<Position>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    start: u64,
    lines_before: u64,
}

impl Position {
    fn of(segment: Segment) -> Self {
        Self {
            start: segment.start,
            lines_before: segment.lines_before,
        }
    }
}

impl Store {
    pub fn new(head: Vec<u8>) -> Self {
        Self {
            head_length: head.len(),
            bytes: head,
            places: Vec::new(),
        }
    }

    /// Puts `page` in a new slot, whose number it returns.
    pub fn add(&mut self, page: Segment) -> usize {
        self.bytes.extend_from_slice(page.text);
        self.places.push(Position::of(page));
        self.places.len() - 1
    }

    pub fn replace(&mut self, slot: usize, page: Segment) {
        self.slots()[slot].copy_from_slice(page.text);
        self.places[slot] = Position::of(page);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn finish(&mut self, tail: Segment) -> Retained<'_> {
        self.sort();
        self.bytes.extend_from_slice(tail.text);
        let pages = self.places.iter().map(|&place| (place, PAGE));
        let pieces = pages.chain([(Position::of(tail), tail.text.len())]);

        let mut segments = Vec::new();
        let (mut place, mut range) = (Position::default(), 0..self.head_length);
        let segment = |place: Position, range| Segment {
            start: place.start,
            lines_before: place.lines_before,
            text: &self.bytes[range],
        };
        for (next, length) in pieces {
            if next.start > place.start + range.len() as u64 {
                segments.push(segment(place, range.clone()));
                (place, range.start) = (next, range.end);
            }
            range.end += length;
        }
        segments.push(segment(place, range));
        Retained {
            segments,
            length: tail.end(),
        }
    }

    /// Puts the pages in the stream's order. Each swap takes one to its final slot.
    fn sort(&mut self) {
        let mut starts: Vec<_> = self.places.iter().map(|place| place.start).collect();
        starts.sort_unstable();
        for slot in 0..starts.len() {
            while self.places[slot].start != starts[slot] {
                let home = starts.partition_point(|&start| start < self.places[slot].start);
                self.places.swap(slot, home);
                self.slots().swap(slot, home);
            }
        }
    }

    fn slots(&mut self) -> &mut [[u8; PAGE]] {
        self.bytes[self.head_length..].as_chunks_mut().0
    }
}
