//! What a value must show, after a key of each strength, to count as a secret.

use aioson_text::{contains, contains_ignoring_case, ends_ignoring_case, skip, starts_with_any};

use super::code::could_be_code;
use super::features::Features;
use super::lexicon::FUNCTION_WORDS;
use super::phrases::is_recovery_phrase;
use super::stand_ins::{is_ordinary_word, is_reference, is_technical_term, is_verdict};
use crate::context::candidate::Layout;
use crate::context::key::Strength;
use crate::shape::{Makeup, is_digest, is_generated, is_upper_case, is_uuid, randomness, words};

/// After a key that is not sure, a shorter value is too likely an identifier.
const SHORTEST_TOKEN: usize = 16;
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_LOOSE_PASSWORD: usize = 8;

/// Whether it is in an environment, a URL or a command line, where no code or prose is.
fn is_in_data(it: &Features) -> bool {
    match it.layout {
        Layout::Variable | Layout::Query => true,
        Layout::Pair => is_upper_case(it.cue.name) || b";-".contains(&it.cue.opener()),
        _ => false,
    }
}

/// A faint key needs a value that nothing but a secret looks like.
pub fn is_enough_for_a_faint_key(it: &Features) -> bool {
    if !it.layout.is_assignment() {
        return false;
    }
    if is_in_data(it) {
        let is_a_long_name = words(it.cue.name).count() > 1;
        return (it.value.len() >= SHORTEST_TOKEN || is_a_long_name) && it.is_generated();
    }
    let is_a_key = |word: &&str| contains_ignoring_case(it.cue.name, word);
    let is_unbroken = it.makeup.has_only(Makeup::ALPHANUMERIC | Makeup::BASE64);
    // Caches and indexes have digests for keys.
    let is_hex = it.value.iter().all(u8::is_ascii_hexdigit);
    let is_set_in_code = it.quoted && matches!(it.layout, Layout::Spaced | Layout::Pair);
    it.value.len() >= SHORTEST_TOKEN
        && (is_unbroken || (it.makeup.has_all(Makeup::LETTER) && it.makeup.has_only(Makeup::TOKEN)))
        && (!is_hex || is_set_in_code)
        && ["key", "chave"].iter().any(is_a_key)
        && it.is_generated()
}

pub fn is_enough_for_a_weak_key(it: &Features) -> bool {
    let is_one_run = it.makeup.has_only(Makeup::ALPHANUMERIC | Makeup::SYMBOL);
    let is_long_enough =
        it.value.len() >= SHORTEST_TOKEN || (is_upper_case(it.cue.name) && is_one_run);
    (meets_a_password_policy(it) || (is_long_enough && it.is_generated())) && !is_code_or_a_link(it)
}

/// After a sure key, a scrambled value is the secret even if it also reads as code, a template or a path.
pub fn is_scrambled_literal(it: &Features) -> bool {
    // Minified code is as terse, but stands on no line or in no string of its own.
    let is_set_off = it.quoted || it.cue.has_own_line() || b" -".contains(&it.cue.opener());
    let is_marked = starts_with_any(it.value, &["${", "{{", "ENC[", "\\x", "\\u"])
        || it.value.contains(&b'"')
        || (!it.quoted && contains(it.value, "\\u"));
    it.key_is(Strength::Strong)
        && it.layout.is_assignment()
        && is_set_off
        && it.is_scrambled()
        && !is_marked
        && !has_a_range(it.value)
        && !is_reference(it)
}

/// As a regular expression has: `[a-z]` or `[\x00\x01]`.
fn has_a_range(value: &[u8]) -> bool {
    value.contains(&b'[')
        && ["a-z", "A-Z", "0-9", "[\\x"]
            .iter()
            .any(|range| contains(value, range))
}

/// A lexer has a `Token`, and `PAT` is also short for a pattern.
pub fn is_set_of_characters(it: &Features) -> bool {
    (!it.key_is(Strength::Strong) && it.has(Makeup::PUNCTUATION) && has_a_range(it.value))
        || (it.key_is(Strength::Weak) && contains(it.value, "abcdefghijklmnopqrstuvwxyz"))
}

/// `Flamengo@1981`: both cases, a digit and a symbol, as password policies demand.
fn meets_a_password_policy(it: &Features) -> bool {
    it.makeup.has_all(Makeup::ALPHANUMERIC | Makeup::SYMBOL)
        && !it.has(Makeup::SPACE)
        && it.value.len() >= SHORTEST_LOOSE_PASSWORD
}

/// With so loose a tie, only a value that would make no sense as anything else counts.
pub fn is_enough_for_a_loose_tie(it: &Features) -> bool {
    ((stands_out(it) || is_stated_password(it)) && !is_code_or_a_link(it) && !is_technical_term(it))
        || (it.layout == Layout::NextLine && is_recovery_phrase(it))
}

/// `password is hunter2` or `password is "swordfish"`. A word with no quotes may be any adjective.
fn is_stated_password(it: &Features) -> bool {
    let is_numbered = it.has(Makeup::DIGIT) && (it.is_number() || !it.value[0].is_ascii_digit());
    it.layout == Layout::Stated
        && it.key_is(Strength::Strong)
        && it.value.len() >= SHORTEST_PASSWORD
        && it.makeup.has_only(Makeup::NAME | Makeup::SYMBOL)
        && (is_numbered
            || (it.quoted && it.key_is_a_password() && !is_ordinary_word(it) && !is_verdict(it)))
}

fn stands_out(it: &Features) -> bool {
    let is_for_a_person = it.key_is_a_password() || it.layout == Layout::LoginArgument;
    if !is_for_a_person {
        let is_a_token = it.makeup.has_only(Makeup::TOKEN) || it.quoted;
        return it.value.len() >= SHORTEST_TOKEN
            && (is_a_token || meets_a_password_policy(it))
            && !it.has(Makeup::SPACE)
            && it.is_generated();
    }
    let is_a_sure_string = it.quoted && !it.key_is(Strength::Likely) && !it.key_is(Strength::Weak);
    let is_numbered_word = it.makeup.has_only(Makeup::ALPHANUMERIC | Makeup::SYMBOL)
        && it.has(Makeup::SMALL)
        && it.has(Makeup::DIGIT)
        && (it.has(Makeup::SYMBOL)
            || it.digits() >= 2
            || (is_a_sure_string && !it.mentions_a_secret()));
    let shortest = if is_a_sure_string {
        SHORTEST_PASSWORD
    } else {
        SHORTEST_LOOSE_PASSWORD
    };
    let is_a_plain_word =
        it.makeup.has_only(Makeup::LETTER | Makeup::JOINER) && it.value.len() < SHORTEST_TOKEN;
    it.value.len() >= shortest
        && !it.has(Makeup::SPACE)
        && (is_numbered_word
            || meets_a_password_policy(it)
            || (it.is_generated() && !is_a_plain_word))
}

/// Punctuation makes these measure as generated: `[a1e2fb7](https://…)`, `(?=[a-z]+)`.
fn is_code_or_a_link(it: &Features) -> bool {
    let could_be_a_password = it.has(Makeup::SMALL)
        && (it.has(Makeup::DIGIT) || it.key_is_at_least(Strength::Likely))
        && it.has(Makeup::CAPITAL | Makeup::SYMBOL)
        && !could_be_code(it.value);
    // `primary=#3B82F6` sets something else.
    let name_end = skip(it.value, 0, |byte| byte.is_ascii_lowercase());
    let is_a_pair = name_end > 3 && matches!(it.value[name_end..], [b'=', _, _, ..]);
    is_a_pair
        || it.has(Makeup::PUNCTUATION)
            && (contains(it.value, "://")
                || has_a_range(it.value)
                || !(could_be_a_password
                    || it.is_scrambled()
                    || meets_a_password_policy(it)
                    || has_a_long_run(it.value)))
}

/// `1234:9f86d0819f86d081`, as in tokens that have several parts.
fn has_a_long_run(value: &[u8]) -> bool {
    let mut runs = value.split(|byte| !byte.is_ascii_alphanumeric());
    runs.any(|run| run.len() >= SHORTEST_TOKEN && is_generated(run))
}

/// After a likely key: `abc123` or `Sword!fish`, but not `shop-db-v2` or `nextToken2`.
pub fn is_mixed_enough_for_a_likely_key(it: &Features) -> bool {
    const FEWEST_DIGITS_IN_A_PASSWORD: usize = 3;
    /// `nextToken2` is less random than this, and `aa9uJ7H` more.
    const WORD_LIKE: f32 = 3.0;
    let alphabet = match it.key_is_a_password() {
        true => Makeup::TOKEN | Makeup::SYMBOL | Makeup::PUNCTUATION | Makeup::NOT_ASCII,
        false => Makeup::TOKEN,
    };
    let is_a_name = it.makeup.has_only(Makeup::TOKEN)
        && (it.has(Makeup::JOINER | Makeup::BASE64) || it.has_several_words())
        && it.digits() < FEWEST_DIGITS_IN_A_PASSWORD
        && (it.has(Makeup::JOINER | Makeup::BASE64) || randomness(it.value) < WORD_LIKE);
    let is_numbered_key = !it.quoted && it.digits() == 1 && it.value.starts_with(it.cue.name);
    /// A longer number is no count, and a time in milliseconds is not in quotes.
    const LONGEST_NUMBER: usize = 11;
    if it.is_number() {
        return it.value.len() > LONGEST_NUMBER && (it.quoted || it.layout == Layout::Variable);
    }
    it.value.len() >= SHORTEST_PASSWORD
        && it.is_mixed()
        && (it.makeup.has_only(alphabet) || meets_a_password_policy(it))
        && !is_a_name
        && !is_numbered_key
}

/// `?token=word`, `TOKEN=word` or `--token=word`.
pub fn is_word_in_data(it: &Features) -> bool {
    const SHORTEST: usize = 4;
    let is_one_word = words(it.cue.name).count() == 1 || !it.key_is_a_password();
    is_in_data(it)
        && is_one_word
        && it.value.len() >= SHORTEST
        && !it.has(Makeup::SPACE)
        && (!it.mentions_a_secret() || it.cue.opener() == b';')
}

/// A PIN, as opposed to a count, a status or a round number of seconds.
pub fn is_numeric_secret(it: &Features) -> bool {
    const SHORTEST: usize = 4;
    /// No count is this long.
    const LONGEST_COUNT: usize = 5;
    let is_round =
        !it.quoted && it.value.ends_with(b"00") && !(it.is_a_setting() && it.key_is_a_password());
    let is_a_constant = !it.quoted
        && it.layout == Layout::Spaced
        && (is_upper_case(it.cue.name) || !it.ends_line());
    let may_be_a_count =
        matches!(it.layout, Layout::Directive | Layout::Terse) && it.value.len() <= LONGEST_COUNT;
    let is_a_date = it.key_is_a_password() && it.is_a_date();
    (it.is_number() || is_a_date)
        && it.value.len() >= SHORTEST
        && !is_round
        && !is_a_constant
        && !may_be_a_count
}

/// A word with no quotes is a password only where neither code nor a sentence would have it.
pub fn is_word_in_a_setting(it: &Features) -> bool {
    const SHORTEST: usize = 4;
    let is_a_line_of_its_own = it.cue.starts_line() && it.ends_line();
    let is_an_identifier = it.has_several_words()
        && !it.value.contains(&b'-')
        && !(it.is_a_setting() && words(it.value).count() > 2);
    if it.value.len() < SHORTEST || (is_an_identifier && !it.key_is_a_password()) {
        return false;
    }
    match it.layout {
        Layout::Colon => is_a_line_of_its_own || (it.ends_line() && follows_a_user(it)),
        // Git indents its settings once, and a function's statements are often further in.
        Layout::Spaced => {
            let is_deep = it.cue.before.ends_with(b"    ") || it.cue.before.ends_with(b"\t\t");
            it.is_a_setting()
                || (is_a_line_of_its_own && !is_deep && it.value.len() >= SHORTEST_PASSWORD)
        }
        // A manual's columns are two spaces apart.
        Layout::Flag => {
            let is_prose =
                FUNCTION_WORDS.has(it.next_word()) || FUNCTION_WORDS.has(it.cue.previous_word());
            it.value.len() >= SHORTEST_PASSWORD && !is_prose && !it.after.starts_with(b"  ")
        }
        // At the start of a line, `password expired` is a message, and `requirepass word` is none.
        Layout::Directive => {
            let is_a_coinage = it.cue.name.len() > "pass".len()
                && (it.cue.name.ends_with(b"pass") || it.cue.name.ends_with(b"pw"));
            (!it.cue.starts_line() && it.ends_line()) || is_a_coinage
        }
        Layout::Column => it.key_is_a_password(),
        _ => false,
    }
}

/// `user: ann password: swordfish`, outside a list of parameters.
fn follows_a_user(it: &Features) -> bool {
    let labels = ["user:", "username:", "login:", "usuario:", "usuário:"];
    let follows = |label: &&str| contains_ignoring_case(it.cue.before, label);
    !it.cue.before.contains(&b'(') && labels.iter().any(follows)
}

/// `login.blankPassword=Please enter one`: the line goes on as a sentence.
pub fn starts_a_message(it: &Features) -> bool {
    let next = it.next_word();
    let is_a_word = |word: &[u8]| !word.is_empty() && !word.contains(&b'=') && word[0] != b'#';
    it.layout == Layout::Pair
        && !it.quoted
        && it.cue.starts_line()
        && words(it.cue.name).count() > 1
        && it.cue.opener() != b'-'
        && is_a_word(next)
        && !it.has(Makeup::DIGIT)
}

/// `key:value` inside a longer name: an ARN, an image's tag, or a line from grep.
pub fn is_inside_a_name(it: &Features) -> bool {
    if it.layout != Layout::Terse {
        return false;
    }
    let is_in_a_path = it.cue.opener() == b'/' && !it.key_is_a_password();
    // Two colons may be from `grep -n`.
    let colons = memchr::memchr_iter(b':', it.cue.previous_word()).count();
    let is_in_a_list = b":@".contains(&it.cue.opener()) && (colons > 2 || !it.cue.starts_line());
    let has_more_fields = it.value.contains(&b':') && !it.is_generated();
    is_in_a_path || is_in_a_list || has_more_fields
}

/// `Linux-maven-<digest>` names a cache, and `checksum/secret` holds a digest of one.
pub fn is_labelled_digest(it: &Features) -> bool {
    if ends_ignoring_case(it.cue.before, "checksum/") {
        return true;
    }
    let parts = || it.value.split(|&byte| byte == b'-');
    !it.key_is_at_least(Strength::Likely) && parts().count() > 2 && parts().any(is_digest)
}

/// AWS names the UUID that makes a request idempotent `ClientToken`.
pub fn is_request_id(it: &Features) -> bool {
    it.cue.name.eq_ignore_ascii_case(b"clienttoken") && is_uuid(it.value)
}

/// `Authorization` is followed by a scheme and `Cookie` by pairs, which `read::http` takes apart.
pub fn has_its_own_reader(it: &Features) -> bool {
    let is_scheme = !it.quoted && it.after.starts_with(b" ");
    // Padding is no pair.
    let is_pair = || it.value[..it.value.len().saturating_sub("==".len())].contains(&b'=');
    (is_scheme && ends_ignoring_case(it.cue.name, "authorization"))
        || (ends_ignoring_case(it.cue.name, "cookie") && is_pair())
}
