//! Joins the kept parts of a text with markers that count what lies between them.

use std::ops::{Range, RangeInclusive};

use aioson_text::{MASK, floor_char, into_string};

use crate::clean::Cleaner;
use crate::retained::{Retained, count_line_ends};

const LONGEST_LABEL: usize = 120;

pub struct Summary {
    pub text: String,
    /// The sum of the markers' counts. 0 if all of it fitted.
    pub omitted: u64,
}

/// How the gaps of one summary are marked.
#[derive(Clone, Copy)]
pub struct Markers<'a> {
    /// For the first marker only.
    pub label: &'a str,
    /// The number of the text's first line, if markers name the lines that they stand for.
    pub first_line: Option<u64>,
}

impl Markers<'_> {
    /// The most that the first marker can take.
    pub fn first_cost(self, text: &Retained) -> usize {
        let last_line = text.segment_at(text.length).lines_through();
        self.marker(text.length, last_line..=last_line).len()
    }

    /// The most that each further marker can take.
    pub fn further_cost(self, text: &Retained) -> usize {
        Self { label: "", ..self }.first_cost(text)
    }

    /// `kept` is in order, from the text's start to its end.
    pub fn render(mut self, text: &Retained, kept: &[Range<u64>]) -> Summary {
        let mut summary = Vec::new();
        let mut lines = LineCounter::default();
        let (mut position, mut omitted) = (0, 0);
        for range in kept {
            if range.start > position {
                let gap = range.start - position;
                let first = lines.advance(text, position);
                let last = lines.advance(text, range.start - 1);
                summary.extend(self.marker(gap, first..=last).bytes());
                self.label = "";
                omitted += gap;
            }
            summary.extend(text.get(range.clone()));
            position = range.end;
        }
        Summary {
            text: into_string(summary),
            omitted,
        }
    }

    /// `lines` are counted from 0.
    fn marker(self, omitted: u64, lines: RangeInclusive<u64>) -> String {
        let lines = match self.first_line {
            Some(first) => format!("lines {}-{}, ", first + lines.start(), first + lines.end()),
            None => String::new(),
        };
        let label = match self.label {
            "" => String::new(),
            label => format!(" ({label})"),
        };
        format!("\n\n[... {lines}{omitted} bytes omitted{label} ...]\n\n")
    }
}

/// Counts lines on from the last place that it was asked about, so that no text is counted twice.
#[derive(Default)]
struct LineCounter {
    position: u64,
    line: u64,
}

impl LineCounter {
    /// The line, from 0, of the retained byte at `position`.
    fn advance(&mut self, text: &Retained, position: u64) -> u64 {
        let segment = text.segment_at(position);
        if self.position < segment.start {
            (self.position, self.line) = (segment.start, segment.lines_before);
        }
        self.line += count_line_ends(text.get(self.position..position));
        self.position = position;
        self.line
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
    let label = into_string(label).replace('\n', " ");
    shorten(&label, LONGEST_LABEL).to_owned()
}

/// The first `limit` bytes, or fewer so as not to end inside a character or a mask.
pub fn shorten(text: &str, limit: usize) -> &str {
    let end = floor_char(text.as_bytes(), limit.min(text.len()));
    let cut_mask = text
        .match_indices(MASK)
        .map(|(start, _)| start)
        .take_while(|&start| start < end)
        .find(|start| end < start + MASK.len());
    &text[..cut_mask.unwrap_or(end)]
}
