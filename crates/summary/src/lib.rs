//! Fits a stream of text into a budget, in bounded memory.
//!
//! There are three roles:
//!
//! - A [`Cleaner`] takes out what only a terminal needs: colours, and all but the last frame of a
//!   progress bar.
//! - A [`Summarizer`] cleans a stream as it passes, and retains what a summary could use: the start,
//!   the end, and the likeliest failures from between them.
//! - A [`Summary`] is what it chooses of that once the stream has ended, with a marker for each gap.
//!
//! ```
//! use aioson_summary::{Settings, Style, Summarizer};
//!
//! let mut summarizer = Summarizer::new(Settings {
//!     budget: 400,
//!     style: Style::Auto,
//!     plain: false,
//!     line_numbers: false,
//! });
//! for number in 1..=1000 {
//!     let verdict = if number == 500 { "not ok" } else { "ok" };
//!     summarizer.push(format!("{verdict} {number}\n").as_bytes());
//! }
//! summarizer.finish();
//! let summary = summarizer.into_summary(true, || "npm test".into());
//!
//! assert!(summary.text.len() <= 400);
//! assert!(summary.text.contains("not ok 500\n"));
//! assert!(summary.text.contains(" bytes omitted (npm test) ...]"));
//! ```

mod backspace;
mod clean;
mod controls;
mod cursor;
mod ends;
mod failures;
mod progress;
mod redraw;
mod render;
mod retained;
mod retainer;
mod rows;
mod store;

use std::borrow::Cow;

use aioson_text::into_string;
use serde::Deserialize;

pub use clean::Cleaner;
pub use render::{Summary, label, shorten};

use crate::render::Markers;
use crate::retained::count_line_ends;
use crate::retainer::Retainer;

#[derive(Clone, Copy)]
pub struct Settings {
    /// In bytes, markers included.
    pub budget: usize,
    pub style: Style,
    /// Clean the text even if it fits.
    pub plain: bool,
    /// Markers name the lines that they stand for.
    pub line_numbers: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `Failures` if the command failed or its output says that something did, else `Ends`.
    #[default]
    Auto,
    Failures,
    Ends,
}

pub struct Summarizer {
    budget: usize,
    style: Style,
    /// The number of the first line, if lines are numbered.
    first_line: Option<u64>,
    /// The text as it came, for as long as it fits and nobody asked for it plain.
    verbatim: Option<Vec<u8>>,
    cleaner: Cleaner,
    retainer: Retainer,
    /// How long the retainer's tail was before the last push, and where in it the changes begin.
    length_before: usize,
    changed_from: usize,
}

impl Summarizer {
    pub fn new(settings: Settings) -> Self {
        Self {
            budget: settings.budget,
            style: settings.style,
            first_line: settings.line_numbers.then_some(1),
            verbatim: (!settings.plain).then(Vec::new),
            cleaner: Cleaner::default(),
            retainer: Retainer::new(settings.budget, settings.style != Style::Ends),
            length_before: 0,
            changed_from: 0,
        }
    }

    /// Numbers the lines as `whole` will, if this text comes after all that it has had and `skipped`.
    pub fn continue_numbering(&mut self, whole: &Self, skipped: &[u8]) {
        let first_line = |start| start + whole.line_ends() + count_line_ends(skipped);
        self.first_line = whole.first_line.map(first_line);
    }

    /// In the cleaned text so far.
    fn line_ends(&self) -> u64 {
        let Some(verbatim) = &self.verbatim else {
            return self.retainer.line_ends();
        };
        let mut cleaned = Vec::new();
        Cleaner::default().push(verbatim, &mut cleaned);
        count_line_ends(&cleaned)
    }

    /// `text` is UTF-8, in whole characters.
    pub fn push(&mut self, text: &[u8]) {
        if let Some(verbatim) = &mut self.verbatim
            && verbatim.len() + text.len() <= self.budget
        {
            verbatim.extend_from_slice(text);
            return;
        }
        self.retainer.trim(self.cleaner.reach());
        self.length_before = self.retainer.tail().len();
        if let Some(earlier) = self.verbatim.take() {
            self.cleaner.push(&earlier, self.retainer.end());
        }
        let changed_from = self.cleaner.push(text, self.retainer.end());
        self.changed_from = changed_from.min(self.length_before);
    }

    /// Ends the stream.
    pub fn finish(&mut self) {
        let changed_from = self.cleaner.finish(self.retainer.end());
        self.changed_from = changed_from.min(self.changed_from);
    }

    /// What the last [`Self::push`], and a [`Self::finish`] after it, have added to the cleaned text.
    pub fn newly_cleaned(&self) -> &[u8] {
        &self.retainer.tail()[self.changed_from..]
    }

    /// How many bytes at the end of the earlier cleaned text they have drawn over. A copy of that
    /// text must lose these before it gets [`Self::newly_cleaned`].
    pub fn taken_back(&self) -> usize {
        self.length_before - self.changed_from
    }

    /// Whether the text is too long to come back whole.
    pub fn overflows(&self) -> bool {
        self.retainer.length() > self.budget as u64
    }

    /// For a finished stream. `label` is asked for only if there is a marker to put it in.
    pub fn into_summary<'a>(
        mut self,
        failed: bool,
        label: impl FnOnce() -> Cow<'a, str>,
    ) -> Summary {
        if !self.overflows() {
            let cleaned = self.retainer.into_whole();
            return Summary {
                text: into_string(self.verbatim.unwrap_or(cleaned)),
                omitted: 0,
            };
        }
        let text = self.retainer.finish();
        let markers = Markers {
            label: &label(),
            first_line: self.first_line,
        };
        let room = self.budget.saturating_sub(markers.first_cost(&text));
        let seeks_failures = match self.style {
            Style::Auto => failed || failures::are_reported(&text),
            Style::Failures => true,
            Style::Ends => false,
        };
        let excerpts = if seeks_failures {
            failures::choose(&text, room, markers.further_cost(&text))
        } else {
            None
        };
        let kept = excerpts.unwrap_or_else(|| ends::choose(&text, room));
        markers.render(&text, &kept)
    }
}

/// The two ends of a whole text.
pub fn summarize(text: &str, intent: &str, budget: usize) -> String {
    /// Cleaned at a time, so that no second copy of the text is made.
    const PIECE: usize = 64 * 1024;

    let mut summarizer = Summarizer::new(Settings {
        budget,
        style: Style::Ends,
        plain: false,
        line_numbers: false,
    });
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        let end = aioson_text::floor_char(rest, rest.len().min(PIECE));
        summarizer.push(&rest[..end]);
        rest = &rest[end..];
    }
    summarizer.finish();
    summarizer.into_summary(false, || label(intent).into()).text
}
