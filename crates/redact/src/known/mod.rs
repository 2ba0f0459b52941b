//! Values that are known to be secret, found wherever they appear and however they are encoded.

mod forms;
mod variables;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

pub use variables::holds_secret;

use self::forms::Form;
use super::rows;
use super::scan::{Kind, Scan};
use super::shape::{is_base64, looks_generated};
use aioson_text::literals::Literals;
use aioson_text::{byte_at, byte_before, is_blank, is_word_byte, line_start, skip, skip_back};

const RULE: &str = "known-value";
/// How many of a form's bytes the fast search looks for.
const ANCHOR: usize = 8;
/// The start of a value counts from this length, as when a log shortens it.
const TELLING_START: usize = 16;

pub struct KnownValues {
    forms: Vec<Form>,
    anchors: Literals,
    /// For each anchor, its form and its offset there.
    origins: Vec<(usize, usize)>,
}

impl KnownValues {
    /// `None` if there is nothing to look for.
    pub fn new<'a>(
        secrets: &[String],
        variables: impl IntoIterator<Item = (&'a str, &'a str)>,
        allowed: &HashSet<Vec<u8>>,
    ) -> Option<Self> {
        let mut forms = BTreeSet::new();
        for secret in secrets
            .iter()
            .filter(|secret| !allowed.contains(secret.as_bytes()))
        {
            forms::add(&mut forms, secret, |line| line.len() >= 4);
        }
        for (name, value) in variables
            .into_iter()
            .filter(|(_, value)| !allowed.contains(value.as_bytes()))
        {
            variables::add_forms(&mut forms, name, value, allowed);
        }
        let forms: Vec<Form> = forms.into_iter().collect();
        let mut anchors = Vec::new();
        let mut origins = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            // A line break can fall inside one anchor of an encoded form, but not inside two.
            let (length, count) = if form.wraps {
                (form.bytes.len() / 2, 2)
            } else {
                (form.bytes.len(), 1)
            };
            for (nth, anchor) in form
                .bytes
                .chunks(length.clamp(4, ANCHOR))
                .take(count)
                .enumerate()
            {
                if anchor.len() >= 4 {
                    anchors.push(anchor);
                    origins.push((index, nth * length.clamp(4, ANCHOR)));
                }
            }
        }
        let anchors = (!anchors.is_empty()).then(|| Literals::new(&anchors))?;
        Some(Self {
            forms,
            anchors,
            origins,
        })
    }

    pub fn scan(&self, scan: &mut Scan, start: usize) {
        for (position, anchor) in self.anchors.candidates(&scan.text[start..]) {
            let (form, offset) = self.origins[anchor];
            let form = &self.forms[form];
            if form.wraps {
                find_wrapped(scan, form, start + position, offset);
            } else {
                find_plain(scan, form, start + position);
            }
        }
        if scan.complete && !scan.text.ends_with(b"\n") {
            self.find_cut_short(scan);
        }
    }

    /// The stream may have ended before even an anchor's worth of a value.
    fn find_cut_short(&self, scan: &mut Scan) {
        let text = scan.text;
        for start in (4..ANCHOR).filter_map(|length| text.len().checked_sub(length)) {
            let begins = |form: &Form| form.public == 0 && form.bytes.starts_with(&text[start..]);
            if scan.starts_word(start) && self.forms.iter().any(begins) {
                scan.found(RULE, Kind::Value, start, start..text.len());
            }
        }
    }
}

fn find_plain(scan: &mut Scan, form: &Form, start: usize) {
    let text = scan.text;
    let length = common_length(&text[start..], &form.bytes);
    let end = start + length;
    let is_match = if form.public > 0 {
        length == form.bytes.len()
            && !is_word_byte(byte_before(text, start))
            && !is_word_byte(byte_at(text, end))
    } else {
        length == form.bytes.len()
            || (end == text.len() && length >= ANCHOR)
            || is_telling_start(text, start..end)
    };
    if is_match {
        scan.found(
            RULE,
            Kind::Value,
            start,
            start + form.public..aioson_text::floor_char(text, end),
        );
    }
}

/// Long, unlike words, and not merely the start that the value shares with some other word.
fn is_telling_start(text: &[u8], part: Range<usize>) -> bool {
    let next = byte_at(text, part.end);
    let start = &text[part];
    start.len() >= TELLING_START
        && !is_word_byte(next)
        && start
            .iter()
            .all(|&byte| is_base64(byte) || b"_-".contains(&byte))
        && looks_generated(start)
}

fn common_length(one: &[u8], other: &[u8]) -> usize {
    one.iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}

/// The form's byte at `offset` is at `position`, and line breaks may fall anywhere in it.
fn find_wrapped(scan: &mut Scan, form: &Form, position: usize, offset: usize) {
    let text = scan.text;
    let Some(start) = match_backwards(text, position, &form.bytes[..offset]) else {
        return;
    };
    let (mut end, mut rest) = (position, &form.bytes[offset..]);
    loop {
        let length = common_length(&text[end..], rest);
        (end, rest) = (end + length, &rest[length..]);
        let next = after_line_break(text, end);
        if rest.is_empty() || next == end {
            break;
        }
        if scan.must_wait(start, next) {
            return;
        }
        if byte_at(text, next) != rest[0] {
            break;
        }
        end = next;
    }
    let matched = form.bytes.len() - rest.len();
    if rest.is_empty()
        || end == text.len()
        || (matched >= 2 * TELLING_START && !is_base64(byte_at(text, end)))
    {
        // The value's last bits share a character with what follows, which is often just a newline.
        let tail = skip(&text[..text.len().min(end + 4)], end, is_base64);
        let padded = skip(text, tail, |byte| byte == b'=');
        scan.found(
            RULE,
            Kind::Value,
            start,
            start..if is_base64(byte_at(text, padded)) {
                end
            } else {
                padded
            },
        );
    }
}

/// Where `head` starts, if it ends at `end`. It may start on the row before.
fn match_backwards(text: &[u8], end: usize, head: &[u8]) -> Option<usize> {
    let here = text[..end]
        .iter()
        .rev()
        .zip(head.iter().rev())
        .take_while(|(one, other)| one == other)
        .count();
    let (start, earlier) = (end - here, &head[..head.len() - here]);
    if earlier.is_empty() {
        return Some(start);
    }
    let indent = skip_back(text, start, 64, is_blank);
    if byte_before(text, indent) != b'\n' || indent == 0 {
        let escaped = text[..start].strip_suffix(b"\\n")?;
        return escaped.strip_suffix(earlier).map(<[u8]>::len);
    }
    // Only a row is sure to be still held back, and only its own start tells whether a line is one.
    let previous = &text[line_start(text, indent - 1)..indent];
    let is_row = rows::start_before(previous, previous.len()) == 0;
    text[..indent]
        .trim_ascii_end()
        .strip_suffix(earlier)
        .map(<[u8]>::len)
        .filter(|_| is_row)
}

fn after_line_break(text: &[u8], position: usize) -> usize {
    let breaks = ["\n", "\r\n", "\\n", "\\r\\n"];
    let found = breaks
        .iter()
        .find(|line_break| text[position..].starts_with(line_break.as_bytes()));
    found.map_or(position, |line_break| {
        skip(text, position + line_break.len(), is_blank)
    })
}
