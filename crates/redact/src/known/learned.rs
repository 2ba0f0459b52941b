//! The values that a stream has shown to be secrets, masked wherever they appear from there on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use aioson_text::literals::Literals;

use super::forms;
use super::sorted::SortedForms;
use crate::context::is_distinctive;
use crate::rule_id::RuleId;
use crate::scan::{Kind, Scan};
use crate::shape::is_generated;

/// A stream learns the first this many, and no more.
const MOST_LEARNED: usize = 256;
const LONGEST_VALUE: usize = 1024;
/// How many of a form's first bytes the fast search looks for. No distinctive value is shorter.
const ANCHOR: usize = 8;

#[derive(Clone, Default)]
pub struct Learned {
    values: Vec<String>,
    /// Made when there is text to search, and dropped when a value is added.
    search: Option<Arc<Search>>,
}

struct Search {
    forms: SortedForms,
    anchors: Literals,
}

impl Learned {
    pub fn values(&self) -> &[String] {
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
        if self.values.is_empty() || part.end < start + ANCHOR {
            return;
        }
        let values = &self.values;
        let search = self.search.get_or_insert_with(|| Search::of(values));
        let mut new_forms = None;
        let text = scan.text;
        for (offset, _) in search
            .anchors
            .candidates(&text[start..text.len().min(part.end + ANCHOR)])
        {
            let position = start + offset;
            let rest = &text[position..];
            for form in search.forms.closest_to(rest.iter().copied()) {
                let is_cut_short =
                    scan.complete && form.bytes.starts_with(rest) && is_generated(rest);
                if !rest.starts_with(&form.bytes) && !is_cut_short {
                    continue;
                }
                let is_too_early = taught_at.last().is_some_and(|&last| position < last) && {
                    let since = new_forms.get_or_insert_with(|| known_since(values, &taught_at));
                    position < since[&form.bytes]
                };
                if !is_too_early {
                    let end = position + form.bytes.len().min(rest.len());
                    scan.found(RuleId::KnownValue, Kind::Value, position, position..end);
                }
            }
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
                && !self.values.iter().any(|known| known == value)
                && is_distinctive(value.as_bytes())
            {
                self.values.push(value.to_owned());
                self.search = None;
                taught_at.push(secret.end);
            }
        }
        taught_at
    }

    /// Where a value has begun that the end of `text` cuts short.
    pub fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        let text = scan.text;
        let earliest = text.len().saturating_sub(LONGEST_VALUE);
        let begins = |start: usize| {
            self.values
                .iter()
                .any(|it| it.as_bytes().starts_with(&text[start..]))
        };
        (earliest..text.len()).find(|&start| scan.starts_word(start) && begins(start))
    }
}

impl Search {
    fn of(values: &[String]) -> Arc<Self> {
        let forms: Vec<_> = values.iter().flat_map(|value| forms_of(value)).collect();
        let anchors: HashSet<_> = forms
            .iter()
            .map(|form| form.bytes[..ANCHOR].to_ascii_lowercase())
            .collect();
        Arc::new(Self {
            anchors: Literals::new(&anchors.iter().map(Vec::as_slice).collect::<Vec<_>>()),
            forms: SortedForms::new(forms),
        })
    }
}

fn forms_of(value: &str) -> impl Iterator<Item = forms::Form> {
    let mut all = BTreeSet::new();
    forms::add(&mut all, value, |_| false);
    all.into_iter().filter(|form| form.bytes.len() >= ANCHOR)
}

/// For each form, the position from which it counts. The last values were taught at `taught_at`.
fn known_since(values: &[String], taught_at: &[usize]) -> HashMap<Vec<u8>, usize> {
    let positions = std::iter::repeat_n(&0, values.len() - taught_at.len()).chain(taught_at);
    let mut since = HashMap::new();
    for (value, &position) in values.iter().zip(positions) {
        for form in forms_of(value) {
            since.entry(form.bytes).or_insert(position);
        }
    }
    since
}
