//! Says which rule masked or spared each candidate.

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;

use crate::scan::{Note, Scan};

/// It never holds the value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
pub struct Decision {
    /// Of the value, counted from 1.
    pub line: usize,
    /// Empty if the rule needed none.
    pub key: String,
    pub rule: &'static str,
    pub masked: bool,
}

#[derive(Clone, Default)]
pub struct Explainer {
    lines_before: usize,
    /// Lines dropped from the middle of the long secret that the next part starts with.
    lines_lost: usize,
    pub decisions: Vec<Decision>,
}

impl Explainer {
    /// `part` goes on from the last. `shown` gives a key as it may be shown.
    pub fn add(&mut self, scan: &mut Scan, part: Range<usize>, shown: impl Fn(&[u8]) -> String) {
        let mut notes = scan.notes.take().unwrap_or_default();
        let masks: HashSet<_> = scan
            .findings
            .iter()
            .map(|finding| finding.secret.start)
            .collect();
        for note in notes
            .iter_mut()
            .filter(|note| note.masked && !masks.contains(&note.position))
        {
            (note.rule, note.masked) = ("allowed", false);
        }
        // The detectors of formats and of the caller's values have no rules but their ids.
        let mut explained: HashSet<_> = notes
            .iter()
            .filter(|it| it.masked)
            .map(|it| it.position)
            .collect();
        let unexplained = scan
            .findings
            .iter()
            .filter(|it| explained.insert(it.secret.start));
        notes.extend(unexplained.map(|finding| Note {
            key: Vec::new(),
            rule: finding.rule.as_str(),
            masked: true,
            position: finding.secret.start,
        }));
        // A value that one reading spares and another masks is masked.
        notes.retain(|it| {
            part.contains(&it.position) && (it.masked || !masks.contains(&it.position))
        });
        notes.sort_by_key(|note| note.position);

        let mut counted = part.start;
        for note in notes {
            self.pass(&scan.text[counted..note.position]);
            counted = note.position;
            self.decisions.push(Decision {
                line: self.lines_before + 1,
                key: shown(&note.key),
                rule: note.rule,
                masked: note.masked,
            });
            self.lines_before += std::mem::take(&mut self.lines_lost);
        }
        self.pass(&scan.text[counted..part.end]);
    }

    pub fn lose(&mut self, middle: &[u8]) {
        self.lines_lost += memchr::memchr_iter(b'\n', middle).count();
    }

    fn pass(&mut self, text: &[u8]) {
        self.lines_before += memchr::memchr_iter(b'\n', text).count();
    }
}
