//! Joins the kept parts of a text with markers that count what lies between them.

use std::ops::Range;

use aioson_text::mask::mask_around;
use aioson_text::{floor_char, into_string};

use serde::Serialize;

use crate::clean::Cleaner;
use crate::retained::{Retained, count_line_ends};

const LONGEST_LABEL: usize = 120;
/// Where the lines of a gap are longer than this on average, their numbers would not help a reader.
const LONGEST_USEFUL_LINE: u64 = 4096;

pub struct Summary {
    pub text: String,
    /// The sum of the markers' counts. 0 if all of it fitted.
    pub omitted: u64,
    /// If the text was cut for an agent, who may ask for its last lines instead.
    pub last_lines: Option<LastLines>,
}

impl Summary {
    pub(crate) fn whole(text: Vec<u8>) -> Self {
        Self {
            text: into_string(text),
            omitted: 0,
            last_lines: None,
        }
    }
}

/// As much of a text's end as fits in the budget.
#[derive(Serialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LastLines {
    pub text: String,
    pub lines_before: u64,
    pub bytes_before: u64,
}

impl LastLines {
    pub(crate) fn of(text: &Retained, end: Range<u64>) -> Self {
        Self {
            lines_before: LineCounter::default().advance(text, end.start),
            bytes_before: end.start,
            text: into_string(text.get(end).to_vec()),
        }
    }
}

/// How many line ends and bytes of a stream come before the part of it that is summarized.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub lines: u64,
    pub bytes: u64,
}

/// How the gaps of one summary are marked.
#[derive(Clone, Copy)]
pub struct Markers<'a> {
    /// For the first marker only.
    pub label: &'a str,
    /// There if markers say where their gaps are.
    pub origin: Option<Origin>,
}

impl Markers<'_> {
    /// The most that the first marker can take.
    pub fn first_cost(self, text: &Retained) -> usize {
        // No line's number is larger than a byte's.
        let place = self.origin.map(|origin| {
            let last = origin.bytes + text.length + 1;
            format!("bytes {last}-{last}, ")
        });
        self.marker(place, text.length).len()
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
                let place =
                    (self.origin).map(|it| it.place(text, position..range.start, &mut lines));
                summary.extend(self.marker(place, gap).bytes());
                self.label = "";
                omitted += gap;
            }
            summary.extend(text.get(range.clone()));
            position = range.end;
        }
        Summary {
            omitted,
            ..Summary::whole(summary)
        }
    }

    fn marker(self, place: Option<String>, omitted: u64) -> String {
        let place = place.unwrap_or_default();
        let label = match self.label {
            "" => String::new(),
            label => format!(" ({label})"),
        };
        format!("\n\n[... {place}{omitted} bytes omitted{label} ...]\n\n")
    }
}

impl Origin {
    /// `lines 76-310, `, or `bytes 1200-98000, ` inside a long line. Both count from 1, and include the last.
    fn place(self, text: &Retained, gap: Range<u64>, lines: &mut LineCounter) -> String {
        let first = self.lines + 1 + lines.advance(text, gap.start);
        let last = self.lines + 1 + lines.advance(text, gap.end - 1);
        let is_line_start = |at: u64| at == 0 || text.get(at - 1..at) == b"\n";
        let is_inside_line = first == last && !(is_line_start(gap.start) && is_line_start(gap.end));
        if is_inside_line || (gap.end - gap.start) / (last - first + 1) > LONGEST_USEFUL_LINE {
            format!(
                "bytes {}-{}, ",
                self.bytes + gap.start + 1,
                self.bytes + gap.end
            )
        } else {
            format!("lines {first}-{last}, ")
        }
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
    &text[..mask_around(text.as_bytes(), end).map_or(end, |mask| mask.start)]
}
