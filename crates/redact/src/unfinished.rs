//! How much of an unfinished line can be shown before its end has come.

use aioson_text::escape::{self, ESC, Parsed};
use aioson_text::{byte_before, floor_char, line_start};

/// What a provisional view does with a word that touches the end of the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LastWord {
    /// More of it may come, and make it a token.
    Withheld,
    /// The writer is waiting for an answer, so the word is whole.
    Shown,
}

/// `raw` up to a character whose last bytes have not come yet.
pub fn before_open_character(raw: &[u8]) -> &[u8] {
    let last = floor_char(raw, raw.len().saturating_sub(1));
    let is_open = str::from_utf8(&raw[last..]).is_err_and(|error| error.error_len().is_none());
    if is_open { &raw[..last] } else { raw }
}

/// `raw` up to an escape sequence whose end has not come yet.
pub fn before_open_sequence(raw: &[u8]) -> &[u8] {
    let line = line_start(raw, raw.len());
    let open = memchr::memchr_iter(ESC, &raw[line..])
        .map(|offset| line + offset)
        .find(|&start| escape::parse(&raw[start..]) == Parsed::Unfinished);
    &raw[..open.unwrap_or(raw.len())]
}

pub fn last_word_start(text: &[u8]) -> usize {
    let blank = text.iter().rposition(u8::is_ascii_whitespace);
    blank.map_or(0, |blank| blank + 1)
}

/// Where the last line opens a quote that it has not closed, as in `key = "two wo`. A quote inside a
/// word, as in `don't` or `5"`, opens nothing.
/// In a question, as in `Overwrite 'a.txt? `, only a value after `=` or `:` counts.
pub fn open_quote(text: &[u8], last_word: LastWord) -> Option<usize> {
    let mut open = None;
    let mut position = line_start(text, text.len());
    while let Some(&byte) = text.get(position) {
        let is_quote = matches!(byte, b'"' | b'\'' | b'`');
        match open {
            Some(_) if byte == b'\\' => position += 1,
            Some(start) if text[start] == byte => open = None,
            None if is_quote && !byte_before(text, position).is_ascii_alphanumeric() => {
                open = Some(position);
            }
            _ => {}
        }
        position += 1;
    }
    let is_value = |&start: &usize| matches!(text[..start].trim_ascii_end(), [.., b'=' | b':']);
    open.filter(|start| last_word == LastWord::Withheld || is_value(start))
}

/// Where the last line has begun what may be a key's fence, as in `-----BEGIN RSA `.
pub fn open_fence(text: &[u8]) -> Option<usize> {
    let line = line_start(text, text.len());
    let find = |edge: &str| memchr::memmem::find(&text[line..], edge.as_bytes());
    let start = ["-----BEGIN ", "-----END "]
        .into_iter()
        .filter_map(find)
        .max()?;
    let is_closed = text[line + start..].trim_ascii_end().ends_with(b"-----");
    (!is_closed).then_some(line + start)
}
