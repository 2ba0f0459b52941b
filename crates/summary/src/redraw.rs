//! Reduces a line that is drawn again and again to its last frame. Any other CR in a line is data.

use memchr::memchr;

use aioson_text::{floor_char, skip};

use crate::backspace;
use crate::progress::{self, Edges};

/// Stands for an escape sequence that starts the line afresh. Cleaned text has no form feed of its own.
pub const ERASE: u8 = 0x0c;
/// A longer line is judged in pieces of this size.
const LONGEST_LINE: usize = 256 * 1024;
/// How many frames are looked at to judge a line.
const SAMPLE: usize = 32;
/// A line with more frames than this, which is no bar, is a text that ends its lines in CR.
const MOST_STRAY_FRAMES: usize = 8;
const RETURN_PICTURE: &str = "␍";

#[derive(Clone, Default)]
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

    pub fn held_back(&self) -> usize {
        self.line.len()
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
        let piece = &*backspace::apply(&self.line[..end]);
        let kind = Kind::of(piece, false, self.in_bar);
        self.in_bar = breaks.is_some() && matches!(kind, Kind::Erased | Kind::Bar);
        if self.in_bar {
            let last = push_messages(piece, kind, out);
            if progress::is_complaint_under(last, b"") {
                out.extend([last, b"\n"].concat());
            }
        } else {
            push_content(piece, kind, out);
        }
        self.line.drain(..end);
    }
}

/// What the CRs and erasures in a line mean.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It has none, or they end the lines of an old Macintosh text.
    Plain,
    /// They are stray: `sh: 2: \r: not found`.
    Stray,
    /// They return to draw the next frame: `10%\r20%`.
    Bar,
    /// The program itself wipes each frame, with an escape sequence or with spaces.
    Erased,
}

impl Kind {
    fn of(line: &[u8], ends_in_lf: bool, in_bar: bool) -> Self {
        if memchr(ERASE, line).is_some() || wipes_with_spaces(line) {
            return Self::Erased;
        }
        if in_bar {
            return Self::Bar;
        }
        if memchr(b'\r', line).is_none() {
            return Self::Plain;
        }
        let edges = Edges {
            returns_first: line.starts_with(b"\r"),
            ends_in_lf,
        };
        let sample: Vec<_> = frames(line).take(SAMPLE).collect();
        let are_fields = progress::are_fields(&sample, edges);
        // `\rReady` has nothing to draw over, while `\r Ann` starts with an empty field.
        let is_lone_frame = edges.returns_first
            && matches!(sample[..], [only] if !only.starts_with(b" ") || progress::shows_progress(only))
            && !are_fields;
        if is_lone_frame || progress::is_bar(&sample, edges) || progress::is_cut_short(&sample) {
            Self::Bar
        } else if are_fields || sample.len() <= MOST_STRAY_FRAMES {
            Self::Stray
        } else {
            Self::Plain
        }
    }
}

/// As in `Saving\r      \rSaved`.
fn wipes_with_spaces(line: &[u8]) -> bool {
    let mut start = 0;
    memchr::memchr_iter(b'\r', line).take(SAMPLE).any(|end| {
        let frame = &line[std::mem::replace(&mut start, end + 1)..end];
        // The frame may end with a CR of its own, before the one that starts the wipe.
        let spaces_start = start + usize::from(line.get(start) == Some(&b'\r'));
        let spaces_end = skip(line, spaces_start, |byte| byte == b' ');
        // One space is more likely a separator.
        let covers = spaces_end - spaces_start >= frame.trim_ascii_end().len().max(2);
        !frame.trim_ascii().is_empty() && covers && line.get(spaces_end) == Some(&b'\r')
    })
}

fn push_line(line: &[u8], in_bar: bool, out: &mut Vec<u8>) {
    let line = &*backspace::apply(line);
    let ending = ["\r\n", "\n"]
        .iter()
        .find(|ending| line.ends_with(ending.as_bytes()))
        .map_or(0, |ending| ending.len());
    let (content, ending) = line.split_at(line.len() - ending);
    push_content(content, Kind::of(content, !ending.is_empty(), in_bar), out);
    out.extend_from_slice(ending);
}

fn push_content(content: &[u8], kind: Kind, out: &mut Vec<u8>) {
    match kind {
        Kind::Plain => out.extend_from_slice(content),
        Kind::Stray => push_with_pictures(content, out),
        Kind::Bar | Kind::Erased => {
            let last = push_messages(content, kind, out);
            out.extend_from_slice(last);
        }
    }
}

/// CRs at the end stay as they are. They hide nothing, and a line feed may be on its way.
fn push_with_pictures(content: &[u8], out: &mut Vec<u8>) {
    let end = content.iter().rposition(|&byte| byte != b'\r');
    let (text, returns) = content.split_at(end.map_or(0, |last| last + 1));
    for (index, piece) in text.split(|&byte| byte == b'\r').enumerate() {
        if index > 0 {
            out.extend_from_slice(RETURN_PICTURE.as_bytes());
        }
        out.extend_from_slice(piece);
    }
    out.extend_from_slice(returns);
}

/// Gives a line of its own to each message that a bar was drawn over, and returns the last frame.
fn push_messages<'a>(bar: &'a [u8], kind: Kind, out: &mut Vec<u8>) -> &'a [u8] {
    let mut frames = frames(bar);
    let (mut before, mut frame) = (None, frames.next().unwrap_or_default());
    for next in frames {
        let is_state = || {
            let mut neighbours = before.into_iter().chain([next]);
            kind == Kind::Erased
                || progress::shows_progress(frame)
                || neighbours.any(|other| progress::are_alike(frame, other))
        };
        if progress::is_complaint_under(frame, next) || !is_state() {
            out.extend([frame, b"\n"].concat());
        }
        (before, frame) = (Some(frame), next);
    }
    frame
}

/// The frames that show something.
fn frames(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\r', ERASE, line).chain([line.len()]);
    ends.map(move |end| &line[std::mem::replace(&mut start, end + 1)..end])
        .filter(|frame| !frame.trim_ascii().is_empty())
}
