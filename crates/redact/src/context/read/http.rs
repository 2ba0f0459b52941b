//! HTTP's credentials: a scheme and its token, and cookies.

use aioson_text::{ByteSet, byte_at, byte_before, is_blank, is_line_end, skip, skip_back};

use super::name::is_name_byte;
use super::value::JUDGED;
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::{ContextScan, Read};
use crate::context::key::Key;

pub const TRIGGERS: &[(&str, Read)] = &[
    ("bearer", after_bearer),
    ("basic ", after_basic),
    ("authorization", after_authorization),
    ("cookie", in_cookies),
];

/// What may stand between a header's name and its value, in HTTP or in code.
const JOINT: &[u8] = b"\"'\\:=>,[] \t";
/// Browsers send no more than this.
const LONGEST_COOKIES: usize = 4096;

fn after_bearer(reading: &mut ContextScan, word: usize) {
    let text = reading.text();
    let end = word + "bearer".len();
    let start = match text[end..].starts_with(b"%20") {
        true => end + "%20".len(),
        false => skip(text, end, |byte| byte == b' '),
    };
    if start > end && reading.scan.starts_word(word) {
        let cue = Cue {
            before: &[byte_before(text, word)],
            ..Cue::keyless(&text[word..end], word)
        };
        offer_token(reading, &cue, Layout::Bearer, start);
    }
}

fn after_basic(reading: &mut ContextScan, word: usize) {
    let end = word + "basic".len();
    let cue = Cue::keyless(&reading.text()[word..end], word);
    offer_token(reading, &cue, Layout::Basic, end + 1);
}

fn after_authorization(reading: &mut ContextScan, header: usize) {
    let text = reading.text();
    let text = &text[..text.len().min(header + JUDGED)];
    let name_end = header + "authorization".len();
    let scheme = skip(text, name_end, |byte| JOINT.contains(&byte));
    let scheme_end = skip(text, scheme, |byte| {
        byte.is_ascii_alphanumeric() || byte == b'-'
    });
    let is_header = text[name_end..scheme]
        .iter()
        .any(|byte| b":=,\"'".contains(byte));
    if is_header && scheme_end > scheme && byte_at(text, scheme_end) == b' ' {
        let cue = Cue::keyless(&text[scheme..scheme_end], header);
        offer_token(reading, &cue, Layout::Authorization, scheme_end + 1);
    }
}

fn offer_token(reading: &mut ContextScan, cue: &Cue, layout: Layout, start: usize) {
    let text = reading.text();
    let end = token_end(&text[..text.len().min(start + JUDGED)], start);
    reading.offer_start(cue, layout, Value::bare(start..end), || {
        let may_be_cut = end - start > JUDGED / 2;
        start..if may_be_cut {
            token_end(text, start)
        } else {
            end
        }
    });
}

fn token_end(text: &[u8], start: usize) -> usize {
    static TOKEN: ByteSet = ByteSet::alphanumerics_and(b"_-.~+/=:%");
    // Some tokens are a number, a bar and the rest. Any other bar is a table's.
    let number_end = skip(text, start, |byte| byte.is_ascii_digit());
    let has_bar = number_end > start && byte_at(text, number_end) == b'|';
    let end = skip(text, number_end + usize::from(has_bar), |byte| {
        TOKEN.has(byte)
    });
    skip_back(text, end, end - start, |byte| b".:".contains(&byte))
}

/// The pairs of a `Cookie` or `Set-Cookie` header.
fn in_cookies(reading: &mut ContextScan, header: usize) {
    let text = reading.text();
    let name_end = header + "cookie".len();
    let mut position = skip(text, name_end, |byte| b"\"'\\:=>[ ".contains(&byte));
    let is_header = text[name_end..position]
        .iter()
        .any(|byte| b":='\"".contains(byte));
    if !is_header || header < reading.cookies_end {
        return;
    }
    while position < header + LONGEST_COOKIES {
        let equals = skip(text, position, is_name_byte);
        if equals == position || byte_at(text, equals) != b'=' {
            return;
        }
        let end = skip(text, equals + 1, |byte| {
            !b";,\"'\\ ".contains(&byte) && !is_line_end(byte)
        });
        reading.cookies_end = end;
        let name = &text[position..equals];
        let cue = Cue {
            key: Key::of(name),
            ..Cue::keyless(name, header)
        };
        reading.offer(&cue, Layout::Cookie, Value::bare(equals + 1..end));
        if byte_at(text, end) != b';' {
            return;
        }
        position = skip(text, end + 1, is_blank);
    }
}
