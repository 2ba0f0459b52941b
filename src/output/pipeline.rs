//! One stream's way through the stages.

use std::borrow::Cow;
use std::sync::Arc;

use aioson_redact::{Counts, Filter, LastWord, Rules};
use aioson_summary::{Settings, Summarizer};
use aioson_text::into_string;

use super::captured::Captured;
use super::log::Log;
use super::unread::Unread;

pub struct Pipeline {
    total_bytes: u64,
    filter: Filter,
    redacted: Vec<u8>,
    summarizer: Summarizer,
    cleaned: Vec<u8>,
    plain: bool,
    log: Option<Log>,
    /// Only a job that can be read has it.
    unread: Option<Unread>,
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
            unread: None,
        }
    }

    /// Also keeps what has not been read yet.
    pub fn readable(self, settings: Settings) -> Self {
        Self {
            unread: Some(Unread::new(settings)),
            ..self
        }
    }

    /// Returns the text that these bytes have made ready to be shown live: valid UTF-8, redacted.
    pub fn push(&mut self, bytes: &[u8]) -> &[u8] {
        self.total_bytes += bytes.len() as u64;
        self.redacted.clear();
        self.filter.push(bytes, &mut self.redacted);
        self.pass_on(false)
    }

    /// Returns the last of the text to be shown live.
    pub fn finish(&mut self) -> &[u8] {
        self.redacted.clear();
        self.filter.finish(&mut self.redacted);
        self.pass_on(true)
    }

    fn pass_on(&mut self, is_last: bool) -> &[u8] {
        if let Some(unread) = &mut self.unread {
            unread.push(&self.redacted, &self.summarizer);
        }
        self.cleaned.clear();
        self.summarizer.push(&self.redacted, &mut self.cleaned);
        if is_last {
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

    /// Takes what is new since the last read. `failed` says whether to look for failures in it.
    pub fn read<'a>(
        &mut self,
        last_word: LastWord,
        failed: bool,
        label: impl FnOnce() -> Cow<'a, str>,
    ) -> Captured {
        let (provisional, counts) = self.provisional(last_word);
        let Some(unread) = &mut self.unread else {
            return Captured::default();
        };
        let (bytes, redactions) = unread.count_since_last_read(self.total_bytes, counts);
        let summary = unread
            .take(&provisional, &self.summarizer)
            .into_summary(failed, label);
        Captured::new(summary, bytes, redactions, self.log.as_ref())
    }

    /// The unread text from `position` on, which is moved to its end, and the provisional text after it.
    pub fn glimpse(&self, position: &mut u64, last_word: LastWord) -> (String, String) {
        let Some(unread) = &self.unread else {
            return Default::default();
        };
        let (provisional, _) = self.provisional(last_word);
        let (decided, provisional) = unread.glimpse(position, &provisional);
        (into_string(decided), into_string(provisional.to_vec()))
    }

    /// What can be shown of the text that redaction is holding back.
    fn provisional(&self, last_word: LastWord) -> (Vec<u8>, Counts) {
        let mut text = Vec::new();
        let counts = self.filter.preview(last_word, &mut text);
        (text, counts)
    }

    /// For a finished stream. `failed` says whether the command did.
    pub fn into_captured<'a>(self, failed: bool, label: impl FnOnce() -> Cow<'a, str>) -> Captured {
        let summary = self.summarizer.into_summary(failed, label);
        Captured::new(
            summary,
            self.total_bytes,
            self.filter.counts().clone(),
            self.log.as_ref(),
        )
    }
}
