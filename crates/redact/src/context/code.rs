//! Recognizes a value with no quotes as a piece of source code.

use super::assignment::{Key, Syntax};
use super::key::mentions_a_secret;
use crate::shape::{
    is_mostly_words, is_number, is_random, is_upper_case, is_wordy, looks_generated, words,
};
use aioson_text::{is_line_end, is_one_of, is_word_byte, skip};

/// What holds settings in code.
const NAMESPACES: &[&str] = &[
    "self", "this", "cls", "process", "os", "env", "config", "conf", "cfg", "settings", "args",
    "opts", "options", "params", "props", "req", "request", "var", "local", "data", "module",
    "secrets", "user", "form", "ctx",
];

/// `after` is the text that follows the value.
pub fn is_code(key: &Key, syntax: Syntax, value: &[u8], after: &[u8]) -> bool {
    let operators = skip(value, 0, |byte| b"&*!@$:-+~(`[{<?/^\\.#=".contains(&byte));
    let path_end = skip(value, operators, |byte| is_word_byte(byte) || byte == b'.');
    let (path, rest) = (&value[operators..path_end], &value[path_end..]);
    if syntax == Syntax::Tight && key.starts_line() && is_upper_case(key.name) {
        // A variable's value is data unless it is plainly a call or a substitution.
        let is_call = is_wordy(path) && matches!(rest, [b'(', .., b')'] | [b'[', .., b']']);
        return is_call || value.starts_with(b"`") || value.starts_with(b"process.env.");
    }
    if syntax == Syntax::Flag {
        // `--secret id=npmrc` takes settings.
        let is_setting = is_wordy(path) && rest.starts_with(b"=") && rest.len() > 2;
        return value.starts_with(b"-") || value.starts_with(b"`") || is_setting;
    }
    if key.quoted && (is_number(value) || matches!(value, [b'[' | b'{', ..])) {
        return !is_number(value);
    }
    if syntax != Syntax::Tight
        && (is_numeric_constant(path, rest, after) || is_constant_name(path) && operators == 0)
    {
        return true;
    }
    if !is_path_of_names(path) {
        return false;
    }
    let has_operator = operators > 0
        && (is_wordy(path) || value.starts_with(b"&["))
        && (syntax != Syntax::Tight || rest.is_empty());
    // In `{ password: pumpkin46, port: 25 }` the comma is YAML's: few variables end in two digits.
    let is_chosen = path.len() >= 8
        && is_number(&path[path.len() - 2..])
        && syntax == Syntax::Colon
        && key.before.contains(&b'{');
    let is_operand = matches!(syntax, Syntax::Spaced | Syntax::Colon)
        && rest.is_empty()
        && goes_on(after)
        && !is_chosen;
    let is_property = is_wordy(value)
        && ["this.", "self."]
            .iter()
            .any(|object| key.name.starts_with(object.as_bytes()));
    has_operator
        || is_operand
        || is_property
        || is_applied(path, rest, after)
        || is_member(key, syntax, path, rest, after)
}

pub fn is_argument(key: &Key, after: &[u8]) -> bool {
    matches!(after.first(), Some(b',' | b')'))
        || key.before.ends_with(b"(")
        || key.before.ends_with(b", ")
}

fn names(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'.')
}

fn is_path_of_names(path: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        name.len() <= 4
            || words(name).count() <= 3 && !is_random(name)
            || !looks_generated(name)
            || is_mostly_words(name)
    };
    names(path).all(|name| !name.first().is_some_and(u8::is_ascii_digit) && is_name(name))
}

/// `0x1d`, `1<<8`, `4i32`, or any number in a list of them.
fn is_numeric_constant(path: &[u8], rest: &[u8], after: &[u8]) -> bool {
    let digits = skip(path, 0, |byte| byte.is_ascii_digit());
    let is_typed = is_one_of(
        &path[digits..],
        &[
            "u", "l", "ul", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64",
        ],
    );
    let is_listed = is_number(path) && path.len() < 6 && goes_on(after);
    path.starts_with(b"0x") && path.len() <= 20
        || digits > 0 && (is_typed || rest.starts_with(b"<<"))
        || is_listed
}

fn is_constant_name(path: &[u8]) -> bool {
    is_upper_case(path) && path.contains(&b'_') && !is_random(path)
}

/// Whether the line goes on as an expression or a statement does.
fn goes_on(after: &[u8]) -> bool {
    let continuations = [
        ";", ",", ")", " | ", " || ", " ? ", " ?? ", " + ", " && ", " = ", " {", " }", " if ",
        " or ", " as ",
    ];
    continuations
        .iter()
        .any(|continuation| after.starts_with(continuation.as_bytes()))
}

/// A call, an index, a generic type or a scope. A bracket in a password is seldom closed.
fn is_applied(path: &[u8], rest: &[u8], after: &[u8]) -> bool {
    let closed = |closer: u8| {
        let line = &after[..skip(&after[..after.len().min(256)], 0, |byte| !is_line_end(byte))];
        rest.len() == 1 || rest.contains(&closer) || line.contains(&closer) || is_wordy(path)
    };
    !path.is_empty()
        && match rest {
            [b'(', ..] | [b'!', b'(', ..] => closed(b')'),
            [b'[', ..] => closed(b']'),
            [b'<', ..] => closed(b'>'),
            [b'{', ..] => closed(b'}'),
            [b':', b':', ..] | [b'-', b'>', ..] | [b'?', b'.', ..] => true,
            _ => false,
        }
}

/// `config.password`. With no spaces round an `=`, `my.word` needs more to tell it from a password.
fn is_member(key: &Key, syntax: Syntax, path: &[u8], rest: &[u8], after: &[u8]) -> bool {
    let is_telling = |name: &[u8]| is_one_of(name, NAMESPACES) || mentions_a_secret(name);
    names(path).count() > 1
        && names(path).all(|name| !name.is_empty())
        && matches!(
            rest,
            [] | [b'!' | b'?' | b',' | b';' | b')' | b'|' | b'&', ..]
        )
        && (syntax != Syntax::Tight || names(path).any(is_telling) || is_argument(key, after))
}
