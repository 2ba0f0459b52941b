//! Decides whether a value is a secret. `rules` is the place to start reading.

mod code;
mod evidence;
mod features;
mod lexicon;
mod logins;
mod phrases;
mod placeholders;
mod rules;
mod stand_ins;
#[cfg(test)]
mod tests;

pub use features::Features;
pub use rules::Verdict;

use self::lexicon::{CONSTANTS, ORDINARY_WORDS};
use self::rules::{EVIDENCE, KEYLESS, LOOKALIKES, NO_EVIDENCE, Rule, STAND_INS, TOO_LITTLE};
use super::candidate::{Cue, Layout, Value};
use super::key::{Key, Strength};
use crate::shape::{Makeup, words};

/// The first rule that applies.
pub fn judge(features: &Features) -> &'static Rule {
    let has_a_key = features.layout.is_assignment() || features.layout.is_loose();
    let groups: &[&[Rule]] = match has_a_key {
        true => &[TOO_LITTLE, STAND_INS, LOOKALIKES, EVIDENCE],
        false => &[STAND_INS, KEYLESS],
    };
    let mut rules = groups.iter().copied().flatten();
    rules
        .find(|rule| (rule.applies)(features))
        .unwrap_or(&NO_EVIDENCE)
}

/// Whether a value that was masked may be masked elsewhere too. Code has too many strings that only
/// look like passwords, so there it must be random, unless the code `is_settings`.
pub fn is_sure(it: &Features, is_settings: bool) -> bool {
    use Layout::*;
    let is_in_data = match it.layout {
        UrlPassword | UrlUser | Bearer | Basic | Authorization | ProgramArgument => return true,
        Variable | Query | Enclosed | Column => true,
        Pair | Colon | Spaced if is_settings && it.quoted && !it.starts_a_list => true,
        Pair => !it.quoted || it.is_a_setting(),
        Colon => {
            it.is_a_setting() || (it.cue.quoted && it.cue.opener() == b'"' && !it.starts_a_list)
        }
        Spaced => it.is_a_setting(),
        Flag | Terse | Directive => it.quoted || it.is_mixed(),
        _ => return false,
    };
    let is_sure_key = it.key_is(Strength::Strong) || (it.key_is(Strength::Likely) && it.is_mixed());
    let is_random_literal = it.key_is_at_least(Strength::Likely)
        && it.is_generated()
        && (it.quoted || !it.has(Makeup::PUNCTUATION));
    // The parameters of a hash such as `$argon2id$v=19$…` are in other text too.
    let is_a_hash = it.value[0] == b'$' && memchr::memchr_iter(b'$', it.value).count() > 2;
    !is_a_hash && (is_random_literal || (is_sure_key && is_in_data))
}

/// Whether an environment variable's name says that `value` is a secret.
pub fn names_a_secret(name: &str, value: &str) -> bool {
    let key = Key::of(name.as_bytes());
    if value.is_empty() || key.is_none() || name == "PWD" {
        return false;
    }
    let cue = Cue {
        key,
        ..Cue::keyless(name.as_bytes(), 0)
    };
    let whole = Value::quoted(0..value.len());
    let features = Features::of(value.as_bytes(), &cue, Layout::Variable, &whole);
    // A variable holds no code, so under a strong name nothing else is asked.
    features.key_is(Strength::Strong) || judge(&features).verdict == Verdict::Mask
}

/// Whether masking `value` wherever it appears would leave ordinary text alone. `Flamengo@1981` is
/// distinctive, while `acme-shop` may also be a folder and `12345678` a size.
pub fn is_distinctive(value: &[u8]) -> bool {
    const SHORTEST: usize = 8;
    const SHORTEST_NUMBER: usize = 16;
    /// So many words in a row are not met by chance.
    const SHORTEST_PHRASE: usize = 20;
    const FEWEST_WORDS: usize = 4;

    let value = value.trim_ascii();
    if value.len() < SHORTEST {
        return false;
    }
    let it = alone(value);
    if it.is_number() {
        return value.len() >= SHORTEST_NUMBER;
    }
    let is_a_name = it.makeup.has_only(Makeup::NAME)
        && it.has(Makeup::JOINER)
        && !it.has(Makeup::CAPITAL)
        && it.digits() < "1981".len();
    let is_chosen = it.is_mixed() && !is_a_name && !stand_ins::is_technical_term(&it);
    let is_a_phrase = value.len() >= SHORTEST_PHRASE && words(value).count() >= FEWEST_WORDS;
    let is_a_stand_in = stand_ins::is_path(&it) || is_unfilled(value);
    (it.is_generated() || is_chosen || is_a_phrase) && !is_a_stand_in
}

/// Whether a setting's value is `null`, `xxxx`, `${OTHER}` or `<your key>`. A password may be one word
/// with marks around it, so `$ecret` and `(bluetiger)` are none of those.
pub fn is_unfilled(value: &[u8]) -> bool {
    if value.is_empty() || CONSTANTS.has(value) {
        return true;
    }
    let it = alone(value);
    let is_a_label = |word: &[u8]| CONSTANTS.has(word) || ORDINARY_WORDS.has(word);
    let may_be_a_password = it.has(Makeup::SMALL)
        && match value {
            [b'$', ..] => !it.has(Makeup::PUNCTUATION),
            [b'(' | b'[' | b'{' | b'<' | b'%' | b'@', next, ..] if next.is_ascii_alphanumeric() => {
                !it.has(Makeup::SPACE) && !it.mentions_a_secret() && !words(value).any(is_a_label)
            }
            _ => false,
        };
    placeholders::is_blanked(&it) || (placeholders::is_placeholder(&it) && !may_be_a_password)
}

fn alone(value: &[u8]) -> Features<'_> {
    const NO_CUE: Cue = Cue::keyless(&[], 0);
    Features::of(
        value,
        &NO_CUE,
        Layout::Variable,
        &Value::quoted(0..value.len()),
    )
}
