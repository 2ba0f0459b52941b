//! The values that a stream has shown to be secrets, masked wherever they appear from there on.

use std::ops::Range;
use std::sync::Arc;

use aioson_text::{byte_at, byte_before, is_blank, skip_back};

use super::index::KnownValues;
use super::matching::Wrapping;
use super::value::{Known, Origin};
use crate::scan::Scan;
use crate::shape::{Makeup, has_words_inside};

/// A stream learns the first this many, and no more.
const MOST_LEARNED: usize = 256;
const LONGEST_VALUE: usize = 1024;
/// So many bytes before a guess are searched for its use as a name.
const REMEMBERED: usize = 4096;

#[derive(Clone, Default)]
pub struct Learned {
    values: Vec<Arc<Known>>,
    /// It is made when there is text to search, and dropped when a value is added.
    index: Option<Arc<KnownValues>>,
    /// The end of the parts that have been read.
    recent: Vec<u8>,
}

/// What a text has under a sure key is only a guess. It is `None` if masking it elsewhere would do harm.
/// `before` gives the text that leads up to it.
pub(super) fn guess(mut known: Arc<Known>, before: impl FnOnce() -> Vec<u8>) -> Option<Arc<Known>> {
    // Pieces of a fixture such as `k7Qm2xAccessToken9R` are in the code around it.
    if known.is_random && has_words_inside(known.value.as_bytes()) {
        Arc::get_mut(&mut known)?.is_random = false;
    }
    let value = known.value.as_bytes();
    let is_a_name = || {
        Makeup::of(value).has_only(Makeup::SMALL | Makeup::JOINER) && has_field(&before(), value)
    };
    (known.is_random || (known.is_safe_to_guess() && !is_a_name())).then_some(known)
}

/// Whether `word` is a field's name or value near the end of `text`: `user="word"`, `cn=word`, `word:`.
fn has_field(text: &[u8], word: &[u8]) -> bool {
    let text = &text[text.len().saturating_sub(REMEMBERED)..];
    memchr::memmem::find_iter(text, word).any(|start| {
        let opener = byte_before(text, skip_back(text, start, 1, is_blank));
        let next = byte_at(text, start + word.len());
        !next.is_ascii_alphanumeric() && (b"=:\"'/>".contains(&opener) || next == b':')
    })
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
        self.remember(&scan.text[part]);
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

    fn remember(&mut self, text: &[u8]) {
        // Twice as much is kept, because a value may start in the part before the one that it ends in.
        const KEPT: usize = 2 * REMEMBERED;
        if self.recent.len() > 2 * KEPT {
            self.recent.drain(..self.recent.len() - KEPT);
        }
        self.recent.extend(&text[text.len().saturating_sub(KEPT)..]);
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
                && let Some(known) = guess(known, || self.before(scan, part, &secret))
            {
                self.values.push(known);
                self.index = None;
                taught_at.push(secret.end);
            }
        }
        taught_at
    }

    fn before(&self, scan: &Scan, part: &Range<usize>, secret: &Range<usize>) -> Vec<u8> {
        let start = part.start.max(secret.start.saturating_sub(REMEMBERED));
        let mut text = [&self.recent, &scan.text[start..secret.end]].concat();
        text.truncate(text.len().saturating_sub(secret.len()));
        text
    }

    /// See [`KnownValues::unfinished_start`].
    pub fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        match &self.index {
            Some(index) => index.unfinished_start(scan),
            None => KnownValues::new(&self.values)?.unfinished_start(scan),
        }
    }
}
