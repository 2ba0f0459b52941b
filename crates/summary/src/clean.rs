//! Takes out what only a terminal needs: escape sequences go, and control characters become visible.

use aioson_text::escape::{self, ESC, Parsed};
use aioson_text::{line_start, next_line};

use crate::backspace::BACKSPACE;
use crate::controls::{C1_LEAD, controls};
use crate::redraw::{ERASE, Redraws};

/// Unicode has a picture for each ASCII control character.
const PICTURES: u32 = 0x2400;
const DELETE_PICTURE: char = '\u{2421}';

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
        self.redraws.end_line(out);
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

    fn clean(&mut self, text: &[u8], at_end: bool, out: &mut Vec<u8>) {
        let mut done = 0;
        for at in controls(text) {
            let rest = &text[at..];
            if at < done || matches!(rest, [b'\r' | BACKSPACE, ..] | [C1_LEAD, 0xa0..=0xff, ..]) {
                continue;
            }
            self.keep(&text[done..at], out);
            let length = match rest[0] {
                ESC => match escape::parse(rest) {
                    Parsed::Sequence { length, .. } => self.apply(&rest[..length], out),
                    Parsed::Unfinished if !at_end => return self.unfinished = rest.to_vec(),
                    _ => self.show(picture(ESC), 1, out),
                },
                C1_LEAD => self.show(char::REPLACEMENT_CHARACTER, 2, out),
                control => self.show(picture(control), 1, out),
            };
            done = at + length;
        }
        self.keep(&text[done..], out);
    }

    fn keep(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if let Some(&last) = text.last() {
            self.redraws.push(text, out);
            self.after_return = last == b'\r';
        }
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
    let mut done = 0;
    for at in controls(lines) {
        let rest = &lines[at..];
        if at < done || matches!(rest, [b'\r', b'\n', ..] | [C1_LEAD, 0xa0..=0xff, ..]) {
            continue;
        }
        out.extend_from_slice(&lines[done..at]);
        let Some(length) = decoration_length(rest) else {
            out.truncate(out_start + line_start(&out[out_start..], out.len() - out_start));
            return &lines[line_start(lines, at)..];
        };
        done = at + length;
    }
    out.extend_from_slice(&lines[done..]);
    &[]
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
