//! Takes out what only a terminal needs: escape sequences go, and control characters become visible.

use aioson_text::escape::{self, ESC, Parsed};
use aioson_text::{line_start, next_line, skip};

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
    redraws: Redraws,
}

impl Cleaner {
    /// `text` is UTF-8, in whole characters.
    pub fn push(&mut self, text: &[u8], out: &mut Vec<u8>) {
        // Only the first and the last line can depend on another chunk.
        let (first, rest) = text.split_at(next_line(text, 0));
        let (mut lines, last) = rest.split_at(line_start(rest, rest.len()));
        self.continue_line(first, out);
        while !lines.is_empty() {
            let rest = copy_simple_lines(lines, out);
            let (line, rest) = rest.split_at(next_line(rest, 0));
            self.continue_line(line, out);
            lines = rest;
        }
        self.continue_line(last, out);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        let unfinished = std::mem::take(&mut self.unfinished);
        self.clean(&unfinished, true, out);
        self.redraws.finish(out);
    }

    /// `text` has no line feed, except as its last byte.
    fn continue_line(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if self.unfinished.is_empty() {
            return self.clean(text, false, out);
        }
        let mut joined = std::mem::take(&mut self.unfinished);
        joined.extend_from_slice(text);
        self.clean(&joined, false, out);
    }

    fn clean(&mut self, mut text: &[u8], at_end: bool, out: &mut Vec<u8>) {
        while !text.is_empty() {
            let length = match *text {
                [ESC, ..] => match escape::parse(text) {
                    Parsed::Sequence { length, .. } => self.apply(&text[..length], out),
                    Parsed::Unfinished if !at_end => return self.unfinished = text.to_vec(),
                    _ => self.show(picture(ESC), 1, out),
                },
                [C1_LEAD, 0x80..0xa0, ..] => self.show(char::REPLACEMENT_CHARACTER, 2, out),
                [b'\r' | BACKSPACE | C1_LEAD, ..] => self.keep(text, out),
                [control, ..] if is_special(control) => self.show(picture(control), 1, out),
                _ => self.keep(text, out),
            };
            text = &text[length..];
        }
    }

    /// Keeps the first byte of `text` and the plain ones after it, and returns their number.
    fn keep(&mut self, text: &[u8], out: &mut Vec<u8>) -> usize {
        let length = 1 + plain_length(&text[1..]);
        self.redraws.push(&text[..length], out);
        self.after_return = text[length - 1] == b'\r';
        length
    }

    /// Returns how many bytes `sequence` took.
    fn apply(&mut self, sequence: &[u8], out: &mut Vec<u8>) -> usize {
        let erases_rest = matches!(&sequence[1..], b"[K" | b"[0K") && self.after_return;
        if erases_rest || restarts_line(sequence) {
            self.redraws.push(&[ERASE], out);
        }
        sequence.len()
    }

    /// Puts `char` in place of `length` bytes, and returns that length.
    fn show(&mut self, char: char, length: usize, out: &mut Vec<u8>) -> usize {
        self.redraws
            .push(char.encode_utf8(&mut [0; 4]).as_bytes(), out);
        self.after_return = false;
        length
    }
}

/// Nearly all lines need no more than their colours taken out, which one pass does. Returns `lines`
/// from the first that needs more.
fn copy_simple_lines<'a>(lines: &'a [u8], out: &mut Vec<u8>) -> &'a [u8] {
    let out_start = out.len();
    let (mut copied, mut position) = (0, 0);
    loop {
        position += plain_length(&lines[position..]);
        match lines[position..] {
            [b'\r', b'\n', ..] | [C1_LEAD, 0xa0..=0xff, ..] => position += 2,
            ref rest => {
                out.extend_from_slice(&lines[copied..position]);
                let Some(length) = decoration_length(rest) else {
                    break;
                };
                position += length;
                copied = position;
            }
        }
    }
    out.truncate(out_start + line_start(&out[out_start..], out.len() - out_start));
    &lines[line_start(lines, position)..]
}

/// Of the escape sequence that `text` starts with, if leaving it out is all there is to do.
fn decoration_length(text: &[u8]) -> Option<usize> {
    match text.starts_with(&[ESC]).then(|| escape::parse(text))? {
        Parsed::Sequence { length, .. } if !restarts_line(&text[..length]) => Some(length),
        _ => None,
    }
}

fn restarts_line(sequence: &[u8]) -> bool {
    matches!(&sequence[1..], b"[2K" | b"[G" | b"[0G" | b"[1G")
}

fn picture(control: u8) -> char {
    match char::from_u32(PICTURES + u32::from(control)) {
        Some(picture) if control < b' ' => picture,
        _ => DELETE_PICTURE,
    }
}

/// Has no short-circuits, so that the compiler can test many bytes at once.
#[inline]
fn is_special(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\t') | (byte == 0x7f) | (byte == C1_LEAD)
}

/// How many bytes at the start of `text` need no attention.
#[inline]
fn plain_length(text: &[u8]) -> usize {
    const BLOCK: usize = 32;
    let (blocks, _) = text.as_chunks::<BLOCK>();
    let has_special = |block: &[u8; BLOCK]| {
        block
            .iter()
            .fold(false, |any, &byte| any | is_special(byte))
    };
    let Some(index) = blocks.iter().position(has_special) else {
        return skip(text, blocks.len() * BLOCK, |byte| !is_special(byte));
    };
    // Taking the least of all their places is quicker than stopping at the first.
    let place = |at: u8| {
        if is_special(blocks[index][usize::from(at)]) {
            at
        } else {
            u8::MAX
        }
    };
    index * BLOCK + usize::from((0..BLOCK as u8).map(place).fold(u8::MAX, u8::min))
}
