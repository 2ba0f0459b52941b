//! The one measure of how word-like a text is.
//!
//! A text can be spelt out in two ways: as words and numbers, where a letter costs what it surprises after
//! the two before it, or as draws from its alphabet, where every character costs the same. Its randomness
//! is the bits that the first way takes less the bits that the second takes. So it is below zero for
//! `DownloadManager`, high for `k7Qm2xVb9RtLw4Zp`, and near zero for a text too short to tell.

use aioson_text::{byte_at, byte_before};

use super::makeup::{Makeup, has_both_cases, is_uuid};
use super::words::{word_end, words};

/// Made by `scripts/letter-table.js`, which describes it.
const LETTERS: &[u8; SYMBOLS * SYMBOLS * ROW] = include_bytes!("letters.txt");
/// Its digits as numbers.
static SURPRISES: [u8; LETTERS.len()] = {
    let (mut cells, mut index) = (*LETTERS, 0);
    while index < cells.len() {
        if let Some(bits) = (cells[index] as char).to_digit(36) {
            cells[index] = bits as u8;
        }
        index += 1;
    }
    cells
};
/// The edge of a word, and 26 letters.
const SYMBOLS: usize = 27;
const EDGE: usize = 0;
const ROW: usize = SYMBOLS + "\n".len();

/// From this randomness a text counts as generated. Of random strings of 16 letters and digits, fewer
/// than one in a hundred stay below it.
const GENERATED: f32 = 12.0;
/// Measuring stops at this randomness, or after this many characters.
const CERTAIN: f32 = 2.0 * GENERATED;
const MEASURED: usize = 96;
/// From this length, hex is generated even if it was typed, like `abcdef1234567890`.
const SHORTEST_HEX: usize = 16;

// Costs, in bits.
const DIGIT: f32 = 3.5;
const NUMBER: f32 = 1.0;
/// A number straight after a letter, as in `x7`.
const GLUED_NUMBER: f32 = 4.0;
const GLUED_WORD: f32 = 1.0;
/// One or two letters straight after others, or after a number, as in `7xQ`.
const GLUED_FRAGMENT: f32 = 3.0;
/// Each digit of a glued number after its fourth. Names seldom have more than a year.
const LATE_DIGIT: f32 = 2.0;
/// Programmers cut words short, so no ending is very surprising.
const DEAREST_ENDING: u16 = 4;
const SYMBOL: f32 = 9.0;
/// Names have many joiners, and generated text has few.
const JOINER: f32 = -2.0;
/// No generator draws from other scripts, so they are always words.
const FOREIGN_BYTE: f32 = 1.0;
/// A word of up to this many letters that stands alone may be an abbreviation, like those in
/// `jwt_cfg_ptr`. It is evidence for neither side.
const LONGEST_ABBREVIATION: usize = 4;

pub fn is_generated(text: &[u8]) -> bool {
    let is_long_hex = |run: &[u8]| {
        run.len() >= SHORTEST_HEX
            && run.iter().all(u8::is_ascii_hexdigit)
            && run.iter().any(u8::is_ascii_alphabetic)
    };
    let mut runs = text.split(|byte| !byte.is_ascii_alphanumeric());
    randomness(text) >= GENERATED || is_uuid(text) || runs.any(is_long_hex)
}

/// Whether the kind of character changes so often that the text has no words to speak of. Punctuation makes
/// code measure as generated, but between its marks code has whole names.
pub fn is_scrambled(text: &[u8]) -> bool {
    const FEWEST_WORDS: usize = 5;
    /// So many times at least, and once in so many characters, a word runs straight into the next.
    const FEWEST_JOINS: usize = 2;
    const CHARACTERS_PER_JOIN: usize = 8;
    /// The mean length of a word, with both cases and with one.
    const LONGEST_MEANS: [f32; 2] = [2.2, 3.0];

    let text = &text[..text.len().min(MEASURED)];
    if memchr::memchr_iter(b' ', text).count() * CHARACTERS_PER_JOIN > text.len() {
        return false;
    }
    let runs = text
        .split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|run| !run.is_empty());
    let (count, length) = words(text).fold((0, 0), |(count, length), word| {
        (count + 1, length + word.len())
    });
    let joins = count - runs.count().min(count);
    let is_terse = |longest_mean: f32| length as f32 <= longest_mean * count as f32;
    count >= FEWEST_WORDS
        && joins >= FEWEST_JOINS.max(text.len() / CHARACTERS_PER_JOIN)
        && ((has_both_cases(text) && is_terse(LONGEST_MEANS[0]))
            || (count >= 2 * FEWEST_WORDS && is_terse(LONGEST_MEANS[1]) && is_generated(text)))
}

/// Whether two long words run together in it, as they hardly ever do by chance: `k7QmAccessToken9R`.
pub fn has_words_inside(text: &[u8]) -> bool {
    const SHORTEST: usize = 5;
    let is_word = |word: &[u8]| {
        word.len() >= SHORTEST && word[1].is_ascii_lowercase() && randomness(word) <= 0.0
    };
    let mut runs = text.split(|byte| !byte.is_ascii_alphabetic());
    runs.any(|run| {
        let mut pairs = words(run).zip(words(run).skip(1));
        pairs.any(|(one, next)| is_word(one) && is_word(next))
    })
}

pub fn randomness(text: &[u8]) -> f32 {
    let text = &text[..text.len().min(MEASURED)];
    let per_draw = f32::from(alphabet_size(text)).log2();
    let mut bits = 0.0;
    let mut start = 0;
    while let Some(&first) = text.get(start)
        && bits < CERTAIN
    {
        if first.is_ascii() && !first.is_ascii_alphanumeric() {
            let joins = b"_-. :/".contains(&first);
            bits += if joins { JOINER } else { SYMBOL - per_draw };
            start += 1;
            continue;
        }
        let end = word_end(text, start);
        let word = &text[start..end];
        let is_glued = byte_before(text, start).is_ascii_alphanumeric();
        let excess = cost_of(word, is_glued) - per_draw * word.len() as f32;
        let stands_alone = !is_glued && !byte_at(text, end).is_ascii_alphanumeric();
        let is_abbreviation = stands_alone && word.len() <= LONGEST_ABBREVIATION;
        bits += if is_abbreviation {
            excess.min(0.0)
        } else {
            excess
        };
        start = end;
    }
    bits
}

/// How many characters a generator of this text would have drawn from.
fn alphabet_size(text: &[u8]) -> u8 {
    let makeup = Makeup::of(text);
    let is_hex = |byte: &u8| byte.is_ascii_hexdigit() || *byte == b'-';
    if makeup.has_any(Makeup::LETTER) && !makeup.has_all(Makeup::LETTER) && text.iter().all(is_hex)
    {
        return 16;
    }
    let sizes = [
        (Makeup::SMALL | Makeup::NOT_ASCII, 26),
        (Makeup::CAPITAL, 26),
        (Makeup::DIGIT, 10),
        (Makeup::SYMBOL | Makeup::PUNCTUATION, 20),
    ];
    let present = sizes.iter().filter(|(class, _)| makeup.has_any(*class));
    present.map(|(_, size)| size).sum::<u8>().max(1)
}

fn cost_of(word: &[u8], is_glued: bool) -> f32 {
    if word[0].is_ascii_digit() {
        let late_digits = word.len().saturating_sub("2025".len()) as f32;
        let start = if is_glued {
            GLUED_NUMBER + LATE_DIGIT * late_digits
        } else {
            NUMBER
        };
        return start + DIGIT * word.len() as f32;
    }
    if !word.is_ascii() {
        return FOREIGN_BYTE * word.len() as f32;
    }
    let start = match word {
        _ if !is_glued => 0.0,
        [_] | [_, _] => GLUED_FRAGMENT,
        _ => GLUED_WORD,
    };
    let (mut bits, mut previous) = (0, [EDGE, EDGE]);
    for letter in word {
        // In either case, `a` is 1.
        let symbol = usize::from(letter % 32);
        bits += surprise(previous, symbol);
        previous = [previous[1], symbol];
    }
    start + f32::from(bits + surprise(previous, EDGE).min(DEAREST_ENDING))
}

fn surprise([first, second]: [usize; 2], symbol: usize) -> u16 {
    SURPRISES[(first * SYMBOLS + second) * ROW + symbol].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_words_of_any_language_are_not_generated() {
        let names = "RegEnumKeyEx d2i_private_key jwt_cfg_ctx_ptr OAuth2Helpers PBKDF2WithHmacSHA512 \
            acme-shop Flamengo@1981 Wachtwoord Contraseña パスワード 2025-03-04T09:12:44Z 1741079564123";
        for name in names.split_whitespace() {
            assert!(!is_generated(name.as_bytes()), "{name}");
        }
    }

    #[test]
    fn nearly_all_draws_from_any_alphabet_are_generated() {
        let printable: Vec<u8> = (b'!'..=b'~').collect();
        let only = |wanted: fn(&u8) -> bool| printable.iter().copied().filter(wanted).collect();
        let alphabets: [Vec<u8>; 4] = [
            only(u8::is_ascii_lowercase),
            only(u8::is_ascii_alphanumeric),
            b"0123456789abcdef".to_vec(),
            printable.clone(),
        ];
        let mut state = 1_u64;
        for alphabet in alphabets {
            let mut draw = || {
                state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1);
                alphabet[(state >> 33) as usize % alphabet.len()]
            };
            let samples = (0..1000).map(|_| [0; 24].map(|_| draw()));
            let missed = samples.filter(|sample| !is_generated(sample)).count();
            assert!(missed <= 20, "{missed} of {}", alphabet.escape_ascii());
        }
    }
}
