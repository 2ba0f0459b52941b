//! Which parts of a random value are random. The `acme_prod_` of `acme_prod_7Kq2xV9mLw4Z` is also an
//! ordinary name, so only pieces of the rest give the value away.

use std::ops::Range;

use aioson_text::skip;

use crate::shape::{is_base64, is_generated};

/// So many characters in a row of a random part are masked, wherever they appear.
pub const PIECE: usize = 8;
/// A longer value with symbols in it is a document or an address, and no generated password.
const LONGEST_PASSWORD: usize = 128;
/// A piece with fewer different characters, such as `00000000`, is in other text too.
const FEWEST_DIFFERENT: usize = 4;

/// The offsets in `value` of all its random pieces.
pub fn piece_offsets(value: &[u8]) -> impl Iterator<Item = usize> {
    let starts = |part: Range<usize>| part.start..(part.end + 1).saturating_sub(PIECE);
    let offsets = random_parts(value).into_iter().flat_map(starts);
    offsets.filter(|&offset| is_varied(&value[offset..offset + PIECE]))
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

fn is_varied(piece: &[u8]) -> bool {
    let is_first = |&(index, byte): &(usize, &u8)| !piece[..index].contains(byte);
    piece.iter().enumerate().filter(is_first).count() >= FEWEST_DIFFERENT
}
