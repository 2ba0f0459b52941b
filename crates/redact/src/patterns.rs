//! The caller's own regular expressions.

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::scan::{Kind, Scan};
use aioson_text::{line_start, next_line};

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Pattern {
    pub source: String,
    #[serde(default)]
    pub ignore_case: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("redact.patterns[{index}] does not compile: {fault}")]
pub struct BadPattern {
    index: usize,
    fault: String,
}

#[derive(Default)]
pub struct Patterns(Vec<Regex>);

impl Patterns {
    pub fn compile(patterns: &[Pattern]) -> Result<Self, BadPattern> {
        let compiled = patterns.iter().enumerate().map(|(index, pattern)| {
            RegexBuilder::new(&pattern.source)
                .case_insensitive(pattern.ignore_case)
                .build()
                .map_err(|error| {
                    // The lines before the last quote the pattern, which may spell out a secret.
                    let message = error.to_string();
                    let fault = message
                        .lines()
                        .last()
                        .unwrap_or_default()
                        .trim_start_matches("error: ");
                    BadPattern {
                        index,
                        fault: fault.to_owned(),
                    }
                })
        });
        compiled.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn scan(&self, scan: &mut Scan, start: usize) {
        let text = scan.text;
        let mut first = line_start(text, start);
        while !self.0.is_empty() && first < text.len() {
            let next = next_line(text, first);
            let line = &text[first..next];
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            for pattern in &self.0 {
                scan_line(pattern, scan, line, first, start.saturating_sub(first));
            }
            first = next;
        }
    }
}

/// `line` begins at `first` in the scan's text, and is searched from `position` in itself.
fn scan_line(pattern: &Regex, scan: &mut Scan, line: &[u8], first: usize, mut position: usize) {
    while position < line.len()
        && let Some(whole) = pattern.find_at(line, position)
    {
        let group = pattern
            .captures_at(line, whole.start())
            .and_then(|groups| groups.name("secret"));
        let secret = group.unwrap_or(whole);
        scan.found(
            "pattern",
            Kind::Whole,
            first + whole.start(),
            first + secret.start()..first + secret.end(),
        );
        position = whole.end().max(whole.start() + 1);
    }
}
