//! HTTP's credentials: a scheme and its token, and cookies.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::key::{self, Strength, mentions_a_secret};
use super::stand_in::is_never_secret;
use crate::rules::Detect;
use crate::scan::{Kind, Scan};
use crate::shape::{
    is_base64, is_mixed, is_number, is_random, is_upper_case, is_wordy, looks_generated, words,
};
use aioson_text::{
    byte_at, byte_before, contains_ignoring_case, is_blank, is_line_end, is_one_of, is_word_byte,
    skip, skip_back,
};

pub const TRIGGERS: &[(&str, Detect)] = &[
    ("bearer", after_bearer),
    ("basic ", after_basic),
    ("authorization", after_authorization),
    ("cookie", in_cookies),
];

/// A token is judged by this many bytes, which bounds the cost of a near miss.
const JUDGED: usize = 512;

fn is_token_byte(byte: u8) -> bool {
    is_word_byte(byte) || b"-.~+/=:%".contains(&byte)
}

/// Masks the token at `start` if `is_secret` accepts it.
fn mask_token(
    scan: &mut Scan,
    rule: &'static str,
    from: usize,
    start: usize,
    is_secret: impl Fn(&[u8]) -> bool,
) {
    let text = scan.text;
    let end_within = |text: &[u8]| {
        // Some tokens are a number, a bar and the rest. Any other bar is a table's.
        let number = skip(text, start, |byte| byte.is_ascii_digit());
        let end = skip(
            text,
            if number > start && byte_at(text, number) == b'|' {
                number + 1
            } else {
                start
            },
            is_token_byte,
        );
        skip_back(text, end, end - start, |byte| b".:".contains(&byte))
    };
    if start >= text.len() {
        return;
    }
    let end = end_within(&text[..text.len().min(start + JUDGED)]);
    let token = &text[start..end];
    // `realm="api"` is a parameter, `ghp_[` a mask, and `get_token(` a call.
    let is_unfinished = is_wordy(token) || token.last().is_some_and(|last| b"_-./:".contains(last));
    let next = byte_at(text, end);
    let goes_on = b"[*".contains(&next)
        || b"({$<".contains(&next) && is_unfinished
        || token.ends_with(b"=") && is_wordy(&token[..token.len() - 1]);
    if !token.is_empty() && !goes_on && !is_never_secret(token) && is_secret(token) {
        scan.found(
            rule,
            Kind::Whole,
            from,
            start..if token.len() > JUDGED / 2 {
                end_within(text)
            } else {
                end
            },
        );
    }
}

fn is_a_name(token: &[u8]) -> bool {
    is_wordy(token) && (mentions_a_secret(token) || is_upper_case(token) && token.contains(&b'_'))
}

/// `realm=api`, as opposed to a token that ends in padding.
fn is_parameter(token: &[u8]) -> bool {
    token
        .iter()
        .position(|&byte| byte == b'=')
        .is_some_and(|at| is_wordy(&token[..at]))
}

fn after_bearer(scan: &mut Scan, word: usize) {
    let text = scan.text;
    let after = word + "bearer".len();
    let start = if text[after..].starts_with(b"%20") {
        after + 3
    } else {
        skip(text, after, is_blank)
    };
    if start > after && scan.starts_word(word) {
        mask_token(scan, "bearer-token", word, start, |token| {
            // In a sentence, the next word is a plain one. A header's value stands alone.
            let is_edge = |byte: u8| is_line_end(byte) || b"\"'\\".contains(&byte);
            let stands_alone =
                is_edge(byte_before(text, word)) && is_edge(byte_at(text, start + token.len()));
            let is_value = stands_alone
                && token.len() >= 8
                && token[0].is_ascii_lowercase()
                && !token.starts_with(b"auth");
            let is_plain = !is_value
                && is_wordy(token)
                && (token.len() < 20 || words(token).count() > 2)
                && !token.starts_with(b"ey");
            let is_term = is_one_of(token, &["oauth2", "oauth2.0", "rfc6750"])
                || is_number(token) && token.len() < 5;
            token.len() >= 3 && !is_plain && !is_parameter(token) && !is_term && !is_a_name(token)
        });
    }
}

/// Only base64 of `user:password` counts, because the word is so common.
fn after_basic(scan: &mut Scan, word: usize) {
    mask_token(
        scan,
        "basic-credentials",
        word,
        word + "basic ".len(),
        |token| {
            let whole_groups = skip(token, 0, is_base64) / 4 * 4;
            let decoded = STANDARD_NO_PAD
                .decode(&token[..whole_groups])
                .unwrap_or_default();
            decoded.len() >= 6
                && decoded.contains(&b':')
                && decoded.iter().all(|byte| (0x20..0x7f).contains(byte))
        },
    );
}

fn after_authorization(scan: &mut Scan, header: usize) {
    let text = &scan.text[..scan.text.len().min(header + JUDGED)];
    let name_end = header + "authorization".len();
    let scheme = skip(text, name_end, |byte| b"\"'\\:=>,[] \t".contains(&byte));
    let scheme_end = skip(text, scheme, |byte| {
        byte.is_ascii_alphanumeric() || byte == b'-'
    });
    let is_header = text[name_end..scheme]
        .iter()
        .any(|byte| b":=,\"'".contains(byte));
    if is_header && scheme_end > scheme && byte_at(text, scheme_end) == b' ' {
        let is_usual = is_one_of(&text[scheme..scheme_end], &["bearer", "basic", "token"]);
        mask_token(
            scan,
            "authorization-header",
            header,
            scheme_end + 1,
            |token| {
                let is_prose = is_one_of(
                    token,
                    &[
                        "header",
                        "scheme",
                        "authentication",
                        "is",
                        "and",
                        "or",
                        "for",
                    ],
                );
                !is_a_name(token)
                    && !is_parameter(token)
                    && (is_usual && !is_prose || is_random(token))
            },
        );
    }
}

/// In a `Cookie` or `Set-Cookie` header, the values that are random or have a secret's name.
fn in_cookies(scan: &mut Scan, header: usize) {
    let text = scan.text;
    let name_end = header + "cookie".len();
    let mut position = skip(text, name_end, |byte| b"\"'\\:=>[ ".contains(&byte));
    if !text[name_end..position]
        .iter()
        .any(|byte| b":='\"".contains(byte))
    {
        return;
    }
    while position < header + 4096 {
        let equals = skip(text, position, |byte| {
            is_word_byte(byte) || b".-".contains(&byte)
        });
        if equals == position || byte_at(text, equals) != b'=' {
            return;
        }
        let end = skip(text, equals + 1, |byte| {
            !b";,\"'\\ ".contains(&byte) && !is_line_end(byte)
        });
        let (name, value) = (&text[position..equals], &text[equals + 1..end]);
        let is_session =
            contains_ignoring_case(name, "sess") || key::strength(name) >= Some(Strength::Weak);
        let is_attribute =
            is_one_of(name, &["path", "domain", "expires"]) || name.starts_with(b"_g");
        let is_secret = is_random(value)
            || is_session && is_mixed(value) && (value.len() >= 6 || looks_generated(value));
        if is_secret && !is_attribute && !is_never_secret(value) {
            scan.found("cookie", Kind::Value, header, equals + 1..end);
        }
        if byte_at(text, end) != b';' {
            return;
        }
        position = skip(text, end + 1, is_blank);
    }
}
