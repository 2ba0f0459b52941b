//! Tells a passphrase from the other things that have spaces: labels, descriptions and messages.

use aioson_text::ends_ignoring_case;

use super::features::Features;
use super::lexicon::{FUNCTION_WORDS, ORDINARY_WORDS};
use crate::context::candidate::Layout;
use crate::context::key::{Key, Strength, mentions_a_secret};
use crate::context::vocabulary::VERDICTS;
use crate::shape::{Makeup, WordSet, starts_small, words};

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
    let starts_small = starts_small(it.value);
    if is_plain_pair || (takes_a_phrase(it.cue.name) && starts_small) {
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
        false => is_long && !it.has(Makeup::DIGIT | Makeup::NOT_ASCII),
    }
}

pub fn is_recovery_phrase(it: &Features) -> bool {
    const FEWEST_WORDS: usize = 4;
    takes_a_phrase(it.cue.name)
        && it.makeup == Makeup::SMALL | Makeup::SPACE
        && words(it.value).count() >= FEWEST_WORDS
        && !words(it.value).any(|word| FUNCTION_WORDS.has(word))
}
