//! Finds the stretch of a text that is no text, such as a picture or an executable.

use std::ops::Range;

use aioson_text::{line_start, next_line};

use crate::retained::Retained;

/// Fewer unreadable characters than this do no harm.
const LEAST_UNREADABLE: usize = 32;
/// Of 100 characters, at least so many are unreadable. In random bytes over 50 are.
const UNREADABLE_PERCENT: usize = 20;
/// At least so many are control characters. Text in a legacy encoding has none, and random bytes 11.
const CONTROL_PERCENT: usize = 3;
const NUL_PICTURE: char = '␀';

/// From the first line with an unreadable character to the last, if that much is binary. The text
/// around it, as in `ls; cat logo.png; echo done`, is then `most` bytes or fewer on each side.
pub fn stretch(text: &Retained, most: usize) -> Option<Range<u64>> {
    let head = text.get(0..most as u64);
    let start = line_start(head, unreadable(head).next()?) as u64;
    let last = text.segment_at(text.length);
    let tail_start = last.start.max(text.length.saturating_sub(most as u64));
    let tail = text.get(tail_start..text.length);
    let end = tail_start + next_line(tail, unreadable(tail).last()?) as u64;

    // Of a long stream, this is only as much as was retained of its start.
    is_binary(text.get(start..end)).then_some(start..end)
}

/// Where the cleaned `text` has a control character's picture, or stands in for a byte that is not UTF-8.
fn unreadable(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(0xe2, 0xef, text).filter(|&at| {
        matches!(
            text[at..],
            [0xe2, 0x90, 0x80..=0xa1, ..] | [0xef, 0xbf, 0xbd, ..]
        )
    })
}

fn is_binary(text: &[u8]) -> bool {
    let (mut chars, mut controls, mut replaced, mut previous) = (0, 0, 0, ' ');
    for char in String::from_utf8_lossy(text).chars() {
        chars += 1;
        match char {
            char::REPLACEMENT_CHARACTER => replaced += 1,
            // A lone NUL ends a name in the output of `find -print0`, and a CR a field of a CRLF file.
            NUL_PICTURE if previous != NUL_PICTURE => {}
            '␍' => {}
            '␀'..='␡' => controls += 1,
            _ => {}
        }
        previous = char;
    }
    let unreadable = controls + replaced;
    unreadable >= LEAST_UNREADABLE
        && 100 * unreadable >= UNREADABLE_PERCENT * chars
        && 100 * controls >= CONTROL_PERCENT * chars
}
