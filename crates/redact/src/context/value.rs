//! Finds where a value ends, by its syntax.

use std::ops::Range;

use super::assignment::{Key, Syntax};
use super::key::takes_a_phrase;
use crate::shape::is_upper_case;
use aioson_text::MASK;
use aioson_text::{byte_at, is_blank, is_line_end, is_word_byte, skip};

/// A value is judged by this many bytes, which bounds the cost of a near miss.
const JUDGED: usize = 512;

pub struct Value {
    pub range: Range<usize>,
    pub quoted: bool,
}

/// The value at `position`, or its first `JUDGED` bytes. A substitution is none.
pub fn read(text: &[u8], key: &Key, syntax: Syntax, position: usize) -> Option<Value> {
    if matches!(
        text.get(position..),
        Some([b'$', b'{' | b'(', ..] | [b'{', b'{', ..])
    ) {
        return None;
    }
    read_in(
        &text[..text.len().min(position + JUDGED)],
        key,
        syntax,
        position,
    )
}

/// All of a value that `read` may have cut short.
pub fn whole(
    text: &[u8],
    key: &Key,
    syntax: Syntax,
    position: usize,
    value: Value,
) -> Range<usize> {
    let may_be_cut = value.range.len() > JUDGED / 2;
    may_be_cut
        .then(|| read_in(text, key, syntax, position))
        .flatten()
        .unwrap_or(value)
        .range
}

fn read_in(text: &[u8], key: &Key, syntax: Syntax, position: usize) -> Option<Value> {
    let position = after_wrapper(text, position);
    let value = if opens_quote(text, position) {
        Value {
            range: quoted(text, position)?,
            quoted: true,
        }
    } else if let Some(code) = in_backticks(text, position).filter(|_| syntax == Syntax::Colon) {
        Value {
            range: code,
            quoted: true,
        }
    } else {
        // Go prints a header's values as `Key:[value]`.
        let position = position
            + usize::from(
                syntax == Syntax::TightColon
                    && byte_at(text, position) == b'['
                    && !text[position..].starts_with(MASK.as_bytes()),
            );
        Value {
            range: position..bare_end(text, key, syntax, position),
            quoted: false,
        }
    };
    (!value.range.is_empty()).then_some(value)
}

/// Past what object dumps put before a string: `b'…'`, `Some("…")`, `string(8) "…"`.
fn after_wrapper(text: &[u8], position: usize) -> usize {
    let rest = text.get(position..).unwrap_or_default();
    let wrappers = [
        "b",
        "u",
        "f",
        "r",
        "N",
        "@",
        "$",
        "Some(",
        "String(",
        "Some(String(",
        "SecretStr(",
        "Secret(",
        "<<",
        "[",
        "[ ",
    ];
    let sized = rest
        .strip_prefix(b"string(")
        .map(|size| 9 + skip(size, 0, |byte| byte.is_ascii_digit()));
    let lengths = wrappers
        .iter()
        .filter(|wrapper| rest.starts_with(wrapper.as_bytes()))
        .map(|wrapper| wrapper.len());
    position
        + lengths
            .chain(sized)
            .find(|length| opens_quote(text, position + length))
            .unwrap_or(0)
}

/// Markdown's code span, which is one word.
fn in_backticks(text: &[u8], position: usize) -> Option<Range<usize>> {
    let end = (byte_at(text, position) == b'`')
        .then(|| skip(text, position + 1, |byte| byte > b' ' && byte != b'`'))?;
    (byte_at(text, end) == b'`').then_some(position + 1..end)
}

pub fn is_quoted(text: &[u8], position: usize) -> bool {
    opens_quote(text, after_wrapper(text, position))
}

/// A quote, escaped or not.
pub fn opens_quote(text: &[u8], position: usize) -> bool {
    let backslashes = skip(&text[..text.len().min(position + 7)], position, |byte| {
        byte == b'\\'
    });
    matches!(byte_at(text, backslashes), b'"' | b'\'')
}

/// What lies inside the quotes that open at `position`. Without a closing one, the rest of the line.
pub fn quoted(text: &[u8], position: usize) -> Option<Range<usize>> {
    let opening = skip(text, position, |byte| byte == b'\\');
    // In a string within a string, the quotes have one backslash and an escaped quote has three.
    let (quote, depth) = (text[opening], opening - position);
    let start = opening + 1;
    if closes_a_string(&text[start..]) {
        return None;
    }
    let mut at = start;
    loop {
        at = skip(text, at, |byte| {
            byte != quote && byte != b'"' && !is_line_end(byte)
        });
        let backslashes = text[start..at]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count();
        let rest = &text[at..];
        match byte_at(text, at) {
            byte if is_line_end(byte) => return Some(start..at),
            // The shell's and SQL's ways to put a quote inside quotes.
            b'\'' if rest.starts_with(br"'\''") => at += 4,
            b'\'' if rest.starts_with(b"'\"'\"'") => at += 5,
            b'\'' if rest.starts_with(b"''") && at > start => at += 2,
            byte if byte == quote && backslashes % (2 * depth + 2) == depth => {
                return Some(start..at - depth);
            }
            // The string that all this is inside has ended.
            b'"' if backslashes % 2 == 0 && (depth > 0 || closes_a_string(&rest[1..])) => {
                return Some(start..at);
            }
            _ => at += 1,
        }
    }
}

/// Whether the quote before `rest` ended a string, as in `"Password: ") or …` and `"token=" + …`.
fn closes_a_string(rest: &[u8]) -> bool {
    match rest {
        [] | [b'\n' | b'\r', ..] | [b' ' | b'\t', ..] => true,
        [b',' | b':' | b';' | b')' | b']' | b'}', rest @ ..] => rest
            .first()
            .is_none_or(|next| next.is_ascii_whitespace() || b"\"'\\,;.)]}{[".contains(next)),
        [b'+' | b'.' | b'%', next, ..] => b" $(".contains(next),
        _ => false,
    }
}

fn bare_end(text: &[u8], key: &Key, syntax: Syntax, start: usize) -> usize {
    let opener = key.before.last().copied().unwrap_or(b'\n');
    let in_query = matches!(opener, b'?' | b'&') && syntax == Syntax::Tight;
    // On a line of its own, as in `env` or a dotenv file, no punctuation means anything.
    let is_own_line =
        key.starts_line() && !key.quoted && !key.before.trim_ascii_end().ends_with(b"\\n");
    let is_variable = is_own_line && syntax == Syntax::Tight && is_upper_case(key.name);
    let escaped_query = text[..start].ends_with(b"%3D");
    let mut end = start;
    loop {
        let rest = &text[end.min(text.len())..];
        let stops = match rest {
            [] | [b' ' | b'\t' | b'\n' | b'\r' | 0, ..] => true,
            [b'&' | b'#', ..] if in_query => true,
            [b'%', b'2', b'6', ..] => escaped_query,
            [closer @ (b';' | b'|'), ..] if opener == *closer => true,
            // A typographic closing quote.
            [0xe2, 0x80, 0x99 | 0x9d, ..] if !is_variable => true,
            [b'&' | b';' | b',', after @ ..] if !is_variable => {
                after
                    .first()
                    .is_none_or(|next| b" \t\r\n\"'&".contains(next))
                    || starts_a_pair(after)
            }
            [b';', b' ', ..] => true,
            [b'"', after @ ..] => {
                !is_own_line || closes_a_string(after) && key.before.contains(&b'"')
            }
            [b'\'' | b'`', ..] => key.before.contains(&rest[0]),
            [b'\\', b'n' | b'r' | b't' | b'u' | b'"', ..] => !is_own_line,
            [b'<', b'/', ..] => true,
            _ => false,
        };
        if stops {
            break;
        }
        end += if rest.starts_with(b"\\\\") { 2 } else { 1 };
    }
    let end = end.min(text.len());
    if is_variable || is_own_line && takes_a_phrase(key.name) && syntax != Syntax::Directive {
        let phrase_end = skip(text, start, |byte| {
            byte.is_ascii_alphabetic() || byte == b' '
        });
        if phrase_end > end && is_line_end(byte_at(text, phrase_end)) {
            return start + text[start..phrase_end].trim_ascii_end().len();
        }
    }
    if is_variable {
        end
    } else {
        without_closers(text, start, end)
    }
}

/// `name=` or `name:`, which makes the `&`, `;` or `,` before it a separator.
fn starts_a_pair(text: &[u8]) -> bool {
    let end = skip(&text[..text.len().min(40)], 0, |byte| {
        is_word_byte(byte) || b"-. ".contains(&byte)
    });
    end > 1 && matches!(byte_at(text, end), b'=' | b':') && !is_blank(text[end - 1])
}

/// Leaves out brackets that close something opened before the value, and what follows them.
fn without_closers(text: &[u8], start: usize, mut end: usize) -> usize {
    let value = &text[start..end];
    let unopened = |opener: u8| !value.contains(&opener);
    for (opener, closer) in [(b'(', b')'), (b'[', b']'), (b'{', b'}'), (b'<', b'>')] {
        let tail =
            aioson_text::skip_back(text, end, end - start, |byte| b")]}>:.,;".contains(&byte));
        if let Some(at) = text[tail..end]
            .iter()
            .position(|&byte| byte == closer)
            .filter(|_| unopened(opener))
        {
            end = tail + at;
        }
    }
    end
}
