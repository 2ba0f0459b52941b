//! Reduces a progress bar to its last frame, and leaves alone text that merely ends its lines in CR.

use memchr::memchr;

use aioson_text::{contains, floor_char, starts_ignoring_case};

use crate::backspace;

/// Stands for an escape sequence that starts the line afresh. Cleaned text has no form feed of its own.
pub const ERASE: u8 = 0x0c;
/// A longer line is judged in pieces of this size.
const LONGEST_LINE: usize = 256 * 1024;
/// How many frames are looked at to judge a line.
const SAMPLE: usize = 32;
/// So few frames before a line feed are a status that was overwritten, as in `Saving\rSaved \n`.
const FEW_FRAMES: usize = 4;

#[derive(Default)]
pub struct Redraws {
    /// The unfinished line.
    line: Vec<u8>,
    /// Whether an earlier piece of that line was a progress bar.
    in_bar: bool,
}

impl Redraws {
    /// `text` has no line feed, except as its last byte.
    #[inline]
    pub fn push(&mut self, mut text: &[u8], out: &mut Vec<u8>) {
        while !text.is_empty() {
            let (more, rest) = text.split_at(text.len().min(LONGEST_LINE - self.line.len()));
            self.line.extend_from_slice(more);
            if more.ends_with(b"\n") {
                self.end_line(out);
            } else if self.line.len() == LONGEST_LINE {
                self.push_piece(out);
            }
            text = rest;
        }
    }

    pub fn end_line(&mut self, out: &mut Vec<u8>) {
        push_line(&self.line, std::mem::take(&mut self.in_bar), out);
        self.line.clear();
    }

    /// Passes on most of a line that has become too long to hold.
    #[cold]
    fn push_piece(&mut self, out: &mut Vec<u8>) {
        // The last two frames wait, in case the final one is blank or unfinished.
        let breaks = memchr::memrchr2_iter(b'\r', ERASE, &self.line)
            .nth(1)
            .filter(|&at| at > LONGEST_LINE / 2);
        let end = breaks.unwrap_or_else(|| floor_char(&self.line, LONGEST_LINE - 1));
        let piece = &self.line[..end];
        self.in_bar = breaks.is_some() && (self.in_bar || is_bar(piece, false));
        if self.in_bar {
            frames(&backspace::apply(piece)).for_each(|frame| push_complaint(frame, out));
        } else {
            push_line(piece, false, out);
        }
        self.line.drain(..end);
    }
}

fn push_line(line: &[u8], in_bar: bool, out: &mut Vec<u8>) {
    let line = &*backspace::apply(line);
    let ending = ["\r\n", "\n"]
        .iter()
        .find(|ending| line.ends_with(ending.as_bytes()))
        .map_or(0, |ending| ending.len());
    let (content, ending) = line.split_at(line.len() - ending);
    if in_bar || is_bar(content, ending == b"\n") {
        let mut last: &[u8] = &[];
        for frame in frames(content) {
            push_complaint(std::mem::replace(&mut last, frame), out);
        }
        out.extend_from_slice(last);
        out.extend_from_slice(ending);
    } else {
        out.extend_from_slice(line);
    }
}

/// An error that the bar was drawn over is no frame of it, and gets a line of its own.
fn push_complaint(frame: &[u8], out: &mut Vec<u8>) {
    const WORDS: [&str; 4] = ["error", "fatal", "fail", "warn"];
    let start = frame.trim_ascii_start();
    if WORDS.iter().any(|word| starts_ignoring_case(start, word)) {
        out.extend_from_slice(frame);
        out.push(b'\n');
    }
}

/// The frames that show something.
fn frames(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\r', ERASE, line).chain([line.len()]);
    ends.map(move |end| &line[std::mem::replace(&mut start, end + 1)..end])
        .filter(|frame| !frame.trim_ascii().is_empty())
}

/// `ends_in_lf` shows that CR is not how this text ends its lines.
fn is_bar(line: &[u8], ends_in_lf: bool) -> bool {
    if memchr(ERASE, line).is_some() {
        return true;
    }
    if memchr(b'\r', line).is_none() {
        return false;
    }
    let returns_first = line.starts_with(b"\r");
    let sample: Vec<_> = frames(line).take(SAMPLE).collect();
    let most = |count: usize| 2 * count >= sample.len();
    let is_like_next = |pair: &&[&[u8]]| letters(pair[0]).eq(letters(pair[1]));
    let alike = || most(1 + sample.windows(2).filter(is_like_next).count());
    let shows_progress = || most(sample.iter().filter(|frame| shows_progress(frame)).count());
    match (returns_first, ends_in_lf) {
        (true, true) => true,
        (true, false) => shows_progress() || alike(),
        (false, true) => sample.len() <= FEW_FRAMES || shows_progress() || alike(),
        (false, false) => sample.len() > 1 && shows_progress() && alike(),
    }
}

fn letters(frame: &[u8]) -> impl Iterator<Item = &u8> {
    frame.iter().filter(|byte| byte.is_ascii_alphabetic())
}

/// A percentage, a count out of a total, a rate, a bar or a spinner.
fn shows_progress(frame: &[u8]) -> bool {
    let is_fraction =
        |three: &[u8]| three[0].is_ascii_digit() && three[1] == b'/' && three[2].is_ascii_digit();
    // Two in a frame are a date.
    let counts = || frame.windows(3).filter(|three| is_fraction(three)).count() == 1;
    // Block elements and Braille dots.
    let is_drawing = |pair: &[u8]| matches!(pair, [0xe2, 0x96 | 0xa0..=0xa3]);
    let spins = matches!(
        frame,
        [b'|' | b'/' | b'\\' | b'-', b' ', ..] | [.., b' ', b'|' | b'/' | b'\\' | b'-']
    );
    let signs = ["%", "B/s", "it/s", "ETA", "==>", "###"];
    spins
        || signs.iter().any(|sign| contains(frame, sign))
        || frame.windows(2).any(is_drawing)
        || counts()
}
