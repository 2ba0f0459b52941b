//! Fits a stream of text into a budget, in bounded memory.
//!
//! [`Cleaner`] takes out what only a terminal needs. [`Summarizer`] retains the parts of the cleaned text
//! that a summary could use; at the end `ends` chooses among them, and `render` joins the choice with
//! markers that count what lies between.

mod clean;
mod ends;
mod redraw;
mod render;
mod retained;

use std::borrow::Cow;

pub use clean::Cleaner;
pub use render::{label, shorten};

use self::retained::Retained;
use crate::text::into_string;

pub struct Summary {
    pub text: String,
    /// The sum of the markers' counts. 0 if all of it fitted.
    pub omitted: u64,
}

pub struct Summarizer {
    budget: usize,
    /// The text as it came, for as long as it fits and nobody asked for it plain.
    verbatim: Option<Vec<u8>>,
    cleaner: Cleaner,
    retained: Retained,
}

impl Summarizer {
    pub fn new(budget: usize, plain: bool) -> Self {
        Self {
            budget,
            verbatim: (!plain).then(Vec::new),
            cleaner: Cleaner::default(),
            retained: Retained::new(budget),
        }
    }

    /// `text` is UTF-8, in whole characters. What cleaning has made of it so far is appended to `cleaned`.
    pub fn push(&mut self, text: &[u8], cleaned: &mut Vec<u8>) {
        if let Some(verbatim) =
            self.verbatim.as_mut().filter(|verbatim| verbatim.len() + text.len() <= self.budget)
        {
            return verbatim.extend_from_slice(text);
        }
        let start = cleaned.len();
        if let Some(earlier) = self.verbatim.take() {
            self.cleaner.push(&earlier, cleaned);
        }
        self.cleaner.push(text, cleaned);
        self.retained.push(&cleaned[start..]);
    }

    /// Ends the stream, appending the last of the cleaned text to `cleaned`.
    pub fn finish(&mut self, cleaned: &mut Vec<u8>) {
        let start = cleaned.len();
        self.cleaner.finish(cleaned);
        self.retained.push(&cleaned[start..]);
    }

    /// Whether the text is too long to come back whole.
    pub fn overflows(&self) -> bool {
        self.retained.length() > self.budget as u64
    }

    /// For a finished stream. `label` is asked for only if there is a marker to put it in.
    pub fn into_summary<'a>(self, label: impl FnOnce() -> Cow<'a, str>) -> Summary {
        if !self.overflows() {
            return Summary {
                text: into_string(self.verbatim.unwrap_or_else(|| self.retained.into_head())),
                omitted: 0,
            };
        }
        let label = label();
        let kept = ends::choose(&self.retained, self.budget, &label);
        render::render(&self.retained, &kept, &label)
    }
}

/// The two ends of a whole text.
pub fn summarize(text: &str, intent: &str, budget: usize) -> String {
    let mut summarizer = Summarizer::new(budget, false);
    let (mut rest, mut cleaned) = (text.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(crate::text::floor_char(rest, rest.len().min(64 * 1024)));
        summarizer.push(piece, &mut cleaned);
        cleaned.clear();
    }
    summarizer.finish(&mut cleaned);
    summarizer.into_summary(|| label(intent).into()).text
}
