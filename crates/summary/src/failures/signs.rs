//! Finds the signs of `sign_table` in a text.

use std::sync::LazyLock;

use aioson_text::literals::Literals;
use aioson_text::{line_start, next_line, starts_ignoring_case};

use super::judges::Spot;
use super::line_kind::{self, Level};
use super::severity::Severity;
use super::sign_table::{SIGNS, Sign};

/// How far to each side of a sign its line is read.
const LINE_REACH: usize = 400;
/// How far before its trigger a literal may start.
const TRIGGER_REACH: usize = 12;

/// A text is searched in pieces of this size, so a caller that stops early has paid for little.
const PIECE: usize = 8 * 1024;

static LITERALS: LazyLock<Search> = LazyLock::new(|| Search::new(|sign| sign.literals));
static TRIGGERS: LazyLock<Search> = LazyLock::new(|| Search::new(|sign| sign.triggers));

/// Finds some strings of every sign in one pass.
struct Search {
    literals: Literals,
    /// Each string, with the index of its sign.
    entries: Vec<(&'static str, usize)>,
    /// So much of the next piece is searched with one, for a string that lies across their border.
    longest: usize,
}

/// Where a string of a sign is.
#[derive(Clone, Copy)]
pub struct Hit {
    position: usize,
    string: &'static str,
    /// Its index in the table.
    pub sign: usize,
}

impl Search {
    fn new(strings: fn(&Sign) -> &'static [&'static str]) -> Self {
        let entries_of = |sign| strings(&SIGNS[sign]).iter().map(move |&text| (text, sign));
        let entries: Vec<_> = (0..SIGNS.len()).flat_map(entries_of).collect();
        let literals: Vec<_> = entries.iter().map(|(text, _)| text.as_bytes()).collect();
        Self {
            literals: Literals::new(&literals),
            longest: literals.iter().map(|text| text.len()).max().unwrap_or(0),
            entries,
        }
    }

    /// In order, whatever their case.
    fn hits(&self, text: &[u8]) -> impl Iterator<Item = Hit> {
        (0..text.len()).step_by(PIECE).flat_map(move |start| {
            let piece = &text[start..text.len().min(start + PIECE + self.longest)];
            let found = self.literals.candidates(piece).into_iter();
            found.filter(|&(at, _)| at < PIECE).map(move |(at, index)| {
                let (string, sign) = self.entries[index];
                Hit {
                    position: start + at,
                    string,
                    sign,
                }
            })
        })
    }
}

/// A sign that its judge has accepted. The rest of its line may yet speak against it.
pub struct Found<'a> {
    pub position: usize,
    pub spot: Spot<'a>,
    /// The most that it can mean.
    pub claim: Severity,
}

/// The signs in `text`, in order.
pub fn find(text: &[u8]) -> impl Iterator<Item = Found<'_>> {
    let hits = LITERALS.hits(text);
    hits.filter_map(|hit| SIGNS[hit.sign].judge_at(text, hit.position))
}

/// The triggers in `text`, in order.
pub fn triggers(text: &[u8]) -> impl Iterator<Item = Hit> {
    let hits = TRIGGERS.hits(text);
    hits.filter(|hit| text[hit.position..].starts_with(hit.string.as_bytes()))
}

/// The sign at `trigger`, if it is one.
pub fn judge(text: &[u8], trigger: Hit) -> Option<Found<'_>> {
    let Hit {
        position,
        string,
        sign,
    } = trigger;
    let starts = position.saturating_sub(TRIGGER_REACH)..position + string.len();
    let start = starts
        .rev()
        .find(|&start| SIGNS[sign].starts(&text[start..]))?;
    SIGNS[sign].judge_at(text, start)
}

/// The strongest sign of one line.
pub fn severity(line: &[u8]) -> Option<Severity> {
    let strongest = find(line).filter_map(|sign| sign.severity()).max();
    with_diagnostic(strongest, line_kind::message(line))
}

impl Sign {
    fn starts(&self, text: &[u8]) -> bool {
        // Most places fail on their first byte.
        let may_start = |literal: &&&str| literal.as_bytes()[0] == text[0].to_ascii_lowercase();
        let mut literals = self.literals.iter().filter(may_start);
        literals.any(|literal| starts_ignoring_case(text, literal))
    }

    fn judge_at<'a>(&self, text: &'a [u8], position: usize) -> Option<Found<'a>> {
        let from = position.saturating_sub(LINE_REACH);
        let near = &text[from..text.len().min(position + LINE_REACH)];
        let start = line_start(near, position - from);
        let line = &near[start..next_line(near, position - from)];
        let at = position - from - start;
        let spot = Spot {
            line: &line[..line.trim_ascii_end().len().max(at + 1)],
            at,
        };
        let claim = (self.judge)(spot)?;
        Some(Found {
            position,
            spot,
            claim,
        })
    }
}

impl Found<'_> {
    /// What it means, given its line: nothing in the name of a test that passed, or in quoted code.
    pub fn severity(&self) -> Option<Severity> {
        let Spot { line, at } = self.spot;
        let message = line_kind::message(line);
        let is_tally = self.claim == Severity::Tally;
        // `2 FAILED, 70 PASSED` only ends as a pass does.
        let counts_passes_too = is_tally && self.spot.rest().contains(&b',');
        let is_passing = line_kind::is_passing(message) && !counts_passes_too;
        if is_passing || line_kind::is_source_excerpt(message) {
            return None;
        }
        Some(match line_kind::level(&line[..at]) {
            _ if self.spot.is_quoted() => self.claim.min(Severity::Mention),
            _ if is_tally => Severity::Tally,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Routine) => self.claim.min(Severity::Mention),
            None => self.claim,
        })
    }
}

/// Adds the one sign that has no literal to search for: `path:line: text`.
pub fn with_diagnostic(found: Option<Severity>, message: &[u8]) -> Option<Severity> {
    match found {
        None | Some(Severity::Mention) if line_kind::is_diagnostic(message) => {
            Some(Severity::Diagnostic)
        }
        _ => found,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Settings, Status, Style, Summarizer};

    fn severity_of(line: &str) -> Option<Severity> {
        severity(line.as_bytes())
    }

    fn find_by_triggers(text: &[u8]) -> impl Iterator<Item = Found<'_>> {
        triggers(text).filter_map(|trigger| judge(text, trigger))
    }

    fn examples() -> impl Iterator<Item = &'static str> {
        let listed = SIGNS.iter().flat_map(|sign| sign.examples).copied();
        listed.chain(["cart_test.go:73: total is 144"])
    }

    #[test]
    fn each_example_shows_its_own_sign() {
        for sign in SIGNS {
            for example in sign.examples {
                let line = example.as_bytes();
                let is_own =
                    |found: Found| sign.starts(found.spot.rest()) && found.severity().is_some();
                assert!(find(line).any(is_own), "{example}");
            }
        }
    }

    #[test]
    fn each_example_of_a_failure_has_a_trigger() {
        assert!(TRIGGERS.entries.iter().all(|(text, _)| text.len() >= 4));
        for example in SIGNS.iter().flat_map(|sign| sign.examples) {
            let quickly = find_by_triggers(example.as_bytes()).filter_map(|sign| sign.severity());
            let severity = severity_of(example);
            assert!(
                severity < Some(Severity::Error) || quickly.max() == severity,
                "{example}"
            );
        }
    }

    /// No two of the other lines are alike, so an example is not saved for being rare.
    #[test]
    fn each_example_survives_in_the_middle_of_a_long_stream() {
        let word = |number: u32| -> String {
            let letter = |digit: u8| char::from(b"bcdghjmqvz"[usize::from(digit - b'0')]);
            number.to_string().bytes().map(letter).collect()
        };
        for ending in ["\n", "\r\n"] {
            let line = |number| format!("made {0} {0} {0} {0} {0} {0} {0}{ending}", word(number));
            let before: String = (0..40_000).map(line).collect();
            let after: String = (40_000..45_000).map(line).collect();
            for example in examples() {
                let mut summarizer = Summarizer::new(Settings {
                    style: Style::Failures,
                    ..Settings::new(5120)
                });
                for text in [&before, example, ending, &after] {
                    summarizer.push(text.as_bytes());
                }
                summarizer.finish();
                let summary = summarizer.into_summary(Context::new(Status::Failed)).text;
                assert!(summary.contains(example), "{example} before {ending:?}");
            }
        }
    }

    #[test]
    fn a_sign_is_found_once_wherever_a_piece_ends() {
        let line = "Violación de segmento";
        for start in PIECE - line.len()..=PIECE {
            let text = format!("{}{line}\n", "\n".repeat(start));
            let position = |sign: Found| sign.position;
            assert!(find(text.as_bytes()).map(position).eq([start]));
            assert!(find_by_triggers(text.as_bytes()).map(position).eq([start]));
        }
    }

    #[test]
    fn words_that_only_look_like_a_failure_are_no_sign() {
        for line in [
            "ok 3 - reports an error",
            "  ✓ FAILS on bad input",
            "  ✓ retries with 2 failures",
            "12 passed, 0 failed",
            r#"{"error": null}"#,
            "Tests run: 5, Failures: 0, Errors: 0",
            "Compiling quick-error v2.0.1",
            "  54 |   throw new Error('no stock');",
            "worker exited with code 0",
            r#""GET /cart HTTP/1.1" 200 503"#,
            "listening on localhost:5000",
            "copied 500 files",
            "src/cart.js:12:  const total = 0;",
        ] {
            assert_eq!(severity_of(line), None, "{line}");
        }
    }

    #[test]
    fn a_tally_counts_failures_and_does_not_number_one() {
        for line in [
            "= 45 failed, 162298 passed in 759.43s =",
            "50% tests passed, 3 tests failed out of 6",
            "web07 : ok=4 changed=0 failed=1 skipped=0",
            "# fail 3",
            "2 FAILED, 70 PASSED",
            "560 problems (1 error, 559 warnings)",
            "passed: 0 failed: 2",
        ] {
            assert_eq!(severity_of(line), Some(Severity::Tally), "{line}");
        }
        for line in [
            "attempt 3 failed",
            "error: 404 is no port",
            "12:00:01 error no stock",
        ] {
            assert_ne!(severity_of(line), Some(Severity::Tally), "{line}");
        }
    }
}
