//! What one line is, by marks that hold across tools.

use std::ops::Range;

use aioson_text::{
    byte_at, byte_before, contains, is_blank, is_word_byte, skip, skip_back, starts_with_any,
};

use super::phrases::Phrases;

/// How far into a line a prefix or a level may reach.
const PREFIX_REACH: usize = 100;

fn opening(line: &[u8]) -> &[u8] {
    &line[..line.len().min(PREFIX_REACH)]
}

fn digits_end(line: &[u8], start: usize) -> usize {
    skip(line, start, |byte| byte.is_ascii_digit())
}

/// What the program wrote, without what a runner put before each line. Its indentation stays.
pub fn message(line: &[u8]) -> &[u8] {
    if let Some(wrapped) = wrapped_in_json(line) {
        return &line[wrapped];
    }
    let line = after_time(line).unwrap_or(line);
    after_source(line).unwrap_or(line)
}

/// Where the output is in `{"Test":"TestDuty","Output":"…\n"}`
pub fn wrapped_in_json(line: &[u8]) -> Option<Range<usize>> {
    if !line.starts_with(b"{\"") {
        return None;
    }
    let fields = line.trim_ascii_end().strip_suffix(b"\\n\"}")?;
    let joint = memchr::memmem::rfind(fields, b"\":\"")?;
    Some(joint + "\":\"".len()..fields.len())
}

/// `build 2021-12-01T13:01:04.38Z …`
fn after_time(line: &[u8]) -> Option<&[u8]> {
    let ends_time = |&zone: &usize| {
        zone > 0 && line[zone - 1].is_ascii_digit() && byte_at(line, zone + 1) == b' '
    };
    let zone = memchr::memchr_iter(b'Z', opening(line)).find(ends_time)?;
    Some(&line[zone + "Z ".len()..])
}

/// `16: …`, `web-1  | …`, `#8 1.52 …`, `[INFO] …`
fn after_source(line: &[u8]) -> Option<&[u8]> {
    let end = skip(opening(line), 0, |byte| byte != b' ');
    let rest = line[end..].strip_prefix(b" ")?;
    match &line[..end] {
        [b'[', .., b']'] | [b'0'..=b'9', .., b':'] => Some(rest),
        [b'#', b'0'..=b'9', ..] => {
            let seconds = skip(rest, 0, |byte| byte.is_ascii_digit() || byte == b'.');
            rest[seconds..].strip_prefix(b" ")
        }
        [b'a'..=b'z', ..] => rest.trim_ascii_start().strip_prefix(b"| "),
        _ => None,
    }
}

pub enum Level {
    Routine,
    Warning,
}

/// The level that a line has given itself by the end of `start`.
pub fn level(start: &[u8]) -> Option<Level> {
    static WARNING: Phrases = Phrases::new(&[
        "warning:",
        "warning ",
        "[warning]",
        "WARN",
        "note:",
        "\"warn",
        "\"level\":40",
    ]);
    static ROUTINE: Phrases = Phrases::new(&[
        "INFO",
        "DEBUG",
        "TRACE",
        "\"info\"",
        "=info",
        "\"level\":30",
        "\"level\":20",
    ]);
    if WARNING.occur_in(opening(start)) {
        return Some(Level::Warning);
    }
    ROUTINE.occur_in(opening(start)).then_some(Level::Routine)
}

/// A report of something that went well or has only begun, whatever words its name has.
pub fn is_passing(message: &[u8]) -> bool {
    static STARTS: Phrases = Phrases::new(&[
        "✓",
        "✔",
        "√",
        "✅",
        "○",
        "ok ",
        "ok: ",
        "PASS",
        "--- PASS",
        "--- SKIP",
        "=== RUN",
        "=== CONT",
        "=== PAUSE",
        "# Subtest",
        "[ RUN",
        "[       OK",
        "Start ",
    ]);
    const ENDS: &[&str] = &[" ok", "= ."];
    static VERDICTS: Phrases = Phrases::new(&[
        " ... ok",
        " PASSED",
        " Passed ",
        " SKIPPED",
        " XFAIL",
        " ... skipped",
        " ... ignored",
    ]);
    /// A verdict may be followed by a time or a reason.
    const VERDICT_REACH: usize = 41;
    let line = message.trim_ascii();
    STARTS.start(line)
        || ENDS.iter().any(|end| line.ends_with(end.as_bytes()))
        || VERDICTS.occur_in(&line[line.len().saturating_sub(VERDICT_REACH)..])
}

/// Code quoted behind a gutter, as in `  54 | …`, or the gutter alone.
pub fn is_source_excerpt(message: &[u8]) -> bool {
    let gutter = skip(message, 0, |byte| {
        byte.is_ascii_digit() || matches!(byte, b' ' | b'>')
    });
    gutter > 0 && byte_at(message, gutter) == b'|'
}

/// The one quoted line that the message is about, or the caret under it.
pub fn is_pointed_at(message: &[u8]) -> bool {
    let line = message.trim_ascii();
    line.starts_with(b"> ") || line.ends_with(b"^") || contains(line, "^^") || contains(line, "^~")
}

/// Nothing but a pointer at the line above: `   ~~~^^^`.
pub fn is_underline(message: &[u8]) -> bool {
    matches!(message, [.., b'^' | b'~']) && message.iter().all(|byte| b" |~^".contains(byte))
}

/// Whether a quotation is open at the end of `start`. The apostrophe of `can't` opens none.
pub fn ends_in_quotation(start: &[u8]) -> bool {
    let mut open = None;
    for (at, &byte) in start.iter().enumerate() {
        if open == Some(byte) {
            open = None;
        } else if open.is_none()
            && matches!(byte, b'"' | b'\'' | b'`')
            && !is_word_byte(byte_before(start, at))
        {
            open = Some(byte);
        }
    }
    open.is_some()
}

/// What was expected or what came, or a line of their difference.
pub fn shows_values(message: &[u8]) -> bool {
    static WORDS: Phrases = Phrases::new(&[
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
        "esperad",
        "obtido",
        "obtenido",
    ])
    .ignoring_case();
    let line = &message[skip(message, 0, |byte| is_blank(byte) || byte == b'#')..];
    let is_difference = matches!(line, [mark @ (b'+' | b'-'), next, _, ..] if next != mark);
    is_difference || line.starts_with(b"E  ") || (!is_rule(line) && WORDS.occur_in(opening(line)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// A file and line in the user's own code.
    Own,
    Library,
}

pub fn place(message: &[u8]) -> Option<Place> {
    static LIBRARIES: Phrases = Phrases::new(&[
        "node_modules",
        "node:",
        "site-packages",
        "dist-packages",
        "/lib/python",
        "/usr/lib",
        "/usr/local/",
        "/usr/include",
        "/usr/share",
        "/rustc/",
        ".cargo/",
        "/gems/",
        "/vendor/",
        "/go/src/runtime",
        "/go/src/testing",
        "/pkg/mod/",
        "java.base",
        "at java.",
        "at sun.",
        "at jdk.",
        "org.junit",
        "at junit.",
        "org.apache.maven",
        "org.gradle",
        "org.springframework",
        "<frozen",
        "(<anonymous>)",
        "/sysdeps/",
        "libsanitizer",
        "libc-start",
    ]);
    if LIBRARIES.occur_in(message) {
        return Some(Place::Library);
    }
    let is_spelled_out = contains(message, " line ") && message.contains(&b'.');
    (is_spelled_out || line_number_at(message).is_some()).then_some(Place::Own)
}

/// Where the number starts in the first `name.ext:12` or `name.ext(12`.
fn line_number_at(text: &[u8]) -> Option<usize> {
    const LONGEST_EXTENSION: usize = 6;
    let follows_file = |&joint: &usize| {
        let extension = skip_back(text, joint, LONGEST_EXTENSION, |byte| {
            byte.is_ascii_alphabetic()
        });
        extension < joint && matches!(text[..extension], [.., last, b'.'] if is_word_byte(last))
    };
    memchr::memchr2_iter(b':', b'(', text)
        .filter(|&joint| byte_at(text, joint + 1).is_ascii_digit())
        .find(follows_file)
        .map(|joint| joint + 1)
}

/// The place that a message starts with.
pub struct Location<'a> {
    pub has_column: bool,
    /// What follows its last colon.
    pub rest: &'a [u8],
}

/// Reads `path:12:`, `path:12:5:` or `path(12,5):`.
pub fn location(message: &[u8]) -> Option<Location<'_>> {
    let line = message.trim_ascii();
    let path_and_more = &line[..memchr::memchr(b' ', line).unwrap_or(line.len())];
    let rest = &line[digits_end(line, line_number_at(path_and_more)?)..];
    let has_column = matches!(rest, [b':' | b',', b'0'..=b'9', ..]);
    let rest = if has_column {
        &rest[digits_end(rest, 1)..]
    } else {
        rest
    };
    let rest = rest.strip_prefix(b")").unwrap_or(rest).strip_prefix(b":")?;
    Some(Location { has_column, rest })
}

/// `path:12: text`, with just one blank: a search prints the line as it is indented.
pub fn is_diagnostic(message: &[u8]) -> bool {
    let is_remark = |rest: &[u8]| {
        matches!(rest, [b' ', first, ..] if !is_blank(*first))
            && !starts_with_any(rest, &[" note:", " in "])
    };
    location(message).is_some_and(|location| is_remark(location.rest))
        && place(message) == Some(Place::Own)
}

/// A title between rules, or a numbered one: `____ test_x ____`, `  2) Cart adds up`.
pub fn is_heading(message: &[u8]) -> bool {
    let line = message.trim_ascii();
    let number = digits_end(line, 0);
    let is_numbered = number > 0 && line[number..].starts_with(b") ");
    let is_title = is_rule(line) || is_numbered || line.ends_with(b"****");
    is_title && line.iter().any(u8::is_ascii_alphabetic)
}

fn is_rule(line: &[u8]) -> bool {
    starts_with_any(line, &["___", "---", "===", "###", "==> ", "──", "⎯"])
}

pub fn indent(message: &[u8]) -> usize {
    skip(message, 0, is_blank)
}

/// Whether it reads as a line of a program, or a comment in one.
pub fn is_code(message: &[u8]) -> bool {
    static STARTS: Phrases = Phrases::new(&[
        "//", "/*", "* ", "#include", "#define", "#if", "#error", "except ", "impl", "def ",
        "class ", "import ", "from ", "return ", "raise ", "throw ", "if ", "else", "for ",
        "func ", "self.", "echo ", "\"\"\"", ">>>",
    ]);
    let line = message.trim_ascii();
    let is_record = line.starts_with(b"{\"");
    let ends_as_code = matches!(
        line,
        [.., b';' | b'{' | b'(' | b','] | [b'}' | b')'] | [.., b'{', b'}'] | [b'e', b'n', b'd']
    );
    let after_first_word = &line[skip(line, 0, |byte| byte != b' ')..];
    let assigns = starts_with_any(after_first_word, &[" = ", " := "]);
    !is_record && !is_source_excerpt(message) && (ends_as_code || assigns || STARTS.start(line))
}
