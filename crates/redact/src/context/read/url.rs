//! Credentials in addresses: `scheme://user:password@host`, `https://token@host`, `?code=`.

use std::ops::Range;

use aioson_text::{
    ByteSet, MASK_START, byte_at, contains, is_word_byte, line_before, skip, skip_back,
    starts_ignoring_case,
};
use memchr::{memchr, memrchr};

use super::name::is_name_byte;
use super::value;
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::{ContextScan, Read};
use crate::context::key::{Author, Key, Strength};
use crate::shape::{is_base64, is_generated, is_number};

const LONGEST_CREDENTIALS: usize = 900;
/// A longer run of words between a `://` and an `@` is more likely a sentence.
const LONGEST_PASSPHRASE_LOGIN: usize = 100;

pub const TRIGGERS: &[(&str, Read)] = &[
    ("%3a%2f%2f", in_encoded_url),
    ("?code=", at_authorization_code),
    ("&code=", at_authorization_code),
];

/// In a query, `code` may be what OAuth trades for a token.
fn at_authorization_code(reading: &mut ContextScan, mark: usize) {
    let text = reading.text();
    let equals = mark + "?code".len();
    let cue = Cue {
        key: Some(Key {
            strength: Strength::Faint,
            author: Author::Machine,
        }),
        before: line_before(text, mark + 1, LONGEST_CREDENTIALS),
        ..Cue::keyless(&text[mark + 1..equals], mark + 1)
    };
    value::offer(reading, &cue, Layout::Query, equals + 1);
}

/// A URL inside another one's query.
fn in_encoded_url(reading: &mut ContextScan, scheme_end: usize) {
    let text = reading.text();
    let text = &text[..text.len().min(scheme_end + LONGEST_CREDENTIALS)];
    let start = scheme_end + "%3A%2F%2F".len();
    let is_code = |at: usize, code: &str| starts_ignoring_case(&text[at..], code);
    let is_in_authority = |at: &usize| {
        (is_word_byte(text[*at]) || b"%.-~".contains(&text[*at])) && !is_code(*at, "%2F")
    };
    let find = |code: &str| {
        (start..text.len())
            .take_while(is_in_authority)
            .find(|&at| is_code(at, code))
    };
    if let (Some(colon), Some(at)) = (find("%3A"), find("%40"))
        && colon < at
    {
        let cue = Cue::keyless(&text[start..colon], scheme_end);
        reading.offer(
            &cue,
            Layout::UrlPassword,
            Value::bare(colon + "%3A".len()..at),
        );
    }
}

/// `at` is the position of an `@`.
pub fn before_host(reading: &mut ContextScan, at: usize) {
    let text = reading.text();
    let next = byte_at(text, at + 1);
    if !next.is_ascii_alphanumeric() && !b"[${/(<%".contains(&next) {
        return;
    }
    // No host is a short number, as in Java's `Connection@1001`.
    let digits_end = skip(text, at + 1, |byte| byte.is_ascii_digit());
    if digits_end > at + 1 && b"] )".contains(&byte_at(text, digits_end)) {
        return;
    }
    if let Some(credentials) = passphrase_login_start(text, at) {
        return in_url(reading, credentials..at);
    }
    static ENDS_AN_ADDRESS: ByteSet = ByteSet::controls_and(b" \"'`");
    let start = skip_back(text, at, LONGEST_CREDENTIALS, |byte| {
        !ENDS_AN_ADDRESS.has(byte)
    });
    let Some(last_colon) = memrchr(b':', &text[start..at]).map(|colon| start + colon) else {
        return;
    };
    // JSON may escape the slashes.
    let after_scheme = |colon: usize| match text[colon..at] {
        [b':', b'/', b'/', ..] => Some(colon + "://".len()),
        [b':', b'\\', b'/', b'\\', b'/', ..] => Some(colon + r":\/\/".len()),
        _ => None,
    };
    match (start..=last_colon).rev().find_map(after_scheme) {
        Some(credentials) => in_url(reading, credentials..at),
        None => without_scheme(reading, start, last_colon, at),
    }
}

/// Where the user starts in `db://app:open sesame@db:5432`, whose password should have been escaped.
/// Words may also lie between two addresses, so this host needs a port or a path, and the first no port.
fn passphrase_login_start(text: &[u8], at: usize) -> Option<usize> {
    let host_end = skip(text, at + 1, |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    let is_a_server = match text[host_end..] {
        [b'/', ..] => true,
        [b':', ..] => is_number(&text[host_end + 1..skip(text, host_end + 1, is_word_byte)]),
        _ => false,
    };
    if !is_a_server || host_end == at + 1 {
        return None;
    }
    static ENDS_A_LOGIN: ByteSet = ByteSet::controls_and(b"/\\\"`@");
    let start = skip_back(text, at, LONGEST_PASSPHRASE_LOGIN, |byte| {
        !ENDS_A_LOGIN.has(byte)
    });
    if !text[..start].ends_with(b"://") {
        return None;
    }
    let colon = skip(text, start, is_name_byte);
    let password = text.get(colon..at)?.strip_prefix(b":")?;
    let first_word = password.split(|byte| b" '".contains(byte)).next()?;
    let closes_a_quote = contains(password, "' ") || contains(password, "',");
    let is_a_passphrase = first_word.len() < password.len() && !password.ends_with(b" ");
    let port = &first_word[..skip(first_word, 0, |byte| !b",.;)?#".contains(&byte))];
    let names_a_port = could_be_a_port(port) || port.eq_ignore_ascii_case(b"port");
    (is_a_passphrase && !closes_a_quote && !names_a_port).then_some(start)
}

fn could_be_a_port(text: &[u8]) -> bool {
    let is_a_placeholder = matches!(
        text,
        b"$PORT" | b"%s" | b"%d" | [b'$' | b'{' | b'<', .., b'}' | b'>']
    );
    text.is_empty() || is_number(text) || is_a_placeholder
}

fn in_url(reading: &mut ContextScan, credentials: Range<usize>) {
    let text = reading.text();
    let Range { start, end } = credentials;
    let colon = memchr(b':', &text[start..end]).map_or(end, |colon| start + colon);
    let password = end.min(colon + 1)..end;
    let user = &text[start..colon];
    if is_in_path(user, &text[password.clone()]) {
        return;
    }
    // Where the token is the user, the password is absent or a filler.
    let has_filler = password.len() <= 1 || text[password.clone()].starts_with(b"x-oauth");
    let is_token = has_filler
        && reading.offer(
            &Cue::keyless(&[], start),
            Layout::UrlUser,
            Value::bare(start..colon),
        );
    if !is_token {
        reading.offer(
            &Cue::keyless(user, start),
            Layout::UrlPassword,
            Value::bare(password),
        );
    }
}

/// In `host:4873/@scope` and `host/a:b@c` the `@` is in the path, though a password may hold a `/` too.
fn is_in_path(user: &[u8], password: &[u8]) -> bool {
    let port = &password[..skip(password, 0, |byte| !b"/?#,".contains(&byte))];
    // Random base64 may start with `/` or `9/`.
    let is_drawn = port.len() < "80".len()
        && password.iter().all(|&byte| is_base64(byte))
        && is_generated(password);
    let has_host_before = memchr(b'@', password).is_some_and(|at| password[at..].contains(&b'/'));
    (user.iter().any(|byte| b"/?#[".contains(byte)) && !contains(user, MASK_START))
        || (port.len() < password.len() && could_be_a_port(port) && !is_drawn)
        || has_host_before
}

fn without_scheme(reading: &mut ContextScan, word: usize, colon: usize, at: usize) {
    let text = reading.text();
    let mut user = skip_back(text, colon, colon - word, is_name_byte);
    // The `n` of an escaped line end is no part of it.
    if text[..user].ends_with(b"\\") && user < colon {
        user += 1;
    }
    let cue = Cue {
        before: &text[word..user],
        ..Cue::keyless(&text[user..colon], user)
    };
    reading.offer(&cue, Layout::BareLogin, Value::bare(colon + 1..at));
}
