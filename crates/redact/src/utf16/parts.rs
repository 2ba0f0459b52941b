//! Redacts UTF-16, and says which parts of it can stay as they are.

use std::ops::Range;

use aioson_text::{contains, floor_char, into_string, is_continuation};
use encoding_rs::mem::convert_utf16_to_utf8;

use crate::stream::Redactor;

/// So many units stay in cache while they are converted, scanned and compared. As ASCII they fill two of
/// the stream's windows, less room for a line that is held back.
const PIECE: usize = 32_000;

#[derive(Debug, PartialEq)]
pub enum Part {
    /// These UTF-16 units of the original.
    Same(Range<usize>),
    Changed(String),
}

pub struct Parts {
    redactor: Redactor,
    /// How many units of the original have been read.
    pub position: usize,
    /// How many of those the parts stand for.
    settled: usize,
    /// The rest of those, in UTF-8.
    unsettled: Vec<u8>,
    released: Vec<u8>,
    has_masks: bool,
    list: Vec<Part>,
}

impl Parts {
    pub fn new(redactor: Redactor) -> Self {
        Self {
            redactor,
            position: 0,
            settled: 0,
            unsettled: Vec::new(),
            released: Vec::new(),
            has_masks: false,
            list: Vec::new(),
        }
    }

    pub fn push(&mut self, units: &[u16]) {
        for piece in pieces(units, PIECE) {
            let start = self.unsettled.len();
            append_as_utf8(&mut self.unsettled, piece);
            self.position += piece.len();
            self.redactor
                .push(&self.unsettled[start..], &mut self.released);
            self.settle();
        }
    }

    /// `None` if there was nothing to mask.
    pub fn finish(mut self) -> Option<Vec<Part>> {
        self.redactor.finish(&mut self.released);
        self.settle();
        self.has_masks.then_some(self.list)
    }

    /// Makes a part of what has been released.
    fn settle(&mut self) {
        let text = &self.unsettled;
        let (original, held) =
            text.split_at(floor_char(text, text.len() - self.redactor.held_back()));
        let units = self.settled..self.position - units_in(held);
        self.settled = units.end;
        self.has_masks |= !self.redactor.counts().is_empty();
        // A lone surrogate reads as U+FFFD, and is replaced alike in every part.
        if original != self.released || contains(original, "\u{fffd}") {
            self.list
                .push(Part::Changed(into_string(self.released.clone())));
        } else if let Some(Part::Same(last)) = self.list.last_mut() {
            last.end = units.end;
        } else if !units.is_empty() {
            self.list.push(Part::Same(units));
        }
        self.released.clear();
        self.unsettled.drain(..original.len());
    }
}

/// `units`, less the first half of a character at their end.
pub fn whole_characters(units: &[u16]) -> &[u16] {
    match units {
        [whole @ .., 0xd800..0xdc00] => whole,
        _ => units,
    }
}

/// Pieces of up to `most` units, which is at least 2, that end between characters.
fn pieces(mut rest: &[u16], most: usize) -> impl Iterator<Item = &[u16]> {
    std::iter::from_fn(move || {
        let piece = if rest.len() > most {
            whole_characters(&rest[..most])
        } else {
            rest
        };
        rest = &rest[piece.len()..];
        (!piece.is_empty()).then_some(piece)
    })
}

/// Logs are mostly ASCII, which this narrows faster than `encoding_rs` does.
fn append_as_utf8(bytes: &mut Vec<u8>, units: &[u16]) {
    const STRETCH: usize = 256;
    const MOST_BYTES_PER_UNIT: usize = 3;
    let mut buffer = [0; STRETCH * MOST_BYTES_PER_UNIT];
    for stretch in pieces(units, STRETCH) {
        if stretch.iter().fold(0, |all, unit| all | unit) < 0x80 {
            bytes.extend(stretch.iter().map(|&unit| unit as u8));
        } else {
            let length = convert_utf16_to_utf8(stretch, &mut buffer);
            bytes.extend_from_slice(&buffer[..length]);
        }
    }
}

fn units_in(utf8: &[u8]) -> usize {
    const FIRST_OF_FOUR_BYTES: u8 = 0xf0;
    let units =
        |&byte: &u8| usize::from(!is_continuation(byte)) + usize::from(byte >= FIRST_OF_FOUR_BYTES);
    utf8.iter().map(units).sum()
}
