//! Tells whether output reports a failure although its command succeeded, as behind `| tee`. Source
//! code, a diff, a history or a search that merely speaks of errors does not.

use aioson_text::{byte_at, contains, is_blank, skip};

use super::severity::Severity;
use super::signs::{self, Found};
use super::{genre, line_kind};
use crate::retained::Retained;

/// A diff has its first header within so many bytes, even after a commit's message.
const DIFF_HEADER_REACH: usize = 4096;

pub fn are_reported(text: &Retained) -> bool {
    if genre::is_history(text) {
        return false;
    }
    let is_diff = contains(text.get(0..DIFF_HEADER_REACH as u64), "\n+++ ");
    let (is_listing, has_passed) = (genre::is_listing(text), ends_well(text));
    let is_verdict = |sign: Found| {
        let line = sign.spot.line;
        let is_shown = (is_listing && !could_follow_a_listing(&sign))
            || (is_diff && matches!(line, [b' ' | b'+' | b'-' | b'@', ..]));
        // Tests that pass log errors too, but no compiler's.
        let least = if has_passed && !is_compiler_error(line) {
            Severity::FailedTest
        } else {
            Severity::Error
        };
        sign.claim >= least && !is_shown && !is_source(line) && sign.severity() >= Some(least)
    };
    let mut signs = text
        .segments
        .iter()
        .flat_map(|segment| signs::find(segment.text));
    if signs.any(is_verdict) {
        return true;
    }
    !is_listing && !has_passed && genre::first_lines(text).any(is_diagnostic_with_column)
}

/// The first line of `text` that reports a failure in so many words.
pub fn first_failure(text: &[u8]) -> Option<String> {
    let is_failure = |sign: &Found| {
        let least = Severity::Error;
        sign.claim >= least && sign.severity() >= Some(least) && !is_source(sign.spot.line)
    };
    let line = signs::find(text).find(is_failure)?.spot.line;
    Some(String::from_utf8_lossy(line.trim_ascii()).into_owned())
}

/// As in `cat cart.js; npm test`. Only what is plainly a tool's report counts then.
fn could_follow_a_listing(sign: &Found) -> bool {
    let line = sign.spot.line;
    let opens_line = sign.spot.before().iter().all(|byte| b"-#[".contains(byte));
    let is_plain = opens_line || sign.claim == Severity::Tally || line_kind::is_diagnostic(line);
    is_plain && !is_blank(line[0])
}

/// Whether it is code, a label to jump to, or a line that a search found.
fn is_source(line: &[u8]) -> bool {
    let is_jump_label = line.ends_with(b":") && !line.trim_ascii().contains(&b' ');
    !is_compiler_error(line)
        && (is_jump_label || line_kind::is_code(line_kind::message(line)) || is_search_hit(line))
}

/// `src/cart.js:12:text`, `src/cart.js:text` or `12:text`, where a tool would put one blank.
fn is_search_hit(line: &[u8]) -> bool {
    let end = skip(line, 0, |byte| byte != b':' && !is_blank(byte));
    if is_search_context(&line[..end]) {
        return true;
    }
    if byte_at(line, end) != b':' {
        return false;
    }
    let (source, rest) = (&line[..end], &line[end + 1..]);
    let rest = line_kind::location(line).map_or(rest, |location| location.rest);
    let is_number = source.iter().all(u8::is_ascii_digit);
    let is_time = byte_at(rest, 0).is_ascii_digit();
    let is_source = is_number || source.contains(&b'/') || source.contains(&b'.');
    // `tests/test_cart.py::test_total FAILED` is a test's name.
    let is_remark = matches!(rest, [b':', ..])
        || matches!(rest, [b' ', next, ..] if next.is_ascii_alphanumeric());
    is_source && !is_time && !is_remark
}

/// `src/cart.js-11-`, before a line that is next to a hit.
fn is_search_context(first_word: &[u8]) -> bool {
    let pieces: Vec<_> = first_word.split(|&byte| byte == b'-').collect();
    pieces.windows(3).any(|three| {
        let is_number = !three[1].is_empty() && three[1].iter().all(u8::is_ascii_digit);
        is_number && three[0].contains(&b'.')
    })
}

/// `cart.c:12:5: error: expected ;`
fn is_compiler_error(line: &[u8]) -> bool {
    line_kind::is_diagnostic(line) && contains(line, ": error")
}

/// `cart.go:12:5: total declared and not used`
fn is_diagnostic_with_column(line: &[u8]) -> bool {
    line_kind::location(line).is_some_and(|location| location.has_column)
        && line_kind::is_diagnostic(line)
        && line_kind::level(line).is_none()
}

/// Whether its closing words say that it passed, and report no error.
fn ends_well(text: &Retained) -> bool {
    const PASSES: &[&str] = &[
        " passed",
        " passing",
        " pass ",
        "\nOK",
        "\nPASS\n",
        " 0 failures",
        "BUILD SUCCESS",
    ];
    let closing = genre::closing(text);
    let has_error = signs::find(closing).any(|sign| sign.severity() >= Some(Severity::Error));
    !has_error && PASSES.iter().any(|words| contains(closing, words))
}
