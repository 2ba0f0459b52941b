//! The ways in which programs print one value.

use std::fmt::Write;

use aioson_text::floor_char;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::value::{Known, Origin, Reach};
use crate::context::is_distinctive;

/// A longer form is looked for in parts, so that each fits in the text that is held back.
pub const LONGEST_PART: usize = 2048;
pub const SHORTEST_FORM: usize = 4;
/// Fewer characters of base64 or hex are met by chance in other encoded text.
const SHORTEST_ENCODED_WORD: usize = 8;

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const IN_COMPONENT: &AsciiSet = &UNRESERVED
    .remove(b'~')
    .remove(b'!')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');
const IN_ADDRESS: &AsciiSet = &IN_COMPONENT
    .remove(b';')
    .remove(b'/')
    .remove(b'?')
    .remove(b':')
    .remove(b'@')
    .remove(b'&')
    .remove(b'=')
    .remove(b'+')
    .remove(b'$')
    .remove(b',')
    .remove(b'#');
/// What encoders for URLs escape. They differ in what they leave alone.
const URL_ENCODERS: [&AsciiSet; 5] = [
    &UNRESERVED.remove(b'~'),
    &UNRESERVED.remove(b'~').remove(b'/'),
    &UNRESERVED.remove(b'*'),
    IN_COMPONENT,
    IN_ADDRESS,
];

/// What gets a backslash from bash's `printf %q`, from zsh's, inside the double quotes of `declare -p`,
/// and from Python's `repr`.
const BACKSLASHED: [&str; 4] = [
    " !\"$&'()*,;<>?[\\]^`{|}",
    " \"#$&'()*;<>?[\\]^`{|}~",
    "\"$\\`",
    "'\\",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// The value itself, or one of its lines.
    Verbatim,
    /// With some of its characters escaped.
    Escaped,
    /// Encoders break it into rows.
    Encoded,
    /// It starts with a key of this length, which stays.
    AfterKey(usize),
}

pub fn of(known: &Known) -> Vec<(Vec<u8>, Style)> {
    let value = known.value.trim_end_matches(['\r', '\n']);
    let mut forms = Vec::new();
    if known.reach == Reach::BesideKey {
        if let Origin::Variable(key) | Origin::File { key, .. } = &known.origin
            && !key.is_empty()
        {
            forms.push((
                format!("{key}={value}").into(),
                Style::AfterKey(key.len() + 1),
            ));
        }
        forms.retain(|(form, _): &(Vec<u8>, _)| {
            (SHORTEST_FORM..=LONGEST_PART).contains(&form.len())
        });
        return forms;
    }

    let mut add = |form: &[u8], style| forms.extend(parts(form).map(|part| (part.to_vec(), style)));
    // The lines of a file that is a secret include `}` and a key's fence.
    let counts = |line: &[u8]| {
        known.origin == Origin::Listed || (is_distinctive(line) && !line.starts_with(b"-----"))
    };
    let mut add_lines = |form: &[u8], style| {
        if !form.contains(&b'\n') {
            return add(form, style);
        }
        let lines = form.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
        lines
            .filter(|line| counts(line))
            .for_each(|line| add(line, style));
    };
    add_lines(value.as_bytes(), Style::Verbatim);
    for form in escaped(value) {
        add_lines(&form, Style::Escaped);
    }
    let is_enough =
        |form: &&String| known.origin == Origin::Listed || form.len() >= SHORTEST_ENCODED_WORD;
    for form in encoded(value.as_bytes()).iter().filter(is_enough) {
        add(form.as_bytes(), Style::Encoded);
    }
    forms.sort_unstable();
    forms.dedup_by(|later, earlier| later.0 == earlier.0);
    forms
}

fn parts(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match rest.len() {
            ..SHORTEST_FORM => return None,
            length @ ..=LONGEST_PART => length,
            _ => floor_char(rest, LONGEST_PART / 2),
        };
        rest.split_off(..length)
    })
}

/// As URLs, JSON, XML, CSV, SQL, shells and Latin-1 write it.
fn escaped(value: &str) -> Vec<Vec<u8>> {
    if value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    {
        return Vec::new();
    }
    let json = |text: &str| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let once = json(value);
    let xml = value
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let mut forms = vec![
        json(&once),
        once.replace('/', "\\/"),
        with_unicode_escapes(&once, |char| !char.is_ascii()),
        with_unicode_escapes(&once, |char| "<>&".contains(char)),
        once,
        xml.replace('"', "&quot;"),
        xml,
        value.replace('"', "\"\""),
    ];
    // What a trace puts inside `$'…'`, and what zsh's errors show with no quotes.
    let quoted = with_backslashes(value, "'\\");
    for has_accents in [true, false] {
        forms.extend([
            with_escapes(&quoted, has_accents, escaped_by_bash),
            with_escapes(&quoted, has_accents, |byte| escaped_by_zsh(byte, "\\C-")),
            with_escapes(value, has_accents, |byte| escaped_by_zsh(byte, "^")),
        ]);
    }
    forms.extend(["''", r"'\''", r#"'"'"'"#].map(|quote| value.replace('\'', quote)));
    forms.extend(BACKSLASHED.map(|special| with_backslashes(value, special)));
    for encoder in URL_ENCODERS {
        let pieces = || percent_encode(value.as_bytes(), encoder);
        let in_lower_case = |piece: &str| match piece.starts_with('%') {
            true => piece.to_ascii_lowercase(),
            false => piece.to_owned(),
        };
        let upper: String = pieces().collect();
        forms.extend([
            upper.replace("%20", "+"),
            upper,
            pieces().map(in_lower_case).collect(),
        ]);
    }

    let mut forms: Vec<_> = forms.into_iter().map(String::into_bytes).collect();
    let (latin1, _, has_other_characters) = encoding_rs::WINDOWS_1252.encode(value);
    if !has_other_characters {
        // A terminal has replaced the accents before any rule sees them.
        forms.push(String::from_utf8_lossy(&latin1).into_owned().into_bytes());
        forms.push(latin1.into_owned());
    }
    forms
}

fn with_backslashes(value: &str, special: &str) -> String {
    let with_backslash = |char| {
        special
            .contains(char)
            .then_some('\\')
            .into_iter()
            .chain([char])
    };
    value.chars().flat_map(with_backslash).collect()
}

/// A shell escapes control characters, and in a locale with no accents all that is not ASCII.
fn with_escapes(text: &str, has_accents: bool, escape: fn(u8) -> String) -> String {
    let mut written = String::new();
    for char in text.chars() {
        if char.is_control() || !(has_accents || char.is_ascii()) {
            written.extend(char.encode_utf8(&mut [0; 4]).bytes().map(escape));
        } else {
            written.push(char);
        }
    }
    written
}

fn escaped_by_bash(byte: u8) -> String {
    match byte {
        0x07..=0x0d => format!("\\{}", char::from(b"abtnvfr"[usize::from(byte - 0x07)])),
        0x1b => "\\E".into(),
        _ => format!("\\{byte:03o}"),
    }
}

fn escaped_by_zsh(byte: u8, control: &str) -> String {
    match byte {
        b'\n' | b'\t' => escaped_by_bash(byte),
        0x80.. => format!("\\M-{}", escaped_by_zsh(byte - 0x80, control)),
        ..0x20 | 0x7f => format!("{control}{}", char::from(byte ^ 0x40)),
        _ => char::from(byte).into(),
    }
}

fn with_unicode_escapes(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut written = String::new();
    for char in text.chars() {
        if is_escaped(char) {
            for unit in char.encode_utf16(&mut [0; 2]) {
                let _ = write!(written, "\\u{unit:04x}");
            }
        } else {
            written.push(char);
        }
    }
    written
}

/// Hex, the columns of `od -An`, and base64 at each alignment less the characters that depend on the
/// value's neighbours.
fn encoded(value: &[u8]) -> Vec<String> {
    /// Columns take several times the room, and nobody reads a longer value in them.
    const LONGEST_IN_COLUMNS: usize = 256;

    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let pairs = || {
        value
            .iter()
            .map(|byte| [digit(byte >> 4), digit(byte & 15)])
    };
    let hex: String = pairs().flatten().collect();
    let mut forms = vec![hex.to_uppercase(), hex];
    if value.len() <= LONGEST_IN_COLUMNS {
        let in_hex: String = pairs().flat_map(|[high, low]| [' ', high, low]).collect();
        let as_text: String = (value.iter())
            .flat_map(|&byte| [' ', ' ', ' ', byte.into()])
            .collect();
        forms.extend([in_hex, as_text].map(|columns| columns.trim().to_owned()));
    }
    for shift in 0..3usize {
        let shifted = [&[0, 0][..shift], value].concat();
        let own = (shift * 8).div_ceil(6)..shifted.len() * 8 / 6;
        for engine in [&STANDARD_NO_PAD, &URL_SAFE_NO_PAD] {
            forms.extend(engine.encode(&shifted).get(own.clone()).map(str::to_owned));
        }
    }
    forms
}
