//! Fits a stream of text into a budget, in bounded memory.
//!
//! [`Cleaner`] takes out what only a terminal needs. [`Summarizer`] retains the parts of the cleaned text
//! that a summary could use; at the end `ends` or `failures` chooses among them, and `render` joins the choice with
//! markers that count what lies between.

mod clean;
mod ends;
mod failures;
mod redraw;
mod render;
mod retained;

use std::borrow::Cow;

use serde::Deserialize;

pub use clean::Cleaner;
pub use render::{label, shorten};

use self::retained::Retaining;
use aioson_text::into_string;

#[derive(Clone, Copy)]
pub struct Settings {
    /// In bytes, markers included.
    pub budget: usize,
    pub style: Style,
    /// Clean the text even if it fits.
    pub plain: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `Failures` if the command failed, else `Ends`.
    #[default]
    Auto,
    Failures,
    Ends,
}

pub struct Summary {
    pub text: String,
    /// The sum of the markers' counts. 0 if all of it fitted.
    pub omitted: u64,
}

pub struct Summarizer {
    budget: usize,
    style: Style,
    /// The text as it came, for as long as it fits and nobody asked for it plain.
    verbatim: Option<Vec<u8>>,
    cleaner: Cleaner,
    retained: Retaining,
}

impl Summarizer {
    pub fn new(
        Settings {
            budget,
            style,
            plain,
        }: Settings,
    ) -> Self {
        Self {
            budget,
            style,
            verbatim: (!plain).then(Vec::new),
            cleaner: Cleaner::default(),
            retained: Retaining::new(budget, style != Style::Ends),
        }
    }

    /// `text` is UTF-8, in whole characters. What cleaning has made of it so far is appended to `cleaned`.
    pub fn push(&mut self, text: &[u8], cleaned: &mut Vec<u8>) {
        if let Some(verbatim) = self
            .verbatim
            .as_mut()
            .filter(|verbatim| verbatim.len() + text.len() <= self.budget)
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
    pub fn into_summary<'a>(self, failed: bool, label: impl FnOnce() -> Cow<'a, str>) -> Summary {
        let overflows = self.overflows();
        let mut text = self.retained.finish();
        if !overflows {
            return Summary {
                text: into_string(
                    self.verbatim
                        .unwrap_or_else(|| text.parts.swap_remove(0).text),
                ),
                omitted: 0,
            };
        }
        let label = label();
        let seeks_failures = self.style == Style::Failures || self.style == Style::Auto && failed;
        let choose = if seeks_failures {
            failures::choose
        } else {
            ends::choose
        };
        render::render(&text, &choose(&text, self.budget, &label), &label)
    }
}

/// The two ends of a whole text.
pub fn summarize(text: &str, intent: &str, budget: usize) -> String {
    let mut summarizer = Summarizer::new(Settings {
        budget,
        style: Style::Ends,
        plain: false,
    });
    let (mut rest, mut cleaned) = (text.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(aioson_text::floor_char(rest, rest.len().min(64 * 1024)));
        summarizer.push(piece, &mut cleaned);
        cleaned.clear();
    }
    summarizer.finish(&mut cleaned);
    summarizer.into_summary(false, || label(intent).into()).text
}
