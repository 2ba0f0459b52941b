//! Text as a terminal would show it, and the way back to the bytes as they were written.

use std::borrow::Cow;
use std::ops::Range;

use aioson_text::classes::{Class, ClassMap};
use aioson_text::escape::{self, ESC, Parsed};

pub struct Visible<'a> {
    pub raw: &'a [u8],
    pub text: Cow<'a, [u8]>,
    /// For each escape sequence, where in `text` it was taken out.
    pub escapes: Vec<usize>,
    /// For each escape sequence, where it is in the raw bytes.
    sequences: Vec<Range<usize>>,
    /// Where in the raw bytes sequences carry text of their own.
    pub payloads: Vec<Range<usize>>,
}

impl<'a> Visible<'a> {
    pub fn of(raw: &'a [u8]) -> Self {
        let mut this = Self {
            raw,
            text: raw.into(),
            escapes: Vec::new(),
            sequences: Vec::new(),
            payloads: Vec::new(),
        };
        if memchr::memchr(ESC, raw).is_some() {
            this.take_out_sequences();
        }
        this
    }

    fn take_out_sequences(&mut self) {
        let raw = self.raw;
        let classes = ClassMap::of(raw, 0);
        let most = classes.count(Class::Escape);
        let (mut escapes, mut sequences) = (Vec::with_capacity(most), Vec::with_capacity(most));
        let mut text = vec![0; raw.len()];
        let (mut copied, mut written) = (0, 0);
        for start in classes.positions(Class::Escape) {
            if start >= copied
                && let Parsed::Sequence { length, payload } = escape::parse(&raw[start..])
            {
                copy_start(&mut text[written..], &raw[copied..], start - copied);
                written += start - copied;
                copied = start + length;
                escapes.push(written);
                sequences.push(start..copied);
                if !payload.is_empty() {
                    self.payloads
                        .push(start + payload.start..start + payload.end);
                }
            }
        }
        text.truncate(written);
        text.extend_from_slice(&raw[copied..]);
        (self.text, self.escapes, self.sequences) = (text.into(), escapes, sequences);
    }

    /// The raw position of the visible byte at `position`.
    pub fn raw_start(&self, position: usize) -> usize {
        match self
            .escapes
            .partition_point(|&escape| escape <= position)
            .checked_sub(1)
        {
            Some(last) => self.sequences[last].end + position - self.escapes[last],
            None => position,
        }
    }

    /// The raw bytes of a visible range that is not empty, without the sequences just around it.
    pub fn raw_range(&self, range: &Range<usize>) -> Range<usize> {
        self.raw_start(range.start)..self.raw_start(range.end - 1) + 1
    }

    /// How many visible bytes come before a raw position.
    pub fn visible_before(&self, raw: usize) -> usize {
        match self
            .sequences
            .partition_point(|sequence| sequence.start < raw)
            .checked_sub(1)
        {
            Some(last) => self.escapes[last] + raw.saturating_sub(self.sequences[last].end),
            None => raw,
        }
    }

    /// The nearest raw position at or before `raw` that is not inside a sequence.
    pub fn outside_sequences(&self, raw: usize) -> usize {
        let next = self.sequences.get(
            self.sequences
                .partition_point(|sequence| sequence.end <= raw),
        );
        next.map_or(raw, |sequence| raw.min(sequence.start))
    }
}

/// Copies at least `length` bytes. Colour codes are often a few bytes apart, and a copy of a fixed size
/// needs no call.
#[inline]
fn copy_start(target: &mut [u8], source: &[u8], length: usize) {
    const SHORT: usize = 32;
    match (target.first_chunk_mut::<SHORT>(), source.first_chunk()) {
        (Some(target), Some(source)) if length <= SHORT => *target = *source,
        _ => target[..length].copy_from_slice(&source[..length]),
    }
}
