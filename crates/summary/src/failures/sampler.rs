//! Saves failures and rare lines from the middle of a long stream, before that text is dropped.
//!
//! The stream is seen as pages. A page is worth what the best line on it or near it is worth, and the
//! best pages are kept. A routine line costs the search for triggers and one fingerprint of its two ends.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aioson_text::next_line;

use super::counts::Counts;
use super::fingerprints::Fingerprints;
use super::severity::Severity;
use super::sign_table::{GENERAL_SIGNS, SIGNS};
use super::work_budget::{Step, WorkBudget};
use super::{line_kind, signs, template};
use crate::retained::{Segment, count_line_ends};
use crate::store::{PAGE, Store};

const MOST_PAGES: usize = 512;
/// A line's own page is saved with one before it, and so many after it.
const PAGES_AFTER: usize = 2;
/// Once so many templates are counted, counting starts afresh.
const MOST_TEMPLATES: usize = 16 * 1024;
/// Further errors of one template add little.
const FIRST_FEW: u32 = 4;
/// A block with no more new lines than this is monotonous, and they stand out.
const FEW_NEW_LINES: usize = 8;

/// So much of a long line is read.
const LONGEST_READING: usize = 400;

/// From the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// The first line of its template, among many such.
    New,
    /// One more of many failures that are alike.
    Repeated,
    /// A new line with a weak sign, or in monotonous text.
    Unusual,
    /// One of the first few failures of its template, or a new one that has no trigger.
    Early,
    /// The first failure of its template.
    First,
    /// The last tally of its block, which may be the last of all.
    Tally,
}

#[derive(Clone)]
pub struct Sampler {
    /// Each saved page's slot in the store. The first to go is the first: the least worth, and of
    /// equals the latest.
    saved: BTreeMap<(Worth, Reverse<u64>), usize>,
    /// Of the coming block's pages, as far as the lines before them have decided it.
    worths: Vec<Option<Worth>>,
    /// How much of the coming block has been searched already.
    searched: usize,
    templates: Counts<u32>,
    fingerprints: Fingerprints,
    /// Apart, so that a flood of failures hides no rare line, nor a flood of `"port":5000` a crash.
    for_general_signs: WorkBudget,
    for_other_signs: [WorkBudget; SIGNS.len() - GENERAL_SIGNS],
    for_new_lines: WorkBudget,
}

impl Sampler {
    /// How much text must follow a block.
    pub const LOOKAHEAD: usize = 2 * PAGE;

    pub fn new() -> Self {
        Self {
            saved: BTreeMap::new(),
            // They may hold the rest of a failure that began before the first block.
            worths: vec![Some(Worth::First); PAGES_AFTER],
            searched: 0,
            templates: Counts::default(),
            fingerprints: Fingerprints::new(),
            for_general_signs: WorkBudget::new(),
            for_other_signs: std::array::from_fn(|_| WorkBudget::new()),
            for_new_lines: WorkBudget::new(),
        }
    }

    /// Saves what it wants of the first `length` bytes of `tail`: whole pages, which follow the last
    /// block.
    pub fn sample(&mut self, tail: Segment, length: usize, store: &mut Store) {
        self.for_general_signs.renew();
        self.for_other_signs.iter_mut().for_each(WorkBudget::renew);
        self.for_new_lines.renew();
        let pages = length / PAGE;
        self.worths
            .resize(pages + Self::LOOKAHEAD / PAGE + PAGES_AFTER + 1, None);

        // The search runs a page ahead, since a line there may want the last page of this block.
        let end = next_line(&tail.text[..length + Self::LOOKAHEAD], length + PAGE);
        let text = &tail.text[self.searched..end];
        self.mark_failures(text);
        self.mark_new_lines(text);

        self.save_pages(tail, length, store);
        self.worths.drain(..pages);
        self.searched = end - length;
    }

    fn mark_failures(&mut self, text: &[u8]) {
        let (mut marked, mut tally) = (0..0, None);
        for trigger in signs::triggers(text) {
            let budget = match trigger.sign.checked_sub(GENERAL_SIGNS) {
                Some(other) => &mut self.for_other_signs[other],
                // The text is full of failures, so the rest is not worth searching.
                None if self.for_general_signs.is_spent() => break,
                None => &mut self.for_general_signs,
            };
            if budget.is_spent() {
                continue;
            }
            budget.spend(Step::JudgeATrigger);
            let sign = signs::judge(text, trigger);
            let Some(sign) = sign.filter(|sign| sign.claim >= Severity::Error) else {
                continue;
            };
            if sign.claim == Severity::Tally {
                tally = tally.max(Some(sign.position));
            }
            if marked.contains(&sign.position) {
                continue;
            }
            let severity = sign.severity();
            if severity < Some(Severity::Error) {
                continue;
            }
            let worth = match self.count(sign.spot.line, severity) {
                0 => Worth::First,
                1..FIRST_FEW => Worth::Early,
                _ => Worth::Repeated,
            };
            self.mark(sign.position, worth);
            marked = sign.position..sign.position + sign.spot.rest().len();
        }
        if let Some(position) = tally {
            self.mark(position, Worth::Tally);
        }
    }

    fn mark_new_lines(&mut self, text: &[u8]) {
        let (mut new_lines, mut start) = (Vec::new(), 0);
        for end in memchr::memchr_iter(b'\n', text) {
            self.for_new_lines.spend(Step::TakeAFingerprint);
            if self.for_new_lines.is_spent() {
                break;
            }
            if self.fingerprints.is_new(text, start..end) {
                let line = &text[start..end.min(start + LONGEST_READING)];
                new_lines.extend(self.read(line).map(|worth| (start, worth)));
            }
            start = end + 1;
        }
        let least = if new_lines.len() <= FEW_NEW_LINES {
            Worth::Unusual
        } else {
            Worth::New
        };
        for (start, worth) in new_lines {
            self.mark(start, worth.max(least));
        }
    }

    /// Nothing unless `line` is the first of its template.
    fn read(&mut self, line: &[u8]) -> Option<Worth> {
        self.for_new_lines.spend(Step::SeeAPass);
        if line_kind::is_passing(line_kind::message(line)) {
            return None;
        }
        self.for_new_lines.spend(Step::ReadALine);
        if self.count(line, None) > 0 {
            return None;
        }
        Some(match signs::severity(line) {
            None => Worth::New,
            Some(Severity::Warning | Severity::Mention) => Worth::Unusual,
            Some(_) => Worth::Early,
        })
    }

    /// Counts the template of `line`, and returns how often it was met before.
    fn count(&mut self, line: &[u8], severity: Option<Severity>) -> u32 {
        if self.templates.distinct() == MOST_TEMPLATES {
            self.templates = Counts::default();
        }
        self.templates
            .add(template::likeness(line, severity).template)
    }

    /// `position` is in the text being searched.
    fn mark(&mut self, position: usize, worth: Worth) {
        let page = (self.searched + position) / PAGE;
        for near in &mut self.worths[page.saturating_sub(1)..=page + PAGES_AFTER] {
            *near = Some(worth).max(*near);
        }
    }

    fn save_pages(&mut self, tail: Segment, length: usize, store: &mut Store) {
        let (mut counted, mut lines_before) = (0, tail.lines_before);
        for (page, text) in tail.text[..length].chunks(PAGE).enumerate() {
            let Some(worth) = self.worths[page] else {
                continue;
            };
            let start = tail.start + (page * PAGE) as u64;
            if worth == Worth::Tally {
                self.demote_tallies(start);
            }
            let rank = (worth, Reverse(start));
            let is_full = self.saved.len() == MOST_PAGES;
            if is_full && self.saved.keys().next() > Some(&rank) {
                continue;
            }
            lines_before += count_line_ends(&tail.text[counted..page * PAGE]);
            counted = page * PAGE;
            let page = Segment {
                start,
                lines_before,
                text,
            };
            let slot = if is_full && let Some((_, weakest)) = self.saved.pop_first() {
                store.replace(weakest, page);
                weakest
            } else {
                store.add(page)
            };
            self.saved.insert(rank, slot);
        }
    }

    /// A tally has come at `start`, so one that was saved further back is not the last after all.
    fn demote_tallies(&mut self, start: u64) {
        let Some(latest) = start.checked_sub(((PAGES_AFTER + 2) * PAGE) as u64) else {
            return;
        };
        for ((_, start), slot) in self.saved.split_off(&(Worth::Tally, Reverse(latest))) {
            self.saved.insert((Worth::Early, start), slot);
        }
    }
}
