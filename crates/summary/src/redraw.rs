//! Reduces a progress bar to its last frame, and leaves alone text that merely ends its lines in CR.

use memchr::{memchr, memchr3, memrchr};

use aioson_text::{contains, floor_char, line_start, next_line, starts_ignoring_case};

use crate::backspace::{self, BACKSPACE};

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
    pub fn push(&mut self, mut text: &[u8], out: &mut Vec<u8>) {
        while !text.is_empty() {
            let room = LONGEST_LINE - self.line.len();
            let window = &text[..text.len().min(room)];
            let taken = if !self.line.is_empty() || self.in_bar {
                self.extend_line(&window[..next_line(window, 0)], out)
            } else if let Some(newline) = memrchr(b'\n', window) {
                push_lines(&window[..=newline], out);
                newline + 1
            } else {
                self.extend_line(window, out)
            };
            text = &text[taken..];
        }
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        push_line(
            &std::mem::take(&mut self.line),
            std::mem::take(&mut self.in_bar),
            out,
        );
    }

    /// Returns the length of `more`.
    fn extend_line(&mut self, more: &[u8], out: &mut Vec<u8>) -> usize {
        self.line.extend_from_slice(more);
        if self.line.ends_with(b"\n") {
            push_line(&self.line, std::mem::take(&mut self.in_bar), out);
            self.line.clear();
        } else if self.line.len() == LONGEST_LINE {
            // The last two frames wait, in case the final one is blank or unfinished.
            let breaks = memchr::memrchr2_iter(b'\r', ERASE, &self.line)
                .nth(1)
                .filter(|&at| at > LONGEST_LINE / 2);
            let end = breaks.unwrap_or_else(|| floor_char(&self.line, LONGEST_LINE - 1));
            let piece = &self.line[..end];
            self.in_bar = breaks.is_some() && (self.in_bar || is_bar(piece, false));
            if self.in_bar {
                push_complaints(frames(&backspace::apply(piece)), out);
            } else {
                push_line(piece, false, out);
            }
            self.line.drain(..end);
        }
        more.len()
    }
}

/// `text` is whole lines, most of which have nothing to do with redrawing.
fn push_lines(text: &[u8], out: &mut Vec<u8>) {
    let (mut copied, mut position) = (0, 0);
    while let Some(found) =
        memchr3(b'\r', ERASE, BACKSPACE, &text[position..]).map(|at| position + at)
    {
        position = next_line(text, found);
        if !text[found..].starts_with(b"\r\n") {
            let start = line_start(text, found);
            out.extend_from_slice(&text[copied..start]);
            push_line(&text[start..position], false, out);
            copied = position;
        }
    }
    out.extend_from_slice(&text[copied..]);
}

fn push_line(line: &[u8], in_bar: bool, out: &mut Vec<u8>) {
    let line = &*backspace::apply(line);
    let ending = ["\r\n", "\n"]
        .iter()
        .find(|ending| line.ends_with(ending.as_bytes()))
        .map_or(0, |ending| ending.len());
    let (content, ending) = line.split_at(line.len() - ending);
    if in_bar || is_bar(content, ending == b"\n") {
        let mut frames = frames(content);
        let last = frames.next_back().unwrap_or_default();
        push_complaints(frames, out);
        out.extend_from_slice(last);
        out.extend_from_slice(ending);
    } else {
        out.extend_from_slice(line);
    }
}

/// An error that the bar was drawn over is no frame of it, and gets a line of its own.
fn push_complaints<'a>(frames: impl Iterator<Item = &'a [u8]>, out: &mut Vec<u8>) {
    for frame in frames {
        let start = frame.trim_ascii_start();
        if ["error", "fatal", "fail", "warn"]
            .iter()
            .any(|word| starts_ignoring_case(start, word))
        {
            out.extend_from_slice(frame);
            out.push(b'\n');
        }
    }
}

/// The frames that show something.
fn frames(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    line.split(|&byte| byte == b'\r' || byte == ERASE)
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
    let sample: Vec<_> = frames(line).take(SAMPLE).collect();
    let most = |count: usize| 2 * count >= sample.len();
    let is_like_next = |pair: &&[&[u8]]| letters(pair[0]).eq(letters(pair[1]));
    let alike = most(1 + sample.windows(2).filter(is_like_next).count());
    let shows_progress = most(sample.iter().filter(|frame| shows_progress(frame)).count());
    let returns_first = line.starts_with(b"\r");
    match (returns_first, ends_in_lf) {
        (true, true) => true,
        (true, false) => alike || shows_progress,
        (false, true) => alike || shows_progress || sample.len() <= FEW_FRAMES,
        (false, false) => alike && shows_progress && sample.len() > 1,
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
    let counts = frame.windows(3).filter(|three| is_fraction(three)).count() == 1;
    // Block elements and Braille dots.
    let draws = frame
        .windows(2)
        .any(|pair| matches!(pair, [0xe2, 0x96 | 0xa0..=0xa3]));
    let spins = matches!(
        frame,
        [b'|' | b'/' | b'\\' | b'-', b' ', ..] | [.., b' ', b'|' | b'/' | b'\\' | b'-']
    );
    counts
        || draws
        || spins
        || ["%", "B/s", "it/s", "ETA", "==>", "###"]
            .iter()
            .any(|sign| contains(frame, sign))
}
