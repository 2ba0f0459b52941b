//! Takes out what only a terminal needs: escape sequences go, and control characters become visible.

use aioson_text::escape::{self, ESC, Parsed};
use aioson_text::{line_start, next_line};

use crate::backspace::BACKSPACE;
use crate::controls::{C1_LEAD, controls};
use crate::cursor::Move;
use crate::redraw::{ERASE, Redraws};
use crate::rows::Rows;

/// Unicode has a picture for each ASCII control character.
const PICTURES: u32 = 0x2400;
const DELETE_PICTURE: char = '\u{2421}';

#[derive(Clone, Default)]
pub struct Cleaner {
    /// An escape sequence whose end has not come yet.
    unfinished: Vec<u8>,
    /// Whether the last text ended with a CR, so that erasing from here erases the whole line.
    after_return: bool,
    /// Whether the unfinished line has been erased since its last text.
    is_erased: bool,
    redraws: Redraws,
    rows: Rows,
}

impl Cleaner {
    /// Adds `text`, which is UTF-8 in whole characters, to the cleaned text that `out` ends with.
    ///
    /// Returns where in `out` the changes begin. That is its earlier length, unless the cursor went
    /// up to draw over some lines.
    pub fn push(&mut self, text: &[u8], out: &mut Vec<u8>) -> usize {
        self.rows.begin(out);
        // Only the first and the last line can depend on another chunk.
        let (mut lines, last) = text.split_at(line_start(text, text.len()));
        while !lines.is_empty() {
            let (line, rest) = lines.split_at(next_line(lines, 0));
            self.continue_line(line, out);
            lines = if self.rows.is_cursor_up() {
                rest
            } else {
                copy_simple_lines(rest, out)
            };
        }
        self.continue_line(last, out);
        self.rows.end(out)
    }

    /// As [`Self::push`], for the end of the stream.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> usize {
        self.rows.begin(out);
        let unfinished = std::mem::take(&mut self.unfinished);
        self.clean(&unfinished, true, out);
        self.redraws.end_line(self.rows.destination(out));
        self.rows.finish(out)
    }

    /// How many bytes of an unfinished line have not been added yet.
    pub fn held_back(&self) -> usize {
        self.redraws.held_back()
    }

    /// How many bytes at the end of the cleaned text may yet be drawn over.
    pub fn reach(&self) -> usize {
        self.rows.reach()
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
        let Some(&last) = text.last() else {
            return;
        };
        self.after_return = last == b'\r';
        self.is_erased &= text.iter().all(|&byte| byte == b'\r');
        self.draw(text, out);
    }

    fn draw(&mut self, text: &[u8], out: &mut Vec<u8>) {
        self.redraws.push(text, self.rows.destination(out));
        self.rows.place_line(out);
        if text.ends_with(b"\n") {
            self.start_row(out);
        }
    }

    /// Above the last line, all text is a drawing, in which a CR only moves the cursor.
    fn start_row(&mut self, out: &mut Vec<u8>) {
        if self.rows.is_cursor_up() {
            self.draw(&[ERASE], out);
        }
    }

    /// Returns how many bytes `sequence` took.
    fn apply(&mut self, sequence: &[u8], out: &mut Vec<u8>) -> usize {
        match Move::of(sequence) {
            Some(Move::Up(count)) => self.change_row(-count, out),
            Some(Move::Down(count)) if self.rows.is_cursor_up() => self.change_row(count, out),
            Some(Move::ToStart) => {
                self.draw(&[ERASE], out);
                self.after_return = true;
            }
            Some(Move::Right) => self.rows.note_partial_drawing(),
            Some(erasure @ (Move::EraseLine | Move::EraseRight | Move::EraseBelow)) => {
                self.rows.erase(erasure == Move::EraseBelow);
                if erasure == Move::EraseLine || self.after_return {
                    self.draw(&[ERASE], out);
                    self.is_erased = true;
                }
            }
            Some(Move::Down(_)) | None => {}
        }
        sequence.len()
    }

    fn change_row(&mut self, distance: isize, out: &mut Vec<u8>) {
        self.draw(&[ERASE], out);
        self.redraws.end_line(self.rows.destination(out));
        let is_erased = std::mem::take(&mut self.is_erased);
        self.rows.move_cursor(distance, is_erased, out);
        self.start_row(out);
    }

    /// Puts `char` in place of `length` bytes, and returns that length.
    fn show(&mut self, char: char, length: usize, out: &mut Vec<u8>) -> usize {
        self.keep(char.encode_utf8(&mut [0; 4]).as_bytes(), out);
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
        Parsed::Sequence { length, .. } => match Move::of(&text[..length]) {
            Some(Move::Up(_) | Move::ToStart | Move::EraseLine) => None,
            _ => Some(length),
        },
        _ => None,
    }
}

fn picture(control: u8) -> char {
    match char::from_u32(PICTURES + u32::from(control)) {
        Some(picture) if control < b' ' => picture,
        _ => DELETE_PICTURE,
    }
}
