//! What stands where a secret could, whatever the syntax: a placeholder, a path, an address, a setting.

use aioson_text::{
    ByteSet, contains, contains_ignoring_case, is_word_byte, skip, starts_ignoring_case,
    starts_with_any,
};

use super::code::could_be_code;
use super::features::Features;
use super::lexicon::{FILE_EXTENSIONS, ORDINARY_WORDS, REFERENCE_SCHEMES, TERMS, TRANSLATED};
use crate::context::candidate::Layout;
use crate::context::key::Strength;
use crate::shape::{Makeup, WordSet, is_generated, is_number, is_upper_case, randomness, words};

/// What templates and shells replace.
const SUBSTITUTIONS: [&str; 9] = ["${", "$(", "{{", "#{", "%(", "%{", "%env(", "<%", "ENC["];

/// `****`, `xxxx` or `sk-ab...`
pub fn is_blanked(it: &Features) -> bool {
    const LONGEST_STUB: usize = 20;
    let value = it.value;
    if it.makeup.has_only(Makeup::ALPHANUMERIC) {
        return value.iter().all(|byte| b"xX".contains(byte));
    }
    !it.has(Makeup::ALPHANUMERIC | Makeup::NOT_ASCII)
        || value.iter().all(|byte| b"xX-_".contains(byte))
        || (it.has(Makeup::SYMBOL) && contains(value, "***"))
        || (it.has(Makeup::NOT_ASCII)
            && ["•••", "…", "●●●"]
                .iter()
                .any(|blank| contains(value, blank)))
        || (value.ends_with(b"...") && value.len() < LONGEST_STUB)
}

pub fn is_placeholder(it: &Features) -> bool {
    let value = it.value.strip_prefix(b"\\").unwrap_or(it.value);
    let addresses_the_reader = ["your", "sua_", "seu_", "tu_"]
        .iter()
        .any(|start| starts_ignoring_case(value, start));
    if addresses_the_reader && it.is_words() && it.mentions_a_secret() {
        return true;
    }
    if it.makeup.has_only(Makeup::TOKEN) {
        return value.starts_with(b"__") && value.ends_with(b"__");
    }
    is_marked_as_a_name(value) || has_substitution(value) || has_format_field(value)
}

/// `$NAME`, `<name>`, `%NAME%`, `%s` or a regular expression.
fn is_marked_as_a_name(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        Makeup::of(name).has_only(Makeup::NAME | Makeup::SPACE) && !is_generated(name)
    };
    match value {
        [b'$', b'0'..=b'9'] | [b'$', b'0'..=b'9', b'0'..=b'9'] => true,
        [b'$', rest @ ..] => {
            let name = &rest[..skip(rest, 0, is_word_byte)];
            let is_spelt = is_upper_case(name) || randomness(name) <= 0.0;
            let is_variable = is_spelt || !name.iter().any(u8::is_ascii_digit);
            !name.is_empty() && is_variable && could_be_code(rest)
        }
        [b'<', inside @ .., b'>']
        | [b'[', inside @ .., b']']
        | [b'(', inside @ .., b')']
        | [b'{', inside @ .., b'}'] => could_be_code(inside),
        [b'%', inside @ .., b'%'] | [b'@', inside @ .., b'@'] => is_name(inside),
        [b'%', b's' | b'v' | b'q' | b'r' | b'd' | b'@', rest @ ..] => {
            !rest.first().is_some_and(u8::is_ascii_alphanumeric)
        }
        [b'.', b'*' | b'+', ..] | [b'[', b'^', ..] | [b'(', b'?', ..] => true,
        [b'&', b'l', b't', b';', ..] => true,
        [b'<' | b'(' | b'[' | b'{', rest @ ..] => {
            is_name(rest) && !rest.iter().any(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// A random password can hold `${` too, but hardly with a name and a closing bracket after it.
fn has_substitution(value: &[u8]) -> bool {
    static OPENERS: ByteSet = ByteSet::initials_of(&SUBSTITUTIONS);
    let mut openings = (0..value.len())
        .filter(|&at| OPENERS.has(value[at]) && starts_with_any(&value[at..], &SUBSTITUTIONS));
    openings.next().is_some_and(|start| {
        let rest = &value[skip(value, start, |byte| b"$#%<({".contains(&byte))..];
        let inside = &rest[..skip(rest, 0, |byte| !b"})>".contains(&byte))];
        start == 0 || rest.is_empty() || (inside.len() < rest.len() && could_be_code(inside))
    })
}

/// `{name}-token` or `{value!r}`
fn has_format_field(value: &[u8]) -> bool {
    const SHORTEST_NAME: usize = 3;
    value.split(|&byte| byte == b'{').skip(1).any(|rest| {
        let end = skip(rest, 0, |byte| {
            byte.is_ascii_lowercase() || b"_.".contains(&byte)
        });
        end >= SHORTEST_NAME && matches!(rest[end..], [b'}' | b'[', ..] | [b'!', _, b'}', ..])
    })
}

pub fn is_path(it: &Features) -> bool {
    let value = it.value;
    let root = match value {
        [b'/', ..] => 1,
        [b'.' | b'~', b'/', ..] | [b'\\', b'\\', ..] => 2,
        [b'.', b'.', b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..] => 3,
        _ => return it.has(Makeup::JOINER) && is_file_name(it),
    };
    // Base64 may start with a slash too, but not with a folder's name, as `/tmp/ssh-k3J9xQ2mVb` does.
    let rest = &value[root..];
    let folder = &rest[..skip(rest, 0, |byte| !b"/\\".contains(&byte))];
    let starts_with_a_folder = folder.len() > 2
        && folder.len() < rest.len()
        && !folder[1..].iter().any(u8::is_ascii_uppercase)
        && randomness(folder) <= 0.0;
    let is_base64 = value.ends_with(b"=") || value.contains(&b'+');
    (starts_with_a_folder && !is_base64) || !it.is_generated()
}

/// `server.key` is a file after `private_key`, but `hunter2.key` is a password after `password`.
fn is_file_name(it: &Features) -> bool {
    let Some(dot) = it.value.iter().rposition(|&byte| byte == b'.') else {
        return false;
    };
    let (stem, extension) = (&it.value[..dot], &it.value[dot + 1..]);
    let may_be_a_password =
        it.key_is_a_password() && it.has(Makeup::DIGIT) && !stem.contains(&b'/');
    FILE_EXTENSIONS.has(extension) && !may_be_a_password
}

/// A URL or another reference to where the secret is kept. Credentials inside a URL have their own reader.
pub fn is_reference(it: &Features) -> bool {
    let scheme_end = skip(it.value, 0, |byte| {
        byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'+'
    });
    let (scheme, rest) = it.value.split_at(scheme_end);
    (!scheme.is_empty() && rest.starts_with(b"://"))
        || (rest.starts_with(b":") && REFERENCE_SCHEMES.has(scheme))
        || it.value.starts_with(b"projects/")
}

pub fn is_email_address(it: &Features) -> bool {
    let Some(at) = it.value.iter().position(|&byte| byte == b'@') else {
        return false;
    };
    let domain = &it.value[at + 1..];
    domain.contains(&b'.')
        && Makeup::of(domain).has_only(Makeup::SMALL | Makeup::DIGIT | Makeup::JOINER)
        && domain.last().is_some_and(u8::is_ascii_lowercase)
}

/// A version, a date, a duration, a rate, a colour or a number as code writes it.
pub fn is_quantity(it: &Features) -> bool {
    const LONGEST_NUMBER: usize = 20;
    static UNITS: WordSet = WordSet::new(
        "s ms us ns m h d w y sec min hour hours day days second seconds minute minutes b k kb mb gb bit bits
        px em rem t z x u l ul ull n f i",
    );
    let value = &it.value[skip(it.value, 0, |byte| b"^~>=<v+-".contains(&byte))..];
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    let major = skip(value, 0, |byte| byte.is_ascii_digit());
    match value {
        [b'0', b'x', digits @ ..] => value.len() <= LONGEST_NUMBER && is_hex(digits),
        [b'#', digits @ ..] => matches!(digits.len(), 3 | 6 | 8) && is_hex(digits),
        _ if major == 0 || major == value.len() => false,
        _ if matches!(value[major..], [b'.', b'0'..=b'9' | b'x', ..]) => !it.is_generated(),
        _ => {
            let is_measure = |word: &[u8]| is_number(word) || UNITS.has(word);
            // A rate may go on to say what is counted: `20/m/ip`.
            let judged = if value[major] == b'/' { 2 } else { usize::MAX };
            !it.has(Makeup::SYMBOL)
                && !it.is_generated()
                && words(value).take(judged).all(is_measure)
        }
    }
}

/// `sha256`, `aes-256-gcm` or `Uint8Array`: each number in it belongs to a term.
pub fn is_technical_term(it: &Features) -> bool {
    if !it.has(Makeup::DIGIT) {
        return false;
    }
    let mut list = words(it.value);
    let mut previous = list.next().unwrap_or_default();
    let is_all_terms = list.all(|word| {
        let previous = std::mem::replace(&mut previous, word);
        let is_lone_letter = || previous.len() == 1 && it.has_several_words();
        !is_number(word) || (TERMS.has(previous) && !is_lone_letter())
    });
    is_all_terms && it.is_name()
}

/// `string`, `Optional.`, `String!` or `required|min:8`
pub fn is_ordinary_word(it: &Features) -> bool {
    let (word, rest) = it
        .value
        .split_at(skip(it.value, 0, |byte| byte.is_ascii_alphabetic()));
    let is_all = matches!(
        rest,
        [] | [b'!' | b'?' | b'.' | b':'] | [b'|' | b'[' | b',', ..]
    );
    is_all && ORDINARY_WORDS.has(word)
}

/// `PASSWORD = "password"`, or `FIELD_API_KEY = "apiKey"`.
pub fn repeats_its_key(it: &Features) -> bool {
    let name = it.cue.name;
    if it.value == name {
        return true;
    }
    if it.value.len() > 2 * name.len() || !it.is_words() {
        return false;
    }
    let is_in = |text: &[u8], word: &[u8]| words(text).any(|own| own.eq_ignore_ascii_case(word));
    let last_part = name.rsplit(|&byte| byte == b'.').next().unwrap_or(name);
    let is_data =
        matches!(it.layout, Layout::Variable | Layout::Pair | Layout::Query) && !it.quoted;
    let has_all_of_the_key = words(last_part).all(|word| is_in(it.value, word));
    words(it.value).all(|word| is_in(name, word)) && (has_all_of_the_key || !is_data)
}

/// Words in another script or with accents, escaped or not, or another language's word for a password.
pub fn is_translation(it: &Features) -> bool {
    let value = it.value;
    if it.makeup.has_only(Makeup::TOKEN) && it.has(Makeup::DIGIT) {
        return false;
    }
    let escapes = value.windows(2).filter(|pair| pair == b"\\u").count();
    if it.has(Makeup::NOT_ASCII) || escapes > 0 {
        let foreign_bytes = value.iter().filter(|byte| !byte.is_ascii()).count();
        let is_mostly_foreign = 2 * foreign_bytes > value.len();
        return escapes > 0 || is_mostly_foreign || !it.is_mixed();
    }
    // After any other key, a word is spared anyway.
    let is_text = it.key_is(Strength::Strong)
        && !it.has(Makeup::DIGIT | Makeup::SYMBOL)
        && !it.is_generated();
    let mut stems = TRANSLATED.split_ascii_whitespace();
    let is_a_label = value[0].is_ascii_uppercase() || it.has(Makeup::SPACE);
    is_text
        && stems.any(|stem| match is_a_label {
            true => contains_ignoring_case(value, stem),
            false => starts_ignoring_case(value, stem) && value.len() <= stem.len() + 2,
        })
}
