//! Finds the name that a stem is part of, and what closes it.

use std::ops::Range;

use aioson_text::{
    ByteSet, byte_at, byte_before, contains_ignoring_case, ends_ignoring_case, is_one_of,
    line_before, skip, skip_back, starts_ignoring_case,
};

use crate::context::candidate::Cue;
use crate::context::key::{RecentKeys, Strength};
use crate::context::vocabulary::LEADING_KEYS;

pub const LONGEST_NAME: usize = 96;
/// How far along its line a key's surroundings are read.
pub const REACH: usize = 256;

/// What can come straight after a key: a joint, a quote or bracket, a table's divider, a line's end.
static ENDS_A_KEY: ByteSet = ByteSet::of(b"=: \t\"'\\<>])%&,;|?([*`\r\n\xe2\xef");
/// What makes a label of `chave`, `clave` or `clé`.
const LABEL_ENDINGS: [&str; 8] = [
    " de api",
    " da api",
    " api",
    " d'api",
    " secreta",
    " privada",
    " de acesso",
    " de acceso",
];

pub struct Name<'a> {
    pub cue: Cue<'a>,
    pub end: usize,
    /// Past the quote or bracket that closes it, if there is one.
    pub after: usize,
    /// How many dashes come before it, as before a flag.
    pub dashes: usize,
}

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    static NAME: ByteSet = ByteSet::alphanumerics_and(b"_-.");
    NAME.has(byte)
}

/// The end of the name that goes on at `position`. It may have accented letters.
pub fn name_end(text: &[u8], position: usize) -> usize {
    let text = &text[..text.len().min(position + LONGEST_NAME)];
    let mut end = skip(text, position, is_name_byte);
    // That is two bytes in UTF-8, and one in Latin-1.
    while matches!(
        text[end..],
        [0xc3, 0x80..=0xbf, ..] | [0xc0..=0xff, b'A'..=b'z', ..]
    ) {
        end = skip(text, end + 2, is_name_byte);
    }
    end
}

impl<'a> Name<'a> {
    /// `None` unless the name that holds `stem` and stops at `end` is a key.
    pub fn around(
        text: &'a [u8],
        stem: usize,
        end: usize,
        keys: &mut RecentKeys<'a>,
    ) -> Option<Self> {
        if !ENDS_A_KEY.has(byte_at(text, end)) || byte_before(text, end) == b'.' {
            return None;
        }
        let mut start = skip_back(text, stem, LONGEST_NAME, is_name_byte);
        let follows_an_escape = byte_before(text, start) == b'\\' && b"nrt".contains(&text[start]);
        if follows_an_escape && start < stem {
            start += 1;
        }
        let dashes = skip(&text[..stem], start, |byte| byte == b'-') - start;
        let Range { start, end } = with_label_words(text, start + dashes..end, keys);
        let name = &text[start..end];
        let mut key = keys.of(name)?;
        let before = line_before(text, start, REACH);
        // `Your Acme key is …` is how a service hands one out.
        if name == b"key"
            && text[end..].starts_with(b" is")
            && contains_ignoring_case(before, "your ")
        {
            key.strength = Strength::Likely;
        }
        let key = Some(key);
        let after = after_closing_quote(text, end, before);
        let quoted = after > end;
        let cue = Cue {
            name,
            key,
            start,
            before,
            quoted,
        };
        Some(Self {
            cue,
            end,
            after,
            dashes,
        })
    }
}

/// A label for people has spaces in it: `API key`, `Unseal Key 2:`, `chave de API`.
fn with_label_words<'a>(
    text: &'a [u8],
    word: Range<usize>,
    keys: &mut RecentKeys<'a>,
) -> Range<usize> {
    const LONGEST_WORD: usize = 16;
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    if rest.starts_with(b" ") && LEADING_KEYS.has(name) {
        let ending = LABEL_ENDINGS
            .iter()
            .find(|it| starts_ignoring_case(rest, it));
        return word.start..word.end + ending.map_or(0, |it| it.len());
    }
    const FRENCH: &str = "mot de passe";
    if ends_ignoring_case(&text[..word.end], FRENCH) {
        return word.start.min(word.end - FRENCH.len())..word.end;
    }
    if byte_before(text, word.start) != b' ' || !is_one_of(name, &["key", "token", "phrase"]) {
        return word;
    }
    let start = skip_back(text, word.start - 1, LONGEST_WORD, |byte| {
        byte.is_ascii_alphabetic()
    });
    // Any word makes a weak key of `key`, so only one that makes it strong or harmless is part of it.
    let label = keys.of(&text[start..word.end]).map(|key| key.strength);
    if start + 1 == word.start || label.is_some_and(|it| it != Strength::Strong) {
        return word;
    }
    let is_numbered = matches!(rest, [b' ', b'0'..=b'9', b':', ..]);
    start..word.end + if is_numbered { 2 } else { 0 }
}

/// Past the quote or bracket that closes a key, if one opened it: `"key"`, `\"key\"`, `['key']`, `[key]`.
fn after_closing_quote(text: &[u8], end: usize, before: &[u8]) -> usize {
    let quote = skip(text, end, |byte| byte == b'\\');
    let mut after = end;
    if matches!(byte_at(text, quote), b'"' | b'\'') {
        // The key may be the end of a longer name, such as `"Jwt:Secret"` or `"#password"`.
        let opening = skip_back(before, before.len(), REACH, |byte| {
            is_name_byte(byte) || b":/@$#".contains(&byte)
        });
        if byte_before(before, opening) == text[quote] {
            after = quote + 1;
        }
    }
    let is_in_brackets = byte_at(text, after) == b']' && before.contains(&b'[');
    after + usize::from(is_in_brackets)
}
