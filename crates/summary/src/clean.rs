//! Takes out what only a terminal needs: escape sequences go, and control characters become visible.

use aioson_text::escape::{self, ESC, Parsed};

use crate::backspace::BACKSPACE;
use crate::redraw::{ERASE, Redraws};

/// Unicode has a picture for each ASCII control character.
const PICTURES: u32 = 0x2400;
const DELETE_PICTURE: char = '\u{2421}';
/// The first byte of U+0080 to U+00BF, among which are the other control characters.
const C1_LEAD: u8 = 0xc2;

#[derive(Default)]
pub struct Cleaner {
    /// An escape sequence whose end has not come yet.
    unfinished: Vec<u8>,
    /// Whether the last text ended with a CR, so that erasing from here erases the whole line.
    after_return: bool,
    visible: Vec<u8>,
    redraws: Redraws,
}

impl Cleaner {
    /// `text` is UTF-8, in whole characters.
    pub fn push(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if self.unfinished.is_empty() {
            self.clean(text, false, out);
            return;
        }
        let mut joined = std::mem::take(&mut self.unfinished);
        joined.extend_from_slice(text);
        self.clean(&joined, false, out);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        let unfinished = std::mem::take(&mut self.unfinished);
        self.clean(&unfinished, true, out);
        self.redraws.finish(out);
    }

    fn clean(&mut self, mut text: &[u8], at_end: bool, out: &mut Vec<u8>) {
        loop {
            let plain;
            (plain, text) = text.split_at(plain_length(text));
            self.after_return = plain
                .last()
                .map_or(self.after_return, |&last| last == b'\r');
            if text.is_empty() && self.visible.is_empty() {
                self.redraws.push(plain, out);
                return;
            }
            self.visible.extend_from_slice(plain);
            let length = match *text {
                [] => break,
                [ESC, ..] => match escape::parse(text) {
                    Parsed::Sequence { length, .. } => self.apply(&text[..length]),
                    Parsed::Unfinished if !at_end => {
                        self.unfinished = text.to_vec();
                        break;
                    }
                    _ => self.show(picture(ESC), 1),
                },
                [C1_LEAD, 0x80..0xa0, ..] => self.show(char::REPLACEMENT_CHARACTER, 2),
                [C1_LEAD, second, ..] => self.show(second.into(), 2),
                [BACKSPACE, ..] => self.show(BACKSPACE.into(), 1),
                [control, ..] => self.show(picture(control), 1),
            };
            text = &text[length..];
        }
        self.redraws.push(&self.visible, out);
        self.visible.clear();
    }

    /// Returns how many bytes `sequence` took.
    fn apply(&mut self, sequence: &[u8]) -> usize {
        let erases_rest = matches!(&sequence[1..], b"[K" | b"[0K") && self.after_return;
        if erases_rest || matches!(&sequence[1..], b"[2K" | b"[G" | b"[0G" | b"[1G") {
            self.visible.push(ERASE);
        }
        sequence.len()
    }

    /// Puts `char` in place of `length` bytes, and returns that length.
    fn show(&mut self, char: char, length: usize) -> usize {
        self.visible
            .extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes());
        self.after_return = false;
        length
    }
}

fn picture(control: u8) -> char {
    match char::from_u32(PICTURES + u32::from(control)) {
        Some(picture) if control < b' ' => picture,
        _ => DELETE_PICTURE,
    }
}

/// How many bytes at the start of `text` need no attention.
fn plain_length(text: &[u8]) -> usize {
    const BLOCK: usize = 32;
    // No short-circuits, so that the compiler tests a whole block at once.
    let is_special = |byte: u8| {
        (byte < b' ') & (byte != b'\n') & (byte != b'\t') & (byte != b'\r')
            | (byte == 0x7f)
            | (byte == C1_LEAD)
    };
    let is_plain = |block: &&[u8; BLOCK]| {
        !block
            .iter()
            .fold(false, |any, &byte| any | is_special(byte))
    };
    let (blocks, _) = text.as_chunks();
    let skipped = BLOCK * blocks.iter().take_while(is_plain).count();
    aioson_text::skip(text, skipped, |byte| !is_special(byte))
}
