//! Elements, encoded quotes, and pairs in which the key is itself a value.

use std::ops::Range;

use aioson_text::{
    ByteSet, byte_at, contains, ends_ignoring_case, is_line_end, line_before, skip, skip_back,
    starts_ignoring_case,
};

use super::joint::after_blanks;
use super::name::{LONGEST_NAME, Name, REACH, is_name_byte};
use super::reach::skip_ahead;
use super::value::{self, JUDGED};
use crate::context::awaited::{Awaited, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::ContextScan;

/// How HTML, URLs, JSON and CSV write a quote inside a string.
const ENCODED_QUOTES: [&str; 7] = [
    "&quot;", "&#34;", "&#39;", "&#x27;", "%22", "\\u0022", "\"\"",
];
/// After the field that holds a key, these hold its value.
const VALUE_FIELDS: [&str; 2] = ["value", "default"];
const VALUE_TAGS: [&str; 3] = ["<value>", "<string>", "<td>"];
/// These start the next pair.
const NAME_FIELDS: [&str; 5] = ["name:", "name\"", "<key>", "<name>", "<tr"];

/// Says whether the key is in markup, which leaves no other way to read it.
pub fn read(reading: &mut ContextScan, name: &Name) -> bool {
    match byte_at(reading.text(), name.end) {
        b'>' | b' ' if is_tag(name.cue.before) => {
            in_element(reading, name);
            true
        }
        b'&' | b'%' | b'\\' | b'"' => in_encoded_quotes(reading, name),
        _ => false,
    }
}

/// Whether a tag's name comes next, perhaps after a namespace.
fn is_tag(before: &[u8]) -> bool {
    const LONGEST_NAMESPACE: usize = 16;
    let start = before.strip_suffix(b":").map_or(before.len(), |rest| {
        skip_back(rest, rest.len(), LONGEST_NAMESPACE, is_name_byte)
    });
    before[..start].ends_with(b"<")
}

/// `<password>value</password>`, perhaps with attributes or CDATA.
fn in_element(reading: &mut ContextScan, name: &Name) {
    const CDATA: &[u8] = b"<![CDATA[";
    let text = reading.text();
    let near = &text[..text.len().min(name.end + REACH)];
    let tag_end = skip(near, name.end, |byte| !b">\n".contains(&byte));
    if byte_at(text, tag_end) != b'>' {
        return;
    }
    let start = tag_end + 1;
    if text[start..].starts_with(CDATA) {
        let start = start + CDATA.len();
        let end = skip_ahead(text, start, JUDGED, |byte| {
            byte != b']' && !is_line_end(byte)
        });
        reading.offer(&name.cue, Layout::Enclosed, Value::quoted(start..end));
    } else if is_line_end(byte_at(text, start)) {
        reading.expect(&name.cue, Awaited::Value);
    } else {
        offer_content(reading, &name.cue, start);
    }
}

fn offer_content(reading: &mut ContextScan, cue: &Cue, start: usize) {
    let text = reading.text();
    let end = skip(text, start, |byte| byte != b'<' && !is_line_end(byte));
    if text[end..].starts_with(b"</") {
        reading.offer(cue, Layout::Enclosed, Value::quoted(start..end));
    }
}

/// JSON inside HTML, a URL, CSV or another string: `&quot;password&quot;:&quot;value&quot;`.
fn in_encoded_quotes(reading: &mut ContextScan, name: &Name) -> bool {
    let text = reading.text();
    let text = &text[..text.len().min(name.end + 2 * JUDGED)];
    let past = |position: usize, options: &[&str]| {
        let found = options
            .iter()
            .find(|it| starts_ignoring_case(&text[position..], it));
        found.map(|it| position + it.len())
    };
    let Some(quote) = past(name.end, &ENCODED_QUOTES).map(|end| &text[name.end..end]) else {
        return false;
    };
    let start = past(name.end + quote.len(), &[":", "=", "%3A"])
        .map(|joint_end| past(joint_end, &[" ", "%20", "+"]).unwrap_or(joint_end))
        .and_then(|opening| past(opening, &ENCODED_QUOTES));
    let Some(start) = start else {
        return false;
    };
    let may_hold = |byte: u8| !is_line_end(byte) && (byte != b'"' || quote == b"\"\"");
    let rest = &text[start..skip(text, start, may_hold)];
    if let Some(length) = rest.windows(quote.len()).position(|it| it == quote) {
        reading.offer(
            &name.cue,
            Layout::Enclosed,
            Value::quoted(start..start + length),
        );
    }
    true
}

/// In `name: DB_PASSWORD`, `key="ApiKey"` and `variable "token" {`, the secret is in a sibling field.
pub fn at_name_of_pair(reading: &mut ContextScan, name: &Name) {
    let text = reading.text();
    let opens_a_block = name.cue.quoted && text[name.after..].starts_with(b" {");
    if opens_a_block {
        return expect_sibling(reading, &name.cue, name.after + " {".len());
    }
    if !is_name_of_pair(name.cue.before) {
        return;
    }
    if contains(name.cue.before, "form-data;") {
        reading.expect(&name.cue, Awaited::FormValue);
    } else if byte_at(text, name.after) == b'>'
        && byte_at(text, name.after + 1) > b' '
        && text[name.after + 1] != b'<'
    {
        // `<string name="api_key">value</string>`
        offer_content(reading, &name.cue, name.after + 1);
    } else if !in_field_before(reading, &name.cue) {
        expect_sibling(reading, &name.cue, name.after);
    }
}

/// `{"value": "secret", "name": "DB_PASSWORD"}`. Says whether the object has such a field.
fn in_field_before(reading: &mut ContextScan, cue: &Cue) -> bool {
    const FIELD: &[u8] = b"\"value\":";
    let Some(field) = memchr::memmem::rfind(cue.before, FIELD) else {
        return false;
    };
    let (text, line) = (reading.text(), cue.start - cue.before.len());
    let opening = after_blanks(text, line + field + FIELD.len());
    let string =
        value::opens_quote(text, opening).then(|| value::quoted(&text[..cue.start], opening));
    match string.flatten() {
        Some(string) if !text[string.end..cue.start].contains(&b'}') => {
            reading.offer(cue, Layout::Enclosed, Value::quoted(string));
            true
        }
        _ => false,
    }
}

fn is_name_of_pair(before: &[u8]) -> bool {
    const LONGEST_JOINT: usize = 8;
    static PATH: ByteSet = ByteSet::alphanumerics_and(b"_-.:/");
    static JOINT: ByteSet = ByteSet::of(b"\"'\\:= >");
    let path = skip_back(before, before.len(), LONGEST_NAME, |byte| PATH.has(byte));
    let joint = skip_back(before, path, LONGEST_JOINT, |byte| JOINT.has(byte));
    let is_field = |name: &&str| ends_ignoring_case(&before[..joint], name);
    before[joint..path].iter().any(|byte| b":=>".contains(byte))
        && ["name", "key", "<th", "<td"].iter().any(is_field)
}

pub fn expect_sibling(reading: &mut ContextScan, cue: &Cue, start: usize) {
    let text = reading.text();
    let end = skip_ahead(text, start, REACH, |byte| byte != b'\n');
    let progress = read_sibling(reading, cue, start..end);
    if matches!(progress, LineOutcome::NotYet) && byte_at(text, end) == b'\n' {
        reading.expect(cue, Awaited::Sibling);
    }
}

pub fn read_sibling(reading: &mut ContextScan, cue: &Cue, line: Range<usize>) -> LineOutcome {
    let text = reading.text();
    for at in line.start..line.end.min(line.start + REACH) {
        let rest = &text[at..line.end];
        if !b"{}/<nNvVd".contains(&rest[0]) {
            continue;
        }
        let find = |options: &[&'static str]| {
            options
                .iter()
                .copied()
                .find(|it| starts_ignoring_case(rest, it))
        };
        if b"{}".contains(&rest[0]) || rest.starts_with(b"/>") || find(&NAME_FIELDS).is_some() {
            return LineOutcome::Done;
        }
        if let Some(tag) = find(&VALUE_TAGS) {
            // On a line of its own, a cell that names a secret may be any of its row's.
            if tag == "<td>" && cue.start == line.start {
                let start = at + tag.len();
                let end = skip(&text[..line.end], start, |byte| byte != b'<');
                reading.offer(cue, Layout::NextLine, Value::bare(start..end));
                return LineOutcome::Done;
            }
            offer_content(reading, cue, at + tag.len());
            return LineOutcome::Done;
        }
        let Some(field) = find(&VALUE_FIELDS) else {
            continue;
        };
        let joint = skip(&text[..line.end], at + field.len(), |byte| {
            b"\"'\\ ".contains(&byte)
        });
        if b":=".contains(&byte_at(text, joint)) {
            let before = line_before(text, at, REACH);
            let cue = Cue {
                before,
                quoted: false,
                ..*cue
            };
            value::offer(reading, &cue, Layout::Colon, after_blanks(text, joint + 1));
            return LineOutcome::Done;
        }
    }
    LineOutcome::NotYet
}
