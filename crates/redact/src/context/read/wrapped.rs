//! The rest of a secret that a terminal, a formatter or an encoder broke across lines.

use std::ops::Range;

use aioson_text::{ByteSet, byte_at, is_line_end, skip, skip_back};

use crate::context::awaited::{Awaited, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::ContextScan;

/// Nothing wraps lines that are narrower.
const NARROWEST: usize = 40;
/// A string in code that is shorter was not broken for its length.
const SHORTEST_PIECE: usize = 16;

fn is_token_byte(byte: u8) -> bool {
    static TOKEN: ByteSet = ByteSet::alphanumerics_and(b"_-+/.");
    TOKEN.has(byte)
}

/// A quick look at whether only a string's end and an operator come between a secret and its line's end.
pub fn may_go_on(text: &[u8], secret: &Range<usize>) -> bool {
    let end = skip(text, secret.end, |byte| b"\"' +.\\&".contains(&byte));
    is_line_end(byte_at(text, end))
}

/// What to expect after `line`, in which `secret` was masked last.
pub fn after_secret(text: &[u8], line: &Range<usize>, secret: &Range<usize>) -> Option<Awaited> {
    let end = skip_back(text, secret.end, 1, |byte| byte == b'\\');
    let piece = skip_back(text, end, end - secret.start, is_token_byte)..end;
    let is_hex =
        text[piece.clone()].iter().all(u8::is_ascii_hexdigit) && piece.len() >= SHORTEST_PIECE;
    let width = match text.get(secret.end..line.end)? {
        _ if piece.is_empty() => return None,
        [] if end < secret.end => usize::MAX,
        [b'\\'] => usize::MAX,
        [] if line.len() >= NARROWEST => line.len(),
        // Code joins strings, and the next is no narrower for being the last.
        [b'"' | b'\''] | [b'"' | b'\'', b' ', b'+' | b'.' | b'\\' | b'&']
            if piece.len() >= SHORTEST_PIECE =>
        {
            usize::MAX
        }
        _ => return None,
    };
    Some(Awaited::Wrapped { width, is_hex })
}

pub fn read_line(
    reading: &mut ContextScan,
    line: Range<usize>,
    width: usize,
    is_hex: bool,
) -> LineOutcome {
    let text = &reading.text()[..line.end];
    // A trace starts each row with its offset, as in `004a: `.
    let offset_end = skip(text, line.start, |byte| byte.is_ascii_hexdigit());
    let has_offset =
        offset_end - line.start == "004a".len() && text[offset_end..].starts_with(b": ");
    let mut start = skip(
        text,
        if has_offset {
            offset_end + 1
        } else {
            line.start
        },
        |byte| b" \t".contains(&byte),
    );
    if text[start..].starts_with(b"+ ") || text[start..].starts_with(b". ") {
        start += 2;
    }
    let is_a_string = b"\"'".contains(&byte_at(text, start));
    start += usize::from(is_a_string);
    let end = skip(text, skip(text, start, is_token_byte), |byte| byte == b'=');
    let is_whole = match &text[end..] {
        [b'"' | b'\'', b':', ..] => false,
        [] | [b'"' | b'\'' | b'\\' | b' ' | b'&' | b'@' | b'<', ..] => true,
        _ => false,
    };
    let fits = end - line.start <= width
        && (!is_hex || text[start..end].iter().all(u8::is_ascii_hexdigit));
    if is_whole && fits {
        // Hex after hex, or a string after a string, is no stranger that happens to come next.
        let quoted = is_a_string || (is_hex && line.len() == width);
        let cue = Cue::keyless(&[], line.start);
        reading.offer(
            &cue,
            Layout::Wrapped,
            Value {
                range: start..end,
                quoted,
            },
        );
    }
    LineOutcome::Done
}
