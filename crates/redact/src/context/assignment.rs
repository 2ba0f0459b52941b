//! Reads what joins a key to its value, in any of the syntaxes that programs print.

use std::ops::Range;

use super::key::{self, Strength};
use super::layouts::{
    after_sentence, in_block, in_element, in_encoded_quotes, in_expression, in_pair, is_element,
    is_name_of_pair, mask_delimited, on_continued_line,
};
use super::literal;
use super::value;
use crate::scan::{Kind, Scan};
use crate::shape::is_upper_case;
use aioson_text::{
    byte_at, byte_before, contains, contains_ignoring_case, ends_ignoring_case, is_blank,
    is_line_end, is_one_of, is_word_byte, line_before, skip, skip_back,
};

pub const RULE: &str = "secret-key";
pub const LONGEST_KEY: usize = 96;
/// How far along its line a key's surroundings are read.
pub const REACH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// `key=value`, and XML's `<key>value`: data far more often than code.
    Tight,
    /// `key = value`, `key := value`, `key => value`
    Spaced,
    /// `key: value`
    Colon,
    /// `key:value`
    TightColon,
    /// `--key value`
    Flag,
    /// `key value`, in a configuration file, a table or SQL
    Directive,
    /// `key value` in a sentence, or `"key", value` in a call
    Mention,
}

pub struct Key<'a> {
    pub name: &'a [u8],
    pub strength: Strength,
    pub range: Range<usize>,
    /// What precedes it on its line.
    pub before: &'a [u8],
    /// Whether it is in quotes of its own, and so in a data format.
    pub quoted: bool,
}

impl Key<'_> {
    /// Whether only an indent, or a diff, grep or log prefix comes before it.
    pub fn starts_line(&self) -> bool {
        let before = self.before.trim_ascii_end();
        let is_prefix_end = |byte: u8| b"-+>|]#*".contains(&byte) || !byte.is_ascii();
        match before {
            [] => true,
            [.., digit, b':'] => {
                digit.is_ascii_digit() || contains(before, ".") && before == self.before
            }
            [.., last] => {
                is_prefix_end(*last) && !before.ends_with(b"->") && !self.before.ends_with(b"--")
                    || ["export", "\\n"]
                        .iter()
                        .any(|word| before.ends_with(word.as_bytes()))
            }
        }
    }
}

pub fn is_key_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'-' | b'.')
}

/// `stem` is somewhere inside what may be a key.
pub fn at_key(scan: &mut Scan, stem: usize) {
    let text = scan.text;
    let end = skip(
        &text[..text.len().min(stem + LONGEST_KEY)],
        stem,
        is_key_byte,
    );
    if !b"=: \t\"'\\<>]%&,?(*`\r\n".contains(&byte_at(text, end)) || byte_before(text, end) == b'.'
    {
        return;
    }
    let mut start = skip_back(text, stem, LONGEST_KEY, is_key_byte);
    if matches!(
        text[start.saturating_sub(1)..],
        [b'\\', b'n' | b'r' | b't', ..]
    ) && start < stem
    {
        start += 1;
    }
    let dashes = skip(text, start, |byte| byte == b'-').min(stem) - start;
    start += dashes;
    if scan
        .findings
        .last()
        .is_some_and(|last| last.rule == RULE && last.from == start)
    {
        return;
    }
    let (start, end) = with_label_words(text, start, end);
    let name = &text[start..end];
    let Some(strength) = key::strength(name) else {
        return;
    };
    let before = line_before(text, start, REACH);
    // `AWS::IAM::AccessKey` is a type, and `checksum/secret` a hash.
    if before.ends_with(b"::") || ends_ignoring_case(before, "checksum/") {
        return;
    }
    let after = after_closing_quote(text, end, before);
    let key = Key {
        name,
        strength,
        range: start..end,
        before,
        quoted: after > end,
    };

    if is_element(&key) && b"> ".contains(&byte_at(text, end)) {
        return in_element(scan, &key);
    }
    if in_encoded_quotes(scan, &key) {
        return;
    }
    let joint = separator(text, &key, after, dashes);
    if joint.is_some_and(|(syntax, position)| assign(scan, &key, syntax, position)) {
        return;
    }
    match joint {
        _ if is_name_of_pair(&key) => in_pair(scan, &key, after),
        Some((Syntax::Colon | Syntax::Spaced, position))
            if matches!(text[position..], [b'{', b'\n' | b'\r' | b'"', ..]) =>
        {
            in_pair(scan, &key, position + 1);
        }
        Some((Syntax::Colon | Syntax::Spaced | Syntax::Tight, position)) => {
            in_expression(scan, &key, position)
        }
        Some((Syntax::Mention | Syntax::Directive, position)) => {
            after_sentence(scan, &key, position)
        }
        _ => {}
    }
}

/// A label for people has spaces in it: `API key:`, `Unseal Key 2:`.
fn with_label_words(text: &[u8], start: usize, end: usize) -> (usize, usize) {
    let numbered = if matches!(text[end..], [b' ', b'0'..=b'9', b':', ..]) {
        end + 2
    } else {
        end
    };
    let is_label = is_one_of(&text[start..end], &["key", "token", "phrase"])
        && byte_before(text, start) == b' '
        && b":=|\"".contains(&byte_at(
            text,
            skip(&text[..text.len().min(end + REACH)], numbered, is_blank),
        ));
    let previous = if is_label {
        skip_back(text, start - 1, 16, |byte| byte.is_ascii_alphabetic())
    } else {
        start
    };
    if previous + 1 < start && key::strength(&text[previous..end]) != Some(Strength::Weak) {
        (previous, numbered)
    } else {
        (start, end)
    }
}

/// Past the quote or bracket that closes a key, if one opened it: `"key"`, `\"key\"`, `['key']`, `[key]`.
fn after_closing_quote(text: &[u8], end: usize, before: &[u8]) -> usize {
    let quote = skip(text, end, |byte| byte == b'\\');
    let mut after = end;
    if matches!(byte_at(text, quote), b'"' | b'\'') {
        // The key may be the end of a longer name, such as `"Jwt:Secret"`.
        let opening = skip_back(before, before.len(), REACH, |byte| {
            is_key_byte(byte) || b":/@$".contains(&byte)
        });
        if byte_before(before, opening) == text[quote] {
            after = quote + 1;
        }
    }
    after + usize::from(byte_at(text, after) == b']' && before.contains(&b'['))
}

/// The syntax that follows the key, and where its value starts.
fn separator(text: &[u8], key: &Key, after: usize, dashes: usize) -> Option<(Syntax, usize)> {
    let blanks = |position| {
        skip(
            &text[..text.len().min(position + REACH)],
            position,
            is_blank,
        )
    };
    // Markdown's emphasis may close on either side of the colon.
    let emphasis = |position| {
        if key.before.ends_with(b"*") || key.before.ends_with(b"`") {
            skip(text, position, |byte| b"*`".contains(&byte))
        } else {
            position
        }
    };
    let after = emphasis(after);
    let at = blanks(after);
    let spaced = |length: usize| Some((Syntax::Spaced, blanks(at + length)));
    match &text[at..] {
        [b'=', b'=', ..] | [b'=', b'~', b' ' | b'/' | b'^', ..] | [b':', b':', ..] => None,
        [b'=', b'>', ..] => {
            spaced(2).filter(|&(_, value)| key.quoted || value::is_quoted(text, value))
        }
        [b':' | b'?', b'=', ..] => spaced(2),
        [b'=', next, ..] if at == after && !is_blank(*next) && !key.quoted => {
            Some((Syntax::Tight, at + 1))
        }
        // `KEY= command` gives the key no value.
        [b'=', ..]
            if at == after
                && is_upper_case(key.name)
                && !value::opens_quote(text, blanks(at + 1)) =>
        {
            None
        }
        [b'=', ..] => spaced(1),
        [b'%', b'3', b'D' | b'd', ..] if at == after => Some((Syntax::Tight, at + 3)),
        [b':', b'*', ..] if emphasis(at + 1) > at + 1 => {
            Some((Syntax::Colon, blanks(emphasis(at + 1))))
        }
        [b'(', ..] if at == after => {
            value::opens_quote(text, at + 1).then_some((Syntax::Mention, at + 1))
        }
        [b':', next, ..] if at == after && *next > b' ' && !key.quoted => {
            Some((Syntax::TightColon, at + 1))
        }
        [b':', next, ..] if at > after && next.is_ascii_alphabetic() => None,
        // A test's verdict.
        [b':', ..] if key.name == b"PASS" => None,
        [b':', ..] => {
            Some(after_type(text, blanks(at + 1)).unwrap_or((Syntax::Colon, blanks(at + 1))))
        }
        [b',', ..] => in_list(text, key, dashes, blanks(at + 1)),
        _ if at == after => None,
        _ if dashes > 0 && !is_word_byte(byte_before(key.before, key.before.len() - dashes)) => {
            Some((
                if key.before.len() == 1 && dashes == 1 {
                    Syntax::Directive
                } else {
                    Syntax::Flag
                },
                at,
            ))
        }
        [b'|', ..] if key.starts_line() => Some((Syntax::Directive, blanks(at + 1))),
        [0xe2, 0x94, 0x82, ..] if key.starts_line() => Some((Syntax::Directive, blanks(at + 3))),
        [b'i', b's', b':' | b' ', ..] => Some((Syntax::Mention, blanks(at + 3))),
        _ if is_directive(text, key, at) => Some((Syntax::Directive, at)),
        _ => Some((Syntax::Mention, at)),
    }
}

/// The key and its value are neighbours: in `["--password", "value"]`, `set("password", "value")` or
/// Erlang's `{password, "value"}`.
fn in_list(text: &[u8], key: &Key, dashes: usize, value: usize) -> Option<(Syntax, usize)> {
    let opener = key.before.iter().rfind(|byte| !b"\"'\\ b".contains(byte));
    let syntax = match opener {
        Some(b'-') if key.quoted && dashes > 0 => Syntax::Flag,
        Some(b'(' | b'[' | b'{') if key.quoted => Syntax::Mention,
        Some(b'{') if !key.quoted => Syntax::Colon,
        _ => return None,
    };
    value::is_quoted(text, value).then_some((syntax, value))
}

/// In `key: &str = "value"`, the first thing after the colon is a type.
fn after_type(text: &[u8], start: usize) -> Option<(Syntax, usize)> {
    let end = skip(&text[..text.len().min(start + 32)], start, |byte| {
        is_word_byte(byte) || b"&[]<>?".contains(&byte)
    });
    (text[end..].starts_with(b" = ") && value::opens_quote(text, end + 3))
        .then_some((Syntax::Spaced, end + 3))
}

fn is_directive(text: &[u8], key: &Key, value: usize) -> bool {
    let mut earlier = key
        .before
        .split(|&byte| is_blank(byte))
        .filter(|word| !word.is_empty())
        .rev();
    let (previous, before_that) = (
        earlier.next().unwrap_or_default(),
        earlier.next().unwrap_or_default(),
    );
    let is_sql = byte_at(text, value) == b'\''
        && (key.name == b"PASSWORD"
            || ["user ", "role "]
                .iter()
                .any(|word| contains_ignoring_case(key.before, word)));
    let is_netrc = before_that == b"login" && contains(key.before, "machine ");
    let is_setting =
        is_one_of(previous, &["set", "setx", "setenv", "-x", "-gx"]) || previous == b"ENV";
    let is_macro = previous == b"#define" && value::opens_quote(text, value);
    key.starts_line() || is_sql || is_netrc || is_setting || is_macro
}

/// Masks the value at `position` if it is a secret, and says whether it was.
pub fn assign(scan: &mut Scan, key: &Key, syntax: Syntax, position: usize) -> bool {
    let text = scan.text;
    if matches!(byte_at(text, position), b'|' | b'>') && syntax == Syntax::Colon {
        return in_block(scan, key, position);
    }
    if byte_at(text, position) == b'\\' && is_line_end(byte_at(text, position + 1)) {
        return on_continued_line(scan, key, syntax, position);
    }
    let Some(value) = value::read(text, key, syntax, position)
        .filter(|value| literal::is_secret(text, key, syntax, value))
    else {
        return false;
    };
    let kind =
        if key.quoted && !value.quoted && matches!(text[value.range.start], b'-' | b'0'..=b'9') {
            let depth = skip(text, key.range.end, |byte| byte == b'\\') - key.range.end;
            Kind::Number {
                quote: [r#"""#, r#"\""#, r#"\\\""#][depth.min(2)],
            }
        } else if key::takes_whole_value(key.name) {
            Kind::Whole
        } else {
            Kind::Value
        };
    let secret = value::whole(text, key, syntax, position, value);
    scan.found(RULE, kind, key.range.start, secret.clone());
    // Terraform shows a change as `"old" -> "new"`.
    if text[secret.end..].starts_with(b"\" -> \"")
        && let Some(new) = value::quoted(text, secret.end + 5)
    {
        mask_delimited(scan, key, new);
    }
    true
}
