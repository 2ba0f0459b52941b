//! Reads a redirection.

use super::scanner::{Awaited, CONTINUATION, Parsed, Scanner};
use super::tree::{Document, Redirection, Target, Word, is_digits, is_name_byte, start_of};
use super::words;

/// The longer before the shorter.
const OPERATORS: &[&str] = &[
    "&>>", "&>", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">",
];

/// Reads one, if one comes next.
pub fn redirection<'a>(scanner: &mut Scanner<'a>) -> Parsed<Option<Redirection<'a>>> {
    scanner.skip_blanks();
    let descriptor = start_of(scanner.rest, |byte| byte.is_ascii_digit());
    let is_next = match &scanner.rest.as_bytes()[descriptor.len()..] {
        [b'<' | b'>', b'(', ..] => false,
        [b'<' | b'>', ..] => true,
        [b'&', b'>', ..] if !scanner.is_bash => {
            // dash ends the command at the `&`, and so does this reader.
            scanner.doubt("shells differ on its redirection &>; write > file 2>&1");
            false
        }
        [b'&', b'>', ..] => descriptor.is_empty(),
        _ => false,
    };
    if !is_next {
        return Ok(None);
    }
    scanner.take(descriptor.len());
    let operator = scanner.take_operator(OPERATORS).unwrap_or_default();
    let is_spaced = scanner.rest.starts_with([' ', '\t']);
    let word = words::word(scanner)?;
    scanner.budget.spend_text(word.raw)?;

    if matches!(operator, "<<" | "<<-") {
        let delimiter = word.unquoted();
        let space = if is_spaced || word.raw != delimiter {
            " "
        } else {
            ""
        };
        return Ok(Some(Redirection {
            text: format!("{descriptor}{operator}{space}{delimiter}"),
            target: await_document(scanner, &word, operator == "<<-"),
        }));
    }
    // bash expands a file's name there twice.
    let is_descriptor = word.raw == "-" || is_digits(word.raw.trim_end_matches('-'));
    if operator.ends_with('&') && !is_descriptor {
        scanner.doubt(format_args!(
            "{operator} is not followed by a descriptor; write > file 2>&1"
        ));
    }
    let space = if is_spaced { " " } else { "" };
    Ok(Some(Redirection {
        text: format!("{descriptor}{operator}{space}{}", word.raw),
        target: match operator {
            "<<<" => Target::HereString(word),
            "<&" | ">&" if is_descriptor => Target::Descriptor,
            "<" => Target::Read(word),
            _ => Target::Written(word),
        },
    }))
}

fn await_document<'a>(scanner: &mut Scanner<'a>, word: &Word<'a>, strips_tabs: bool) -> Target<'a> {
    let delimiter = word.unquoted();
    let is_plain = !delimiter.is_empty()
        && delimiter
            .bytes()
            .all(|byte| is_name_byte(byte) || b"-.".contains(&byte))
        && !word.raw.contains('$')
        && !word.raw.contains(CONTINUATION);
    if !is_plain {
        scanner.doubt_quoting("its here-document's delimiter is not a plain word");
    }
    if scanner.around.is_in_document {
        scanner.doubt_quoting("it has a here-document within another");
    }
    scanner.around.follows_document = scanner.around.substitution.is_some();
    let index = scanner.documents.len();
    scanner.documents.push(Document {
        delimiter: word.raw,
        is_quoted: word.raw != delimiter,
        ..Document::default()
    });
    scanner.awaited.push(Awaited {
        index,
        delimiter,
        strips_tabs,
    });
    Target::Document(index)
}

/// Whether `word`, which `rest` follows, is the `{name}` of `{name}>file`. bash assigns to it.
pub fn names_descriptor(word: &Word, rest: &str) -> bool {
    word.raw.starts_with('{')
        && word.raw.ends_with('}')
        && word.raw != "{}"
        && rest
            .trim_start_matches(CONTINUATION)
            .starts_with(['<', '>'])
}
