//! Redacts a stream, with the same result however it is chunked.
//!
//! Text is scanned in windows of whole lines, and released up to a point that no finding spans and before
//! which nothing is undecided. Only a full window with no such point is divided by force. Where that
//! window starts depends on the text alone, so its division does too.

use std::ops::Range;
use std::sync::Arc;

use aioson_text::{floor_char, into_string, line_start, next_line, skip};
use memchr::{memchr, memrchr};

use crate::explain::{Decision, Explainer};
use crate::known::Known;
use crate::masks::{Counts, Dropped, MaskWriter};
use crate::rules::Rules;
use crate::scan::{Finding, Scan};
use crate::unfinished::{self, LastWord};
use crate::visible::Visible;
use crate::window::{Memory, Window};

/// The most text that is ever held back.
const WINDOW: usize = 16 * 1024;
/// How much of a full window is released by force. The rest is what detectors can look ahead to.
const FORCED: usize = 12 * 1024;
/// How much of a divided line stays in view, for detectors that look back.
const CONTEXT: usize = 1024;
/// A secret that fills the window loses its middle, which would be masked anyway. This much of each end
/// stays, so that its detector finds it again and follows it further.
const KEPT_ENDS: usize = 2048;

#[derive(Clone)]
pub struct Redactor {
    rules: Arc<Rules>,
    held: Vec<u8>,
    /// How many bytes at the start of `held` are released already: 0 except within a divided line.
    context: usize,
    /// For a named mask: what a long secret in `held` has lost.
    dropped: Option<Dropped>,
    memory: Memory,
    learned_taken: usize,
    counts: Counts,
}

enum Step {
    Release { findings: Vec<Finding>, end: usize },
    Discard(Range<usize>),
    Wait,
}

impl Rules {
    pub fn redact(self: &Arc<Self>, text: &str) -> String {
        self.redact_counting(text).0
    }

    /// Also returns how many masks it made.
    pub fn redact_counting(self: &Arc<Self>, text: &str) -> (String, u64) {
        let mut redactor = Redactor::new(Arc::clone(self));
        let mut redacted = Vec::with_capacity(text.len());
        redactor.push(text.as_bytes(), &mut redacted);
        redactor.finish(&mut redacted);
        (into_string(redacted), redactor.counts.values().sum())
    }
}

impl Redactor {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            held: Vec::new(),
            context: 0,
            dropped: None,
            memory: Memory::default(),
            learned_taken: 0,
            counts: Counts::new(),
        }
    }

    /// Also keeps its decisions, for [`Self::take_decisions`].
    pub fn explaining(mut self) -> Self {
        self.memory.explainer = Some(Explainer::default());
        self
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        for piece in bytes.chunks(8 * WINDOW) {
            // What is held is mostly a line's start. Once that line is out, the rest is scanned in place.
            let (line, rest) = piece.split_at(next_line(piece, 0));
            self.hold(line, out);
            if self.held.is_empty() {
                let (done, discard) = self.release(rest, false, out);
                self.held.extend_from_slice(&rest[done..]);
                if discard.is_some() {
                    self.advance(false, out);
                }
            } else {
                self.hold(rest, out);
            }
        }
    }

    /// Judges what is still held: it may be the first half of a secret that a timeout cut.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.advance(true, out);
    }

    /// Writes what is held back as it would be if the stream ended here, up to where a secret may
    /// have begun. The text stays held, so this changes nothing that comes later. Returns the
    /// counts with this view's masks among them.
    pub fn preview(&self, last_word: LastWord, out: &mut Vec<u8>) -> Counts {
        let mut counts = self.counts.clone();
        let raw = unfinished::before_open_sequence(unfinished::before_open_character(&self.held));
        if raw.len() <= self.context {
            return counts;
        }
        let visible = Visible::of(raw);
        let mut memory = self.memory.clone();
        let window = Window::scan(&self.rules, &visible, self.context, true, &memory);
        let findings = window.conclude(raw.len(), &mut memory);

        let scan = Scan::new(&visible.text, &visible.escapes, true);
        let doubts = [
            (last_word == LastWord::Withheld).then(|| unfinished::last_word_start(scan.text)),
            unfinished::open_quote(scan.text, last_word),
            unfinished::open_fence(scan.text),
            self.rules.unfinished_start(&scan),
            memory.learned.unfinished_start(&scan),
        ];
        let first_doubt = doubts
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(scan.text.len());
        let end = floor_char(raw, visible.raw_start(first_doubt));
        if end > self.context {
            let writer = MaskWriter {
                text: raw,
                names: self.rules.names(),
                dropped: self.dropped.as_ref(),
            };
            writer.write(self.context..end, findings, &mut counts, out);
        }
        counts
    }

    /// How many bytes wait for what follows them.
    pub fn held_back(&self) -> usize {
        self.held.len() - self.context
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    pub(super) fn counts_mut(&mut self) -> &mut Counts {
        &mut self.counts
    }

    pub(super) fn rules(&self) -> Arc<Rules> {
        Arc::clone(&self.rules)
    }

    /// For secrets that have become known since the stream began. They count for the text that is held too.
    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
    }

    /// The values that the text released since the last call has shown to be secrets.
    pub fn take_learned(&mut self) -> &[Arc<Known>] {
        let values = self.memory.learned.values();
        &values[std::mem::replace(&mut self.learned_taken, values.len())..]
    }

    /// The decisions about the text released since the last call.
    pub fn take_decisions(&mut self) -> Vec<Decision> {
        let explainer = self.memory.explainer.as_mut();
        explainer.map_or_else(Vec::new, |it| std::mem::take(&mut it.decisions))
    }

    fn hold(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.held.extend_from_slice(bytes);
        if self.held_back() >= WINDOW || memchr(b'\n', bytes).is_some() {
            self.advance(false, out);
        }
    }

    /// Releases all that it can of what is held.
    fn advance(&mut self, at_end: bool, out: &mut Vec<u8>) {
        let mut held = std::mem::take(&mut self.held);
        loop {
            let (done, discard) = self.release(&held, at_end, out);
            held.drain(..done);
            let Some(middle) = discard else { break };
            if let Some(explainer) = &mut self.memory.explainer {
                explainer.lose(&held[middle.clone()]);
            }
            if self.rules.names().is_some() {
                self.dropped = Some(Dropped::of(&held, middle.clone(), self.dropped.take()));
            }
            held.drain(middle);
        }
        self.held = held;
    }

    /// Returns how much of `text` is done with, and what must be cut from the rest before it can go on.
    fn release(
        &mut self,
        text: &[u8],
        at_end: bool,
        out: &mut Vec<u8>,
    ) -> (usize, Option<Range<usize>>) {
        let mut done = 0;
        while done + self.context < text.len() {
            let raw = &text[done..text.len().min(done + self.context + WINDOW)];
            match self.step(raw, at_end) {
                Step::Release { findings, end } => {
                    let writer = MaskWriter {
                        text: raw,
                        names: self.rules.names(),
                        dropped: self.dropped.as_ref(),
                    };
                    writer.write(self.context..end, findings, &mut self.counts, out);
                    self.context = CONTEXT.min(end - line_start(raw, end));
                    self.dropped.take_if(|dropped| dropped.position < end);
                    if let Some(dropped) = &mut self.dropped {
                        dropped.position -= end - self.context;
                    }
                    done += end - self.context;
                }
                Step::Discard(middle) => return (done, Some(middle)),
                Step::Wait => break,
            }
        }
        (done, None)
    }

    fn step(&mut self, raw: &[u8], at_end: bool) -> Step {
        let is_full = raw.len() - self.context == WINDOW;
        let is_all = at_end && !is_full;
        let lines = if is_all {
            raw
        } else {
            &raw[..line_start(raw, raw.len())]
        };
        if lines.len() > self.context {
            let visible = Visible::of(lines);
            let window = Window::scan(&self.rules, &visible, self.context, is_all, &self.memory);
            let snap = |position| line_start(lines, position);
            let end = match window.undecided() {
                Some(undecided) => {
                    let spans: Vec<_> = spans(&window).chain(window.units()).collect();
                    clear_of(&spans, snap(undecided), snap)
                }
                None => lines.len(),
            };
            if end > self.context {
                let findings = window.conclude(end, &mut self.memory);
                return Step::Release { findings, end };
            }
        }
        if is_full { self.force(raw) } else { Step::Wait }
    }

    fn force(&mut self, raw: &[u8]) -> Step {
        // The window may end inside a character, and no finding must.
        let raw = &raw[..floor_char(raw, raw.len() - 1)];
        let visible = Visible::of(raw);
        let window = Window::scan(&self.rules, &visible, self.context, true, &self.memory);
        let spans: Vec<_> = spans(&window).collect();
        let safe = |position| visible.outside_sequences(floor_char(raw, position));
        let limit = self.context + FORCED;
        let wanted =
            memrchr(b'\n', &raw[..limit]).map_or_else(|| safe(limit), |newline| newline + 1);
        let mut end = clear_of(&spans, wanted, safe);
        if end <= self.context {
            if let Some(middle) = middle_of_long_secret(&window, raw, safe) {
                return Step::Discard(middle);
            }
            // Each finding overlaps the one before it, back to the window's start, as the rows of a
            // private key do. With no gap before `wanted`, the division goes at the first one after it.
            end = wanted;
            while let Some(further) = spanning(&spans, end).map(|span| span.end).max() {
                end = further;
            }
        }
        let findings = window.conclude(end, &mut self.memory);
        Step::Release { findings, end }
    }
}

fn middle_of_long_secret(
    window: &Window,
    raw: &[u8],
    safe: impl Fn(usize) -> usize,
) -> Option<Range<usize>> {
    const MOST_BACKSLASHES: usize = 64;
    let secret = window
        .findings()
        .map(|finding| finding.secret)
        .max_by_key(Range::len)?;
    if secret.len() <= 4 * KEPT_ENDS {
        return None;
    }
    // Neither edge may part a backslash from what it escapes.
    let edge = |position| {
        safe(
            skip(&raw[..position + MOST_BACKSLASHES], position, |byte| {
                byte == b'\\'
            }) + 2,
        )
    };
    let middle = edge(secret.start + KEPT_ENDS)..edge(secret.end - KEPT_ENDS);
    (middle.len() > KEPT_ENDS && middle.start > secret.start).then_some(middle)
}

/// From the evidence of each finding to the end of its secret.
fn spans(window: &Window) -> impl Iterator<Item = Range<usize>> {
    window
        .findings()
        .map(|finding| finding.from..finding.secret.end)
}

fn spanning(spans: &[Range<usize>], position: usize) -> impl Iterator<Item = &Range<usize>> {
    spans
        .iter()
        .filter(move |span| span.start < position && position < span.end)
}

/// Moves `end` back until it divides no span. `snap` moves a position back to where a division may fall.
fn clear_of(spans: &[Range<usize>], mut end: usize, snap: impl Fn(usize) -> usize) -> usize {
    while let Some(start) = spanning(spans, end).map(|span| span.start).min() {
        end = snap(start);
    }
    end
}
