//! From a key to its value: tries each way in which the two may be tied, the closest first.

use aioson_text::{byte_at, is_line_end, skip};

use super::joint::{self, Joint};
use super::name::{Name, name_end};
use super::{markup, nearby, next_line, table, value};
use crate::context::awaited::Awaited;
use crate::context::candidate::{Layout, Value};
use crate::context::context_scan::ContextScan;
use crate::context::key::Strength;

/// `stem` is somewhere inside what may be a key.
pub fn at_key(reading: &mut ContextScan, stem: usize) {
    let text = reading.text();
    if stem < reading.key_end {
        return;
    }
    reading.key_end = name_end(text, stem);
    let Some(name) = Name::around(text, stem, reading.key_end, &mut reading.keys) else {
        return;
    };
    if is_part_of_an_address(&name) || markup::read(reading, &name) {
        return;
    }
    let joint = joint::after(text, &name);
    if joint.is_some_and(|joint| after_joint(reading, &name, joint)) {
        return;
    }
    if name
        .cue
        .key
        .is_some_and(|key| key.strength == Strength::Faint)
    {
        return;
    }
    let assigned = joint.filter(|joint| !matches!(joint.layout, Layout::Directive | Layout::Flag));
    if let Some(joint) = assigned {
        nearby::after_user(reading, &name.cue, Layout::Sentence, joint.value);
    } else {
        table::at_header(reading, &name);
        markup::at_name_of_pair(reading, &name);
        nearby::in_sentence(reading, &name);
    }
    nearby::in_code(reading, &name, assigned);
    next_line::expect_value(reading, &name, assigned);
}

/// `AWS::IAM::AccessKey` is a type, and `//token:` is a URL's user, which `url` reads.
fn is_part_of_an_address(name: &Name) -> bool {
    name.cue.before.ends_with(b"::") || name.cue.before.ends_with(b"://")
}

/// Says whether the value was masked, or is sure to be on the lines to come.
fn after_joint(reading: &mut ContextScan, name: &Name, joint: Joint) -> bool {
    let text = reading.text();
    if let Some(awaited) = on_later_lines(text, name, joint) {
        reading.expect(&name.cue, awaited);
        return true;
    }
    if !value::offer(reading, &name.cue, joint.layout, joint.value) {
        return false;
    }
    // A plan shows a change as `"old" -> "new"`, and Go sets two at once: `old, password := "a", "b"`.
    let sets_several = joint.layout == Layout::Spaced && name.cue.before.ends_with(b", ");
    let between: &[u8] = if sets_several { b"\", " } else { b"\" -> " };
    let end = reading
        .scan
        .findings
        .last()
        .map_or(0, |finding| finding.secret.end);
    if text[end..].starts_with(between)
        && value::opens_quote(text, end + between.len())
        && let Some(new) = value::quoted(text, end + between.len())
    {
        reading.offer(&name.cue, joint.layout, Value::quoted(new));
    }
    true
}

fn on_later_lines(text: &[u8], name: &Name, joint: Joint) -> Option<Awaited> {
    let after = |wanted: fn(u8) -> bool| byte_at(text, skip(text, joint.value + 1, wanted));
    match byte_at(text, joint.value) {
        b'|' | b'>' if joint.layout == Layout::Colon => {
            let is_block = is_line_end(after(|byte| {
                b"-+ ".contains(&byte) || byte.is_ascii_digit()
            }));
            let depth = name.cue.before.len();
            is_block.then_some(Awaited::Block { depth })
        }
        b'\\' if is_line_end(byte_at(text, joint.value + 1)) => Some(match joint.layout {
            Layout::Flag => Awaited::FlagValue,
            _ => Awaited::Value,
        }),
        _ => None,
    }
}
