//! The entries of a `.netrc`: `machine host login ann password secret`, on one line or on several.

use std::ops::Range;

use aioson_text::{byte_at, is_blank, is_line_end, skip};

use super::name::REACH;
use super::value;
use crate::context::awaited::{Awaited, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::{ContextScan, Read};

pub const TRIGGERS: &[(&str, Read)] = &[("machine ", at_entry), ("default login ", at_entry)];

fn at_entry(reading: &mut ContextScan, start: usize) {
    let text = reading.text();
    let cue = Cue::keyless(b"password", start);
    let near = &text[..text.len().min(start + 2 * REACH)];
    let first = start
        + if text[start] == b'd' {
            "default".len()
        } else {
            0
        };
    let line = first..skip(near, start, |byte| !is_line_end(byte));
    if let LineOutcome::Next(awaited) = read_line(reading, &cue, line) {
        reading.expect(&cue, awaited);
    }
}

/// Any word but the format's own ends the entry, so prose about a machine is left alone.
pub fn read_line(reading: &mut ContextScan, cue: &Cue, line: Range<usize>) -> LineOutcome {
    let text = &reading.text()[..line.end];
    let word_after = |position| {
        let start = skip(text, position, is_blank);
        start..skip(text, start, |byte| !is_blank(byte))
    };
    let mut position = line.start;
    loop {
        let field = word_after(position);
        let content = word_after(field.end);
        match &text[field] {
            [] if position > line.start => return LineOutcome::Next(Awaited::Netrc),
            b"machine" | b"login" | b"account" => position = content.end,
            b"password" => {
                let is_quoted = byte_at(text, content.start) == b'"';
                let quoted = is_quoted.then(|| value::quoted(text, content.start));
                let value = quoted.flatten().map_or(Value::bare(content), Value::quoted);
                reading.offer(cue, Layout::ProgramArgument, value);
                return LineOutcome::Done;
            }
            _ => return LineOutcome::Done,
        }
    }
}
