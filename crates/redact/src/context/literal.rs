//! Tells a secret from what else stands after a key: code, a type, a placeholder, a path, a setting.

use super::assignment::{Key, Syntax};
use super::code::{is_argument, is_code};
use super::key::{Strength, mentions_a_secret, takes_a_phrase, takes_whole_value};
use super::stand_in::is_never_secret;
use super::value::Value;
use crate::shape::{
    is_chosen, is_mixed, is_mostly_words, is_number, is_random, is_short_random, is_upper_case,
    is_wordy, longest_consonant_run, looks_generated, words,
};
use aioson_text::{
    byte_at, contains_ignoring_case, ends_ignoring_case, is_blank, is_line_end, is_one_of,
    is_word_byte, skip,
};

/// What stands after a key in type annotations, messages, forms and settings.
const ORDINARY_WORDS: &[&str] = &[
    "string",
    "str",
    "text",
    "bytes",
    "int",
    "integer",
    "number",
    "bool",
    "boolean",
    "any",
    "unknown",
    "object",
    "char",
    "varchar",
    "buffer",
    "array",
    "list",
    "dict",
    "map",
    "void",
    "never",
    "self",
    "this",
    "new",
    "await",
    "function",
    "required",
    "optional",
    "missing",
    "invalid",
    "incorrect",
    "wrong",
    "expired",
    "empty",
    "unset",
    "set",
    "not",
    "hidden",
    "hashed",
    "masked",
    "redacted",
    "filtered",
    "removed",
    "omitted",
    "sensitive",
    "encrypted",
    "enabled",
    "disabled",
    "default",
    "auto",
    "inherit",
    "read",
    "write",
    "always",
    "ask",
    "prompt",
    "env",
    "file",
    "files",
    "stdin",
    "compat",
    "value",
    "data",
    "input",
    "arg",
    "args",
    "argument",
    "option",
    "options",
    "flag",
    "parameter",
    "param",
    "field",
    "name",
    "result",
    "ok",
    "error",
    "failed",
    "found",
    "changed",
    "updated",
    "created",
    "unchanged",
    "configured",
    "present",
    "provided",
    "valid",
    "denied",
    "accepted",
    "success",
    "done",
    "skipped",
    "passed",
    "todo",
    "tbd",
    "include",
    "omit",
    "basic",
    "bearer",
    "plain",
    "is",
    "and",
    "or",
    "to",
    "for",
    "the",
    "with",
    "instead",
    "when",
];

pub fn is_secret(text: &[u8], key: &Key, syntax: Syntax, value: &Value) -> bool {
    let literal = &text[value.range.clone()];
    let after = &text[value.range.end..];
    if is_never_secret(literal)
        || repeats(key.name, literal)
        || (!value.quoted && is_code(key, syntax, literal, after))
    {
        return false;
    }
    // What follows this key is a scheme, and the credentials come after it.
    if ends_ignoring_case(key.name, "authorization") && after.starts_with(b" ") && !value.quoted {
        return false;
    }
    // A header's cookies are judged one by one.
    let is_cookie_pair = ends_ignoring_case(key.name, "cookie")
        && literal[..literal.len().saturating_sub(2)].contains(&b'=');
    if is_cookie_pair || is_type_or_rule(literal) {
        return false;
    }
    let bare_name = words(key.name).nth(1).is_none();
    match key.strength {
        // A bare `key`, `session` or `signature` is too common a name, outside a URL or a variable.
        Strength::Weak
            if bare_name
                && is_one_of(
                    key.name,
                    &["key", "keys", "session", "sid", "sig", "signature", "salt"],
                ) =>
        {
            let in_data =
                key.before.ends_with(b"?") || key.before.ends_with(b"&") || is_upper_case(key.name);
            syntax == Syntax::Tight && in_data && is_random(literal)
        }
        Strength::Weak if syntax == Syntax::Tight && is_upper_case(key.name) => {
            is_short_random(literal)
        }
        Strength::Weak => syntax != Syntax::Mention && is_random(literal),
        Strength::Unsure => {
            syntax != Syntax::Mention && is_random(literal)
                || syntax == Syntax::Tight && is_chosen(literal)
        }
        _ if syntax == Syntax::Mention => is_mentioned_secret(key, literal, value.quoted),
        _ if syntax == Syntax::TightColon && !is_field(key, literal) => false,
        _ if syntax == Syntax::Directive && !value.quoted && !ends_directive(key, after) => {
            is_random(literal)
        }
        _ if is_random(literal) => true,
        Strength::Strong if is_unlike_a_word(literal) && !mentions_a_secret(literal) => true,
        _ if literal.contains(&b' ') => {
            key.strength == Strength::Strong && is_secret_phrase(key, syntax, literal)
        }
        Strength::Likely => is_likely_token(key, syntax, literal),
        Strength::Strong if syntax == Syntax::Tight => {
            !is_passed_variable(key, literal, value.quoted, after)
        }
        Strength::Strong if is_number(literal) => literal.len() >= 4 && syntax != Syntax::Directive,
        Strength::Strong if is_wordy(literal) => {
            is_secret_word(key, syntax, literal, value.quoted, after)
        }
        Strength::Strong => is_mixed(literal) && !is_version(literal),
    }
}

/// One run of letters, too long or too hard to say for a name.
fn is_unlike_a_word(value: &[u8]) -> bool {
    let is_one_run = value.iter().all(u8::is_ascii_lowercase);
    is_one_run && (value.len() >= 16 || value.len() >= 12 && longest_consonant_run(value) >= 5)
}

/// `String!`, `string|null`, `required|min:8`
fn is_type_or_rule(value: &[u8]) -> bool {
    let (word, rest) = value.split_at(skip(value, 0, |byte| byte.is_ascii_alphabetic()));
    is_one_of(word, ORDINARY_WORDS) && matches!(rest, [b'!' | b'?'] | [b'|' | b'[' | b',', ..])
}

fn repeats(key: &[u8], value: &[u8]) -> bool {
    let letters = |text: &'_ [u8]| {
        text.iter()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
            .collect::<Vec<_>>()
    };
    let last_part = key.rsplit(|&byte| byte == b'.').next().unwrap_or(key);
    value.len() <= key.len() + 4
        && (is_wordy(value) || value == key)
        && [key, last_part]
            .iter()
            .any(|key| letters(key) == letters(value))
}

/// `connect(password=db_password)` repeats its key in other words.
fn is_passed_variable(key: &Key, value: &[u8], quoted: bool, after: &[u8]) -> bool {
    let is_count = value.len() == 1;
    // A template's `password="form.password"`.
    let is_binding = value.contains(&b'.')
        && is_wordy(value)
        && ends_ignoring_case(value, &String::from_utf8_lossy(key.name));
    let is_metavariable = is_upper_case(value) && is_wordy(value) && key.before.ends_with(b"-");
    let names_one = is_wordy(value)
        && words(value)
            .filter(|word| !is_one_of(word, &["id"]))
            .last()
            .is_some_and(mentions_a_secret);
    is_count || is_binding || !quoted && (is_metavariable || is_argument(key, after) && names_one)
}

fn is_likely_token(key: &Key, syntax: Syntax, value: &[u8]) -> bool {
    let in_data = syntax == Syntax::Tight
        && (is_upper_case(key.name)
            || key
                .before
                .last()
                .is_some_and(|opener| b"?&;-".contains(opener)));
    let is_plain = value
        .iter()
        .all(|&byte| is_word_byte(byte) || b"-.+/=!@#$%^&*".contains(&byte));
    let has_digits =
        value.iter().any(u8::is_ascii_digit) && value.iter().any(u8::is_ascii_alphabetic);
    if in_data && !(is_upper_case(value) && is_wordy(value)) {
        return value.len() >= 4 && !is_one_of(value, ORDINARY_WORDS) && !mentions_a_secret(value)
            || has_digits && value.len() >= 6;
    }
    let is_identifier = is_mostly_words(value) && words(value).count() > 2;
    is_plain
        && !is_identifier
        && !is_version(value)
        && !value.starts_with(b"#")
        && (has_digits && value.len() >= 6 || value.len() >= 10 && looks_generated(value))
}

fn is_mentioned_secret(key: &Key, value: &[u8], quoted: bool) -> bool {
    let is_password = contains_ignoring_case(key.name, "pass") && key.strength == Strength::Strong;
    let is_one_word = value
        .iter()
        .all(|&byte| is_word_byte(byte) || b"-+/=.".contains(&byte));
    let has_digits = value.iter().any(u8::is_ascii_digit);
    is_random(value) && is_one_word && (has_digits || quoted) && !value.contains(&b'/')
        || is_password
            && has_digits
            && is_mixed(value)
            && !value.contains(&b' ')
            && (quoted || value.len() >= 10 && looks_generated(value))
}

/// `Password:value` in a struct's dump, rather than `passwd:12:` from grep or `secret:name` in an ARN.
fn is_field(key: &Key, value: &[u8]) -> bool {
    let is_line_number = value[0].is_ascii_digit() && value.contains(&b':');
    let inside_a_name =
        key.before.ends_with(b"/") || key.before.ends_with(b":") || key.before.ends_with(b"@");
    // `libsecret-1-0:amd64` is a package.
    let is_package = key.name.last().is_some_and(u8::is_ascii_digit)
        || is_one_of(value, &["amd64", "arm64", "i386"]);
    !is_line_number && !is_package && !inside_a_name && !is_number(value) && !value.contains(&b'@')
}

/// A directive has nothing after its value, but a sentence goes on.
fn ends_directive(key: &Key, after: &[u8]) -> bool {
    let next = skip(after, 0, is_blank);
    !key.starts_line()
        || is_line_end(byte_at(after, next))
        || b"|#;".contains(&after[next])
        || after[next] == 0xe2
}

/// Words in quotes are a passphrase unless they read as a message.
fn is_secret_phrase(key: &Key, syntax: Syntax, value: &[u8]) -> bool {
    let is_sentence = words(value).any(|word| {
        is_one_of(word, ORDINARY_WORDS)
            || is_one_of(word, &["of", "a", "be", "must", "you", "your"])
    }) || matches!(value, [b'A'..=b'Z', b'a'..=b'z', ..])
        && !value.iter().any(u8::is_ascii_digit)
        || !value.is_ascii()
        || value.ends_with(b":")
        || value.ends_with(b" ");
    let is_variable = syntax == Syntax::Tight && is_upper_case(key.name);
    let is_assigned =
        syntax == Syntax::Tight && takes_whole_value(key.name) && !mentions_a_secret(value);
    is_variable
        || is_assigned
        || !mentions_a_secret(value)
            && (!is_sentence || takes_a_phrase(key.name) && value[0].is_ascii_lowercase())
}

/// A value of plain words after a strong key: a weak password, or a name.
fn is_secret_word(key: &Key, syntax: Syntax, value: &[u8], quoted: bool, after: &[u8]) -> bool {
    let several = words(value).nth(1).is_some();
    let is_name = mentions_a_secret(value)
        && (is_upper_case(value)
            || !quoted
            || value[0].is_ascii_uppercase()
            || value.contains(&b'.'));
    if value.len() < 3
        || is_one_of(value, ORDINARY_WORDS)
        || is_name && several
        || is_upper_case(value) && (several || !quoted)
    {
        return false;
    }
    if quoted {
        // `RESET_PASSWORD = "reset_password"` and a translation into another language are not credentials.
        return !(mentions_a_secret(value) && is_upper_case(key.name) && several && !key.quoted)
            && (several || !value[0].is_ascii_uppercase());
    }
    let next = skip(after, 0, is_blank);
    let ends_line =
        is_line_end(byte_at(after, next)) || after[next] == b'#' || after.starts_with(b"\\n");
    let is_identifier = value.contains(&b'_')
        || value.iter().any(u8::is_ascii_uppercase)
        || is_one_of(value, &["pwd", "pass", "passwd", "key", "token"]);
    match syntax {
        Syntax::Flag => {
            value.len() >= 6
                && !after.starts_with(b"  ")
                && !is_identifier
                && !mentions_a_secret(value)
        }
        Syntax::Colon => key.starts_line() && ends_line && !is_identifier,
        // Code is indented, and the lines of an INI file are not.
        Syntax::Spaced => {
            key.starts_line()
                && ends_line
                && !is_identifier
                && value.len() >= 6
                && !key.before.ends_with(b"  ")
                && !key.before.ends_with(b"\t")
        }
        Syntax::Directive => {
            !key.starts_line() && !is_identifier || key.name.ends_with(b"requirepass")
        }
        _ => false,
    }
}

fn is_version(value: &[u8]) -> bool {
    let value = &value[skip(value, 0, |byte| b"^~>=<v".contains(&byte))..];
    let major = skip(value, 0, |byte| byte.is_ascii_digit());
    major > 0
        && byte_at(value, major) == b'.'
        && (byte_at(value, major + 1).is_ascii_digit() || byte_at(value, major + 1) == b'x')
}
