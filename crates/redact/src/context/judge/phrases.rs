//! Tells a passphrase from the other things that have spaces: labels, descriptions and messages.

use aioson_text::ends_ignoring_case;

use super::features::Features;
use super::lexicon::{DESCRIBING_WORDS, FUNCTION_WORDS, ORDINARY_WORDS};
use crate::context::candidate::Layout;
use crate::context::key::{Key, Strength, mentions_a_secret};
use crate::context::vocabulary::VERDICTS;
use crate::shape::{Makeup, WordSet, is_upper_case, starts_small, words};

/// Whether the key says that its value is several plain words.
fn takes_a_phrase(name: &[u8]) -> bool {
    ["phrase", "mnemonic", "psk"]
        .iter()
        .any(|end| ends_ignoring_case(name, end))
}

/// Several words are a passphrase unless they read as a label, a description or a message.
pub fn is_passphrase(it: &Features) -> bool {
    /// With fewer words, `Work account` is a label and `the one` a description.
    const LONG_PHRASE: usize = 4;

    let is_plain_pair = it.is_plain_pair() && it.quoted;
    if it.layout == Layout::Variable || it.starts_like_a_password() {
        return true;
    }
    let has_any = |set: &WordSet| words(it.value).any(|word| set.has(word));
    let names_a_secret = |word: &[u8]| {
        Key::of(word).is_some_and(|key| key.strength >= Strength::Likely)
            || (!it.key_is_a_password() && mentions_a_secret(word))
    };
    if words(it.value).any(names_a_secret) || has_any(&VERDICTS) {
        return false;
    }
    // No form has `DB_PASSWORD` for a label.
    let is_a_variable = it.key_is_a_password() && is_upper_case(it.cue.name);
    let starts_small = starts_small(it.value);
    if is_plain_pair
        || (takes_a_phrase(it.cue.name) && starts_small)
        || (it.quoted && (is_a_variable || has_a_symbol_in_a_word(it.value)))
        || (it.key_is_a_password() && is_chosen_words(it))
    {
        return true;
    }
    let alphabet = Makeup::TOKEN | Makeup::SPACE | Makeup::SYMBOL | Makeup::NOT_ASCII;
    if !it.makeup.has_only(alphabet) || matches!(it.value.last(), Some(b' ' | b'.' | b'?')) {
        return false;
    }
    let pieces = || it.value.split(|&byte| byte == b' ');
    let is_prose = has_any(&FUNCTION_WORDS) || has_any(&ORDINARY_WORDS);
    let is_long = pieces().count() >= LONG_PHRASE;
    let is_mixed = |piece: &[u8]| Makeup::of(piece).has_all(Makeup::ALPHANUMERIC);
    if it.ends_in_a_number() || pieces().any(is_mixed) {
        return it.quoted || !is_prose;
    }
    match is_prose {
        true => it.quoted && is_long && starts_small && !has_any(&ORDINARY_WORDS),
        false if starts_small => it.quoted || it.key_is_a_password() || pieces().count() > 2,
        false => {
            let is_no_label = it.key_is_only_password() && !has_any(&DESCRIBING_WORDS);
            (is_long || (is_no_label && it.quoted && pieces().count() > 2))
                && !it.has(Makeup::DIGIT | Makeup::NOT_ASCII)
        }
    }
}

/// `a b#c$d`. An `@` may be an address's, and a `%` a format's.
fn has_a_symbol_in_a_word(value: &[u8]) -> bool {
    value.windows(3).any(|three| {
        three[0].is_ascii_alphanumeric()
            && b"!#$^*".contains(&three[1])
            && three[2].is_ascii_alphanumeric()
    })
}

/// A few words in small letters that are about something else: `winter is here`, but not `is not a
/// string` or `used to sign in`.
fn is_chosen_words(it: &Features) -> bool {
    const MOST_WORDS: usize = 6;
    const FEWEST_OWN_WORDS_UNQUOTED: usize = 2;

    let is_decoration = |byte: &u8| it.quoted && b"#!*',?".contains(byte);
    let is_spelt = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b' ');
    let pieces = || it.value.split(|&byte| byte == b' ');
    let describes = |piece: &[u8]| DESCRIBING_WORDS.has(piece) || piece.ends_with(b"n't");
    let is_own = |piece: &&[u8]| {
        piece.iter().any(u8::is_ascii_lowercase)
            && !FUNCTION_WORDS.has(piece)
            && !ORDINARY_WORDS.has(piece)
    };
    let is_about_something_else = match it.quoted {
        true => pieces().next().is_some_and(|first| is_own(&first)),
        // The documentation of a parameter has this form too, so more is asked.
        false => {
            pieces().filter(is_own).count() >= FEWEST_OWN_WORDS_UNQUOTED
                && !pieces().any(|piece| ORDINARY_WORDS.has(piece))
        }
    };
    it.value.iter().all(|it| is_spelt(it) || is_decoration(it))
        && pieces().count() <= MOST_WORDS
        && !pieces().any(describes)
        && is_about_something_else
}

/// Longer than any label or translation, and no sentence either.
pub fn is_too_long_for_a_label(it: &Features) -> bool {
    /// It is below the length at which a value is cut to be judged.
    const LONGEST_LABEL: usize = 400;
    const FUNCTION_WORDS_OF_A_SENTENCE: usize = 4;
    let pieces = it.value.split(|&byte| byte == b' ');
    it.value.len() > LONGEST_LABEL
        && it.key_is(Strength::Strong)
        && it.layout.is_assignment()
        && (it.quoted || it.cue.has_own_line())
        && pieces.filter(|piece| FUNCTION_WORDS.has(piece)).count() < FUNCTION_WORDS_OF_A_SENTENCE
}

pub fn is_recovery_phrase(it: &Features) -> bool {
    const FEWEST_WORDS: usize = 4;
    takes_a_phrase(it.cue.name)
        && it.makeup == Makeup::SMALL | Makeup::SPACE
        && words(it.value).count() >= FEWEST_WORDS
        && !words(it.value).any(|word| FUNCTION_WORDS.has(word))
}
