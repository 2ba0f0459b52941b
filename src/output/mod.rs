//! What happens to one of a command's streams: decode, redact, then summarize.
//!
//! Redaction comes before any cut, so that no cut can halve a secret and hide it from its rule.

mod decode;
mod filter;

use std::borrow::Cow;
use std::sync::Arc;

pub use filter::Filter;

use crate::outcome::Truncation;
use crate::redact::{Counts, Rules};
use crate::summary::Summarizer;

pub struct Pipeline {
    total_bytes: u64,
    filter: Filter,
    redacted: Vec<u8>,
    summarizer: Summarizer,
    cleaned: Vec<u8>,
}

/// What the result says of one stream.
pub struct Captured {
    pub text: String,
    pub truncation: Option<Truncation>,
    pub redactions: Counts,
}

impl Pipeline {
    pub fn new(rules: Arc<Rules>, budget: usize) -> Self {
        let summarizer = Summarizer::new(budget, false);
        Self {
            total_bytes: 0,
            filter: Filter::new(rules),
            redacted: Vec::new(),
            summarizer,
            cleaned: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;
        self.redacted.clear();
        self.cleaned.clear();
        self.filter.push(bytes, &mut self.redacted);
        self.summarizer.push(&self.redacted, &mut self.cleaned);
    }

    pub fn finish(&mut self) {
        self.redacted.clear();
        self.cleaned.clear();
        self.filter.finish(&mut self.redacted);
        self.summarizer.push(&self.redacted, &mut self.cleaned);
        self.summarizer.finish(&mut self.cleaned);
    }

    /// For a finished stream.
    pub fn into_captured<'a>(self, label: impl FnOnce() -> Cow<'a, str>) -> Captured {
        let summary = self.summarizer.into_summary(label);
        let truncation = (summary.omitted > 0)
            .then_some(Truncation { total_bytes: self.total_bytes, omitted_bytes: summary.omitted });
        Captured { text: summary.text, truncation, redactions: self.filter.counts().clone() }
    }
}
