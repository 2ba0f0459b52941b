//! Compares a text with one form, at a place to which an anchor has led.

use std::ops::Range;
use std::sync::Arc;

use aioson_text::{byte_at, floor_char, is_blank, is_continuation, line_start, skip, skip_back};

use super::forms::{LONGEST_PART, Style};
use super::random_parts::PIECE;
use super::value::{Known, Reach};
use crate::rows;
use crate::rule_id::RuleId;
use crate::scan::{Finding, Kind, Scan};
use crate::shape::is_base64;

/// Part of an encoded form counts from this length, as when a log shortens it.
const SHORTEST_ENCODED_PART: usize = 32;
/// A form goes on after a line break only if this much of it is there, or all that is left of it.
const SHORTEST_ROW: usize = 4;
const LONGEST_INDENT: usize = 64;
const LINE_BREAKS: [&[u8]; 4] = [b"\r\n", b"\n", b"\\r\\n", b"\\n"];

pub struct Form {
    pub bytes: Vec<u8>,
    pub style: Style,
    pub known: Arc<Known>,
    /// The value's, among those of its index.
    pub number: usize,
}

/// Whether a match goes on across line breaks. That can take holding text back.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    Followed,
    Ignored,
}

pub fn whole(scan: &Scan, form: &Form, start: usize) -> Option<Range<usize>> {
    let end = start + form.bytes.len();
    let is_there = scan.text.get(start..end) == Some(&form.bytes[..]);
    let stands_alone = || starts_alone(scan, start) && ends_alone(scan, end);
    (is_there && (form.known.reach == Reach::Anywhere || stands_alone())).then_some(start..end)
}

/// Whether no longer name or path goes on before `position`, as `my-`, `lib.` and `/srv/` do.
pub fn starts_alone(scan: &Scan, position: usize) -> bool {
    let before = &scan.text[floor_char(scan.text, position.saturating_sub(4))..position];
    let is_joined = match String::from_utf8_lossy(before)
        .chars()
        .rev()
        .collect::<Vec<_>>()[..]
    {
        // Oracle's `user/password@host` is no path.
        ['/', ..] => !scan.text[position..]
            .iter()
            .take_while(|byte| !byte.is_ascii_whitespace())
            .take(LONGEST_INDENT)
            .any(|&byte| byte == b'@'),
        // The value of a short flag, as in `7z -pshopfront`.
        [flag, '-'] | [flag, '-', ' ' | '\n' | '"' | '\'', ..] if flag.is_ascii_alphabetic() => {
            false
        }
        ['-' | '.', further, ..] => further.is_alphanumeric(),
        [last, ..] if last.is_ascii() => last == '_' || !scan.starts_word(position),
        [last, ..] => last.is_alphanumeric(),
        [] => false,
    };
    !is_joined || scan.follows_escape(position)
}

fn ends_alone(scan: &Scan, position: usize) -> bool {
    let after = String::from_utf8_lossy(&scan.text[position..scan.text.len().min(position + 4)]);
    let mut chars = after.chars();
    let is_joined = match chars.next() {
        Some('-' | '.') => chars.next().is_some_and(char::is_alphanumeric),
        Some(next) => next.is_alphanumeric() || "_/".contains(next),
        None => false,
    };
    !is_joined
}

/// All that the text shares with the form, if that is enough. `position` in the text is `offset` in the form.
pub fn around(
    scan: &mut Scan,
    form: &Form,
    position: usize,
    offset: usize,
    wrapping: Wrapping,
) -> Option<Range<usize>> {
    let (text, bytes) = (scan.text, &form.bytes[..]);
    let is_encoded = form.style == Style::Encoded;
    let anchor = if is_encoded { bytes.len() / 2 } else { PIECE }.min(PIECE);
    if !text[position..].starts_with(&bytes[offset..offset + anchor]) {
        return None;
    }
    let (start, before) = extend_back(text, position, &bytes[..offset], wrapping);
    let (end, after) = extend_forward(scan, start, position, &bytes[offset..], wrapping)?;
    if !is_encoded {
        return Some(floor_char(text, start)..skip(text, end, is_continuation));
    }

    let matched = bytes.len() - before - after;
    let is_shortened =
        matched >= SHORTEST_ENCODED_PART && (after == 0 || !is_base64(byte_at(text, end)));
    if matched < bytes.len() && !is_shortened {
        return None;
    }
    // The value's last bits share a character with what follows, which is often just a newline.
    let tail = skip(&text[..text.len().min(end + 4)], end, is_base64);
    let padded = skip(text, tail, |byte| byte == b'=');
    Some(
        start..if is_base64(byte_at(text, padded)) {
            end
        } else {
            padded
        },
    )
}

/// Returns where the match ends, and how much of `rest` is left. `None` if that takes the lines to come.
fn extend_forward(
    scan: &mut Scan,
    start: usize,
    mut end: usize,
    mut rest: &[u8],
    wrapping: Wrapping,
) -> Option<(usize, usize)> {
    let text = scan.text;
    let mut length = common_start(&text[end..], rest);
    loop {
        (end, rest) = (end + length, &rest[length..]);
        let line_break = LINE_BREAKS.iter().find(|it| text[end..].starts_with(it));
        let Some(line_break) =
            line_break.filter(|_| !rest.is_empty() && wrapping == Wrapping::Followed)
        else {
            return Some((end, rest.len()));
        };
        let next = skip(text, end + line_break.len(), is_blank);
        if scan.must_wait(start, next) {
            return None;
        }
        let on_next_row = rest.trim_ascii_start();
        length = common_start(&text[next..], on_next_row);
        if length < SHORTEST_ROW.min(on_next_row.len()).max(1) {
            return Some((end, rest.len()));
        }
        (end, rest) = (next, on_next_row);
    }
}

/// Returns where the match starts, and how much of `rest` is left before it.
fn extend_back(
    text: &[u8],
    mut start: usize,
    mut rest: &[u8],
    wrapping: Wrapping,
) -> (usize, usize) {
    let common_end = |end: usize, rest: &[u8]| {
        let pairs = text[..end].iter().rev().zip(rest.iter().rev());
        pairs.take_while(|(one, other)| one == other).count()
    };
    let mut length = common_end(start, rest);
    loop {
        (start, rest) = (start - length, &rest[..rest.len() - length]);
        let row_end = end_of_row_before(text, start).filter(|_| wrapping == Wrapping::Followed);
        length = row_end.map_or(0, |end| common_end(end, rest));
        match row_end {
            Some(end) if length >= SHORTEST_ROW.min(rest.len()).max(1) => start = end,
            _ => return (start, rest.len()),
        }
    }
}

/// If `position` starts a line's text, and the line before is a row: where that row's text ends.
fn end_of_row_before(text: &[u8], position: usize) -> Option<usize> {
    let line = skip_back(text, position, LONGEST_INDENT, is_blank);
    let line_break = LINE_BREAKS.iter().find(|it| text[..line].ends_with(it))?;
    let end = line - line_break.len();
    if line_break.starts_with(b"\\") {
        return Some(end);
    }
    // The stream holds back only rows, so any other line may have been released already.
    let previous = &text[line_start(text, end)..line];
    (rows::start_before(previous, previous.len()) == 0).then_some(end)
}

fn common_start(one: &[u8], other: &[u8]) -> usize {
    const STRETCH: usize = 32;
    let stretches = one.chunks_exact(STRETCH).zip(other.chunks_exact(STRETCH));
    let same = STRETCH * stretches.take_while(|(one, other)| one == other).count();
    let pairs = one[same..].iter().zip(&other[same..]);
    same + pairs.take_while(|(one, other)| one == other).count()
}

pub fn note(scan: &mut Scan, form: &Form, found: Range<usize>) {
    let key = if let Style::AfterKey(length) = form.style {
        length
    } else {
        0
    };
    // A value of `aaaa` is at every place in a line of `a`s, and that must not make a finding for each.
    if let Some(last) = scan.findings.last_mut()
        && last
            .known
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, &form.known))
        && last.secret.contains(&found.start)
        && found.end - last.secret.start <= 2 * LONGEST_PART
    {
        last.secret.end = last.secret.end.max(found.end);
        return;
    }
    scan.add(Finding {
        known: Some(Arc::clone(&form.known)),
        ..Finding::new(
            RuleId::KnownValue,
            Kind::Value,
            found.start,
            found.start + key..found.end,
        )
    });
}
