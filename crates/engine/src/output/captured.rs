//! What a result or a reading says of one stream.

use std::sync::Arc;

use aioson_redact::{Counts, MASK, Rules, count_known_values};
use aioson_summary::{LastLines, Summary};

use super::sinks::Log;
use crate::spec::Truncation;

#[derive(Default)]
pub struct Captured {
    pub text: String,
    pub truncation: Option<Truncation>,
    pub redactions: Counts,
    pub last_lines: Option<LastLines>,
}

impl Captured {
    /// `total_bytes` is how much the command wrote of what `summary` covers.
    pub(super) fn new(
        summary: Summary,
        total_bytes: u64,
        redactions: Counts,
        mut log: Option<&mut Log>,
    ) -> Self {
        // A run can be cut before its stream has overflowed, which is when a log usually gets its file.
        if let Some(log) = log.as_mut().filter(|_| summary.omitted > 0) {
            log.push(&[], true);
        }
        let log = log.as_deref();
        let truncation = (summary.omitted > 0).then(|| Truncation {
            total_bytes,
            omitted_bytes: summary.omitted,
            log_file: log.and_then(Log::file),
            log_error: log.and_then(Log::error),
        });
        Self {
            text: summary.text,
            truncation,
            redactions,
            last_lines: summary.last_lines,
        }
    }

    pub fn redact_again(&mut self, rules: &Arc<Rules>) {
        let masks = |text: &str| text.matches(MASK).count() as u64;
        let before = masks(&self.text);
        self.text = rules.redact(&self.text);
        if let Some(last_lines) = &mut self.last_lines {
            last_lines.text = rules.redact(&last_lines.text);
        }
        count_known_values(
            &mut self.redactions,
            masks(&self.text).saturating_sub(before),
        );
    }
}
