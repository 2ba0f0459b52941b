//! Tells the credentials in URLs and HTTP's headers from what looks like them.

use aioson_text::{byte_at, contains_ignoring_case, is_line_end, is_one_of, is_word_byte, skip};

use super::features::Features;
use super::lexicon::{FUNCTION_WORDS, NOT_HOSTS, NOT_USERS, ORDINARY_WORDS, USUAL_USERS};
use crate::shape::{Makeup, decoded_text, is_generated, is_number};

/// Whether `user:value@host` is a login, and not an e-mail address, a package, an image or a thread.
pub fn is_login(it: &Features) -> bool {
    const SHORTEST_PASSWORD: usize = 3;
    /// A shorter host that is all hex, like `db` or `ec2`, is not a hash code.
    const SHORTEST_HASH_CODE: usize = 6;

    let host_end = skip(it.after, 1, |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    let (host, after_host) = (&it.after[1..host_end], &it.after[host_end..]);
    let host = host.strip_suffix(b".").unwrap_or(host);
    // Go's MySQL driver writes `@tcp(host)`.
    if is_one_of(host, &["tcp", "unix"]) && after_host.starts_with(b"(") {
        return true;
    }
    let has_port = matches!(after_host, [b':', b'0'..=b'9', ..]);
    let is_hash_code =
        host.len() >= SHORTEST_HASH_CODE && !has_port && host.iter().all(u8::is_ascii_hexdigit);
    let is_host = match host {
        [] | [b'v', b'0'..=b'9', ..] => false,
        [b'0'..=b'9', ..] => {
            host.split(|&byte| byte == b'.')
                .filter(|it| is_number(it))
                .count()
                == 4
        }
        _ => !is_hash_code && !NOT_HOSTS.has(host),
    };
    let is_email_address =
        host.contains(&b'.') && !has_port && !after_host.starts_with(b"/") && !it.is_generated();
    let is_a_name = it.value.iter().any(|byte| b"/<>(),;=[]{}\\".contains(byte))
        || (it.value.contains(&b'.') && it.is_words());
    // `ai:helper@f2` has nothing of an address but its marks.
    let is_an_address = has_port || host.contains(&b'.') || matches!(after_host, [b'/' | b':', ..]);
    let has_usual_user = it.cue.name.is_empty() || USUAL_USERS.has(it.cue.name);
    let is_a_label = it.is_words() && !is_an_address && !it.mentions_a_secret() && !has_usual_user;
    is_host
        && !is_a_label
        && it.value.len() >= SHORTEST_PASSWORD
        && !is_email_address
        && !is_a_name
        && is_a_user(it)
}

fn is_a_user(it: &Features) -> bool {
    let user = it.cue.name;
    // It may follow punctuation or a line number, but not be the end of a longer name.
    let is_a_whole_word = match it.cue.before {
        [.., b'0'..=b'9', b':'] => true,
        [.., b':' | b'/' | b'@' | b'%' | b'$'] => false,
        _ => true,
    };
    let is_a_class = user.first().is_some_and(u8::is_ascii_uppercase);
    let is_a_thread = it.cue.opener() == b'[' && it.is_name() && (is_a_class || it.is_words());
    is_a_whole_word && !is_a_thread && !NOT_USERS.has(user) && !is_number(user)
}

/// `realm=api`, as opposed to a token that ends in padding.
pub fn is_parameter(it: &Features) -> bool {
    let name_end = skip(it.value, 0, |byte| {
        byte.is_ascii_alphabetic() || byte == b'_'
    });
    it.value[name_end..].starts_with(b"=") && !is_generated(&it.value[..name_end])
}

/// `ghp_[`, the start of a mask, or `get_token(`, the start of a call.
pub fn is_unfinished(it: &Features) -> bool {
    let is_a_start = it.is_words() || it.value.last().is_some_and(|last| b"_-./:".contains(last));
    match byte_at(it.after, 0) {
        b'[' | b'*' => true,
        b'(' | b'{' | b'$' | b'<' => is_a_start,
        _ => false,
    }
}

/// In a sentence the word after `Bearer` is a plain one, while a header's value stands alone.
pub fn is_bearer_token(it: &Features) -> bool {
    const SHORTEST: usize = 3;
    const SHORTEST_NUMBER: usize = 5;
    const SHORTEST_WORD: usize = 8;
    const LONGEST_CONSTANT: usize = "0xFFFFFFFF".len();
    let is_edge = |byte: u8| is_line_end(byte) || b"\"'\\".contains(&byte);
    if it.value.starts_with(b"eyJ") {
        return true;
    }
    // The word may end a constant's name: `#define ENABLE_BEARER 0x4101`.
    if it.cue.opener() == b'_' && (it.is_number() || it.value.starts_with(b"0x")) {
        return it.value.len() > LONGEST_CONSTANT;
    }
    if it.is_number() {
        return it.value.len() >= SHORTEST_NUMBER;
    }
    if it.has(Makeup::DIGIT) || it.is_generated() {
        return it.value.len() >= SHORTEST;
    }
    is_edge(it.cue.opener())
        && is_edge(byte_at(it.after, 0))
        && it.value.len() >= SHORTEST_WORD
        && it.value[0].is_ascii_lowercase()
        && !it.value.starts_with(b"auth")
}

/// Only base64 of `user:password` counts, because `Basic` is so common a word.
pub fn is_basic_login(it: &Features) -> bool {
    const SHORTEST: usize = 6;
    decoded_text(it.value).is_some_and(|login| login.len() >= SHORTEST && login.contains(&b':'))
}

pub fn is_authorization(it: &Features) -> bool {
    let is_usual_scheme = is_one_of(it.cue.name, &["bearer", "basic", "token"]);
    let is_prose = FUNCTION_WORDS.has(it.value)
        || is_one_of(it.value, &["header", "scheme", "authentication"])
        || (it.is_words() && (ORDINARY_WORDS.has(it.value) || FUNCTION_WORDS.has(it.next_word())));
    (is_usual_scheme && !is_prose) || it.is_generated()
}

pub fn is_secret_cookie(it: &Features) -> bool {
    const SHORTEST_RANDOM: usize = 16;
    const SHORTEST_NAMED: usize = 6;
    let name = it.cue.name;
    // `_ga` and `_gid` count visitors.
    if is_one_of(name, &["path", "domain", "expires"]) || name.starts_with(b"_g") {
        return false;
    }
    if it.cue.key.is_some() || contains_ignoring_case(name, "sess") {
        return it.is_generated() || (it.is_mixed() && it.value.len() >= SHORTEST_NAMED);
    }
    it.value.len() >= SHORTEST_RANDOM && it.is_generated()
}
