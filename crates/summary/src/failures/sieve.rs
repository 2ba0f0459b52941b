//! Saves the surroundings of failures from the middle of a long stream, before that text is dropped.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::line_kind::shape;
use super::severity::{self, Severity};
use crate::retained::Part;
use aioson_text::{line_start, next_line};

const MOST_SAVED: usize = 128;
const MOST_SHAPES: usize = 16 * 1024;
/// Further failures of one shape add little.
const SAVED_PER_SHAPE: u32 = 4;
/// How far from its sign a line is followed.
const LINE_REACH: usize = 200;

/// A line with none of these is not looked at. Each is the telling part of a sign, with four bytes or more,
/// so that the search runs on SIMD and seldom stops in vain.
#[rustfmt::skip]
const TRIPWIRES: &[&str] = &[
    "FAIL", "Fail", "led:", "led\n", "ERRO", "ERR!", "ror:", "ror[", "ror]", "ror  ", ": error", "=error", "ror\"",
    "Exception", "FATAL", "atal", "PANIC", "panic", "CRITICAL", "ot ok", "Traceback", "Segmentation", "d reference",
    "d not found", "l\":50", "l\":60", "✗ ", "✘ ", "✖ ", "✕ ", "❌ ", "● ", " × ",
];

static TRIPWIRE_SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(TRIPWIRES)
        .expect("so few literals fit")
});

#[derive(Default)]
pub struct Sieve {
    /// In the order of the stream.
    saved: Vec<Saved>,
    shapes: HashMap<u32, u32>,
}

struct Saved {
    part: Part,
    severity: Severity,
    shape: u32,
}

impl Sieve {
    /// How much text is saved on each side of a sign.
    pub const BEFORE: usize = 2048;
    pub const AFTER: usize = 4096;

    /// Looks at `block` of `text`, which starts at `start` in the stream.
    pub fn sift(&mut self, text: &[u8], block: Range<usize>, start: u64) {
        let mut weakest = self.weakest();
        let mut position = block.start;
        // A tripwire may start in this block and end in the next.
        while let Some(at) = TRIPWIRE_SEARCH
            .find(Input::new(text).range(position..block.end + 32))
            .map(|found| found.start())
            .filter(|&at| at < block.end)
        {
            let from = at.saturating_sub(LINE_REACH);
            let around = &text[from..at + LINE_REACH];
            let (first, end) = (line_start(around, at - from), next_line(around, at - from));
            let line = &around[first..end];
            position = block.end.min(from + end);

            let shape = shape(line);
            let repeats = self.count(shape);
            if repeats > SAVED_PER_SHAPE {
                continue;
            }
            let severity = severity::candidates(line)
                .filter_map(|sign| sign.severity(line, sign.position))
                .max();
            let Some(severity) = severity.filter(|&severity| severity >= Severity::Error) else {
                continue;
            };
            if weakest.is_some_and(|(_, worth)| worth >= Self::worth(severity, repeats)) {
                continue;
            }
            if let Some((index, _)) = weakest {
                self.saved.remove(index);
            }
            let first = at.saturating_sub(Self::BEFORE);
            let part = Part {
                start: start + first as u64,
                text: text[first..at + Self::AFTER].to_vec(),
            };
            self.saved.push(Saved {
                part,
                severity,
                shape,
            });
            weakest = self.weakest();
        }
    }

    pub fn into_parts(self) -> impl Iterator<Item = Part> {
        self.saved.into_iter().map(|saved| saved.part)
    }

    /// How often `shape` has been met, this time included.
    fn count(&mut self, shape: u32) -> u32 {
        if self.shapes.len() >= MOST_SHAPES && !self.shapes.contains_key(&shape) {
            return 1;
        }
        *self
            .shapes
            .entry(shape)
            .and_modify(|count| *count = count.saturating_add(1))
            .or_insert(1)
    }

    /// Rare before routine, then severe before mild.
    fn worth(severity: Severity, repeats: u32) -> (bool, Severity) {
        (repeats <= SAVED_PER_SHAPE, severity)
    }

    /// What would have to go to make room, once there is none: of equals, the latest.
    fn weakest(&self) -> Option<(usize, (bool, Severity))> {
        if self.saved.len() < MOST_SAVED {
            return None;
        }
        let worth = |saved: &Saved| {
            Self::worth(
                saved.severity,
                self.shapes.get(&saved.shape).copied().unwrap_or(1),
            )
        };
        self.saved
            .iter()
            .map(worth)
            .enumerate()
            .min_by_key(|&(index, worth)| (worth, Reverse(index)))
    }
}
