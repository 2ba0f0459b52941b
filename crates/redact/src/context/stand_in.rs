//! What stands where a secret could, whatever the syntax: a constant, a placeholder, a path, an address.

use super::key::mentions_a_secret;
use crate::shape::{
    is_chosen, is_mixed, is_mostly_words, is_number, is_random, is_upper_case, is_wordy,
    looks_generated,
};
use aioson_text::MASK;
use aioson_text::{contains, is_one_of, is_word_byte, skip, starts_ignoring_case};

const CONSTANTS: &[&str] = &[
    "true",
    "false",
    "yes",
    "no",
    "on",
    "off",
    "null",
    "nil",
    "none",
    "undefined",
    "nullptr",
];

pub fn is_never_secret(value: &[u8]) -> bool {
    contains(value, MASK)
        || is_one_of(value, CONSTANTS)
        || is_placeholder(value)
        || is_path(value)
        || is_address(value)
}

pub fn is_placeholder(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        name.iter()
            .all(|&byte| is_word_byte(byte) || b" .:-".contains(&byte))
            && !is_random(name)
    };
    let is_variable = |name: &[u8]| {
        let name = &name[..skip(name, 0, is_word_byte)];
        !name.is_empty()
            && (is_upper_case(name) || is_wordy(name) || (is_number(name) && value.len() <= 3))
    };
    let stands_for_something = match value {
        [b'\\', rest @ ..] if rest.starts_with(b"$") => return is_placeholder(rest),
        [b'$', rest @ ..] => {
            is_variable(rest)
                && rest
                    .iter()
                    .all(|&byte| is_word_byte(byte) || b"->:[]'\"./$(),;".contains(&byte))
        }
        [b'<', inside @ .., b'>'] | [b'[', inside @ .., b']'] | [b'(', inside @ .., b')'] => {
            !is_random(inside)
        }
        // ODBC puts a password with punctuation in braces.
        [b'{', inside @ .., b'}'] => {
            inside.len() < 10 || !looks_generated(inside) || is_mostly_words(inside)
        }
        [b'%', inside @ .., b'%']
        | [b'@', inside @ .., b'@']
        | [b'_', b'_', inside @ .., b'_', b'_'] => is_name(inside),
        [b'%', b's' | b'v' | b'q' | b'r' | b'd' | b'@', rest @ ..] => {
            !rest.first().is_some_and(u8::is_ascii_alphanumeric)
        }
        [b'<' | b'(' | b'[' | b'{', rest @ ..] => is_name(rest) && !is_mixed(rest),
        _ => false,
    };
    let is_blanked = value
        .iter()
        .all(|byte| !byte.is_ascii_alphanumeric() && byte.is_ascii())
        || value.iter().all(|byte| b"xX-_".contains(byte))
        || ["***", "•••", "…", "●●●"]
            .iter()
            .any(|blank| contains(value, blank))
        || [".*", ".+", "[^"]
            .iter()
            .any(|wildcard| value.starts_with(wildcard.as_bytes()))
        || (value.ends_with(b"...") && value.len() < 20);
    let addresses_reader =
        starts_ignoring_case(value, "your") && is_wordy(value) && mentions_a_secret(value);
    // A format string's field, as in `{name}-token`.
    let has_field = value.split(|&byte| byte == b'{').skip(1).any(|rest| {
        rest.iter()
            .position(|&byte| byte == b'}')
            .is_some_and(|end| end >= 3 && is_wordy(&rest[..end]))
    });
    stands_for_something
        || has_field
        || is_blanked
        || addresses_reader
        || ["${", "$(", "{{", "#{", "%(", "%{", "%env(", "<%", "ENC["]
            .iter()
            .any(|opening| contains(value, opening) && is_interpolation(value, opening))
}

/// A random password can hold `${` too, but hardly with a name after it.
fn is_interpolation(value: &[u8], opening: &str) -> bool {
    value.starts_with(opening.as_bytes())
        || value.ends_with(opening.as_bytes())
        || value.iter().any(|byte| b"})>".contains(byte))
}

pub fn is_path(value: &[u8]) -> bool {
    let rooted = ["/", "./", "../", "~/", "\\\\"]
        .iter()
        .any(|root| value.starts_with(root.as_bytes()))
        || matches!(value, [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    let mut parts = value
        .split(|byte| b"/\\".contains(byte))
        .filter(|part| part.len() > 2);
    let extension = value
        .rsplit(|&byte| byte == b'.')
        .next()
        .filter(|extension| extension.len() < value.len());
    let is_file = extension.is_some_and(|it| {
        is_one_of(
            it,
            &[
                "pem", "key", "crt", "p12", "json", "txt", "yml", "yaml", "js", "ts", "py", "rs",
                "html", "md", "gpg",
            ],
        )
    });
    // Base64 starts with a slash one time in 64.
    let starts_with_a_word = parts
        .next()
        .is_none_or(|first| is_wordy(first) && !first[1..].iter().any(u8::is_ascii_uppercase));
    let is_one_generated_name = !value[value.len().min(1)..].contains(&b'/')
        && value.starts_with(b"/")
        && is_chosen(value)
        && looks_generated(value);
    (rooted
        && !is_one_generated_name
        && (starts_with_a_word && !value.ends_with(b"=") || !is_random(value)))
        || (is_file && !is_random(value))
}

/// A URL or another reference to where the secret is kept. Credentials inside a URL have their own rule.
fn is_address(value: &[u8]) -> bool {
    let scheme = skip(value, 0, |byte| {
        byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'+'
    });
    let (scheme, rest) = value.split_at(scheme);
    !scheme.is_empty() && rest.starts_with(b"://")
        || rest.starts_with(b":")
            && is_one_of(
                scheme,
                &[
                    "arn",
                    "env",
                    "file",
                    "vault",
                    "ssm",
                    "urn",
                    "npm",
                    "workspace",
                    "sha256",
                    "sha512",
                ],
            )
        || value.starts_with(b"projects/")
}
