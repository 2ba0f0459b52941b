//! What a result or a reading says of one stream.

use aioson_redact::Counts;
use aioson_summary::Summary;

use super::log::Log;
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
}
