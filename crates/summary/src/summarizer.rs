//! Cleans a stream as it passes, and retains what its summary could use.

use aioson_text::line_start;

use crate::choice;
use crate::clean::Cleaner;
use crate::failures::first_failure;
use crate::render::{Origin, Summary, label};
use crate::retained::count_line_ends;
use crate::retainer::Retainer;
use crate::settings::{Context, Settings, Status, Style};

#[derive(Clone)]
pub struct Summarizer {
    settings: Settings,
    /// Where this text starts in the whole stream's.
    origin: Origin,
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
            settings,
            origin: Origin::default(),
            verbatim: (!settings.plain).then(Vec::new),
            cleaner: Cleaner::default(),
            retainer: Retainer::new(settings.largest_budget(), settings.style != Style::Ends),
            length_before: 0,
            changed_from: 0,
        }
    }

    /// Numbers lines and bytes as `whole` will, if this text comes after all that it has had and `skipped`.
    pub fn continue_numbering(&mut self, whole: &Self, skipped: &[u8]) {
        let mut uncounted = Vec::new();
        if let Some(verbatim) = whole.verbatim.as_ref().filter(|_| !whole.cleans_early()) {
            Cleaner::default().push(verbatim, &mut uncounted);
        }
        Cleaner::default().push(skipped, &mut uncounted);
        let unfinished_line = skipped.len() - line_start(skipped, skipped.len());
        self.origin = Origin {
            lines: whole.retainer.line_ends() + count_line_ends(&uncounted),
            bytes: whole.retainer.length()
                + (whole.cleaner.held_back() + uncounted.len() + unfinished_line) as u64,
        };
    }

    /// Whether text may be cut although it fits in the budget, and so must be cleaned as it comes.
    fn cleans_early(&self) -> bool {
        self.settings.run_budgets.is_some()
    }

    /// `text` is UTF-8, in whole characters.
    pub fn push(&mut self, text: &[u8]) {
        let mut earlier = None;
        match &mut self.verbatim {
            Some(verbatim) if verbatim.len() + text.len() <= self.settings.largest_budget() => {
                verbatim.extend_from_slice(text);
                if !self.cleans_early() {
                    return;
                }
            }
            _ => earlier = self.verbatim.take(),
        }
        self.retainer.trim(self.cleaner.reach());
        self.length_before = self.retainer.tail().len();
        if let Some(earlier) = earlier.filter(|_| !self.cleans_early()) {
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

    /// Whether the text is too long to come back whole, whatever it turns out to be.
    pub fn overflows(&self) -> bool {
        self.retainer.length() > self.settings.largest_budget() as u64
    }

    /// A line that reports a failure, of the cleaned text that is retained so far.
    pub fn failure_so_far(&self) -> Option<String> {
        self.retainer.texts().into_iter().find_map(first_failure)
    }

    /// For a finished stream.
    pub fn into_summary(mut self, context: Context) -> Summary {
        if !self.overflows() && !self.cleans_early() {
            let cleaned = self.retainer.into_whole();
            return Summary::whole(self.verbatim.unwrap_or(cleaned));
        }
        let text = self.retainer.finish();
        let origin = self.settings.line_numbers.then_some(self.origin);
        choice::summary(&text, self.verbatim, self.settings, context, origin)
    }
}

/// The two ends of a whole text.
pub fn summarize(text: &str, intent: &str, budget: usize) -> String {
    /// Cleaned at a time, so that no second copy of the text is made.
    const PIECE: usize = 64 * 1024;

    let mut summarizer = Summarizer::new(Settings {
        style: Style::Ends,
        ..Settings::new(budget)
    });
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        let end = aioson_text::floor_char(rest, rest.len().min(PIECE));
        summarizer.push(&rest[..end]);
        rest = &rest[end..];
    }
    summarizer.finish();
    let context = Context {
        label: &|| label(intent),
        ..Context::new(Status::Succeeded)
    };
    summarizer.into_summary(context).text
}
