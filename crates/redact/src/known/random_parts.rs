//! Which parts of a random value are random. The `acme_prod_` of `acme_prod_7Kq2xV9mLw4Z` is also an
//! ordinary name, so only pieces of the rest give the value away.

use std::ops::Range;

use aioson_text::skip;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::shape::{is_base64, is_generated, randomness};

/// So many characters in a row of a random part are masked, wherever they appear.
pub const PIECE: usize = 8;
/// A longer value with symbols in it is a document or an address, and no generated password.
const LONGEST_PASSWORD: usize = 128;
/// A piece with fewer different characters, such as `00000000`, is in other text too.
const FEWEST_DIFFERENT: usize = 4;
/// Fewer letters read as a word by chance.
const SHORTEST_WORD: usize = 5;

/// The offsets in `value` of all its random pieces.
pub fn piece_offsets(value: &[u8]) -> impl Iterator<Item = usize> {
    let starts = |part: Range<usize>| part.start..(part.end + 1).saturating_sub(PIECE);
    let offsets = random_parts(value).into_iter().flat_map(starts);
    let words: Vec<_> = runs(value, 0..value.len(), |byte| byte.is_ascii_alphanumeric())
        .filter(|segment| is_long_word(&value[segment.clone()]))
        .collect();
    offsets.filter(move |&offset| {
        let is_apart = |word: &Range<usize>| word.end <= offset || offset + PIECE <= word.start;
        is_varied(&value[offset..offset + PIECE]) && words.iter().all(is_apart)
    })
}

/// As `rounds` is in `$6$rounds=1000$…`, whose piece `rounds=1` is in code too.
fn is_long_word(segment: &[u8]) -> bool {
    segment.len() >= SHORTEST_WORD
        && segment[0].is_ascii_alphabetic()
        && segment[1..].iter().all(u8::is_ascii_lowercase)
        && randomness(segment) <= 0.0
}

/// Base64 of text, as a JWT's header is, or of a key's structure. Other base64 shares its pieces.
fn is_encoded_structure(token: &[u8]) -> bool {
    const SAMPLE: usize = 16;
    let sample = token
        .get(..SAMPLE)
        .and_then(|start| STANDARD.decode(start).ok());
    let is_text = |bytes: Vec<u8>| {
        bytes
            .iter()
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
    };
    token.starts_with(b"MII") || sample.is_some_and(is_text)
}

fn random_parts(value: &[u8]) -> Vec<Range<usize>> {
    let is_in_token = |byte: u8| is_base64(byte) || b"_-".contains(&byte);
    let has_structure =
        value.iter().any(u8::is_ascii_whitespace) || aioson_text::contains(value, "://");
    let has_symbols = !value
        .iter()
        .all(|&byte| is_in_token(byte) || b".=:".contains(&byte));
    if has_symbols
        && !has_structure
        && value.len() <= LONGEST_PASSWORD
        && !value.starts_with(b"{\"")
    {
        return std::iter::once(0..value.len()).collect();
    }
    let tokens = runs(value, 0..value.len(), is_in_token);
    let tokens = tokens.filter(|token| !is_encoded_structure(&value[token.clone()]));
    let parts = tokens.map(|token| without_words_at_the_ends(value, token));
    parts
        .filter(|part| part.len() >= PIECE && is_generated(&value[part.clone()]))
        .collect()
}

/// A word has letters of one case, or is a short label with a number, as `api03` and `v2` are.
fn without_words_at_the_ends(value: &[u8], token: Range<usize>) -> Range<usize> {
    const LONGEST_LABEL_NUMBER: usize = 4;
    let is_word = |segment: &Range<usize>| {
        let segment = &value[segment.clone()];
        let (letters, number) =
            segment.split_at(skip(segment, 0, |byte| byte.is_ascii_alphabetic()));
        let rest = letters.get(1..).unwrap_or_default();
        let has_one_case =
            rest.iter().all(u8::is_ascii_lowercase) || rest.iter().all(u8::is_ascii_uppercase);
        let is_label =
            number.len() <= LONGEST_LABEL_NUMBER && number.iter().all(u8::is_ascii_digit);
        has_one_case && is_label && !is_generated(segment)
    };
    let segments = runs(value, token.clone(), |byte| byte.is_ascii_alphanumeric());
    let mut drawn = segments.filter(|segment| !is_word(segment));
    match drawn.next() {
        Some(first) => first.start..drawn.last().map_or(first.end, |last| last.end),
        // Groups such as `kxqw-mzpt-hvbn` are each too short to tell from words.
        None => token,
    }
}

fn runs(
    text: &[u8],
    within: Range<usize>,
    belongs: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let (text, mut end) = (&text[..within.end], within.start);
    std::iter::from_fn(move || {
        let start = skip(text, end, |byte| !belongs(byte));
        end = skip(text, start, &belongs);
        (start < end).then_some(start..end)
    })
}

/// Neither `00000000` nor `12345678` is.
fn is_varied(piece: &[u8]) -> bool {
    let is_first = |&(index, byte): &(usize, &u8)| !piece[..index].contains(byte);
    let steps = piece
        .windows(2)
        .filter(|pair| pair[1] == pair[0].wrapping_add(1));
    piece.iter().enumerate().filter(is_first).count() >= FEWEST_DIFFERENT
        && steps.count() < PIECE / 2
}
