//! Takes each line to the readers that earlier lines left expecting something.

use std::ops::Range;

use aioson_text::skip;
use memchr::{memchr2, memrchr2};

use super::{commands, manifest, markup, netrc, next_line, table, wrapped};
use crate::context::awaited::{Awaited, Expectation, LineOutcome};
use crate::context::candidate::Cue;
use crate::context::context_scan::ContextScan;
use crate::rule_id::RuleId;
use crate::scan::Finding;

/// Beyond this many the oldest is dropped, so that a line is read only so often.
const MOST_EXPECTATIONS: usize = 8;

/// What a stream remembers from one line to the next.
#[derive(Clone, Default, PartialEq)]
pub struct LaterLines {
    open: Vec<Expectation>,
}

impl LaterLines {
    /// `part` has been scanned, and goes on from the last that was read.
    pub fn read(&mut self, reading: &mut ContextScan, part: Range<usize>) {
        let text = &reading.text()[..part.end];
        let mut raised = std::mem::take(&mut reading.expectations);
        raised.retain(|(cue, _)| part.contains(cue));
        let mut raised = raised.into_iter().peekable();
        let mut secrets: Vec<_> = reading
            .scan
            .findings
            .iter()
            .filter_map(at_risk_of_wrapping)
            .collect();
        secrets
            .retain(|it| part.start < it.end && it.end <= part.end && wrapped::may_go_on(text, it));
        secrets.sort_unstable_by_key(|secret| (secret.end, secret.start));
        let mut secrets = secrets.into_iter().peekable();

        let mut start = part.start;
        while start < part.end {
            if self.open.is_empty() {
                let cues = [
                    raised.peek().map(|it| it.0),
                    secrets.peek().map(|it| it.end - 1),
                ];
                let Some(next_cue) = cues.into_iter().flatten().min() else {
                    return;
                };
                let skipped = &text[start..next_cue.max(start)];
                start += memrchr2(b'\n', b'\r', skipped).map_or(0, |end| end + 1);
            }
            let end = after_line(text, start);
            let line = start..start + text[start..end].trim_ascii_end().len();
            let known = reading.scan.findings.len();
            self.open
                .retain_mut(|expectation| goes_on(reading, expectation, line.clone()));

            let new_secret = reading.scan.findings[known..]
                .last()
                .and_then(at_risk_of_wrapping);
            let old_secret = std::iter::from_fn(|| secrets.next_if(|it| it.end <= end)).last();
            let last_secret = new_secret
                .into_iter()
                .chain(old_secret)
                .max_by_key(|it| it.end);
            if let Some(awaited) =
                last_secret.and_then(|it| wrapped::after_secret(text, &line, &it))
            {
                self.add(Expectation::new(&Cue::keyless(&[], start), awaited));
            }
            while let Some((_, expectation)) = raised.next_if(|(cue, _)| *cue < end) {
                self.add(expectation);
            }
            start = end;
        }
    }

    fn add(&mut self, expectation: Expectation) {
        if self.open.len() == MOST_EXPECTATIONS {
            self.open.remove(0);
        }
        self.open.push(expectation);
    }
}

/// Spreadsheets on a Mac may end their lines with CR alone.
fn after_line(text: &[u8], start: usize) -> usize {
    let Some(length) = memchr2(b'\n', b'\r', &text[start..]) else {
        return text.len();
    };
    let returns_end = skip(text, start + length, |byte| byte == b'\r');
    returns_end + usize::from(text.get(returns_end) == Some(&b'\n'))
}

/// The other rules follow a secret across lines themselves, or know where it ends.
fn at_risk_of_wrapping(finding: &Finding) -> Option<Range<usize>> {
    use RuleId::{EncodedSecret, KnownValue, Pattern, PrivateKey};
    let is_whole = matches!(
        finding.rule,
        PrivateKey | KnownValue | Pattern | EncodedSecret
    );
    (!is_whole).then(|| finding.secret.clone())
}

/// Reads the line, and says whether anything is still expected.
fn goes_on(reading: &mut ContextScan, expectation: &mut Expectation, line: Range<usize>) -> bool {
    let cue = &expectation.cue(line.start);
    let progress = match expectation.awaited {
        Awaited::Value => next_line::read_value(reading, cue, line),
        Awaited::FlagValue => next_line::read_flag_value(reading, cue, line),
        Awaited::FormValue => next_line::read_form_value(reading, cue, line),
        Awaited::Block { depth } => next_line::read_block(reading, cue, line, depth),
        Awaited::Sibling => markup::read_sibling(reading, cue, line),
        Awaited::Arguments {
            program,
            after_flag,
        } => commands::read_line(reading, cue, line, program, after_flag),
        Awaited::Netrc => netrc::read_line(reading, cue, line),
        Awaited::Column(column) => table::read_row(reading, cue, line, column),
        Awaited::Manifest { depth, in_data } => manifest::read_line(reading, line, depth, in_data),
        Awaited::Wrapped { width, is_hex } => wrapped::read_line(reading, line, width, is_hex),
    };
    match progress {
        LineOutcome::Next(awaited) => {
            expectation.awaited = awaited;
            expectation.patience = awaited.patience();
            true
        }
        LineOutcome::NotYet if expectation.patience > 0 => {
            expectation.patience -= 1;
            true
        }
        LineOutcome::NotYet | LineOutcome::Done => false,
    }
}
