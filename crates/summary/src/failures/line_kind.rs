//! What one line is, by signs that hold across tools.

use aioson_text::{byte_at, contains, contains_ignoring_case, is_word_byte, skip, skip_back};

/// How much of a line decides its shape.
const SHAPED: usize = 128;

/// Equal for lines that differ only in their numbers, quoted names and paths.
pub fn shape(line: &[u8]) -> u32 {
    const PRIME: u32 = 0x0100_0193;
    let (mut hash, mut before_word) = (0u32, 0);
    // The quote that we are inside, and whether the current word has turned out to be variable.
    let (mut quote, mut is_variable) = (None, false);
    let mut previous = b' ';
    for &byte in &line[..line.len().min(SHAPED)] {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'\'' | b'`' if previous == b' ' => quote = Some(byte),
            // The last byte of a typographic opening quote.
            0x98 if previous == 0x80 => quote = Some(0x99),
            b' ' | b',' | b'=' | b'"' => (before_word, is_variable) = (hash, false),
            b'0'..=b'9' | b'/' | b'\\' => (hash, is_variable) = (before_word, true),
            _ if !is_variable => hash = (hash ^ u32::from(byte)).wrapping_mul(PRIME),
            _ => {}
        }
        previous = byte;
    }
    hash
}

/// A report of something that went well or has only begun, whatever words its name has.
pub fn is_passing(line: &[u8]) -> bool {
    const STARTS: &[&str] = &[
        "✓",
        "✔",
        "√",
        "✅",
        "ok ",
        "PASS",
        "--- PASS",
        "--- SKIP",
        "=== ",
        "# Subtest",
        "[ RUN",
        "[       OK",
        "Start ",
        "○",
    ];
    const VERDICTS: &[&str] = &[
        " ... ok",
        " PASSED",
        " Passed ",
        " SKIPPED",
        " XFAIL",
        " ... skipped",
        " ... ignored",
    ];
    let line = line.trim_ascii();
    let end = &line[line.len().saturating_sub(40)..];
    STARTS
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
        || VERDICTS.iter().any(|verdict| contains(end, verdict))
        || line.ends_with(b" ok")
        || line.ends_with(b"= .")
}

/// Code quoted behind a gutter, as in `  54 | …`.
pub fn is_source_excerpt(line: &[u8]) -> bool {
    let number = skip(line, 0, |byte| b" >".contains(&byte));
    let gutter = skip(line, number, |byte| byte.is_ascii_digit() || byte == b' ');
    number > 0 && byte_at(line, gutter) == b'|'
        || gutter > number && line[gutter..].starts_with(b"| ")
}

/// The one quoted line that the message is about, or the caret under it.
pub fn is_pointed_at(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"> ")
        || contains(line, "^^")
        || line.trim_ascii_end().ends_with(b"^")
}

/// What was expected or what came, or a line of their difference.
pub fn shows_values(line: &[u8]) -> bool {
    const WORDS: &[&str] = &[
        "expect",
        "actual",
        "receive",
        "left:",
        "right:",
        "got",
        "want",
        "found",
        "but was",
        "!=",
        "==",
        "caused by",
        "symbol:",
    ];
    let line = &line[skip(line, 0, |byte| b" \t#".contains(&byte))..];
    let is_difference = matches!(line, [b'+' | b'-', next, ..] if next != &line[0] && !next.is_ascii_whitespace() || next == &b' ');
    let head = &line[..line.len().min(100)];
    is_difference
        || line.starts_with(b"E  ")
        || WORDS.iter().any(|word| contains_ignoring_case(head, word)) && !is_rule(line)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// A file and line in the user's own code.
    Own,
    Library,
}

pub fn place(line: &[u8]) -> Option<Place> {
    const LIBRARIES: &[&str] = &[
        "node_modules",
        "node:",
        "site-packages",
        "dist-packages",
        "/lib/python",
        "/usr/",
        "/rustc/",
        ".cargo/",
        "/gems/",
        "/vendor/",
        "/go/src/",
        "/pkg/mod/",
        "java.base",
        "org.junit",
        "org.springframework",
        "<frozen",
        "(<anonymous>)",
    ];
    let names_a_line = |at: usize| {
        let extension = skip_back(line, at, 6, |byte| byte.is_ascii_alphabetic());
        extension < at
            && extension > 1
            && line[extension - 1] == b'.'
            && is_word_byte(line[extension - 2])
    };
    let has_place = contains(line, " line ") && line.contains(&b'.')
        || (1..line.len().saturating_sub(1)).any(|at| {
            b":(".contains(&line[at]) && line[at + 1].is_ascii_digit() && names_a_line(at)
        });
    if LIBRARIES.iter().any(|library| contains(line, library)) {
        return Some(Place::Library);
    }
    has_place.then_some(Place::Own)
}

/// A title between rules, or a numbered one: `____ test_x ____`, `  2) Cart adds up`.
pub fn is_heading(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let number = skip(line, 0, |byte| byte.is_ascii_digit());
    line.iter().any(u8::is_ascii_alphabetic)
        && (is_rule(line) || number > 0 && line[number..].starts_with(b") "))
}

fn is_rule(line: &[u8]) -> bool {
    ["___", "---", "===", "###", "==> ", "──", "⎯"]
        .iter()
        .any(|rule| line.starts_with(rule.as_bytes()))
}

pub fn indent(line: &[u8]) -> usize {
    skip(line, 0, |byte| byte == b' ' || byte == b'\t')
}
