//! Values that are on the lines after their key.

use std::ops::Range;

use aioson_text::{byte_at, contains, is_blank, is_line_end, skip};

use super::joint::{Joint, after_blanks};
use super::name::{LONGEST_NAME, Name, is_name_byte};
use super::reach::skip_ahead;
use super::{markup, value};
use crate::context::awaited::{Awaited, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::ContextScan;
use crate::context::key::Strength;

/// Notes what to expect if the line ends before any value: `key:`, `key = (`, `"key": [`, `- --key`.
pub fn expect_value(reading: &mut ContextScan, name: &Name, assigned: Option<Joint>) {
    let text = reading.text();
    let ends_line = |position| is_line_end(byte_at(text, after_blanks(text, position)));
    let Some(joint) = assigned else {
        let after = name.after + usize::from(byte_at(text, name.after) == b',');
        if !ends_line(after) {
            return;
        }
        let is_a_heading = !name.cue.before.trim_ascii().contains(&b' ')
            && name
                .cue
                .before
                .iter()
                .all(|byte| byte.is_ascii_alphabetic() || is_blank(*byte))
            && name
                .cue
                .key
                .is_some_and(|key| key.strength == Strength::Strong);
        if name.dashes > 0 && is_list_item(name.cue.before) {
            reading.expect(&name.cue, Awaited::FlagValue);
        } else if is_a_heading {
            reading.expect(&name.cue, Awaited::Value);
        }
        return;
    };
    let wrapper_end = skip_ahead(text, joint.value, LONGEST_NAME, is_name_byte);
    let awaits_a_value = match &text[joint.value..] {
        [b'{', ..] => return markup::expect_sibling(reading, &name.cue, joint.value + 1),
        [b'<', b'<', ..] | [b'"', b'"', b'"', ..] => true,
        _ if b"([".contains(&byte_at(text, wrapper_end)) => ends_line(wrapper_end + 1),
        // An empty variable has no value.
        _ => ends_line(joint.value) && matches!(joint.layout, Layout::Colon | Layout::Spaced),
    };
    if awaits_a_value {
        reading.expect(&name.cue, Awaited::Value);
    }
}

/// Whether `before` is all that precedes an item of a list in YAML or JSON.
pub fn is_list_item(before: &[u8]) -> bool {
    let marks = before.trim_ascii_start();
    (marks.starts_with(b"- ") || marks.starts_with(b"\"") || marks.starts_with(b"'"))
        && marks.iter().all(|byte| b"- \"'".contains(byte))
}

/// Where the item starts, and whether a dash marks it as one.
pub fn item_start(text: &[u8], line: &Range<usize>) -> (usize, bool) {
    let start = skip(&text[..line.end], line.start, is_blank);
    match text[start..line.end].starts_with(b"- ") {
        true => (start + "- ".len(), true),
        false => (start, false),
    }
}

pub fn read_value(reading: &mut ContextScan, cue: &Cue, line: Range<usize>) -> LineOutcome {
    let text = reading.text();
    let (mut start, is_item) = item_start(text, &line);
    let row = &text[start..line.end];
    if !row.iter().any(u8::is_ascii_alphanumeric) {
        let is_closed = row.iter().any(|byte| b")]}".contains(byte));
        return if is_closed {
            LineOutcome::Done
        } else {
            LineOutcome::NotYet
        };
    }
    // PHP's `var_dump` is the only one to put a size first.
    if !row.starts_with(b"string(") && !value::is_quoted(text, start) {
        let is_a_field =
            contains(row, ": ") || contains(row, " = ") || row.ends_with(b":") || row[0] == b'<';
        let is_a_pair = row[..row.len().saturating_sub("==".len())].contains(&b'=');
        if is_a_field || is_a_pair {
            return LineOutcome::Done;
        }
        let is_masked = reading.offer(cue, Layout::NextLine, Value::bare(start..line.end));
        return if is_masked && is_item {
            LineOutcome::Next(Awaited::Value)
        } else {
            LineOutcome::Done
        };
    }
    let Some(string) = value::read(&text[..line.end], cue, Layout::NextLine, start) else {
        return LineOutcome::Done;
    };
    start = line.end.min(string.range.end + 1);
    let is_a_label = text[start..line.end].trim_ascii_start().starts_with(b":");
    if !is_a_label
        && reading.offer(cue, Layout::NextLine, string)
        && (is_item || row.ends_with(b","))
    {
        return LineOutcome::Next(Awaited::Value);
    }
    LineOutcome::Done
}

pub fn read_flag_value(reading: &mut ContextScan, cue: &Cue, line: Range<usize>) -> LineOutcome {
    let (start, _) = item_start(reading.text(), &line);
    let is_a_flag = matches!(
        reading.text()[start..line.end],
        [] | [b'"' | b'\'', b'-', ..]
    );
    if !is_a_flag {
        value::offer(reading, cue, Layout::Flag, start);
    }
    LineOutcome::Done
}

pub fn read_form_value(reading: &mut ContextScan, cue: &Cue, line: Range<usize>) -> LineOutcome {
    if line.is_empty() || reading.text()[line.clone()].starts_with(b"Content-") {
        return LineOutcome::NotYet;
    }
    reading.offer(cue, Layout::Enclosed, Value::quoted(line));
    LineOutcome::Done
}

/// Any prefix is as wide on a block's lines as on its key's.
pub fn read_block(
    reading: &mut ContextScan,
    cue: &Cue,
    line: Range<usize>,
    depth: usize,
) -> LineOutcome {
    let text = reading.text();
    if line.len() <= depth || !is_blank(text[line.start + depth]) {
        return LineOutcome::Done;
    }
    let row = skip(text, line.start + depth, is_blank)..line.end;
    // A key between fences has its own rule, and a description or a document is not a value.
    if text[row.clone()].starts_with(b"-----")
        || !reading.offer(cue, Layout::Enclosed, Value::quoted(row))
    {
        return LineOutcome::Done;
    }
    LineOutcome::Next(Awaited::Block { depth })
}
