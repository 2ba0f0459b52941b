//! Tells what kind of text a whole stream is: code, a history, a log, a test run that passed.

use aioson_text::{byte_at, contains, is_one_of, skip};

use super::line_kind;
use super::phrases::Phrases;
use crate::retained::Retained;

/// A text is known by so many bytes of its start.
const SAMPLE: u64 = 64 * 1024;
/// It is a listing if at least one line in so many is code.
const CODE_IN_A_LISTING: usize = 5;
/// It is nothing but code or JSON if at least one line in so many is.
const CODE_IN_A_DOCUMENT: usize = 2;
/// A run's closing words are within so many bytes of its end.
const CLOSING: u64 = 600;
/// Git shortens a commit's name to no fewer digits.
const SHORTEST_HASH: usize = 7;

/// The lines of the text's start that are not blank.
pub fn first_lines<'a>(text: &'a Retained) -> impl Iterator<Item = &'a [u8]> {
    lines(text.get(0..SAMPLE))
}

pub fn closing<'a>(text: &'a Retained) -> &'a [u8] {
    text.get(text.length.saturating_sub(CLOSING)..text.length)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

/// Whether at least one in `share` of the first lines passes `test`.
fn one_line_in(share: usize, text: &Retained, test: impl Fn(&[u8]) -> bool) -> bool {
    first_lines(text).filter(|line| test(line)).count() * share >= first_lines(text).count()
}

/// Whether much of it is code.
pub fn is_listing(text: &Retained) -> bool {
    one_line_in(CODE_IN_A_LISTING, text, line_kind::is_code)
}

/// Whether it is one piece of JSON, or mostly code.
pub fn is_document(text: &Retained) -> bool {
    let is_json = matches!(
        (text.get(0..2), closing(text).trim_ascii_end()),
        (b"{\n" | b"[\n" | b"[{" | b"[\"", [.., b'}' | b']'])
    );
    is_json || one_line_in(CODE_IN_A_DOCUMENT, text, line_kind::is_code)
}

/// Whether it lists commits, whose messages speak of the failures that they mend.
pub fn is_history(text: &Retained) -> bool {
    let starts_with_hash = |line: &[u8]| {
        let line = &line[skip(line, 0, |byte| b"*|\\/ ".contains(&byte))..];
        let line = line.strip_prefix(b"commit ").unwrap_or(line);
        let end = skip(line, 0, |byte| byte.is_ascii_hexdigit());
        end >= SHORTEST_HASH
            && byte_at(line, end).is_ascii_whitespace()
            && line[..end].iter().any(u8::is_ascii_alphabetic)
    };
    let first = first_lines(text).next().unwrap_or_default();
    let is_in_full = contains(text.get(0..CLOSING), "Author: ");
    (is_in_full && starts_with_hash(first)) || one_line_in(2, text, starts_with_hash)
}

/// Whether most lines have a level, a status or a verdict, or a time followed by words.
pub fn is_log(text: &Retained) -> bool {
    static MARKS: Phrases = Phrases::new(&[
        "INFO ",
        "INFO:",
        "INFO]",
        "DEBUG ",
        "DEBUG:",
        "DEBUG]",
        "[info]",
        "[debug]",
        "\"level\":",
        "level=",
        " HTTP/1.",
        " HTTP/2",
    ]);
    one_line_in(2, text, |line| {
        // A database's table can hold a log, but was then asked for.
        let is_row = line.iter().filter(|byte| b"|\t".contains(byte)).count() > 1;
        let is_entry = MARKS.occur_in(line) || is_request(line) || is_timed(line);
        line_kind::is_passing(line_kind::message(line)) || (is_entry && !is_row)
    })
}

/// `GET /cart 200 1.2 ms`
fn is_request(line: &[u8]) -> bool {
    let words: Vec<_> = line.split(|&byte| byte == b' ').take(12).collect();
    words.windows(3).any(|three| {
        matches!(
            three,
            [
                b"GET" | b"POST" | b"PUT" | b"PATCH" | b"DELETE",
                [b'/', ..],
                [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']
            ]
        )
    })
}

/// `2026-01-02 10:00:01 cache is warm`, but not `2026-01-02 10:00:01,Ann,17`.
fn is_timed(line: &[u8]) -> bool {
    const LEAST_WORDS: usize = 2;
    let end = skip(line, 0, |byte| {
        byte.is_ascii_digit() || b"[]-/:.,+TZ ".contains(&byte)
    });
    let (stamp, rest) = line.split_at(end);
    let is_time = |five: &[u8]| matches!(five, [b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5']);
    let is_word = |word: &&[u8]| word.len() > 1 && word.iter().all(u8::is_ascii_alphabetic);
    stamp.windows(5).any(is_time)
        && stamp.contains(&b' ')
        && !stamp.ends_with(b",")
        && rest.split(|&byte| byte == b' ').filter(is_word).count() >= LEAST_WORDS
}

/// Whether it ends as a test run does.
pub fn ends_with_passes(text: &Retained) -> bool {
    lines(closing(text)).any(|line| passes_counted(line).is_some())
}

/// How many tests a line such as `253 passed`, `# pass 153` or `Ran 270 tests in 0.1s` counts.
pub fn passes_counted(line: &[u8]) -> Option<u64> {
    /// A longer line is prose or data.
    const LONGEST_TALLY: usize = 160;
    const AFTER_COUNT: &[&str] = &["passed", "passing", "assertions", "examples", "specs"];
    if line.len() > LONGEST_TALLY || line_kind::is_code(line) {
        return None;
    }
    let words: Vec<_> = line
        .split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let number = |word: &[u8]| str::from_utf8(word).ok()?.parse().ok();
    match words[..] {
        [b"pass", count] | [b"Ran" | b"OK", count, b"tests", ..] => number(count),
        [b"Tests", b"run", count, ..] | [_, b"Tests", b"run", count, ..] => number(count),
        [b"100", b"tests", b"passed", .., count] => number(count),
        _ => words.windows(2).find_map(|pair| {
            // `test_adds[3] PASSED` is one test's verdict.
            let is_tally = is_one_of(pair[1], AFTER_COUNT) && pair[1][0].is_ascii_lowercase();
            number(pair[0]).filter(|_| is_tally)
        }),
    }
}
