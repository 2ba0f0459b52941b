//! Reads what joins a key to its value.

use aioson_text::{
    byte_at, byte_before, contains_ignoring_case, is_blank, is_line_end, is_one_of, is_word_byte,
    skip,
};

use super::name::{Name, REACH};
use super::reach::skip_ahead;
use super::value::{is_quoted, opens_quote};
use crate::context::candidate::Layout;
use crate::context::vocabulary::VERDICTS;
use crate::shape::{is_upper_case, last_part, words};

pub const BOX_BAR: &str = "│";

/// Chinese and Japanese text has it even after an English word.
const WIDE_COLON: &[u8] = "：".as_bytes();
/// As in `env("SECRET_KEY", default="value")`.
const DEFAULT: &[u8] = b", default=";

#[derive(Clone, Copy)]
pub struct Joint {
    pub layout: Layout,
    /// Where the value starts.
    pub value: usize,
}

pub fn after_blanks(text: &[u8], position: usize) -> usize {
    skip_ahead(text, position, REACH, is_blank)
}

pub fn after(text: &[u8], name: &Name) -> Option<Joint> {
    let cue = &name.cue;
    let after = after_array_size(text, after_emphasis(text, name, name.after));
    let at = after_blanks(text, after);
    let is_glued = at == after && !cue.quoted;
    let glued = |layout, length: usize| {
        Some(Joint {
            layout,
            value: at + length,
        })
    };
    let spaced = |layout, length: usize| {
        let value = after_blanks(text, at + length);
        Some(Joint { layout, value })
    };
    let before_string =
        |layout, length| spaced(layout, length).filter(|it| is_quoted(text, it.value));

    match &text[at..] {
        // A password may start with `=`, though a pinned version does not: `SecretStorage==3.3`.
        [
            b'=',
            b'=',
            b'!' | b'#'..=b'&' | b'('..=b'/' | b':'..=b'~',
            ..,
        ] if is_glued && cue.before.is_empty() => glued(kind_of_pair(text, name), 1),
        [b'=' | b'!', b'=', b'=', ..] => before_string(compared(name), 3),
        [b'=' | b'!', b'=', ..] => before_string(compared(name), 2),
        [b'=', b'~', b' ' | b'/' | b'^', ..] => None,
        [b'=', b'>', ..] if cue.quoted => spaced(Layout::Spaced, 2),
        [b'=', b'>', b'0'..=b'9' | b'A'..=b'z', ..] if is_glued && !is_quoted(text, at + 2) => {
            glued(kind_of_pair(text, name), 1)
        }
        [b'=', b'>', ..] | [b'<', b'-', ..] => before_string(Layout::Spaced, 2),
        // The shell's `${KEY:-default}`.
        [b':', b'-' | b'=', ..] if cue.before.ends_with(b"${") => glued(Layout::Pair, 2),
        [b':' | b'?', b'=', ..] => spaced(Layout::Spaced, 2),
        [b'+' | b'.', b'=', ..] => before_string(Layout::Nearby, 2),
        [b':', b':', b'=', ..] => spaced(Layout::Spaced, 3),
        [b':', b':', b':', b'=', ..] => spaced(Layout::Spaced, 4),
        [b':', b':', ..] => None,
        [b'=', b' ' | b'\t', ..] if is_glued => after_empty_pair(text, name, at),
        [b'=', ..] if is_glued => glued(kind_of_pair(text, name), 1),
        // The last of a union's members, as in `mode: "a" | "password" = "a"`.
        [b'=', ..] if cue.quoted && cue.before.ends_with(b"| \"") => None,
        // A connection string may have blanks too: `Server=db;Password = value;`.
        [b'=', ..] if cue.opener() == b';' && cue.before.contains(&b'=') => spaced(Layout::Pair, 1),
        [b'=', ..] => spaced(Layout::Spaced, 1),
        [b'%', b'3', b'D' | b'd', ..] if is_glued => glued(Layout::Query, 3),
        [b':', b'*', ..] if after_emphasis(text, name, at + 1) > at + 1 => {
            spaced(Layout::Colon, after_emphasis(text, name, at + 1) - at)
        }
        [b':', b'!'..=0xff, ..] if is_glued => glued(Layout::Terse, 1),
        // The second half of `a ? 'key' : 'b'`.
        [b':', ..] if at > after && follows_question_mark(name) => None,
        // A symbol, as in `validates password :length`.
        [b':', b'a'..=b'z', ..] if at > after => None,
        [b':', ..] => after_type(text, after_blanks(text, at + 1)).or(spaced(Layout::Colon, 1)),
        rest if rest.starts_with(WIDE_COLON) => spaced(Layout::Colon, WIDE_COLON.len()),
        [b'(', ..] if is_glued && is_a_setter(cue.name) => before_string(Layout::Spaced, 1),
        rest if rest.starts_with(DEFAULT) => before_string(in_list(name)?, DEFAULT.len()),
        [b',', ..] => before_string(in_list(name)?, 1),
        // The default of `process.env.DB_PASSWORD`.
        [b'|', b'|', ..] | [b'?', b'?', ..] if is_upper_case(last_part(cue.name)) => {
            before_string(Layout::Spaced, 2)
        }
        _ if at == after => None,
        _ if name.dashes > 0 => after_dashes(name, at),
        [b'|', ..] if cue.starts_line() => spaced(Layout::Directive, 1),
        rest if rest.starts_with(BOX_BAR.as_bytes()) && cue.starts_line() => {
            spaced(Layout::Directive, BOX_BAR.len())
        }
        _ if is_directive(text, name, at) => glued(Layout::Directive, 0),
        _ => None,
    }
}

/// Markdown's emphasis may close on either side of a colon.
fn after_emphasis(text: &[u8], name: &Name, position: usize) -> usize {
    let is_mark = |byte: u8| b"*`".contains(&byte);
    match is_mark(name.cue.opener()) {
        true => skip_ahead(text, position, 3, is_mark),
        false => position,
    }
}

/// C declares a string as `char key[16] = "value"`.
fn after_array_size(text: &[u8], position: usize) -> usize {
    if byte_at(text, position) != b'[' {
        return position;
    }
    let closing = skip(text, position + 1, |byte| byte.is_ascii_digit());
    if text[closing..].starts_with(b"] = \"") {
        closing + 1
    } else {
        position
    }
}

fn follows_question_mark(name: &Name) -> bool {
    let operator = name
        .cue
        .before
        .iter()
        .rposition(|byte| !b"\"' ".contains(byte));
    operator.is_some_and(|at| name.cue.before[..=at].ends_with(b" ?"))
}

fn kind_of_pair(text: &[u8], name: &Name) -> Layout {
    let cue = &name.cue;
    // `    SECRET_KEY=settings['key'],` is an argument of a call.
    let is_an_argument = || {
        let end = skip_ahead(text, name.end, REACH, |byte| !is_line_end(byte));
        cue.before.ends_with(b"  ") && byte_before(text, end) == b','
    };
    if b"?&".contains(&cue.opener()) {
        Layout::Query
    } else if is_upper_case(cue.name)
        && cue.starts_line()
        && !cue.before.ends_with(b"\\n")
        && !is_an_argument()
    {
        Layout::Variable
    } else {
        Layout::Pair
    }
}

/// `KEY= command` gives the key no value, but people also write `key= value`.
fn after_empty_pair(text: &[u8], name: &Name, equals: usize) -> Option<Joint> {
    let value = after_blanks(text, equals + 1);
    let is_meant =
        opens_quote(text, value) || (name.cue.starts_line() && !is_upper_case(name.cue.name));
    let layout = if is_meant {
        Layout::Spaced
    } else {
        Layout::Sentence
    };
    Some(Joint { layout, value })
}

/// Code compares a `password` with its value, but a `token` or a `grant_password` with all sorts.
fn compared(name: &Name) -> Layout {
    match is_one_of(last_part(name.cue.name), &["password", "senha"]) {
        true => Layout::Spaced,
        false => Layout::Nearby,
    }
}

/// `dataSource.setPassword`
fn is_a_setter(name: &[u8]) -> bool {
    let verb = words(last_part(name)).next();
    verb.is_some_and(|verb| is_one_of(verb, &["set", "with"]))
}

/// The key and its value are neighbours: in `["--password", "value"]`, `getenv("PASSWORD", "value")` or
/// Erlang's `{password, "value"}`.
fn in_list(name: &Name) -> Option<Layout> {
    let cue = &name.cue;
    let opener = cue.before.iter().rfind(|byte| !b"\"'\\ ".contains(byte))?;
    match opener {
        b'-' if cue.quoted && name.dashes > 0 => Some(Layout::Flag),
        b'(' if cue.quoted && is_upper_case(cue.name) => Some(Layout::Spaced),
        b'{' if !cue.quoted => Some(Layout::Colon),
        _ => None,
    }
}

/// In `key: &str = "value"`, the first thing after the colon is a type.
fn after_type(text: &[u8], start: usize) -> Option<Joint> {
    const LONGEST_TYPE: usize = 32;
    let end = skip_ahead(text, start, LONGEST_TYPE, |byte| {
        is_word_byte(byte) || b"&[]<>?".contains(&byte)
    });
    let (layout, value) = (Layout::Spaced, end + " = ".len());
    (text[end..].starts_with(b" = ") && opens_quote(text, value)).then_some(Joint { layout, value })
}

fn after_dashes(name: &Name, value: usize) -> Option<Joint> {
    let before = name.cue.before;
    let is_a_line_of_a_diff = before == b"-";
    let layout = if is_a_line_of_a_diff {
        Layout::Directive
    } else {
        Layout::Flag
    };
    let first_dash = before.len().saturating_sub(name.dashes);
    (!is_word_byte(byte_before(before, first_dash))).then_some(Joint { layout, value })
}

/// Whether a space is all the joint that there is to be, as in a configuration file.
fn is_directive(text: &[u8], name: &Name, value: usize) -> bool {
    /// In words, as in `has been revoked`.
    const VERDICT_REACH: usize = 3;
    let cue = &name.cue;
    if cue.starts_line() {
        // With more words after it the line is a sentence, or a declaration.
        let near = &text[..text.len().min(value + REACH)];
        let end = skip(near, value, |byte| byte > b' ');
        let next = after_blanks(text, end);
        let is_last = is_line_end(byte_at(near, next)) || b"#|".contains(&byte_at(text, next));
        // `token abc123 expired` is a sentence too, but one that says what became of the value.
        let is_judged = || {
            let word = &near[next.min(near.len())..];
            near[value..end].iter().any(u8::is_ascii_digit)
                && words(&word[..skip(word, 0, |byte| !is_line_end(byte))])
                    .take(VERDICT_REACH)
                    .any(|word| VERDICTS.has(word))
        };
        return is_last || is_quoted(text, value) || next > end + 1 || is_judged();
    }
    let previous = cue.previous_word();
    let is_setting =
        is_one_of(previous, &["set", "setx", "setenv", "-x", "-gx"]) || previous == b"ENV";
    let is_macro = previous == b"#define" && opens_quote(text, value);
    let is_sql = byte_at(text, value) == b'\''
        && cue.name.eq_ignore_ascii_case(b"password")
        && (cue.name == b"PASSWORD"
            || ["user ", "role "]
                .iter()
                .any(|word| contains_ignoring_case(cue.before, word)));
    is_setting || is_macro || is_sql
}
