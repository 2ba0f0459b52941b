//! The values that a stream has shown to be secrets, masked wherever they appear from there on.

use std::ops::Range;
use std::sync::Arc;

use super::index::KnownValues;
use super::matching::Wrapping;
use super::value::{Known, Origin};
use crate::scan::Scan;

/// A stream learns the first this many, and no more.
const MOST_LEARNED: usize = 256;
const LONGEST_VALUE: usize = 1024;

#[derive(Clone, Default)]
pub struct Learned {
    values: Vec<Arc<Known>>,
    /// It is made when there is text to search, and dropped when a value is added.
    index: Option<Arc<KnownValues>>,
}

impl Learned {
    pub fn values(&self) -> &[Arc<Known>] {
        &self.values
    }

    /// Learns from the sure findings in `part`, and finds what is known in it. `part` goes on from the
    /// last, and a value counts only after the place that taught it, so chunking changes nothing.
    pub fn apply(&mut self, scan: &mut Scan, part: Range<usize>) {
        let known_before = self.values.len();
        let taught_at = self.learn(scan, &part);
        let start = match taught_at.first() {
            Some(&first) if known_before == 0 => first,
            // A value may lie across the division of a long line, whose start is still in view.
            _ => 0,
        };
        if self.values.is_empty() || scan.text[start..].trim_ascii().is_empty() {
            return;
        }
        if self.index.is_none() {
            self.index = KnownValues::new(&self.values).map(Arc::new);
        }
        let counts = |number: usize, position: usize| {
            number
                .checked_sub(known_before)
                .is_none_or(|new| position >= taught_at[new])
        };
        if let Some(index) = &self.index {
            // It is too late to hold text back for the lines to come.
            index.scan_where(scan, start, Wrapping::Ignored, counts);
        }
    }

    /// Returns where each new value's mask ends, in order.
    fn learn(&mut self, scan: &Scan, part: &Range<usize>) -> Vec<usize> {
        let mut taught_at = Vec::new();
        if self.values.len() == MOST_LEARNED {
            return taught_at;
        }
        let sure = scan.findings.iter().filter(|finding| finding.is_sure);
        let mut lessons: Vec<_> = sure.map(|finding| finding.secret.clone()).collect();
        lessons.retain(|secret| part.start < secret.end && secret.end <= part.end);
        lessons.sort_unstable_by_key(|secret| (secret.end, secret.start));
        for secret in lessons {
            if let Ok(value) = str::from_utf8(&scan.text[secret.clone()])
                && value.len() <= LONGEST_VALUE
                && self.values.len() < MOST_LEARNED
                && !self.values.iter().any(|known| known.value == value)
                && let known = Known::new(value.to_owned(), Origin::Output)
                && (known.is_random || known.is_safe_to_guess())
            {
                self.values.push(known);
                self.index = None;
                taught_at.push(secret.end);
            }
        }
        taught_at
    }

    /// See [`KnownValues::unfinished_start`].
    pub fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        match &self.index {
            Some(index) => index.unfinished_start(scan),
            None => KnownValues::new(&self.values)?.unfinished_start(scan),
        }
    }
}
