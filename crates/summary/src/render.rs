//! Joins the kept parts of a text with markers that count what lies between them.

use std::ops::Range;

use super::retained::Retained;
use super::{Cleaner, Summary};
use aioson_text::MASK;
use aioson_text::{floor_char, into_string};

const LONGEST_LABEL: usize = 120;

/// `kept` is in order, from the text's start to its end. Only the first marker has the label.
pub fn render(text: &Retained, kept: &[Range<u64>], mut label: &str) -> Summary {
    let mut summary = Vec::new();
    let (mut position, mut omitted) = (0, 0);
    for part in kept {
        if part.start > position {
            summary.extend(marker(part.start - position, std::mem::take(&mut label)).bytes());
            omitted += part.start - position;
        }
        summary.extend(text.get(part.clone()));
        position = part.end;
    }
    Summary {
        text: into_string(summary),
        omitted,
    }
}

pub fn marker(omitted: u64, label: &str) -> String {
    if label.is_empty() {
        format!("\n\n[... {omitted} bytes omitted ...]\n\n")
    } else {
        format!("\n\n[... {omitted} bytes omitted ({label}) ...]\n\n")
    }
}

/// `intent` as a marker shows it: cleaned, on one line, and short.
pub fn label(intent: &str) -> String {
    let lines: Vec<_> = intent
        .split(['\n', '\r', '\u{2028}', '\u{2029}'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let (mut cleaner, mut label) = (Cleaner::default(), Vec::new());
    cleaner.push(lines.join(" ").as_bytes(), &mut label);
    cleaner.finish(&mut label);
    let label = into_string(label);
    shorten(&label, LONGEST_LABEL).to_owned()
}

/// The first `limit` bytes, or fewer so as not to end inside a character or a mask.
pub fn shorten(text: &str, limit: usize) -> &str {
    let end = floor_char(text.as_bytes(), limit.min(text.len()));
    let mut masks = text
        .match_indices(MASK)
        .map(|(start, _)| start)
        .take_while(|&start| start < end);
    &text[..masks.find(|start| end < start + MASK.len()).unwrap_or(end)]
}
