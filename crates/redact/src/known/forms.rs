//! The ways in which programs print one value.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use aioson_text::floor_char;

/// A longer form is looked for in pieces, so that each fits in the text that is held back.
pub const LONGEST_PIECE: usize = 2048;
pub const SHORTEST_FORM: usize = 4;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub bytes: Vec<u8>,
    /// Whether encoders break it into rows.
    pub wraps: bool,
    /// How many bytes at its start are a key, which stays.
    pub public: usize,
}

/// Adds every form of `value`. Of a value with several lines, those that `counts` accepts are forms too.
pub fn add(forms: &mut BTreeSet<Form>, value: &str, counts: impl Fn(&str) -> bool) {
    let value = value.trim_end_matches(['\r', '\n']);
    let mut add = |form: &str, wraps: bool| {
        let mut rest = form.as_bytes();
        while rest.len() >= SHORTEST_FORM {
            let length = if rest.len() > LONGEST_PIECE {
                floor_char(rest, LONGEST_PIECE / 2)
            } else {
                rest.len()
            };
            forms.insert(Form {
                bytes: rest[..length].to_vec(),
                wraps,
                public: 0,
            });
            rest = &rest[length..];
        }
    };
    if value.contains('\n') {
        value
            .lines()
            .map(str::trim)
            .filter(|line| counts(line))
            .for_each(|line| add(line, false));
    } else {
        add(value, false);
    }
    if !value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    {
        escaped(value)
            .iter()
            .filter(|form| !form.contains('\n'))
            .for_each(|form| add(form, false));
    }
    encoded(value.as_bytes())
        .iter()
        .for_each(|form| add(form, true));
    if let Some(bytes) = in_latin1(value) {
        // A terminal has replaced the accents before any rule sees them.
        let on_screen = String::from_utf8_lossy(&bytes).into_owned().into_bytes();
        for bytes in [bytes, on_screen] {
            forms.insert(Form {
                bytes,
                wraps: false,
                public: 0,
            });
        }
    }
}

/// As a program prints an accented value in the most common legacy encoding.
fn in_latin1(value: &str) -> Option<Vec<u8>> {
    let (bytes, _, has_other_characters) = encoding_rs::WINDOWS_1252.encode(value);
    let fits = (SHORTEST_FORM..=LONGEST_PIECE).contains(&bytes.len()) && !value.contains('\n');
    (fits && !value.is_ascii() && !has_other_characters).then(|| bytes.into_owned())
}

/// As URLs, JSON, XML and the shell write it. Encoders differ in what they leave alone.
fn escaped(value: &str) -> Vec<String> {
    let json = |text: &str| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let once = json(value);
    let mut forms = vec![
        json(&once),
        once.replace('/', "\\/"),
        with_unicode_escapes(&once, |char| !char.is_ascii()),
        with_unicode_escapes(&once, |char| "<>&".contains(char)),
        once,
        value.replace('\'', r"'\''"),
        value
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;"),
    ];
    for kept in ["-_.~", "-_.~/", "-_.*", "-_.~!*'()", "-_.~!*'();/?:@&=+$,#"] {
        let (upper, lower) = percent_encoded(value, kept);
        forms.extend([upper.replace("%20", "+"), upper, lower]);
    }
    forms
}

fn with_unicode_escapes(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut written = String::new();
    for char in text.chars() {
        if is_escaped(char) {
            for unit in char.encode_utf16(&mut [0; 2]) {
                written += &format!("\\u{unit:04x}");
            }
        } else {
            written.push(char);
        }
    }
    written
}

/// With capital hex digits, and with small ones.
fn percent_encoded(value: &str, kept: &str) -> (String, String) {
    let (mut upper, mut lower) = (String::new(), String::new());
    for byte in value.bytes() {
        if byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte) {
            upper.push(byte.into());
            lower.push(byte.into());
        } else {
            let escape = format!("%{byte:02X}");
            upper += &escape;
            lower += &escape.to_ascii_lowercase();
        }
    }
    (upper, lower)
}

/// Hex, and base64 at each alignment less the characters that depend on the value's neighbours.
fn encoded(value: &[u8]) -> Vec<String> {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let hex: String = value
        .iter()
        .flat_map(|byte| [digit(byte >> 4), digit(byte & 15)])
        .collect();
    let mut forms = vec![hex.to_uppercase(), hex];
    for shift in 0..3usize {
        let shifted = [&[0, 0][..shift], value].concat();
        let own = (shift * 8).div_ceil(6)..shifted.len() * 8 / 6;
        for engine in [&STANDARD_NO_PAD, &URL_SAFE_NO_PAD] {
            forms.extend(engine.encode(&shifted).get(own.clone()).map(str::to_owned));
        }
    }
    forms
}
