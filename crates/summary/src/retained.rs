//! The segments of a stream that a summary could use, each with its place in the stream.

use std::ops::Range;

/// A stretch of the stream. It may begin and end anywhere, even inside a character.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub start: u64,
    /// How many line ends the stream has before it.
    pub lines_before: u64,
    pub text: &'a [u8],
}

pub struct Retained<'a> {
    /// In order, with a gap between each two. The first starts the stream and the last ends it.
    pub segments: Vec<Segment<'a>>,
    /// Of the whole stream.
    pub length: u64,
}

impl Segment<'_> {
    pub fn end(&self) -> u64 {
        self.start + self.text.len() as u64
    }
}

impl Retained<'_> {
    /// The segment that `position` is in, or at the end of.
    pub fn segment_at(&self, position: u64) -> &Segment<'_> {
        &self.segments[self
            .segments
            .partition_point(|segment| segment.start <= position)
            - 1]
    }

    /// The bytes from `range.start` to `range.end`, or to the end of the segment that they are in.
    pub fn get(&self, range: Range<u64>) -> &[u8] {
        let segment = self.segment_at(range.start);
        let within = |position: u64| (position.min(segment.end()) - segment.start) as usize;
        &segment.text[within(range.start)..within(range.end)]
    }

    pub fn has_all_of(&self, range: Range<u64>) -> bool {
        range.is_empty() || range.end <= self.segment_at(range.start).end()
    }
}

pub fn count_line_ends(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
