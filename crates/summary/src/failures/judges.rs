//! Says what a sign means where it stands: `FAIL` is a verdict, `may fail` a mention, and `0 failed`
//! or `"error": null` nothing.

use aioson_text::{
    byte_at, byte_before, contains, contains_ignoring_case, is_one_of, is_word_byte, skip,
    skip_back,
};

use super::line_kind;
use super::severity::Severity;
use super::tally::{self, Count};

/// How far back a word's start is looked for.
const LONGEST_WORD: usize = 64;

/// Where a literal was found.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    /// Without its line end.
    pub line: &'a [u8],
    pub at: usize,
}

/// The whole word at a spot, and the rest of its line.
struct Word<'a> {
    before: &'a [u8],
    text: &'a [u8],
    after: &'a [u8],
}

impl<'a> Spot<'a> {
    pub fn before(self) -> &'a [u8] {
        &self.line[..self.at]
    }

    /// The line from the literal on.
    pub fn rest(self) -> &'a [u8] {
        &self.line[self.at..]
    }

    /// Whether it is in a string, as in `expected 'error: no stock'`. The strings of a JSON record
    /// are its own words, unless it only wraps a line of output.
    pub fn is_quoted(self) -> bool {
        let start = match line_kind::wrapped_in_json(self.line) {
            Some(output) => output.start.min(self.at),
            None if contains(self.line, "\":") => return false,
            None => 0,
        };
        line_kind::ends_in_quotation(&self.line[start..self.at])
    }

    fn word(self) -> Word<'a> {
        let start = skip_back(self.line, self.at, LONGEST_WORD, is_word_byte);
        let end = skip(self.line, self.at, is_word_byte);
        Word {
            before: &self.line[..start],
            text: &self.line[start..end],
            after: &self.line[end..],
        }
    }
}

impl Word<'_> {
    fn is_shouted(&self) -> bool {
        !self.text.iter().any(u8::is_ascii_lowercase)
    }

    /// `error:`, `error[E0308]`, `[error]`, `Failed!`
    fn is_label(&self) -> bool {
        matches!(
            self.after,
            [b':'] | [b':', b' ', ..] | [b'[' | b']' | b'!', ..] | [b' ', b'[', ..]
        )
    }

    /// `"level":"error"`, `level=fatal`, `"status": "failed"`
    fn is_field_value(&self) -> bool {
        let is_quoted = self.before.ends_with(b"\":\"") || self.before.ends_with(b"\": \"");
        (is_quoted && self.after.starts_with(b"\"")) || self.before.ends_with(b"level=")
    }

    /// `quick-error`, `fail-fast`, `console.error`, `src/error.rs`
    fn is_part_of_a_name(&self) -> bool {
        let is_member = self.before.ends_with(b".") && !self.before.ends_with(b"..");
        is_member
            || matches!(self.before, [.., b'-' | b'/'])
            || matches!(self.after, [b'-', ..] | [b'.', b'a'..=b'z', ..])
    }

    /// `no errors`, `"error": null`, `error=0`
    fn is_denied(&self) -> bool {
        const NEGATIONS: &[&str] = &["no", "without", "expected", "sem", "sin"];
        const NOTHING: &[&str] = &["null", "none", "nil", "<nil>", "false", "[]"];
        let previous = self
            .before
            .trim_ascii_end()
            .rsplit(|&byte| byte == b' ')
            .next();
        if is_one_of(previous.unwrap_or_default(), NEGATIONS) && !self.is_label() {
            return true;
        }
        let start = skip(self.after, 0, |byte| {
            matches!(byte, b'"' | b'\'' | b':' | b'=' | b' ')
        });
        let end = skip(self.after, start, |byte| {
            is_word_byte(byte) || b"<>[]".contains(&byte)
        });
        let (value, rest) = (&self.after[start..end], &self.after[end..]);
        // In `error: 0 is no port` and `error: null pointer`, the value begins a message.
        let begins_more = matches!(rest, [b'.', _, ..])
            || (self.after.starts_with(b": ") && matches!(rest, [b' ', b'a'..=b'z', ..]));
        let is_nothing = value == b"0" || is_one_of(value, NOTHING);
        (is_nothing && !begins_more) || self.after.starts_with(b"\":\"\"")
    }

    /// Its count decides if it has one, and otherwise `judge` does.
    fn unless_counted(&self, judge: impl FnOnce() -> Severity) -> Option<Severity> {
        match tally::count(self.before, self.text, self.after) {
            Some(Count::Zero) => None,
            Some(Count::Some) => Some(Severity::Tally),
            None => (!self.is_denied()).then(judge),
        }
    }
}

/// Whether no word comes before, but for a prefix such as `web-1 |` or a time.
fn leads(before: &[u8]) -> bool {
    !line_kind::message(before)
        .iter()
        .any(u8::is_ascii_alphabetic)
        || matches!(before.trim_ascii_end(), [.., b'|' | b']' | b':'])
}

pub fn error_word(spot: Spot) -> Option<Severity> {
    const WORDS: &[&str] = &[
        "error",
        "errors",
        "errored",
        "exception",
        "erro",
        "erros",
        "errores",
    ];
    let word = spot.word();
    let is_class = word.text.ends_with(b"Error") || word.text.ends_with(b"Exception");
    if !is_one_of(word.text, WORDS) || (is_class && word.before.ends_with(b"::")) {
        let is_file = matches!(word.after, [b'.', b'a'..=b'z', ..]);
        return (is_class && !is_file && !word.is_denied()).then(|| error_class(&word));
    }
    if word.is_part_of_a_name() && !(is_class && word.is_label()) {
        return None;
    }
    word.unless_counted(|| {
        let is_column = word.before.ends_with(b"  ") && word.after.starts_with(b"  ");
        // `a.ts(1,2): error TS2322`, `a.ts:1:2 - error TS2322`, `Error while saving`
        let opens_message = !word.text.ends_with(b"s")
            && matches!(word.after, [b' ', next, ..] if *next != b'-')
            && (word.before.ends_with(b" - ") || leads(word.before));
        let is_verdict = word.is_shouted()
            || word.is_label()
            || word.is_field_value()
            || is_column
            || opens_message;
        if word.is_shouted() && is_beside_a_name(&word) {
            Severity::FailedTest
        } else if is_verdict {
            Severity::Error
        } else {
            Severity::Mention
        }
    })
}

/// `test_total ... ERROR` and `ERROR: test_total (Cart)` name a test and give no message.
fn is_beside_a_name(word: &Word) -> bool {
    let has_letters = |text: &[u8]| text.iter().any(u8::is_ascii_alphabetic);
    if !word.before.is_empty() && !word.before.ends_with(b" ") {
        return false;
    }
    if !has_letters(word.after) {
        return has_letters(word.before);
    }
    let is_plain = |word: &&[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic);
    let plain_words = word
        .after
        .split(|&byte| byte == b' ')
        .filter(is_plain)
        .count();
    !has_letters(word.before) && plain_words <= 1 && word.after.contains(&b'_')
}

/// `TypeError: …` and `java.io.IOException` are thrown; `catches a TypeError` is only spoken of.
fn error_class(word: &Word) -> Severity {
    let in_package = |byte| is_word_byte(byte) || b".\\$:".contains(&byte);
    let name_start = skip_back(word.before, word.before.len(), usize::MAX, in_package);
    let ends_name = matches!(word.after, [] | [b' ' | b':', ..]);
    let is_caught = word.before.ends_with(b"except ");
    if !is_caught && (word.is_label() || (ends_name && leads(&word.before[..name_start]))) {
        Severity::Error
    } else {
        Severity::Mention
    }
}

pub fn failure_word(spot: Spot) -> Option<Severity> {
    // `fall` is all that is ASCII of `falló`.
    const PAST: &[&str] = &[
        "failed", "falhou", "falharam", "fall", "fallaron", "fallido", "fallida",
    ];
    const OTHERS: &[&str] = &[
        "fail", "failing", "failure", "failures", "falha", "falhas", "fallo", "fallos", "fallidos",
        "fallidas",
    ];
    let word = spot.word();
    let is_past = is_one_of(word.text, PAST);
    if !(is_past || is_one_of(word.text, OTHERS)) || word.is_part_of_a_name() {
        return None;
    }
    word.unless_counted(|| {
        let opens = word.text[0].is_ascii_uppercase() && leads(word.before);
        let gives_reason = [" to ", " ao ", " al ", " with ", " for "]
            .iter()
            .any(|joint| word.after.starts_with(joint.as_bytes()));
        let concludes = is_past && !word.after.iter().any(u8::is_ascii_alphanumeric);
        if word.is_shouted() || word.is_field_value() || word.before.ends_with(b"***") {
            Severity::FailedTest
        } else if word.is_label() || concludes || (gives_reason && leads(word.before)) {
            Severity::Error
        } else if opens {
            Severity::FailedTest
        } else {
            Severity::Mention
        }
    })
}

pub fn crash_word(spot: Spot) -> Option<Severity> {
    let word = spot.word();
    let is_word = is_one_of(word.text, &["fatal", "panic", "panicked", "critical"]);
    if !is_word || word.is_part_of_a_name() || word.is_denied() {
        return None;
    }
    let is_verdict = word.is_shouted()
        || word.is_label()
        || word.is_field_value()
        || word.text == b"panicked"
        || word.after.starts_with(b" error:")
        || (word.after.starts_with(b" error") && leads(word.before));
    Some(if is_verdict {
        Severity::Crash
    } else {
        Severity::Mention
    })
}

pub fn warning_word(spot: Spot) -> Option<Severity> {
    // Behind the margin `E`, it was raised as an error.
    if spot.line.starts_with(b"E  ") {
        return Some(Severity::Error);
    }
    let word = spot.word();
    let is_verdict = word.is_label() || word.is_shouted() || word.before.ends_with(b"  ");
    (is_verdict && !word.is_denied()).then_some(Severity::Warning)
}

pub fn not_ok(spot: Spot) -> Option<Severity> {
    (leads(spot.before()) && !contains(spot.line, "# TODO")).then_some(Severity::FailedTest)
}

pub fn mark(spot: Spot) -> Option<Severity> {
    let is_verdict = spot.rest().starts_with("❌".as_bytes()) || leads(spot.before());
    is_verdict.then_some(Severity::FailedTest)
}

/// An assertion behind the margin `E` has failed. Any other may be quoted code.
pub fn assertion(spot: Spot) -> Option<Severity> {
    if spot.before().trim_ascii() == b"E" {
        return Some(Severity::Error);
    }
    let is_word = is_one_of(spot.word().text, &["assert", "assertion"]);
    is_word.then_some(Severity::Mention)
}

/// A program that signs its complaint, as in `cp: cannot stat`, reports an error.
pub fn complaint(spot: Spot) -> Option<Severity> {
    if is_word_byte(byte_before(spot.line, spot.at)) {
        return None;
    }
    let is_in_name = |byte: u8| byte.is_ascii_lowercase() || b"/-_.".contains(&byte);
    let name_end = skip(spot.line, 0, is_in_name);
    let is_signed =
        name_end > 0 && spot.line[name_end..].starts_with(b": ") && spot.before().ends_with(b": ");
    Some(if is_signed {
        Severity::Error
    } else {
        Severity::Mention
    })
}

pub fn exit_status(spot: Spot) -> Option<Severity> {
    /// Enough for `exited with non-zero status 1`.
    const REACH: usize = 32;
    let first_digit = spot
        .rest()
        .iter()
        .take(REACH)
        .find(|byte| byte.is_ascii_digit())?;
    (*first_digit != b'0').then_some(Severity::Error)
}

/// The literal is a separator and three digits. They are a status if they are the first number after
/// a request, or follow a word such as `status`.
pub fn http_status(spot: Spot) -> Option<Severity> {
    const METHODS: &[&str] = &[
        "GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD ", "HTTP",
    ];
    /// Enough for `"statusCode": `.
    const NAME_REACH: usize = 14;
    let after = &spot.rest()[" 500".len()..];
    let is_whole = !is_word_byte(byte_at(after, 0)) && !matches!(after, [b'.', b'0'..=b'9', ..]);
    if !is_whole || after.starts_with(b" ms") {
        return None;
    }
    let before = spot.before();
    let is_named =
        contains_ignoring_case(&before[before.len().saturating_sub(NAME_REACH)..], "status");
    // In `"GET / HTTP/1.1" 200 503`, the second number is a size.
    let is_status = |word: &[u8]| matches!(word, [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']);
    let follows_status = before.split(|&byte| byte == b' ').any(is_status);
    let is_request =
        spot.line[spot.at] == b' ' && METHODS.iter().any(|method| contains(spot.line, method));
    ((is_named || is_request) && !follows_status).then_some(Severity::Error)
}
