//! Kubernetes Secrets, in YAML or JSON: every entry of their data is secret, whatever its name.

use std::ops::Range;

use aioson_text::{byte_at, byte_before, is_blank, is_line_end, line_before, next_line, skip};
use memchr::memmem;

use super::name::{REACH, is_name_byte};
use super::value;
use crate::context::awaited::{Awaited, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::{ContextScan, Read};
use crate::shape::{decoded_text, has_both_cases, is_base64, is_generated};

pub const TRIGGERS: &[(&str, Read)] = &[
    ("kind: secret", at_kind),
    ("kind\": \"secret\"", at_kind),
    ("data:", at_data),
    ("data\": {", at_data),
    ("data\":{", on_one_line),
];

/// A line of YAML or of indented JSON.
struct Field<'a> {
    /// How far in its name starts. The dash of a list's item counts as indent.
    depth: usize,
    name: &'a [u8],
    value: Range<usize>,
}

impl<'a> Field<'a> {
    fn of(text: &'a [u8], line: Range<usize>) -> Option<Self> {
        let text = &text[..line.end];
        let indent_end = skip(text, line.start, |byte| b" -+".contains(&byte));
        let start = skip(text, indent_end, |byte| byte == b'"');
        let end = skip(text, start, is_name_byte);
        let colon = skip(text, end, |byte| byte == b'"');
        let value = skip(text, colon + 1, |byte| byte == b' ');
        (end > start && byte_at(text, colon) == b':').then(|| Self {
            depth: indent_end - line.start,
            name: &text[start..end],
            value: unquoted(text, value..line.end),
        })
    }

    fn holds_data(&self) -> bool {
        matches!(self.name, b"data" | b"stringData")
    }
}

fn unquoted(text: &[u8], value: Range<usize>) -> Range<usize> {
    match text[value.clone()] {
        [b'"' | b'\'', .., b'"' | b'\''] => value.start + 1..value.end - 1,
        [b'"', .., b'"', b','] => value.start + 1..value.end - 2,
        _ => value,
    }
}

/// The field whose name holds `position`, if it is the first thing on its line.
fn field_around<'a>(reading: &ContextScan<'a>, position: usize) -> Option<(usize, Field<'a>)> {
    const DEEPEST: usize = 32;
    let before = line_before(reading.text(), position, DEEPEST);
    let is_first =
        before.len() < DEEPEST && before.iter().all(|byte| b" -+\"string".contains(byte));
    let start = position - before.len();
    let field = Field::of(reading.text(), is_first.then(|| reading.line_from(start))?)?;
    Some((start, field))
}

/// People write the kind first.
fn at_kind(reading: &mut ContextScan, position: usize) {
    if let Some((_, field)) = field_around(reading, position)
        && reading.text()[field.value] == *b"Secret"
    {
        let (depth, in_data) = (field.depth, false);
        reading.expect(
            &Cue::keyless(field.name, position),
            Awaited::Manifest { depth, in_data },
        );
    }
}

pub fn read_line(
    reading: &mut ContextScan,
    line: Range<usize>,
    depth: usize,
    in_data: bool,
) -> LineOutcome {
    let text = reading.text();
    let goes_on = LineOutcome::Next(Awaited::Manifest { depth, in_data });
    let is_rest_of_a_line = !is_line_end(byte_before(text, line.start));
    let Some(field) = Field::of(text, line.clone()).filter(|_| !is_rest_of_a_line) else {
        // A line of a block of text, or the rest of one that was too long to hold.
        let start = skip(&text[..line.end], line.start, is_blank);
        if !is_rest_of_a_line && start - line.start <= depth {
            return if text[line] == *b"---" {
                LineOutcome::Done
            } else {
                LineOutcome::NotYet
            };
        }
        if in_data && byte_at(text, start) != b'#' {
            let cue = Cue::keyless(b"data", line.start);
            reading.offer(&cue, Layout::Manifest, Value::quoted(start..line.end));
        }
        return goes_on;
    };
    let starts_an_item = text[line.start..line.start + field.depth].ends_with(b"- ");
    if field.depth < depth || (field.depth == depth && (starts_an_item || field.name == b"kind")) {
        return LineOutcome::Done;
    }
    if field.depth == depth {
        let in_data = field.holds_data();
        return LineOutcome::Next(Awaited::Manifest { depth, in_data });
    }
    if in_data {
        let cue = Cue::keyless(field.name, line.start);
        reading.offer(&cue, Layout::Manifest, Value::quoted(field.value));
    }
    goes_on
}

/// kubectl sorts the fields, so the data is held back until the kind that follows it is known.
fn at_data(reading: &mut ContextScan, position: usize) {
    let text = reading.text();
    if !is_line_end(byte_at(
        text,
        skip(text, position + "data".len(), |byte| {
            b"\": {".contains(&byte)
        }),
    )) {
        return;
    }
    let Some((start, data)) = field_around(reading, position).filter(|(_, it)| it.holds_data())
    else {
        return;
    };
    let is_plain = data.name == b"stringData";
    let (mut line, mut has_secret_look) = (next_line(text, start), is_plain);
    let is_a_secret = loop {
        if reading.scan.must_wait(start, line) {
            return;
        }
        let row = reading.line_from(line);
        let is_cut = next_line(text, line) == text.len() && !text.ends_with(b"\n");
        let indent = skip(&text[row.clone()], 0, |byte| b" -+".contains(&byte));
        match Field::of(text, row.clone()) {
            _ if is_plain && line < text.len() && (indent > data.depth || row.is_empty()) => {}
            Some(entry)
                if entry.depth > data.depth && is_encoded(&text[entry.value.clone()], is_cut) =>
            {
                has_secret_look |= is_surely_encoded(&text[entry.value]);
            }
            Some(field) if field.depth == data.depth && field.name == b"immutable" => {}
            Some(field) if field.depth == data.depth && text[field.value.clone()] == *b"Secret" => {
                break true;
            }
            None if text[row].trim_ascii_start() == b"}," => {}
            // The text ended, or was too long to hold, before its kind came.
            _ if is_cut || line == text.len() => break has_secret_look,
            _ => return,
        }
        line = next_line(text, line);
    };
    if is_a_secret {
        let (depth, in_data) = (data.depth, true);
        reading.expect(
            &Cue::keyless(data.name, position),
            Awaited::Manifest { depth, in_data },
        );
    }
}

fn is_encoded(value: &[u8], is_cut: bool) -> bool {
    let is_spelt = |byte: &u8| is_base64(*byte) || *byte == b'=' || (is_cut && *byte == b'"');
    (is_cut || value.len().is_multiple_of(4)) && value.iter().all(is_spelt)
}

/// `aHVudGVyMg==`, as opposed to `true`, a number or a digest, which are of base64's alphabet too.
fn is_surely_encoded(value: &[u8]) -> bool {
    has_both_cases(value)
        && (value.ends_with(b"=") || is_generated(value) || decoded_text(value).is_some())
}

/// `{"data":{"name":"value"},"kind":"Secret"}`, as in an annotation or the API's reply.
fn on_one_line(reading: &mut ContextScan, position: usize) {
    const KIND: &[u8] = b"\"kind\":\"Secret\"";
    let text = reading.text();
    if !text[..position].ends_with(b"\"") && !text[..position].ends_with(b"\"string") {
        return;
    }
    let first = position + "data\":{".len();
    let end = skip(text, first, |byte| {
        !b"{}".contains(&byte) && !is_line_end(byte)
    });
    let is_kind_after = text[end..]
        .strip_prefix(b"},")
        .is_some_and(|rest| rest.starts_with(KIND));
    if !is_kind_after && memmem::find(line_before(text, position, 4 * REACH), KIND).is_none() {
        return;
    }
    let text = &text[..end];
    let mut at = first;
    while byte_at(text, at) == b'"' {
        let name = at + 1..skip(text, at + 1, is_name_byte);
        let is_a_string = text[name.end..].starts_with(b"\":\"");
        let opening = name.end + "\":".len();
        let Some(string) = is_a_string.then(|| value::quoted(text, opening)).flatten() else {
            return;
        };
        at = string.end + "\",".len();
        reading.offer(
            &Cue::keyless(&text[name], position),
            Layout::Manifest,
            Value::quoted(string),
        );
    }
}
