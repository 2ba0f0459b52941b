//! Layouts in which a value does not simply follow its key: elements, blocks and sibling fields.

use std::ops::Range;

use super::assignment::{Key, LONGEST_KEY, REACH, RULE, Syntax, assign, is_key_byte};
use super::key::{self, Strength};
use super::literal;
use super::stand_in::is_never_secret;
use super::value::{self, Value};
use crate::scan::{Kind, Scan};
use crate::shape::{has_both_cases, is_mixed, is_mostly_words, is_random, looks_generated};
use aioson_text::{
    byte_at, byte_before, contains, ends_ignoring_case, is_blank, is_line_end, line_before,
    next_line, skip, skip_back, starts_ignoring_case,
};

/// Whether the key is the name in an opening tag, perhaps after a namespace.
pub fn is_element(key: &Key) -> bool {
    let namespace = key
        .before
        .strip_suffix(b":")
        .map_or(key.before.len(), |before| {
            skip_back(before, before.len(), 16, is_key_byte)
        });
    key.before[..namespace].ends_with(b"<")
}

/// `<password>value</password>`, perhaps with attributes or CDATA.
pub fn in_element(scan: &mut Scan, key: &Key) {
    let text = scan.text;
    let tag_end = skip(
        &text[..text.len().min(key.range.end + REACH)],
        key.range.end,
        |byte| !b">\n".contains(&byte),
    );
    if byte_at(text, tag_end) != b'>' {
        return;
    }
    let cdata = text[tag_end..].starts_with(b"><![CDATA[");
    let start = tag_end + if cdata { 10 } else { 1 };
    let end = skip(text, start, |byte| {
        byte != if cdata { b']' } else { b'<' } && !is_line_end(byte)
    });
    if cdata || text[end..].starts_with(b"</") {
        mask_delimited(scan, key, start..end);
    }
}

pub fn mask_delimited(scan: &mut Scan, key: &Key, range: Range<usize>) -> bool {
    let value = Value {
        range,
        quoted: true,
    };
    let is_secret =
        !value.range.is_empty() && literal::is_secret(scan.text, key, Syntax::Colon, &value);
    if is_secret {
        scan.found(RULE, Kind::Value, key.range.start, value.range);
    }
    is_secret
}

/// YAML's `key: |`, whose value is the deeper lines that follow.
pub fn in_block(scan: &mut Scan, key: &Key, indicator: usize) -> bool {
    let text = scan.text;
    let header_end = skip(text, indicator + 1, |byte| {
        b"-+ ".contains(&byte) || byte.is_ascii_digit()
    });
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
    let is_value =
        |row: &Range<usize>| !text[row.clone()].contains(&b' ') || key::takes_a_phrase(key.name);
    if rows.iter().all(is_value) {
        rows.into_iter()
            .for_each(|row| _ = mask_delimited(scan, key, row));
    }
    true
}

/// In `name: DB_PASSWORD` and `key="ApiKey"` the key is itself a value, and the secret is in a sibling field.
pub fn is_name_of_pair(key: &Key) -> bool {
    let is_joint = |byte: u8| b"\"'\\:= >".contains(&byte);
    let name = skip_back(key.before, key.before.len(), LONGEST_KEY, |byte| {
        is_key_byte(byte) || b":/".contains(&byte)
    });
    let joint = skip_back(key.before, name, 8, is_joint);
    let label = &key.before[..joint];
    (ends_ignoring_case(label, "name") || ends_ignoring_case(label, "key"))
        && key.before[joint..name]
            .iter()
            .any(|byte| b":=>".contains(byte))
}

pub fn in_pair(scan: &mut Scan, key: &Key, after: usize) {
    let text = scan.text;
    // A form's part has a blank line between its name and its value.
    if contains(key.before, "form-data;") {
        let start = next_line(text, next_line(text, after));
        if !scan.must_wait(key.range.start, start) {
            mask_delimited(
                scan,
                key,
                start..skip(text, start, |byte| !is_line_end(byte)),
            );
        }
        return;
    }
    let content_end = |start| skip(text, start, |byte| byte != b'<' && !is_line_end(byte));
    // The sibling is on this line or, after fields such as a type, on one of the next three.
    let mut line = after;
    for _ in 0..4 {
        if scan.must_wait(key.range.start, line) {
            return;
        }
        let next = next_line(text, line);
        let end = next.min(line + REACH);
        for at in line..end {
            let rest = &text[at..end];
            if b"}{".contains(&rest[0])
                || rest.starts_with(b"/>")
                || ["name:", "<key>", "<name>"]
                    .iter()
                    .any(|next| starts_ignoring_case(rest, next))
            {
                return;
            }
            // `<string name="api_key">value</string>`
            if at == after && rest[0] == b'>' && content_end(at + 1) > at + 1 {
                mask_delimited(scan, key, at + 1..content_end(at + 1));
                return;
            }
            if let Some(tag) = ["<value>", "<string>"]
                .iter()
                .find(|tag| starts_ignoring_case(rest, tag))
            {
                let start = at + tag.len();
                mask_delimited(scan, key, start..content_end(start));
                return;
            }
            if starts_ignoring_case(rest, "value")
                && let Some(joint) = rest[5..].iter().position(|byte| !b"\"'\\ ".contains(byte))
                && b":=".contains(&rest[5 + joint])
            {
                let before = line_before(text, at, REACH);
                let before = if before.ends_with(b"\"") {
                    before
                } else {
                    &before[..0]
                };
                let sibling = Key {
                    before,
                    range: key.range.clone(),
                    quoted: false,
                    ..*key
                };
                assign(
                    scan,
                    &sibling,
                    Syntax::Colon,
                    skip(text, at + 6 + joint, is_blank),
                );
                return;
            }
        }
        line = next;
    }
}

/// JSON inside HTML, a URL, CSV or another string: `&quot;password&quot;:&quot;value&quot;`.
pub fn in_encoded_quotes(scan: &mut Scan, key: &Key) -> bool {
    let text = &scan.text[..scan.text.len().min(key.range.end + 4 * REACH)];
    if matches!(text[key.range.end..], [b' ', ..] | [b':', ..]) {
        return false;
    }
    let past = |position: usize, options: &[&str]| {
        position
            + options
                .iter()
                .find(|it| starts_ignoring_case(&text[position..], it))
                .map_or(0, |it| it.len())
    };
    for quote in [
        "&quot;", "&#34;", "&#39;", "&#x27;", "%22", "\\u0022", "\"\"",
    ] {
        let key_end = past(key.range.end, &[quote]);
        let separator_end = past(key_end, &[":", "=", "%3A"]);
        let opening = past(separator_end, &[" ", "%20", "+"]);
        let start = past(opening, &[quote]);
        if separator_end > key_end && start > opening {
            let line = &text[start..skip(text, start, |byte| {
                !is_line_end(byte) && (byte != b'"' || quote == "\"\"")
            })];
            if let Some(length) = memchr::memmem::find(line, quote.as_bytes()) {
                mask_delimited(scan, key, start..start + length);
            }
            return true;
        }
    }
    false
}

/// After `--password \`, the value starts the next line.
pub fn on_continued_line(scan: &mut Scan, key: &Key, syntax: Syntax, backslash: usize) -> bool {
    let line = next_line(scan.text, backslash);
    scan.must_wait(key.range.start, line)
        || assign(scan, key, syntax, skip(scan.text, line, is_blank))
}

/// A generated string that the value merely wraps, as in `[]byte("…")` or `(string) (len=24) "…"`, or
/// that a formatter has put on the next line.
pub fn in_expression(scan: &mut Scan, key: &Key, start: usize) {
    let text = scan.text;
    let is_wrapping = |byte: u8| is_key_byte(byte) || b" \t()[]<>:=&".contains(&byte);
    let wrapping_end = |start: usize| {
        skip(
            &text[..text.len().min(start + LONGEST_KEY)],
            start,
            is_wrapping,
        )
    };
    let mut position = wrapping_end(start);
    let is_open = position == start || byte_before(text, position) == b'(';
    if is_open && is_line_end(byte_at(text, position)) && key.strength > Strength::Weak {
        let line = next_line(text, position);
        // An empty variable has no value, and a prompt must not be held back.
        let is_empty = position == start
            && start == key.range.end + 1
            && (text[start - 1] == b'=' || key.before.is_empty() || !key.starts_line());
        if is_empty || scan.must_wait(key.range.start, line) {
            return;
        }
        let first = skip(text, line, is_blank);
        let word = first..skip(&text[..text.len().min(first + 4 * REACH)], first, |byte| {
            byte > b' '
        });
        let is_alone = is_line_end(byte_at(text, word.end)) && !text[word.clone()].contains(&b':');
        if first - line > key.before.len()
            && is_alone
            && is_generated(key, &text[word.clone()])
            && !value::opens_quote(text, first)
        {
            return scan.found(RULE, Kind::Value, key.range.start, word);
        }
        position = wrapping_end(line);
        if text[line..position].iter().any(|byte| b":=".contains(byte)) {
            return;
        }
    }
    let is_argument = matches!(
        byte_before(text, skip_back(text, position, REACH, is_blank)),
        b'(' | b')' | b'\n'
    );
    if is_argument
        && value::opens_quote(text, position)
        && let Some(string) =
            value::quoted(&text[..text.len().min(position + 16 * REACH)], position)
        && is_generated(key, &text[string.clone()])
        && !text[string.end..].starts_with(b"\":")
    {
        scan.found(RULE, Kind::Value, key.range.start, string);
    }
}

/// `A temporary password is generated for root@localhost: value`
pub fn after_sentence(scan: &mut Scan, key: &Key, start: usize) {
    let text = &scan.text[..scan.text.len().min(start + REACH)];
    let colon = skip(text, start, |byte| {
        is_key_byte(byte) || b" @'".contains(&byte)
    });
    if key.strength > Strength::Weak
        && text
            .get(colon..)
            .is_some_and(|rest| rest.starts_with(b": "))
        && colon - start < 60
    {
        let word = colon + 2..skip(text, colon + 2, |byte| byte > b' ' && byte != b'"');
        let is_announced = ["is ", "for ", "was "].iter().any(|verb| {
            text[start - 3..].starts_with(verb.as_bytes())
                || text[start..].starts_with(verb.as_bytes())
        });
        if is_announced
            && is_line_end(byte_at(scan.text, word.end))
            && is_generated(key, &text[word.clone()])
        {
            scan.found(RULE, Kind::Value, key.range.start, word);
        }
    }
}

/// With so loose a tie to its key, only a value that no person would write counts.
fn is_generated(key: &Key, value: &[u8]) -> bool {
    let is_password = key.strength == Strength::Strong
        && value.len() >= 12
        && is_mixed(value)
        && value.iter().any(u8::is_ascii_digit)
        && has_both_cases(value)
        && !value.iter().any(|byte| b" ([{\\".contains(byte))
        && looks_generated(value)
        && !is_mostly_words(value);
    (is_password || is_random(value)) && !is_never_secret(value)
}
