//! Redacts a JavaScript string piece by piece, and says which parts of it can stay as they are.

use std::ops::Range;
use std::sync::Arc;

use aioson_text::{contains, floor_char, into_string, is_continuation};
use encoding_rs::mem::convert_utf16_to_utf8;

use crate::rules::Rules;
use crate::stream::Redactor;

const HIGH_SURROGATES: Range<u16> = 0xd800..0xdc00;
const MOST_BYTES_PER_UNIT: usize = 3;

#[derive(Debug, PartialEq)]
pub enum Part {
    /// These UTF-16 units of the original.
    Same(Range<usize>),
    Changed(String),
}

pub struct Utf16Redactor {
    redactor: Redactor,
    /// Half of a character that the end of a piece divided.
    high_surrogate: Option<u16>,
    /// Its first `unsettled` bytes are the text that no part stands for yet.
    utf8: Vec<u8>,
    unsettled: usize,
    units_read: usize,
    units_settled: usize,
    released: Vec<u8>,
    parts: Vec<Part>,
}

impl Utf16Redactor {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            redactor: Redactor::new(rules),
            high_surrogate: None,
            utf8: Vec::new(),
            unsettled: 0,
            units_read: 0,
            units_settled: 0,
            released: Vec::new(),
            parts: Vec::new(),
        }
    }

    pub fn push(&mut self, mut piece: &[u16]) {
        if let Some(high) = self.high_surrogate.take() {
            return self.push(&[&[high], piece].concat());
        }
        if let [rest @ .., last] = piece
            && HIGH_SURROGATES.contains(last)
        {
            (piece, self.high_surrogate) = (rest, Some(*last));
        }
        self.read(piece);
        self.settle();
    }

    /// The parts of the redacted text, or `None` if there was nothing to mask.
    pub fn finish(mut self) -> Option<Vec<Part>> {
        if let Some(high) = self.high_surrogate {
            self.read(&[high]);
        }
        self.redactor.finish(&mut self.released);
        self.settle();
        (!self.redactor.counts().is_empty()).then_some(self.parts)
    }

    fn read(&mut self, units: &[u16]) {
        let start = self.unsettled;
        let room = start + MOST_BYTES_PER_UNIT * units.len();
        self.utf8.resize(room.max(self.utf8.len()), 0);
        self.unsettled += convert_utf16_to_utf8(units, &mut self.utf8[start..]);
        self.units_read += units.len();
        self.redactor
            .push(&self.utf8[start..self.unsettled], &mut self.released);
    }

    /// Makes a part of what has been released.
    fn settle(&mut self) {
        let text = &self.utf8[..self.unsettled];
        let (original, held) =
            text.split_at(floor_char(text, text.len() - self.redactor.held_back()));
        let units = self.units_settled..self.units_read - units_in(held);
        self.units_settled = units.end;
        // A lone surrogate reads as U+FFFD, and is replaced alike in every part.
        if original != self.released || contains(original, "\u{fffd}") {
            let changed = into_string(self.released.clone());
            self.parts.push(Part::Changed(changed));
        } else if let Some(Part::Same(last)) = self.parts.last_mut() {
            last.end = units.end;
        } else if !units.is_empty() {
            self.parts.push(Part::Same(units));
        }
        self.released.clear();
        let held = original.len()..text.len();
        self.unsettled = held.len();
        self.utf8.copy_within(held, 0);
    }
}

fn units_in(utf8: &[u8]) -> usize {
    const FIRST_OF_FOUR_BYTES: u8 = 0xf0;
    let units =
        |&byte: &u8| usize::from(!is_continuation(byte)) + usize::from(byte >= FIRST_OF_FOUR_BYTES);
    utf8.iter().map(units).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(text: &str) -> Vec<u16> {
        text.encode_utf16().collect()
    }

    fn parts(text: &[u16], piece: usize) -> Option<Vec<Part>> {
        let mut redactor = Utf16Redactor::new(Arc::default());
        text.chunks(piece).for_each(|piece| redactor.push(piece));
        redactor.finish()
    }

    /// The parts, joined, are what the same text gives as UTF-8.
    fn check(text: &[u16], piece: usize) {
        let expected = Arc::new(Rules::default()).redact(&String::from_utf16_lossy(text));
        let parts = parts(text, piece).unwrap().into_iter();
        let joined = parts.flat_map(|part| match part {
            Part::Same(range) => text[range].to_vec(),
            Part::Changed(changed) => units(&changed),
        });
        assert!(joined.eq(units(&expected)), "in pieces of {piece}");
    }

    #[test]
    fn text_around_a_secret_comes_back_whole() {
        for line in ["plain\n", "é\n", "€€€ ", "😀", "a😀€é\n"] {
            for (repeats, piece) in [(0, 1), (9, 1), (9, 2), (20_000, 1001), (20_000, 16_384)] {
                let filler = line.repeat(repeats);
                check(&units(&format!("{filler} secret=abc {filler}")), piece);
                assert_eq!(parts(&units(&filler), piece), None);
            }
        }
    }

    #[test]
    fn only_the_pieces_with_masks_are_copied() {
        let expected = [
            Part::Same(0..22),
            Part::Changed("secret=[REDACTED]\n".into()),
            Part::Same(33..44),
        ];
        let text = units("first line\n😀 and one\nsecret=abc\nthird line\n");
        assert_eq!(parts(&text, 11).unwrap(), expected);
    }

    #[test]
    fn a_secret_that_loses_its_middle_leaves_the_rest_in_place() {
        let (secret, lines) = ("aB3é€😀".repeat(20_000), "é line\n".repeat(9000));
        for piece in [999, 16_384] {
            check(
                &units(&format!("{lines}password=\"{secret}\"\n{lines}")),
                piece,
            );
        }
    }

    #[test]
    fn a_lone_surrogate_is_replaced_only_in_a_text_with_masks() {
        let lone = [0xd800, 0x0a, 0xdc00, 0x0a, 0xd800, 0xd800];
        for piece in 1..8 {
            assert_eq!(parts(&lone, piece), None);
            check(&[&lone[..], &units(" secret=abc\n"), &lone].concat(), piece);
        }
    }
}
