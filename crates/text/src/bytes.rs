//! Small moves on bytes that are mostly UTF-8 text.

use crate::{ByteSet, work};

/// The first position from `start` whose byte is not `wanted`.
#[inline]
pub fn skip(text: &[u8], start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let rest = text.get(start..).unwrap_or_default();
    let length = rest
        .iter()
        .position(|&byte| !wanted(byte))
        .unwrap_or(rest.len());
    work::count(length);
    start + length
}

/// Where the `wanted` bytes that end at `end` begin, looking at most `reach` bytes back.
#[inline]
pub fn skip_back(text: &[u8], end: usize, reach: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let earliest = end.saturating_sub(reach);
    let other = text[earliest..end].iter().rposition(|&byte| !wanted(byte));
    let start = earliest + other.map_or(0, |other| other + 1);
    work::count(end - start);
    start
}

/// The byte at `position`, with everything outside the text reading as a line end.
#[inline]
pub fn byte_at(text: &[u8], position: usize) -> u8 {
    text.get(position).copied().unwrap_or(b'\n')
}

#[inline]
pub fn byte_before(text: &[u8], position: usize) -> u8 {
    byte_at(text, position.wrapping_sub(1))
}

/// Where the line that holds `position` begins.
pub fn line_start(text: &[u8], position: usize) -> usize {
    let start = memchr::memrchr(b'\n', &text[..position]).map_or(0, |newline| newline + 1);
    work::count(position - start);
    start
}

/// What precedes `position` on its line, up to `reach` bytes of it.
pub fn line_before(text: &[u8], position: usize, reach: usize) -> &[u8] {
    let near = &text[position.saturating_sub(reach)..position];
    &near[memchr::memrchr3(b'\n', b'\r', 0, near).map_or(0, |end| end + 1)..]
}

/// Where the line after the one that holds `position` begins, or the end of the text.
pub fn next_line(text: &[u8], position: usize) -> usize {
    let length = memchr::memchr(b'\n', &text[position..])
        .map_or(text.len() - position, |newline| newline + 1);
    work::count(length);
    position + length
}

/// The nearest position at or before `position` that is not inside a character.
pub fn floor_char(text: &[u8], position: usize) -> usize {
    (position.saturating_sub(3)..=position)
        .rfind(|&at| !is_continuation(byte_at(text, at)))
        .unwrap_or(position)
}

#[inline]
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// NUL ends the entries of `env -0` and `/proc/*/environ`.
#[inline]
pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0)
}

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    static WORD: ByteSet = ByteSet::alphanumerics_and(b"_");
    WORD.has(byte)
}

pub fn contains(text: &[u8], piece: &str) -> bool {
    let piece = piece.as_bytes();
    memchr::memchr_iter(piece[0], text).any(|start| text[start..].starts_with(piece))
}

pub fn contains_ignoring_case(text: &[u8], piece: &str) -> bool {
    text.windows(piece.len())
        .any(|window| window.eq_ignore_ascii_case(piece.as_bytes()))
}

/// Looks at the first byte of each piece first, which settles nearly all without a call to `memcmp`.
#[inline]
pub fn starts_with_any(text: &[u8], pieces: &[&str]) -> bool {
    let mut pieces = pieces.iter().map(|piece| piece.as_bytes());
    pieces.any(|piece| {
        piece
            .first()
            .is_none_or(|first| text.first() == Some(first) && text.starts_with(piece))
    })
}

#[inline]
pub fn starts_ignoring_case(text: &[u8], piece: &str) -> bool {
    text.get(..piece.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(piece.as_bytes()))
}

#[inline]
pub fn ends_ignoring_case(text: &[u8], piece: &str) -> bool {
    text.len()
        .checked_sub(piece.len())
        .is_some_and(|start| text[start..].eq_ignore_ascii_case(piece.as_bytes()))
}

/// Whether `word` is one of the lower-case words in `list`, ignoring its case.
#[inline]
pub fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter()
        .any(|listed| word.eq_ignore_ascii_case(listed.as_bytes()))
}

pub fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
