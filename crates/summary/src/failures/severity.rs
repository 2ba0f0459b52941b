//! Finds the words and marks that announce a failure, where they stand as a verdict: not in the name of
//! a test that passed, not in `0 failed`, not in `"error": null`.

use std::sync::LazyLock;

use super::line_kind::{is_passing, is_source_excerpt};
use aioson_text::literals::Literals;
use aioson_text::{
    byte_at, byte_before, contains, is_blank, is_one_of, is_word_byte, skip, skip_back,
    starts_ignoring_case,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// Trouble spoken of in a sentence.
    Mention,
    Error,
    /// A test, a step or the whole program failed.
    Failure,
}

type Judge = fn(&[u8], usize) -> Option<Severity>;

/// Each literal, in any case, with what judges it by its place in its line.
const JUDGES: &[(&str, Judge)] = &[
    ("erro", error_word),
    ("conflict (", |line, at| {
        (line[at] == b'C').then_some(Severity::Error)
    }),
    ("exception", error_word),
    ("fail", failure_word),
    ("fatal", failure_word),
    ("panic", failure_word),
    ("critical", failure_word),
    ("err!", |_, _| Some(Severity::Error)),
    ("not ok", |line, at| {
        (starts_line(line, at) && !contains(line, "# TODO")).then_some(Severity::Failure)
    }),
    ("traceback (", |_, _| Some(Severity::Error)),
    ("segmentation fault", |_, _| Some(Severity::Failure)),
    ("core dumped", |_, _| Some(Severity::Failure)),
    ("undefined reference", |_, _| Some(Severity::Error)),
    ("command not found", |_, _| Some(Severity::Error)),
    ("\"level\":50", |_, _| Some(Severity::Error)),
    ("\"level\":60", |_, _| Some(Severity::Failure)),
    ("✗", mark),
    ("✘", mark),
    ("✖", mark),
    ("✕", mark),
    ("❌", mark),
    ("●", mark),
    ("× ", mark),
    ("warn", warning_word),
    ("no such file", mention),
    ("not found", mention),
    ("denied", mention),
    ("refused", mention),
    ("cannot ", mention),
    ("can't ", mention),
    ("could not ", mention),
    ("unable to ", mention),
    ("timed out", mention),
    ("out of memory", mention),
    ("killed", mention),
    ("abort", mention),
    ("unexpected", mention),
    ("mismatch", mention),
    ("died", mention),
    ("assert", mention),
    ("invalid ", mention),
    ("undefined ", mention),
    ("falha", mention),
    ("falhou", mention),
    ("fehler", mention),
    ("错误", mention),
    ("@@ -", mention),
];

static LITERALS: LazyLock<Literals> = LazyLock::new(|| {
    Literals::new(
        &JUDGES
            .iter()
            .map(|judge| judge.0.as_bytes())
            .collect::<Vec<_>>(),
    )
});

/// A place where a sign may be.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub position: usize,
    sign: &'static str,
    judge: Judge,
}

pub fn candidates(text: &[u8]) -> impl Iterator<Item = Candidate> {
    LITERALS
        .candidates(text)
        .into_iter()
        .map(|(position, index)| {
            let (sign, judge) = JUDGES[index];
            Candidate {
                position,
                sign,
                judge,
            }
        })
}

impl Candidate {
    /// `at` is the candidate's place in `line`.
    pub fn severity(self, line: &[u8], at: usize) -> Option<Severity> {
        let severity =
            starts_ignoring_case(&line[at..], self.sign).then(|| (self.judge)(line, at))??;
        if is_passing(line) || is_source_excerpt(line) {
            return None;
        }
        // The first level on a line is the line's own.
        let before = &line[..at.min(80)];
        let has_level = |levels: &[&str]| levels.iter().any(|level| contains(before, level));
        if has_level(&[
            "warning:",
            "warning ",
            "WARN",
            "note:",
            "\"warn",
            "\"level\":40",
        ]) {
            return Some(Severity::Warning);
        }
        let is_routine = has_level(&[
            "INFO",
            "DEBUG",
            "TRACE",
            "\"info\"",
            "=info",
            "\"level\":30",
            "\"level\":20",
        ]);
        Some(if is_routine {
            severity.min(Severity::Mention)
        } else {
            severity
        })
    }
}

/// The whole word around `at`, and what stands before and after it.
fn word_at(line: &[u8], at: usize) -> (&[u8], &[u8], &[u8]) {
    let (start, end) = (
        skip_back(line, at, 64, is_word_byte),
        skip(line, at, is_word_byte),
    );
    (&line[..start], &line[start..end], &line[end..])
}

fn error_word(line: &[u8], at: usize) -> Option<Severity> {
    let (before, word, after) = word_at(line, at);
    let is_class =
        word[0].is_ascii_uppercase() && (word.ends_with(b"Error") || word.ends_with(b"Exception"));
    if is_denied(before, after)
        || !is_class && !is_one_of(word, &["error", "errors", "erro", "exception", "errored"])
    {
        return None;
    }
    let is_label = matches!(
        after,
        [b':', b' ' | b'\n' | b'\r', ..] | [b':'] | [b'[' | b']' | b'!', ..] | [b' ', b'[', ..]
    );
    let is_column = before.ends_with(b"  ") && after.starts_with(b"  ");
    let is_level = [":\"", ": \"", "="]
        .iter()
        .any(|joint| before.ends_with(joint.as_bytes()))
        && contains(before, "level");
    let follows_place =
        before.ends_with(b": ") || before.ends_with(b" - ") || before.ends_with(b"... ");
    let ends_line = after.trim_ascii().is_empty();
    let is_verdict = if is_class {
        is_label
            || ends_line && (follows_place || !before.trim_ascii().contains(&b' '))
            || starts_line(line, before.len())
    } else {
        !word.iter().any(u8::is_ascii_lowercase)
            || is_label
            || is_column
            || is_level
            || follows_place && word == b"error"
    };
    let is_code = !is_class && before.ends_with(b".");
    (!is_code).then_some(if is_verdict {
        Severity::Error
    } else {
        Severity::Mention
    })
}

fn failure_word(line: &[u8], at: usize) -> Option<Severity> {
    let (before, word, after) = word_at(line, at);
    let verdicts = [
        "fail", "failed", "failing", "failure", "failures", "fatal", "panic", "panicked",
        "critical",
    ];
    if !is_one_of(word, &verdicts)
        || is_denied(before, after)
        || before.ends_with(b"-")
        || after.starts_with(b"-")
    {
        return None;
    }
    let is_shouted = !word.iter().any(u8::is_ascii_lowercase);
    let is_label = matches!(after, [b':' | b']' | b'!', ..] | [b'/', b'E', ..])
        || after.starts_with(b" error")
        || word == b"panicked";
    let leads = word[0].is_ascii_uppercase() && !before.iter().any(u8::is_ascii_alphabetic)
        || before.ends_with(b"***");
    let is_level =
        before.ends_with(b"\"") && after.starts_with(b"\"") && !after.starts_with(b"\":");
    let concludes = word == b"failed" && after.trim_ascii().len() <= 1;
    if is_shouted || is_label || leads || is_level {
        return Some(Severity::Failure);
    }
    Some(if concludes {
        Severity::Error
    } else {
        Severity::Mention
    })
}

fn warning_word(line: &[u8], at: usize) -> Option<Severity> {
    let (before, word, after) = word_at(line, at);
    let is_verdict =
        after.starts_with(b":") || word.starts_with(b"WARN") || before.ends_with(b"  ");
    (is_verdict && !is_denied(before, after)).then_some(Severity::Warning)
}

fn mention(line: &[u8], at: usize) -> Option<Severity> {
    (!is_word_byte(byte_before(line, at))).then_some(Severity::Mention)
}

fn mark(line: &[u8], at: usize) -> Option<Severity> {
    let is_sign =
        line[at] >= 0xc3 && (starts_line(line, at) || line[at..].starts_with("❌".as_bytes()));
    is_sign.then_some(Severity::Failure)
}

/// Whether no word comes before `at`, but for a prefix such as `web-1 |` or a time.
fn starts_line(line: &[u8], at: usize) -> bool {
    let before = line[..at].trim_ascii_end();
    !before.iter().any(u8::is_ascii_alphabetic)
        || matches!(before, [.., b'|' | b']' | b':'] | [.., b'0'..=b'9', b'Z'])
}

/// `0 failed`, `no errors`, `errors=0`, `"error": null`
fn is_denied(before: &[u8], after: &[u8]) -> bool {
    let previous_end = skip_back(before, before.len(), 1, is_blank);
    let previous = &before[skip_back(before, previous_end, 8, |byte| {
        is_word_byte(byte) || byte == b':'
    })..previous_end];
    let value = skip(after, 0, |byte| b"\"':= ".contains(&byte));
    let value_end = skip(after, value, |byte| {
        is_word_byte(byte) || b"<>[]".contains(&byte)
    });
    let is_nothing = is_one_of(
        &after[value..value_end],
        &["0", "null", "none", "nil", "<nil>", "false", "[]"],
    );
    // In `error: 0 is not a valid port`, the 0 begins a message.
    let begins_more =
        byte_at(after, value_end) == b'.' || after.starts_with(b": 0 ") && after.len() > value + 12;
    // In `passed: 0 failed: 2`, the 0 belongs to the label before it.
    let has_own_count = after.starts_with(b":") || after.starts_with(b"=");
    let is_negated = is_one_of(previous, &["0", "no", "without", "expected"]) && !has_own_count;
    is_negated || is_nothing && !begins_more || after.starts_with(b"\":\"\"")
}
