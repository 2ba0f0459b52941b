//! Scores each retained line by how much a reader who must fix a failure needs it.
//!
//! A line that announces a failure has a weight, which falls as its shape repeats. The lines around it get
//! a share of that weight, so every distinct failure is named before any is told at length.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::line_kind::{self, Place};
use super::severity::{self, Severity};
use crate::ends::cut_before;
use crate::retained::{Part, Retained};
use aioson_text::next_line;

/// A longer line is ranked in pieces, so that one cannot take the whole budget.
const LONGEST_PIECE: usize = 400;
const LINES_AFTER: usize = 60;
const LINES_BEFORE: usize = 14;
/// How far back a heading is looked for, since a test's own output may lie between.
const HEADING_REACH: usize = 100;
/// A shape that occurs more often than this is routine.
const ROUTINE: u32 = 24;
/// The weight of a line with no sign but that it is unlike the routine around it.
const ODD_ONE_OUT: f32 = 2.5;
/// Below this, a line is worth less than more of the start and the end.
const WORTH_KEEPING: f32 = 0.7;

struct Line {
    start: u64,
    length: u16,
    shape: u32,
    severity: Option<Severity>,
    /// Whether the text just before it was not retained.
    follows_gap: bool,
    score: f32,
    /// How many lines have its shape.
    repeats: u32,
    traits: Traits,
}

/// Worked out once for a line, however many failures are near it.
#[derive(Clone, Copy)]
struct Traits {
    place: Option<Place>,
    indent: usize,
    is_passing: bool,
    is_pointed_at: bool,
    is_source_excerpt: bool,
    is_heading: bool,
    shows_values: bool,
}

impl Traits {
    fn of(line: &[u8]) -> Self {
        Self {
            place: line_kind::place(line),
            indent: line_kind::indent(line),
            is_passing: line_kind::is_passing(line),
            is_pointed_at: line_kind::is_pointed_at(line),
            is_source_excerpt: line_kind::is_source_excerpt(line),
            is_heading: line_kind::is_heading(line),
            shows_values: line_kind::shows_values(line),
        }
    }
}

struct Ranking<'a> {
    text: &'a Retained,
    /// All but the blank ones.
    lines: Vec<Line>,
    shapes: HashMap<u32, u32>,
}

/// The places of the lines that are worth keeping.
pub fn best_first(text: &Retained, budget: usize) -> Vec<Range<u64>> {
    let mut ranking = Ranking {
        text,
        lines: Vec::new(),
        shapes: HashMap::new(),
    };
    text.parts
        .iter()
        .for_each(|part| ranking.read(part, (budget / 4).clamp(80, LONGEST_PIECE)));
    ranking.score();

    let mut lines: Vec<_> = ranking
        .lines
        .iter()
        .filter(|line| line.score >= WORTH_KEEPING)
        .map(|line| (line.score, line.range()))
        .collect();
    let by_score = |one: &(f32, Range<u64>), other: &(f32, Range<u64>)| other.0.total_cmp(&one.0);
    lines.sort_by(by_score);
    // Many tools report a failure twice.
    let mut seen = HashSet::new();
    for (score, _) in lines
        .iter_mut()
        .filter(|(_, range)| !seen.insert(text.get(range.clone()).trim_ascii()))
    {
        *score *= 0.55;
    }
    lines.sort_by(by_score);
    lines
        .into_iter()
        .filter(|&(score, _)| score >= WORTH_KEEPING)
        .map(|(_, range)| range)
        .collect()
}

impl Line {
    fn range(&self) -> Range<u64> {
        self.start..self.start + u64::from(self.length)
    }
}

impl Ranking<'_> {
    fn read(&mut self, part: &Part, longest: usize) {
        let text = &part.text[..];
        let mut signs = severity::candidates(text).peekable();
        let (mut start, mut follows_gap) = (0, true);
        while start < text.len() {
            let ahead = &text[start..text.len().min(start + longest + 16)];
            let end = start
                + Some(next_line(ahead, 0))
                    .filter(|&end| end <= longest)
                    .unwrap_or_else(|| cut_before(ahead, longest));
            let line = &text[start..end];
            let mut severity = None;
            while let Some(sign) = signs.next_if(|sign| sign.position < end) {
                severity = severity.max(sign.severity(line, sign.position - start));
            }
            // A part begins and ends wherever it happened to be cut, even inside a character.
            let is_cut =
                start == 0 && part.start > 0 || end == text.len() && part.end() < self.text.length;
            if !is_cut && !line.trim_ascii().is_empty() {
                let shape = line_kind::shape(line);
                *self.shapes.entry(shape).or_default() += 1;
                let (start, length) = (part.start + start as u64, line.len() as u16);
                self.lines.push(Line {
                    start,
                    length,
                    shape,
                    severity,
                    follows_gap,
                    score: 0.0,
                    repeats: 0,
                    traits: Traits::of(line),
                });
                follows_gap = false;
            }
            start = end;
        }
    }

    fn score(&mut self) {
        for line in &mut self.lines {
            line.repeats = self.shapes[&line.shape];
        }
        let odd_lines = (0..self.lines.len())
            .filter(|&index| self.repeats(index) <= 2)
            .count();
        let is_monotonous = odd_lines * 10 < self.lines.len();
        let mut met: HashMap<u32, u32> = HashMap::new();
        for index in 0..self.lines.len() {
            let repeats = self.repeats(index);
            let weight = match self.lines[index].severity {
                Some(Severity::Failure) => 10.0,
                Some(Severity::Error) => 9.0,
                Some(Severity::Mention) => 3.0,
                Some(Severity::Warning) if repeats > 2 => 1.6,
                Some(Severity::Warning) => ODD_ONE_OUT,
                None if is_monotonous && repeats <= 2 && !self.lines[index].traits.is_passing => {
                    ODD_ONE_OUT
                }
                None => continue,
            };
            let earlier = met
                .entry(self.lines[index].shape)
                .and_modify(|count| *count += 1)
                .or_default();
            let fatigue = if repeats > ROUTINE { 1.0 } else { 0.04 };
            let weight =
                weight / (1.0 + 0.1 * (repeats as f32).log2()) / (1.0 + fatigue * *earlier as f32);
            // However alike they look, each test that failed is worth its name.
            if self.lines[index].severity == Some(Severity::Failure) {
                self.raise(index, ODD_ONE_OUT + 0.2);
            }
            if weight >= WORTH_KEEPING {
                self.raise(index, weight);
                self.share_after(index, weight);
                self.share_before(index, weight);
            }
        }
    }

    /// The message, the values and the first frames of the user's own code.
    fn share_after(&mut self, anchor: usize, weight: f32) {
        let (mut places, mut values, mut routine) = (0, 0, 0);
        for (distance, index) in (anchor + 1..self.lines.len()).take(LINES_AFTER).enumerate() {
            let line = self.lines[index].traits;
            let is_next_failure =
                self.lines[index].severity == Some(Severity::Failure) && distance > 3;
            if self.lines[index].follows_gap || line.is_passing || is_next_failure || routine > 8 {
                return;
            }
            let is_routine = self.repeats(index) > ROUTINE;
            let share = match line.place {
                Some(Place::Library) => 0.1,
                Some(Place::Own) => fading(0.82, 0.75, &mut places),
                None if line.is_pointed_at => 0.6,
                None if line.is_source_excerpt => 0.35,
                None if line.shows_values => fading(0.85, 0.97, &mut values),
                None if is_routine => 0.15,
                None if distance < 2 => 0.75,
                None => 0.55,
            };
            routine = if is_routine && share < 0.5 {
                routine + 1
            } else {
                0
            };
            self.raise(index, weight * share * 0.992f32.powi(distance as i32));
        }
    }

    /// The heading, and what led up to the failure.
    fn share_before(&mut self, anchor: usize, weight: f32) {
        let mut indent = self.lines[anchor].traits.indent;
        let (mut places, mut has_heading) = (0, false);
        for (distance, index) in (0..anchor).rev().take(HEADING_REACH).enumerate() {
            let line = self.lines[index].traits;
            if self.lines[index + 1].follows_gap
                || line.is_passing
                || has_heading && distance >= LINES_BEFORE
            {
                return;
            }
            let is_outer = line.indent < indent && !line.is_source_excerpt;
            let is_routine = self.repeats(index) > ROUTINE;
            let share = match line.place {
                _ if !has_heading && line.is_heading => {
                    has_heading = true;
                    if distance < LINES_BEFORE { 0.8 } else { 0.6 }
                }
                _ if is_outer => 0.78,
                _ if distance >= LINES_BEFORE => 0.0,
                Some(Place::Library) => 0.1,
                Some(Place::Own) if !is_routine || distance < 2 => fading(0.76, 0.8, &mut places),
                _ if is_routine => 0.15 * 0.5f32.powi(distance as i32),
                _ if line.shows_values || line.is_pointed_at => {
                    0.72 * 0.97f32.powi(distance as i32)
                }
                _ => 0.55 * 0.88f32.powi(distance as i32),
            };
            if is_outer {
                indent = line.indent;
            }
            self.raise(index, weight * share);
        }
    }

    fn raise(&mut self, index: usize, score: f32) {
        self.lines[index].score = self.lines[index].score.max(score);
    }

    fn repeats(&self, index: usize) -> u32 {
        self.lines[index].repeats
    }
}

/// `share` for the first line of a kind, and less by `factor` for each one after it.
fn fading(share: f32, factor: f32, count: &mut i32) -> f32 {
    *count += 1;
    share * factor.powi(*count - 1)
}
