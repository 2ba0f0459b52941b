//! What a result or a reading says of one stream.

use std::sync::Arc;

use aioson_redact::{Counts, MASK, Rules, count_known_values};
use aioson_summary::Summary;

use super::sinks::Log;
use crate::spec::Truncation;

#[derive(Default)]
pub struct Captured {
    pub text: String,
    pub truncation: Option<Truncation>,
    pub redactions: Counts,
}

impl Captured {
    /// `total_bytes` is how much the command wrote of what `summary` covers.
    pub(super) fn new(
        summary: Summary,
        total_bytes: u64,
        redactions: Counts,
        log: Option<&Log>,
    ) -> Self {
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
        }
    }

    pub fn redact_again(&mut self, rules: &Arc<Rules>) {
        let masks = |text: &str| text.matches(MASK).count() as u64;
        let before = masks(&self.text);
        self.text = rules.redact(&self.text);
        count_known_values(
            &mut self.redactions,
            masks(&self.text).saturating_sub(before),
        );
    }
}
