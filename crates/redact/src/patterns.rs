//! The caller's own regular expressions.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::partial_match::PartialMatcher;
use super::rule_id::RuleId;
use super::scan::{Kind, Scan};
use aioson_text::{line_start, next_line};

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Pattern {
    pub source: String,
    #[serde(default)]
    #[cfg_attr(feature = "wire-types", ts(optional, as = "Option<bool>"))]
    pub ignore_case: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("redact.patterns[{index}] does not compile: {fault}")]
pub struct BadPattern {
    index: usize,
    fault: String,
}

/// How many compiled patterns are kept for later calls: as many as one call may have.
const MOST_REMEMBERED: usize = 256;

/// A pattern as plain as `\w{32}` takes 10 ms to compile. The most recently used is last.
static REMEMBERED: Mutex<Vec<Arc<Compiled>>> = Mutex::new(Vec::new());

struct Compiled {
    pattern: Pattern,
    regex: Regex,
    partial: OnceLock<Option<PartialMatcher>>,
}

impl Compiled {
    fn of(pattern: &Pattern) -> Result<Arc<Self>, regex::Error> {
        let remembered = || REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = remembered()
            .iter()
            .find(|it| it.pattern == *pattern)
            .cloned();
        let compiled = match earlier {
            Some(compiled) => compiled,
            None => Arc::new(Self {
                regex: RegexBuilder::new(&pattern.source)
                    .case_insensitive(pattern.ignore_case)
                    .build()?,
                pattern: pattern.clone(),
                partial: OnceLock::new(),
            }),
        };
        let mut remembered = remembered();
        remembered.retain(|it| it.pattern != *pattern);
        if remembered.len() == MOST_REMEMBERED {
            remembered.remove(0);
        }
        remembered.push(Arc::clone(&compiled));
        Ok(compiled)
    }

    fn unfinished_start(&self, line: &[u8]) -> Option<usize> {
        let build = || PartialMatcher::new(&self.pattern.source, self.pattern.ignore_case);
        match self.partial.get_or_init(build) {
            Some(matcher) => matcher.earliest_start(line),
            // With no way to tell, all of the line waits.
            None => Some(0),
        }
    }
}

#[derive(Clone, Default)]
pub struct Patterns(Vec<Arc<Compiled>>);

impl Patterns {
    pub fn compile(patterns: &[Pattern]) -> Result<Self, BadPattern> {
        let compiled = patterns.iter().enumerate().map(|(index, pattern)| {
            Compiled::of(pattern).map_err(|error| {
                // The lines before the last quote the pattern, which may spell out a secret.
                let message = error.to_string();
                let fault = message.lines().last().unwrap_or_default();
                BadPattern {
                    index,
                    fault: fault.trim_start_matches("error: ").to_owned(),
                }
            })
        });
        compiled.collect::<Result<_, _>>().map(Self)
    }

    /// Where in the last line of `text` a match has begun that more text could complete.
    pub(super) fn unfinished_start(&self, text: &[u8]) -> Option<usize> {
        let start = line_start(text, text.len());
        let line = Line::of(&text[start..], start);
        let starts = self
            .0
            .iter()
            .filter_map(|pattern| pattern.unfinished_start(&line.text));
        starts.min().map(|offset| line.position_of(offset))
    }

    pub(super) fn scan(&self, scan: &mut Scan, start: usize) {
        let text = scan.text;
        let mut first = line_start(text, start);
        while !self.0.is_empty() && first < text.len() {
            let next = next_line(text, first);
            let line = &text[first..next];
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            let line = Line::of(line, first);
            for pattern in &self.0 {
                scan_line(&pattern.regex, scan, &line, start);
            }
            first = next;
        }
    }
}

/// Finds the matches that begin at `start` or later in the scan's text.
fn scan_line(pattern: &Regex, scan: &mut Scan, line: &Line, start: usize) {
    let mut position = line.offset_of(start);
    while position < line.text.len()
        && let Some(whole) = pattern.find_at(&line.text, position)
    {
        let group = pattern
            .captures_at(&line.text, whole.start())
            .and_then(|groups| groups.name("secret"));
        let secret = group.unwrap_or(whole);
        let secret = line.position_of(secret.start())..line.position_of(secret.end());
        scan.found(
            RuleId::Pattern,
            Kind::Whole,
            line.position_of(whole.start()),
            secret,
        );
        position = whole.end().max(whole.start() + 1);
    }
}

/// A line as patterns see it. They match only UTF-8, so any other byte is read as Latin-1.
struct Line<'a> {
    text: Cow<'a, [u8]>,
    /// Where it starts in the scan's text.
    start: usize,
    /// Where in `text` a character is that was one byte and has become two.
    widened: Vec<usize>,
}

impl<'a> Line<'a> {
    fn of(bytes: &'a [u8], start: usize) -> Self {
        let mut line = Self {
            text: bytes.into(),
            start,
            widened: Vec::new(),
        };
        if str::from_utf8(bytes).is_err() {
            let mut text = String::new();
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                for &byte in chunk.invalid() {
                    line.widened.push(text.len());
                    text.push(char::from(byte));
                }
            }
            line.text = text.into_bytes().into();
        }
        line
    }

    /// From `text` to the scan's text.
    fn position_of(&self, offset: usize) -> usize {
        self.start + offset - self.widened.partition_point(|&at| at < offset)
    }

    fn offset_of(&self, position: usize) -> usize {
        let before = self
            .widened
            .iter()
            .take_while(|&&at| self.position_of(at) < position);
        position.saturating_sub(self.start) + before.count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_compiled_once_for_each_way_of_reading_it() {
        let compile = |ignore_case| {
            Compiled::of(&Pattern {
                source: r"acme_\d{3}".into(),
                ignore_case,
            })
            .unwrap()
        };
        assert!(Arc::ptr_eq(&compile(false), &compile(false)));
        assert!(!Arc::ptr_eq(&compile(false), &compile(true)));
    }
}
