//! Redacts a stream, with the same result however it is chunked.
//!
//! Text is scanned in windows of whole lines, and released up to a point that no finding spans and before
//! which nothing is undecided. Only a full window with no such point is divided by force. Where that
//! window starts depends on the text alone, so its division does too.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memrchr};

use super::scan::{Finding, Kind, Scan};
use super::unfinished::{self, LastWord};
use super::visible::Visible;
use super::{Counts, MASK, Rules, rows};
use aioson_text::{floor_char, line_start, skip};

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
    counts: Counts,
}

/// What a scan of one window found, in raw positions.
struct Found {
    findings: Vec<Finding>,
    undecided: Option<usize>,
}

enum Step {
    Release { findings: Vec<Finding>, end: usize },
    Discard(Range<usize>),
    Wait,
}

impl Redactor {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            held: Vec::new(),
            context: 0,
            counts: Counts::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        for piece in bytes.chunks(8 * WINDOW) {
            self.held.extend_from_slice(piece);
            if self.held_back() >= WINDOW || memchr(b'\n', piece).is_some() {
                self.advance(false, out);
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
        let window = unfinished::before_open_sequence(&self.held);
        let visible = Visible::of(window);
        let text = &visible.text[..];
        let word = (last_word == LastWord::Withheld).then(|| unfinished::last_word_start(text));
        let value = self
            .rules
            .unfinished_start(&Scan::new(text, &visible.seams, true));
        let doubts = [
            word,
            value,
            unfinished::open_quote(text),
            unfinished::open_fence(text),
        ];
        let first_doubt = doubts.into_iter().flatten().min().unwrap_or(text.len());
        let end = floor_char(window, visible.raw_start(first_doubt));

        let mut counts = self.counts.clone();
        if end > self.context {
            let mut findings = self.scan(&visible, window, true).findings;
            findings.retain(|finding| finding.secret.start < end);
            for finding in &mut findings {
                finding.secret.end = finding.secret.end.min(end);
            }
            write_masked(window, self.context..end, findings, &mut counts, out);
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

    fn advance(&mut self, at_end: bool, out: &mut Vec<u8>) {
        let mut start = 0;
        while start + self.context < self.held.len() {
            let window = &self.held[start..self.held.len().min(start + self.context + WINDOW)];
            match self.step(window, at_end) {
                Step::Release { findings, end } => {
                    write_masked(window, self.context..end, findings, &mut self.counts, out);
                    self.context = CONTEXT.min(end - line_start(window, end));
                    start += end - self.context;
                }
                Step::Discard(middle) => {
                    self.held.drain(start + middle.start..start + middle.end);
                }
                Step::Wait => break,
            }
        }
        self.held.drain(..start);
    }

    fn step(&self, window: &[u8], at_end: bool) -> Step {
        let full = window.len() - self.context == WINDOW;
        if at_end && !full {
            return Step::Release {
                findings: self.scan(&Visible::of(window), window, true).findings,
                end: window.len(),
            };
        }
        if let Some(newline) = memrchr(b'\n', window) {
            let lines = &window[..=newline];
            let Found {
                findings,
                undecided,
            } = self.scan(&Visible::of(lines), lines, false);
            let decided = undecided.map_or(lines.len(), |position| line_start(lines, position));
            let end = clear_of(&findings, decided, |position| line_start(lines, position));
            if end > self.context {
                return Step::Release { findings, end };
            }
        }
        if full { self.force(window) } else { Step::Wait }
    }

    fn force(&self, window: &[u8]) -> Step {
        // The window may end inside a character, and no finding must.
        let window = &window[..floor_char(window, window.len() - 1)];
        let visible = Visible::of(window);
        let findings = self.scan(&visible, window, true).findings;
        let safe = |position| visible.outside_sequences(floor_char(window, position));
        let limit = self.context + FORCED;
        let wanted =
            memrchr(b'\n', &window[..limit]).map_or_else(|| safe(limit), |newline| newline + 1);
        let end = clear_of(&findings, wanted, safe);
        if end > self.context {
            return Step::Release { findings, end };
        }
        let longest = findings
            .iter()
            .map(|finding| &finding.secret)
            .max_by_key(|secret| secret.len());
        if let Some(secret) = longest.filter(|secret| secret.len() > 4 * KEPT_ENDS) {
            // Neither edge may part a backslash from what it escapes.
            let edge =
                |position| safe(skip(&window[..position + 64], position, |byte| byte == b'\\') + 2);
            let middle = edge(secret.start + KEPT_ENDS)..edge(secret.end - KEPT_ENDS);
            if middle.len() > KEPT_ENDS && middle.start > secret.start {
                return Step::Discard(middle);
            }
        }
        // Findings follow one another from the very start, so the division goes after them.
        let mut end = wanted;
        while let Some(further) = spanning(&findings, end)
            .map(|finding| finding.secret.end)
            .max()
        {
            end = further;
        }
        Step::Release { findings, end }
    }

    fn scan(&self, visible: &Visible, raw: &[u8], complete: bool) -> Found {
        let mut scan = Scan::new(&visible.text, &visible.seams, complete);
        self.rules
            .scan(&mut scan, visible.visible_before(self.context));
        // The line that tells what rows of base64 were may be yet to come.
        let rows = rows::start_before(scan.text, scan.text.len());
        if rows < scan.text.len() {
            scan.must_wait(rows, usize::MAX);
        }
        let mut findings = scan.findings;
        for finding in &mut findings {
            finding.from = visible.raw_start(finding.from);
            finding.secret = visible.raw_range(&finding.secret);
        }
        for payload in visible
            .payloads
            .iter()
            .filter(|payload| payload.start >= self.context)
        {
            let mut inner = Scan::new(&raw[payload.clone()], &[], true);
            self.rules.scan(&mut inner, 0);
            findings.extend(inner.findings.into_iter().map(|finding| Finding {
                from: payload.start + finding.from,
                secret: payload.start + finding.secret.start..payload.start + finding.secret.end,
                ..finding
            }));
        }
        Found {
            findings,
            undecided: scan.undecided.map(|position| visible.raw_start(position)),
        }
    }
}

fn spanning(findings: &[Finding], position: usize) -> impl Iterator<Item = &Finding> {
    findings
        .iter()
        .filter(move |finding| finding.from < position && position < finding.secret.end)
}

/// Moves `end` back until no finding spans it. `snap` moves a position back to where a division may fall.
fn clear_of(findings: &[Finding], mut end: usize, snap: impl Fn(usize) -> usize) -> usize {
    while let Some(from) = spanning(findings, end).map(|finding| finding.from).min() {
        end = snap(from);
    }
    end
}

/// Writes `part` of the window with one mask for each group of findings that touch.
fn write_masked(
    window: &[u8],
    part: Range<usize>,
    mut findings: Vec<Finding>,
    counts: &mut Counts,
    out: &mut Vec<u8>,
) {
    findings.retain(|finding| finding.from < part.end && finding.secret.end > part.start);
    spare_prefixes(&mut findings);
    findings.sort_by_key(|finding| (finding.secret.start, finding.kind != Kind::Token));
    let mut written = None;
    for Finding {
        rule, secret, kind, ..
    } in findings
    {
        if written.is_none_or(|written| secret.start > written) {
            let quote = if let Kind::Number { quote } = kind {
                quote
            } else {
                ""
            };
            out.extend_from_slice(
                &window[written.unwrap_or(part.start)..secret.start.max(part.start)],
            );
            [quote, MASK, quote]
                .iter()
                .for_each(|piece| out.extend_from_slice(piece.as_bytes()));
            *counts.entry(rule).or_default() += 1;
        }
        written = written.max(Some(secret.end));
    }
    out.extend_from_slice(&window[written.unwrap_or(part.start)..part.end]);
}

/// A value that starts with a token keeps the token's public prefix.
fn spare_prefixes(findings: &mut [Finding]) {
    let tokens = findings
        .iter()
        .filter(|finding| finding.kind == Kind::Token);
    let mut prefixes: Vec<_> = tokens
        .map(|token| (token.from, token.secret.start))
        .collect();
    prefixes.sort_unstable();
    for value in findings
        .iter_mut()
        .filter(|finding| finding.kind == Kind::Value)
    {
        if let Ok(index) = prefixes.binary_search_by_key(&value.secret.start, |prefix| prefix.0)
            && prefixes[index].1 < value.secret.end
        {
            value.secret.start = prefixes[index].1;
        }
    }
}
