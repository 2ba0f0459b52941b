//! What a result or a reading says of one stream.

use std::sync::Arc;

use aioson_redact::{Counts, Rules, count_known_values};
use aioson_summary::{LastLines, Summary, summarize};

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
}

/// Masks the values that became known after their text had passed, as in `echo $N; cat .env`.
pub(super) fn mask_late(
    summary: &mut Summary,
    known: &Arc<Rules>,
    budget: usize,
    counts: &mut Counts,
) {
    let (text, masks) = known.redact_counting(&summary.text);
    count_known_values(counts, masks);
    if let Some(last_lines) = &mut summary.last_lines {
        last_lines.text = known.redact(&last_lines.text);
    }
    // A mask can be longer than its password.
    summary.text = summarize(&text, "", budget);
    summary.omitted += (text.len() - summary.text.len().min(text.len())) as u64;
}
