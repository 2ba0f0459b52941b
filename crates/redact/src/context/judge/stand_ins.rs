//! What stands where a secret could, whatever the syntax: a path, an address, a setting.

use aioson_text::{contains_ignoring_case, skip, starts_ignoring_case, starts_with_any};

use super::code::has_a_long_term;
use super::features::Features;
use super::lexicon::{FILE_EXTENSIONS, ORDINARY_WORDS, REFERENCE_SCHEMES, TERMS, TRANSLATED};
use crate::context::candidate::Layout;
use crate::context::key::Strength;
use crate::context::vocabulary::VERDICTS;
use crate::shape::{
    Makeup, WordSet, has_word, is_number, last_part, randomness, starts_small, words,
};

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

/// `server.key` is a file after `private_key`, but `hunter2.key` is a password after `password`, and
/// `dev.secret.key` a secret after `JWT_SECRET`.
fn is_file_name(it: &Features) -> bool {
    let Some(dot) = it.value.iter().rposition(|&byte| byte == b'.') else {
        return false;
    };
    let (stem, extension) = (&it.value[..dot], &it.value[dot + 1..]);
    let may_be_a_password =
        it.key_is_a_password() && it.has(Makeup::DIGIT) && !stem.contains(&b'/');
    let may_be_a_phrase = extension == b"key"
        && it.key_is(Strength::Strong)
        && !contains_ignoring_case(it.cue.name, "priv")
        && stem.contains(&b'.')
        && !stem.contains(&b'/');
    FILE_EXTENSIONS.has(extension) && !may_be_a_password && !may_be_a_phrase
}

/// `ssh-rsa AAAA…`
pub fn is_public_key(it: &Features) -> bool {
    starts_with_any(it.value, &["ssh-", "ecdsa-sha2-"])
        && it.value[skip(it.value, 0, |byte| byte != b' ')..].starts_with(b" AAAA")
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

/// A version, a date, a duration, a rate, a colour, an icon's code or a number as code writes it.
pub fn is_quantity(it: &Features) -> bool {
    const LONGEST_NUMBER: usize = 20;
    static UNITS: WordSet = WordSet::new(
        "s ms us ns m h d w y sec min hour hours day days second seconds minute minutes b k kb mb gb bit bits
        byte bytes char chars digit digits px em rem t z x u l ul ull n f i",
    );
    let value = &it.value[skip(it.value, 0, |byte| b"^~>=<v+-".contains(&byte))..];
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    let major = skip(value, 0, |byte| byte.is_ascii_digit());
    match value {
        [b'0', b'x', digits @ .., _] => value.len() <= LONGEST_NUMBER && is_hex(digits),
        [b'#', digits @ ..] => matches!(digits.len(), 3 | 6 | 8) && is_hex(digits),
        [b'\\', digits @ ..] => digits.len() == 4 && is_hex(digits),
        _ if major == 0 || major == value.len() => false,
        // People choose their birthdays: `10/05/1985`.
        _ if it.key_is(Strength::Strong) && it.key_is_a_password() && it.is_a_date() => false,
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
        let is_lone_letter = || previous.len() == 1 && it.has_several_words() && word != b"509";
        !is_number(word) || (TERMS.has(previous) && !is_lone_letter())
    });
    is_all_terms
        && (it.is_name() || (it.makeup.has_only(Makeup::NAME) && has_a_long_term(it.value)))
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

/// `too_short` or `revoked`: what is wrong with the secret.
pub fn is_verdict(it: &Features) -> bool {
    /// A passphrase has more words than this besides any such one.
    const MOST_OTHER_WORDS: usize = 2;
    let is_words = it
        .makeup
        .has_only(Makeup::LETTER | Makeup::JOINER | Makeup::NOT_ASCII);
    let has_one = words(it.value).any(|word| VERDICTS.has(word))
        && words(it.value).filter(|word| !VERDICTS.has(word)).count() <= MOST_OTHER_WORDS;
    is_words && (has_one || VERDICTS.has(it.value))
}

/// `PASSWORD = "password"`, or `FIELD_API_KEY = "apiKey"`.
pub fn repeats_its_key(it: &Features) -> bool {
    let name = it.cue.name;
    // `ACCESS_KEY = "accesskey"` or `OAuthToken: "oauth_token"`
    let letters = |text: &[u8]| words(text).collect::<Vec<_>>().concat();
    let is_respelt = it.quoted
        && (it.layout == Layout::Spaced || it.has(Makeup::JOINER))
        && it.makeup.has_only(Makeup::SMALL | Makeup::JOINER)
        && letters(name).eq_ignore_ascii_case(&letters(it.value));
    if it.value == name || is_respelt {
        return true;
    }
    if it.value.len() > 2 * name.len() || !it.is_words() {
        return false;
    }
    let is_data = it.layout.is_a_pair() && !it.quoted;
    let has_all_of_the_key = words(last_part(name)).all(|word| has_word(it.value, word));
    words(it.value).all(|word| has_word(name, word)) && (has_all_of_the_key || !is_data)
}

/// Words in another script or with accents, escaped or not, or another language's word for a password.
pub fn is_translation(it: &Features) -> bool {
    let value = it.value;
    if it.makeup.has_only(Makeup::TOKEN) && it.has(Makeup::DIGIT) {
        return false;
    }
    // `$labels['password'] = …`
    let table = it.cue.before.strip_suffix(b"['").unwrap_or_default();
    let is_in_a_catalogue = table.ends_with(b"labels") || table.ends_with(b"messages");
    if is_in_a_catalogue && !it.has(Makeup::DIGIT) && !it.is_generated() {
        return true;
    }
    let mut stems = TRANSLATED.split_ascii_whitespace();
    let last_escape = value.windows(2).rposition(|pair| pair == b"\\u");
    if it.has(Makeup::NOT_ASCII) || last_escape.is_some() {
        // `Солнышко1981` and `Coração` are passwords, but `Пароль`, `hasło` and `密码` are labels.
        let after_escapes = last_escape.map_or(0, |escape| escape + r"\u0000".len());
        let is_numbered = it.ends_in_a_number() && after_escapes + 1 < value.len();
        let foreign_bytes = value.iter().filter(|byte| !byte.is_ascii()).count();
        let is_latin = last_escape.is_none() && 2 * foreign_bytes <= value.len();
        let is_latin_word = is_latin && !it.has(Makeup::SPACE);
        let small = String::from_utf8_lossy(value).to_lowercase();
        let is_chosen = (it.key_is_a_password() || is_latin_word)
            && (starts_small(value) || (is_latin_word && it.key_is_only_password()))
            && last_escape.is_none()
            && (is_latin || !it.has(Makeup::SPACE))
            && !stems.any(|stem| small.contains(stem));
        // Chinese, Japanese and Thai, with three bytes to a letter, write a whole message with no space.
        let is_one_word = last_escape.is_none() && value.iter().all(|&byte| byte < 0xe0);
        // `Кот7abc` and `Кот#abc`, but not `Пароль*` or `Па&роль`.
        let has_a_symbol = value[..value.len() - 1]
            .iter()
            .any(|it| b"!@#$^*".contains(it));
        let is_mixed =
            it.is_mixed() && (is_latin || (is_one_word && (it.has(Makeup::DIGIT) || has_a_symbol)));
        return !(is_numbered || is_chosen || is_mixed);
    }
    // After any other key, a word is spared anyway.
    let is_text = it.key_is(Strength::Strong)
        && !it.has(Makeup::DIGIT | Makeup::SYMBOL)
        && !it.is_generated()
        && !it.starts_like_a_password();
    let is_a_label = value[0].is_ascii_uppercase() || it.has(Makeup::SPACE);
    is_text
        && stems.any(|stem| match is_a_label {
            true => contains_ignoring_case(value, stem),
            false => starts_ignoring_case(value, stem) && value.len() <= stem.len() + 2,
        })
}
