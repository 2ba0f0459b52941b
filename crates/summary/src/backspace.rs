//! Lets backspaces take back the frames of a spinner or a counter: `wait |␈/␈-␈done` is `wait done`.

use std::borrow::Cow;

use aioson_text::{byte_at, floor_char, is_word_byte, skip};

pub const BACKSPACE: u8 = 0x08;
const PICTURE: &str = "␈";

/// `line` without backspaces.
pub fn apply(line: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(BACKSPACE, line).is_none() {
        return Cow::Borrowed(line);
    }
    let mut shown = Vec::new();
    let mut position = 0;
    while let Some(found) = memchr::memchr(BACKSPACE, &line[position..]) {
        let first = position + found;
        shown.extend_from_slice(&line[position..first]);
        position = skip(line, first, |byte| byte == BACKSPACE);
        take_back(&mut shown, position - first, byte_at(line, position));
    }
    shown.extend_from_slice(&line[position..]);
    Cow::Owned(shown)
}

/// Redaction saw the backspaces, so no word may be put together here: it could be a secret.
fn take_back(shown: &mut Vec<u8>, count: usize, next: u8) {
    // Manual pages strike each letter twice, as in `N␈NA␈A`.
    let is_overstrike =
        count == 1 && matches!(shown.last(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_'));
    if is_overstrike {
        shown.extend(PICTURE.bytes());
        return;
    }
    // With nothing written over it, the text stays.
    if matches!(next, b'\r' | b'\n') {
        return;
    }
    for _ in 0..count {
        if shown.last().is_none_or(u8::is_ascii_control) {
            break;
        }
        shown.truncate(floor_char(shown, shown.len() - 1));
    }
    if shown.last().copied().is_some_and(is_word_byte) && is_word_byte(next) {
        shown.push(b' ');
    }
}
