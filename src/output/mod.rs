//! What happens to one of a command's streams: decode, redact, then summarize, log and forward.
//!
//! Redaction comes before any cut, so that no cut can halve a secret and hide it from its rule.

mod log;

use std::borrow::Cow;
use std::sync::Arc;

pub use log::Log;

use crate::outcome::Truncation;
use aioson_redact::{Counts, Filter, Rules};
use aioson_summary::{Settings, Summarizer};

pub struct Pipeline {
    total_bytes: u64,
    filter: Filter,
    redacted: Vec<u8>,
    summarizer: Summarizer,
    cleaned: Vec<u8>,
    plain: bool,
    log: Option<Log>,
}

/// What the result says of one stream.
pub struct Captured {
    pub text: String,
    pub truncation: Option<Truncation>,
    pub redactions: Counts,
}

impl Pipeline {
    pub fn new(rules: Arc<Rules>, settings: Settings, log: Option<Log>) -> Self {
        Self {
            total_bytes: 0,
            filter: Filter::new(rules),
            redacted: Vec::new(),
            summarizer: Summarizer::new(settings),
            cleaned: Vec::new(),
            plain: settings.plain,
            log,
        }
    }

    /// Returns the text that these bytes have made ready to be shown live: valid UTF-8, redacted.
    pub fn push(&mut self, bytes: &[u8]) -> &[u8] {
        self.total_bytes += bytes.len() as u64;
        self.advance(Some(bytes))
    }

    /// Returns the last of the text to be shown live.
    pub fn finish(&mut self) -> &[u8] {
        self.advance(None)
    }

    fn advance(&mut self, bytes: Option<&[u8]>) -> &[u8] {
        self.redacted.clear();
        self.cleaned.clear();
        match bytes {
            Some(bytes) => self.filter.push(bytes, &mut self.redacted),
            None => self.filter.finish(&mut self.redacted),
        }
        self.summarizer.push(&self.redacted, &mut self.cleaned);
        if bytes.is_none() {
            self.summarizer.finish(&mut self.cleaned);
        }
        if let Some(log) = &mut self.log {
            log.push(&self.cleaned, self.summarizer.overflows());
        }
        if self.plain {
            &self.cleaned
        } else {
            &self.redacted
        }
    }

    /// For a finished stream. `failed` says whether the command did.
    pub fn into_captured<'a>(self, failed: bool, label: impl FnOnce() -> Cow<'a, str>) -> Captured {
        let summary = self.summarizer.into_summary(failed, label);
        let (log_file, log_error) = self.log.map(Log::finish).unwrap_or_default();
        let truncation = Truncation {
            total_bytes: self.total_bytes,
            omitted_bytes: summary.omitted,
            log_file,
            log_error,
        };
        Captured {
            text: summary.text,
            truncation: (summary.omitted > 0).then_some(truncation),
            redactions: self.filter.counts().clone(),
        }
    }
}
