//! Cuts the retained text into lines, and finds out once what there is to know about each.

use std::cell::OnceCell;
use std::ops::Range;

use aioson_text::mask::LONGEST_MASK;
use aioson_text::{byte_before, next_line};

use super::counts::Counts;
use super::line_kind::{self, Place};
use super::severity::Severity;
use super::template::{self, Likeness};
use super::{signs, weights};
use crate::ends::cut_before;
use crate::retained::{Retained, Segment, count_line_ends};

/// A long line is ranked in pieces, so that one cannot take the whole budget.
const PIECES_IN_BUDGET: usize = 4;
const SHORTEST_PIECE: usize = 80;
const LONGEST_PIECE: usize = 400;

/// A line that is not blank, or a piece of a long one. These take as much memory as their text, so
/// their fields are small.
pub struct Line<'a> {
    start: u64,
    pub length: u16,
    pub message: &'a [u8],
    pub severity: Option<Severity>,
    pub likeness: Likeness,
    /// How many lines have its template, up to 255.
    pub repeats: u8,
    /// How many have its outline, likewise.
    outline_repeats: u8,
    pub is_passing: bool,
    follows: Follows,
    role: OnceCell<Role>,
}

/// What is just before a line.
#[derive(Clone, Copy, PartialEq)]
enum Follows {
    LineEnd,
    /// An earlier piece of the same line.
    Piece,
    /// Text that was not retained.
    Gap,
}

/// What a line would add to a failure near it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Heading,
    OwnPlace,
    LibraryPlace,
    PointedAt,
    SourceExcerpt,
    Values,
    Other,
}

impl Line<'_> {
    pub fn range(&self) -> Range<u64> {
        self.start..self.start + u64::from(self.length)
    }

    pub fn follows_gap(&self) -> bool {
        self.follows == Follows::Gap
    }

    /// Whether it is a further piece of the line before it.
    pub fn continues(&self) -> bool {
        self.follows == Follows::Piece
    }

    pub fn is_at_least(&self, severity: Severity) -> bool {
        self.severity >= Some(severity)
    }

    /// A pass, or one of many alike that report no failure.
    pub fn is_routine(&self) -> bool {
        let is_common = self.repeats > weights::ROUTINE_REPEATS;
        (self.is_passing || is_common) && !self.is_at_least(Severity::Diagnostic)
    }

    /// One of many that start alike and report nothing, such as `Compiling serde`.
    pub fn is_listed(&self) -> bool {
        self.outline_repeats > weights::ROUTINE_REPEATS && self.severity.is_none()
    }

    /// Worked out on demand, since most lines are near no failure.
    pub fn role(&self) -> Role {
        *self
            .role
            .get_or_init(|| match line_kind::place(self.message) {
                _ if line_kind::is_heading(self.message) => Role::Heading,
                Some(Place::Own) => Role::OwnPlace,
                Some(Place::Library) => Role::LibraryPlace,
                None if line_kind::is_pointed_at(self.message) => Role::PointedAt,
                None if line_kind::is_source_excerpt(self.message) => Role::SourceExcerpt,
                None if line_kind::shows_values(self.message) => Role::Values,
                None => Role::Other,
            })
    }
}

pub fn read<'a>(text: &Retained<'a>, budget: usize) -> Vec<Line<'a>> {
    let longest = (budget / PIECES_IN_BUDGET).clamp(SHORTEST_PIECE, LONGEST_PIECE);
    // Enough for most texts, so that growing leaves no copies behind.
    let count =
        |segment: &Segment| count_line_ends(segment.text) as usize + segment.text.len() / longest;
    let mut lines = Vec::with_capacity(text.segments.iter().map(count).sum());
    for segment in &text.segments {
        read_segment(segment, segment.end() == text.length, longest, &mut lines);
    }
    clear_remarks_of_passes(&mut lines);
    let (mut templates, mut outlines) = (Counts::default(), Counts::default());
    for line in &lines {
        templates.add(line.likeness.template);
        outlines.add(line.likeness.outline);
    }
    let capped = |count| u8::try_from(count).unwrap_or(u8::MAX);
    for line in &mut lines {
        line.repeats = capped(templates.of(&line.likeness.template));
        line.outline_repeats = capped(outlines.of(&line.likeness.outline));
    }
    lines
}

/// Where failed tests are named, an indented `cart_test.go:54: seeded 656 rows` that leads to a pass
/// is only that test's log.
fn clear_remarks_of_passes(lines: &mut [Line]) {
    if !lines
        .iter()
        .any(|line| line.severity == Some(Severity::FailedTest))
    {
        return;
    }
    let mut leads_to_pass = false;
    for line in lines.iter_mut().rev() {
        let is_log = line_kind::indent(line.message) > 0 && !line.is_at_least(Severity::Error);
        leads_to_pass = line.is_passing || (leads_to_pass && is_log);
        if leads_to_pass && line.severity == Some(Severity::Diagnostic) {
            line.severity = None;
        }
    }
}

fn read_segment<'a>(
    segment: &Segment<'a>,
    ends_stream: bool,
    longest: usize,
    lines: &mut Vec<Line<'a>>,
) {
    let text = segment.text;
    let mut signs = signs::find(text).peekable();
    let (mut end, mut follows_gap) = (0, true);
    while end < text.len() {
        let start = end;
        end += piece_length(&text[start..], longest);
        let mut severity = None;
        while let Some(sign) = signs.next_if(|sign| sign.position < end) {
            severity = severity.max(sign.severity());
        }
        let piece = &text[start..end];
        // A segment begins and ends wherever it happened to be cut, even inside a character.
        let is_cut = (start == 0 && segment.start > 0) || (end == text.len() && !ends_stream);
        let message = line_kind::message(piece).trim_ascii_end();
        if is_cut || piece.trim_ascii().is_empty() {
            continue;
        }
        let severity = signs::with_diagnostic(severity, message);
        lines.push(Line {
            start: segment.start + start as u64,
            length: piece.len() as u16,
            message,
            severity,
            likeness: template::likeness(piece, severity),
            repeats: 0,
            outline_repeats: 0,
            is_passing: severity.is_none() && line_kind::is_passing(message),
            follows: match byte_before(text, start) {
                _ if follows_gap => Follows::Gap,
                b'\n' => Follows::LineEnd,
                _ => Follows::Piece,
            },
            role: OnceCell::new(),
        });
        follows_gap = false;
    }
}

/// Of the first line of `text`, or of its first piece.
fn piece_length(text: &[u8], longest: usize) -> usize {
    let ahead = &text[..text.len().min(longest + LONGEST_MASK)];
    match next_line(ahead, 0) {
        length if length <= longest => length,
        _ => cut_before(ahead, longest),
    }
}
