//! Reads what joins a key to its value, in any of the syntaxes that programs print.

use std::ops::Range;

use super::key::{self, Strength};
use super::literal;
use super::value::{self, Value};
use crate::redact::scan::{Kind, Scan};
use crate::redact::shape::is_upper_case;
use crate::text::{
    byte_at, byte_before, contains, contains_ignoring_case, ends_ignoring_case, is_blank, is_line_end,
    is_one_of, is_word_byte, next_line, skip, skip_back, starts_ignoring_case,
};

const RULE: &str = "secret-key";
const LONGEST_KEY: usize = 96;
/// How far along its line a key's surroundings are read.
const REACH: usize = 256;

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
            [.., digit, b':'] => digit.is_ascii_digit() || contains(before, ".") && before == self.before,
            [.., last] => {
                is_prefix_end(*last) && !before.ends_with(b"->") && !self.before.ends_with(b"--")
                    || ["export", "\\n"].iter().any(|word| before.ends_with(word.as_bytes()))
            }
        }
    }
}

fn is_key_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'-' | b'.')
}

/// `stem` is somewhere inside what may be a key.
pub fn at_key(scan: &mut Scan, stem: usize) {
    let text = scan.text;
    let end = skip(&text[..text.len().min(stem + LONGEST_KEY)], stem, is_key_byte);
    if !b"=: \t\"'\\<>]%?\r\n".contains(&byte_at(text, end)) || byte_before(text, end) == b'.' {
        return;
    }
    let mut start = skip_back(text, stem, LONGEST_KEY, is_key_byte);
    if matches!(text[start.saturating_sub(1)..], [b'\\', b'n' | b'r' | b't', ..]) && start < stem {
        start += 1;
    }
    let dashes = skip(text, start, |byte| byte == b'-').min(stem) - start;
    start += dashes;
    if scan.findings.last().is_some_and(|last| last.rule == RULE && last.from == start) {
        return;
    }
    let name = &text[start..end];
    let Some(strength) = key::strength(name) else { return };
    let before = &text[skip_back(text, start, REACH, |byte| !is_line_end(byte))..start];
    // The end of a path such as `AWS::IAM::AccessKey` is a type.
    if before.ends_with(b"::") {
        return;
    }
    let after = after_closing_quote(text, end, before);
    let key = Key { name, strength, range: start..end, before, quoted: after > end };

    if key.before.ends_with(b"<") {
        return in_element(scan, &key);
    }
    if let Some((syntax, position)) = separator(text, &key, after, dashes)
        && assign(scan, &key, syntax, position)
    {
        return;
    }
    if is_name_of_pair(&key) {
        in_pair(scan, &key, after);
    }
}

/// Past the quote or bracket that closes a key, if one opened it: `"key"`, `\"key\"`, `['key']`, `[key]`.
fn after_closing_quote(text: &[u8], end: usize, before: &[u8]) -> usize {
    let quote = skip(text, end, |byte| byte == b'\\');
    let mut after = end;
    if matches!(byte_at(text, quote), b'"' | b'\'') {
        // The key may be the end of a longer name, such as `"Jwt:Secret"`.
        let opening =
            skip_back(before, before.len(), REACH, |byte| is_key_byte(byte) || b":/@$".contains(&byte));
        if byte_before(before, opening) == text[quote] {
            after = quote + 1;
        }
    }
    after + usize::from(byte_at(text, after) == b']' && before.contains(&b'['))
}

/// The syntax that follows the key, and where its value starts.
fn separator(text: &[u8], key: &Key, after: usize, dashes: usize) -> Option<(Syntax, usize)> {
    let blanks = |position| skip(&text[..text.len().min(position + REACH)], position, is_blank);
    let at = blanks(after);
    let spaced = |length: usize| Some((Syntax::Spaced, blanks(at + length)));
    match &text[at..] {
        [b'=', b'=' | b'~', ..] | [b':', b':', ..] => None,
        [b'=', b'>', ..] => spaced(2).filter(|&(_, value)| key.quoted || value::opens_quote(text, value)),
        [b':' | b'?', b'=', ..] => spaced(2),
        [b'=', next, ..] if at == after && !is_blank(*next) && !key.quoted => Some((Syntax::Tight, at + 1)),
        // `KEY= command` gives the key no value.
        [b'=', ..] if at == after && is_upper_case(key.name) && !value::opens_quote(text, blanks(at + 1)) => {
            None
        }
        [b'=', ..] => spaced(1),
        [b'%', b'3', b'D' | b'd', ..] if at == after => Some((Syntax::Tight, at + 3)),
        [b':', next, ..] if at == after && !is_blank(*next) && !key.quoted => {
            Some((Syntax::TightColon, at + 1))
        }
        [b':', ..] => Some(after_type(text, blanks(at + 1)).unwrap_or((Syntax::Colon, blanks(at + 1)))),
        [b',', ..] if key.quoted => {
            let is_call = key
                .before
                .strip_suffix(b"\"")
                .or(key.before.strip_suffix(b"'"))?
                .trim_ascii_end()
                .ends_with(b"(");
            let value = blanks(at + 1);
            (is_call && value::opens_quote(text, value)).then_some((Syntax::Mention, value))
        }
        _ if at == after => None,
        _ if dashes > 0 && !is_word_byte(byte_before(key.before, key.before.len() - dashes)) => {
            Some((if key.before.len() == 1 && dashes == 1 { Syntax::Directive } else { Syntax::Flag }, at))
        }
        [b'|', ..] if key.starts_line() => Some((Syntax::Directive, blanks(at + 1))),
        [0xe2, 0x94, 0x82, ..] if key.starts_line() => Some((Syntax::Directive, blanks(at + 3))),
        [b'i', b's', b':' | b' ', ..] => Some((Syntax::Mention, blanks(at + 3))),
        _ if is_directive(text, key, at) => Some((Syntax::Directive, at)),
        _ => Some((Syntax::Mention, at)),
    }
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
    let mut earlier = key.before.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty()).rev();
    let (previous, before_that) = (earlier.next().unwrap_or_default(), earlier.next().unwrap_or_default());
    let is_sql = byte_at(text, value) == b'\''
        && (key.name == b"PASSWORD"
            || ["user ", "role "].iter().any(|word| contains_ignoring_case(key.before, word)));
    let is_netrc = before_that == b"login" && contains(key.before, "machine ");
    let is_setting = is_one_of(previous, &["set", "setx", "setenv", "-x", "-gx"]) || previous == b"ENV";
    let is_macro = previous == b"#define" && value::opens_quote(text, value);
    key.starts_line() || is_sql || is_netrc || is_setting || is_macro
}

/// Masks the value at `position` if it is a secret, and says whether it was.
fn assign(scan: &mut Scan, key: &Key, syntax: Syntax, position: usize) -> bool {
    let text = scan.text;
    if matches!(byte_at(text, position), b'|' | b'>') && syntax == Syntax::Colon {
        return in_block(scan, key, position);
    }
    let Some(value) =
        value::read(text, key, syntax, position).filter(|value| literal::is_secret(text, key, syntax, value))
    else {
        return false;
    };
    let kind = if key.quoted && !value.quoted && matches!(text[value.range.start], b'-' | b'0'..=b'9') {
        let depth = skip(text, key.range.end, |byte| byte == b'\\') - key.range.end;
        Kind::Number { quote: [r#"""#, r#"\""#, r#"\\\""#][depth.min(2)] }
    } else if key::takes_whole_value(key.name) {
        Kind::Whole
    } else {
        Kind::Value
    };
    scan.found(RULE, kind, key.range.start, value::whole(text, key, syntax, position, value));
    true
}

/// `<password>value</password>`, perhaps with attributes or CDATA.
fn in_element(scan: &mut Scan, key: &Key) {
    let text = scan.text;
    let tag_end =
        skip(&text[..text.len().min(key.range.end + REACH)], key.range.end, |byte| !b">\n".contains(&byte));
    if byte_at(text, tag_end) != b'>' {
        return;
    }
    let cdata = text[tag_end..].starts_with(b"><![CDATA[");
    let start = tag_end + if cdata { 10 } else { 1 };
    let end = skip(text, start, |byte| byte != if cdata { b']' } else { b'<' } && !is_line_end(byte));
    if cdata || text[end..].starts_with(b"</") {
        mask_delimited(scan, key, start..end);
    }
}

fn mask_delimited(scan: &mut Scan, key: &Key, range: Range<usize>) -> bool {
    let value = Value { range, quoted: true };
    let is_secret = literal::is_secret(scan.text, key, Syntax::Colon, &value);
    if is_secret {
        scan.found(RULE, Kind::Value, key.range.start, value.range);
    }
    is_secret
}

/// YAML's `key: |`, whose value is the deeper lines that follow.
fn in_block(scan: &mut Scan, key: &Key, indicator: usize) -> bool {
    let text = scan.text;
    let header_end = skip(text, indicator + 1, |byte| b"-+ ".contains(&byte) || byte.is_ascii_digit());
    if !is_line_end(byte_at(text, header_end)) || key.strength == Strength::Weak {
        return false;
    }
    let depth = key.before.len();
    let mut rows = Vec::new();
    let mut line = next_line(text, header_end);
    loop {
        if scan.must_wait(key.range.start, line) {
            return true;
        }
        let next = next_line(text, line);
        // Any prefix is as wide on these lines as on the key's.
        let row = text[line..next].trim_ascii_end();
        if row.len() <= depth || !is_blank(row[depth]) {
            break;
        }
        rows.push(skip(text, line + depth, is_blank)..line + row.len());
        line = next;
    }
    // A private key is masked as one block by its own rule, and a description is not a value.
    let is_value = |row: &Range<usize>| !text[row.clone()].contains(&b' ') || key::takes_a_phrase(key.name);
    if rows.iter().all(is_value) {
        rows.into_iter().for_each(|row| _ = mask_delimited(scan, key, row));
    }
    true
}

/// In `name: DB_PASSWORD` and `key="ApiKey"` the key is itself a value, and the secret is in a sibling field.
fn is_name_of_pair(key: &Key) -> bool {
    let is_joint = |byte: u8| b"\"'\\:= >".contains(&byte);
    let name = skip_back(key.before, key.before.len(), LONGEST_KEY, |byte| {
        is_key_byte(byte) || b":/".contains(&byte)
    });
    let joint = skip_back(key.before, name, 8, is_joint);
    let label = &key.before[..joint];
    let is_labelled = (ends_ignoring_case(label, "name") || ends_ignoring_case(label, "key"))
        && key.before[joint..name].iter().any(|byte| b":=>".contains(byte));
    is_labelled && key.strength >= Strength::Likely
}

fn in_pair(scan: &mut Scan, key: &Key, after: usize) {
    let text = scan.text;
    // The sibling is on this line or, after a field such as a type, on one of the next two.
    let mut line = after;
    for _ in 0..3 {
        if scan.must_wait(key.range.start, line) {
            return;
        }
        let next = next_line(text, line);
        let end = next.min(line + REACH);
        for at in line..end {
            let rest = &text[at..end];
            if b"}{".contains(&rest[0]) || rest.starts_with(b"/>") || starts_ignoring_case(rest, "name:") {
                return;
            }
            if starts_ignoring_case(rest, "value")
                && let Some(joint) = rest[5..].iter().position(|byte| !b"\"'\\ ".contains(byte))
                && b":=".contains(&rest[5 + joint])
            {
                let before = &text[skip_back(text, at, REACH, |byte| !is_line_end(byte))..at];
                let before = if before.ends_with(b"\"") { before } else { &before[..0] };
                let sibling = Key { before, range: key.range.clone(), quoted: false, ..*key };
                assign(scan, &sibling, Syntax::Colon, skip(text, at + 6 + joint, is_blank));
                return;
            }
        }
        line = next;
    }
}
