//! Small moves on bytes that are mostly UTF-8 text.

/// The first position from `start` whose byte is not `wanted`.
pub fn skip(text: &[u8], start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let rest = text.get(start..).unwrap_or_default();
    start
        + rest
            .iter()
            .position(|&byte| !wanted(byte))
            .unwrap_or(rest.len())
}

/// Where the `wanted` bytes that end at `end` begin, looking at most `reach` bytes back.
pub fn skip_back(text: &[u8], end: usize, reach: usize, wanted: impl Fn(u8) -> bool) -> usize {
    end - text[..end]
        .iter()
        .rev()
        .take(reach)
        .take_while(|&&byte| wanted(byte))
        .count()
}

/// The byte at `position`, with everything outside the text reading as a line end.
pub fn byte_at(text: &[u8], position: usize) -> u8 {
    text.get(position).copied().unwrap_or(b'\n')
}

pub fn byte_before(text: &[u8], position: usize) -> u8 {
    byte_at(text, position.wrapping_sub(1))
}

/// Where the line that holds `position` begins.
pub fn line_start(text: &[u8], position: usize) -> usize {
    memchr::memrchr(b'\n', &text[..position]).map_or(0, |newline| newline + 1)
}

/// What precedes `position` on its line, up to `reach` bytes of it.
pub fn line_before(text: &[u8], position: usize, reach: usize) -> &[u8] {
    let near = &text[position.saturating_sub(reach)..position];
    &near[memchr::memrchr3(b'\n', b'\r', 0, near).map_or(0, |end| end + 1)..]
}

/// Where the line after the one that holds `position` begins, or the end of the text.
pub fn next_line(text: &[u8], position: usize) -> usize {
    memchr::memchr(b'\n', &text[position..]).map_or(text.len(), |newline| position + newline + 1)
}

/// The nearest position at or before `position` that is not inside a character.
pub fn floor_char(text: &[u8], position: usize) -> usize {
    (position.saturating_sub(3)..=position)
        .rfind(|&at| !is_continuation(byte_at(text, at)))
        .unwrap_or(position)
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// NUL ends the entries of `env -0` and `/proc/*/environ`.
pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0)
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn contains(text: &[u8], piece: &str) -> bool {
    let piece = piece.as_bytes();
    memchr::memchr_iter(piece[0], text).any(|start| text[start..].starts_with(piece))
}

pub fn contains_ignoring_case(text: &[u8], piece: &str) -> bool {
    text.windows(piece.len())
        .any(|window| window.eq_ignore_ascii_case(piece.as_bytes()))
}

pub fn starts_ignoring_case(text: &[u8], piece: &str) -> bool {
    text.get(..piece.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(piece.as_bytes()))
}

pub fn ends_ignoring_case(text: &[u8], piece: &str) -> bool {
    text.len()
        .checked_sub(piece.len())
        .is_some_and(|start| text[start..].eq_ignore_ascii_case(piece.as_bytes()))
}

/// Whether `word` is one of the lower-case words in `list`, ignoring its case.
pub fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter()
        .any(|listed| word.eq_ignore_ascii_case(listed.as_bytes()))
}

pub fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
