//! Credentials before a host: `scheme://user:password@host`, `user:password@host`, `https://token@host`.

use super::stand_in::is_placeholder;
use crate::rules::Detect;
use crate::scan::{Kind, Scan};
use crate::shape::{is_number, is_random, is_wordy, looks_generated};
use aioson_text::MASK;
use aioson_text::{
    byte_at, contains, is_one_of, is_word_byte, line_before, skip, skip_back, starts_ignoring_case,
};

const RULE: &str = "url-credentials";
const LONGEST_CREDENTIALS: usize = 900;
/// What stands before a colon in addresses and package names that have an `@` but no password.
const NOT_USERS: &[&str] = &[
    "mailto",
    "sip",
    "sips",
    "xmpp",
    "acct",
    "npm",
    "jsr",
    "patch",
    "pkg",
    "workspace",
    "link",
    "file",
    "github",
    "git",
    "serviceaccount",
    "group",
    "email",
    "from",
    "to",
    "cc",
    "author",
    "smtp",
    "ssh",
];

pub const TRIGGERS: &[(&str, Detect)] = &[("%3a%2f%2f", in_encoded_url)];

/// A URL inside another one's query.
fn in_encoded_url(scan: &mut Scan, scheme_end: usize) {
    let text = &scan.text[..scan.text.len().min(scheme_end + LONGEST_CREDENTIALS)];
    let start = scheme_end + "%3A%2F%2F".len();
    let end = skip(text, start, |byte| {
        is_word_byte(byte) || b"%.-~".contains(&byte)
    });
    let find = |code: &str| (start..end).find(|&at| starts_ignoring_case(&text[at..end], code));
    if let (Some(colon), Some(at)) = (find("%3A"), find("%40"))
        && colon < at
        && find("%2F").is_none_or(|slash| slash > at)
    {
        scan.found(RULE, Kind::Value, scheme_end, colon + 3..at);
    }
}

pub fn credentials_before_host(scan: &mut Scan, at: usize) {
    let text = scan.text;
    if !byte_at(text, at + 1).is_ascii_alphanumeric()
        && !b"[${/(<%".contains(&byte_at(text, at + 1))
    {
        return;
    }
    if memchr::memchr(b':', line_before(text, at, LONGEST_CREDENTIALS)).is_none() {
        return;
    }
    let host_end = skip(&text[..text.len().min(at + 256)], at + 1, |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    let start = skip_back(text, at, LONGEST_CREDENTIALS, |byte| {
        byte > b' ' && !b"\"'`".contains(&byte)
    });
    let word = &text[start..at];
    if !word.contains(&b':') {
        return;
    }
    // JSON may escape the slashes.
    let after = |mark: &str| {
        memchr::memmem::rfind(word, mark.as_bytes()).map(|found| start + found + mark.len())
    };
    match after("://").or_else(|| after(r":\/\/")) {
        Some(credentials) => in_url(scan, credentials, at),
        None => without_scheme(scan, start, at, host_end),
    }
}

fn in_url(scan: &mut Scan, start: usize, at: usize) {
    let credentials = &scan.text[start..at];
    let Some(colon) = credentials.iter().position(|&byte| byte == b':') else {
        if is_token(credentials) {
            scan.found(RULE, Kind::Value, start, start..at);
        }
        return;
    };
    let (user, password) = (&credentials[..colon], &credentials[colon + 1..]);
    // In `host:4873/@scope` and `host/a:b@c` the `@` is in the path, though a password may hold a `/` too.
    let port = skip(password, 0, |byte| !b"/?#,".contains(&byte));
    let in_path = user
        .iter()
        .any(|byte| b"/?#[".contains(byte) && !contains(user, MASK))
        || port < password.len()
            && (port == 0 || is_number(&password[..port]) || is_placeholder(&password[..port]))
        || password
            .iter()
            .position(|&byte| byte == b'@')
            .is_some_and(|host| password[host..].contains(&b'/'));
    if in_path {
        return;
    }
    if is_token(user)
        && (password.is_empty() || password.starts_with(b"x-oauth") || password.len() == 1)
    {
        scan.found(RULE, Kind::Value, start, start..start + colon);
    } else if is_literal(password) {
        scan.found(RULE, Kind::Value, start, start + colon + 1..at);
    }
}

fn is_token(user: &[u8]) -> bool {
    user.len() >= 20
        && user
            .iter()
            .all(|&byte| is_word_byte(byte) || b"-.".contains(&byte))
        && is_random(user)
}

fn is_literal(password: &[u8]) -> bool {
    !is_placeholder(password) && !contains(password, MASK)
}

/// With no scheme to go by, this must not be an e-mail address, a package, an image or a Java object.
fn without_scheme(scan: &mut Scan, word: usize, at: usize, host_end: usize) {
    let text = scan.text;
    let Some(colon) = text[word..at]
        .iter()
        .rposition(|&byte| byte == b':')
        .map(|colon| word + colon)
    else {
        return;
    };
    let user_start = skip_back(text, colon, colon - word, |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    let (user, password, host) = (
        &text[user_start..colon],
        &text[colon + 1..at],
        &text[at + 1..host_end],
    );
    let host = host.strip_suffix(b".").unwrap_or(host);
    let after_host = &text[host_end..];
    // It may follow punctuation or a line number, but not be the end of a longer name.
    let is_own_word = match text[word..user_start] {
        [.., b'0'..=b'9', b':'] => true,
        [.., b':' | b'/' | b'@' | b'%' | b'$'] => false,
        _ => true,
    };
    let has_port = matches!(after_host, [b':', b'0'..=b'9', ..]);
    let is_driver = is_one_of(host, &["tcp", "unix"]) && after_host.starts_with(b"(");
    let is_host = host.first().is_some_and(u8::is_ascii_alphabetic)
        && (host.len() < 6 || has_port || !host.iter().all(u8::is_ascii_hexdigit))
        && !is_one_of(
            host,
            &[
                "sha256", "sha512", "latest", "next", "main", "master", "npm",
            ],
        )
        && !matches!(host, [b'v', b'0'..=b'9', ..])
        || host
            .split(|&byte| byte == b'.')
            .filter(|part| is_number(part))
            .count()
            == 4;
    let is_address = host.contains(&b'.')
        && !has_port
        && !after_host.starts_with(b"/")
        && !looks_generated(password);
    let is_name = password.iter().any(|byte| b"/<>(),;=[]{}\\".contains(byte))
        || password.contains(&b'.') && is_wordy(password);
    let after_escape = &user[usize::from(text[..user_start].ends_with(b"\\")).min(user.len())..];
    let is_credential = is_own_word
        && is_host
        && !is_address
        && !is_name
        && !is_one_of(user, NOT_USERS)
        && !is_one_of(after_escape, NOT_USERS)
        && !is_number(user);
    if (is_driver || is_credential && password.len() >= 3) && is_literal(password) {
        scan.found(RULE, Kind::Value, user_start, colon + 1..at);
    }
}
