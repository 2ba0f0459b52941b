//! Reads line breaks, and the bodies of the here-documents that follow them.

use std::mem;

use super::scanner::{Awaited, CONTINUATION, Failure, Parsed, Scanner};
use super::tree::{Effect, Piece, Quotes};
use super::words;

/// Skips blanks, comments and line breaks, and says whether there was a line break.
pub fn skip_lines(scanner: &mut Scanner) -> Parsed<bool> {
    let mut has_break = false;
    scanner.skip_blanks();
    while scanner.eat("\n") {
        has_break = true;
        if scanner.around.awaits_document {
            scanner.doubt_quoting("a substitution breaks the line before its here-document starts");
        }
        for awaited in mem::take(&mut scanner.awaited) {
            let body = body(scanner, &awaited)?;
            scanner.documents[awaited.index].body = body;
            if !scanner.documents[awaited.index].is_quoted {
                check_continuations(scanner, body, &awaited.delimiter);
                scanner.documents[awaited.index].effects = effects_of(scanner, body)?;
            }
        }
        scanner.skip_blanks();
    }
    Ok(has_break)
}

/// Takes the rows up to the delimiter's, or to the end.
fn body<'a>(scanner: &mut Scanner<'a>, awaited: &Awaited) -> Parsed<&'a str> {
    let start = scanner.rest;
    while !scanner.rest.is_empty() {
        scanner.budget.go_on()?;
        let body = scanner.since(start);
        let mut row = scanner.take_while(|byte| byte != b'\n');
        scanner.eat("\n");
        if awaited.strips_tabs {
            row = row.trim_start_matches('\t');
        }
        let Some(after) = row.strip_prefix(&awaited.delimiter) else {
            continue;
        };
        if after.is_empty() {
            return Ok(body);
        }
        // bash ends it at `EOF)`, and dash does not.
        if scanner.around.substitution.is_some() && after.contains(')') {
            scanner.doubt_quoting("its here-document's delimiter does not stand alone on its line");
        }
    }
    Ok(start)
}

/// Shells differ on whether the delimiter can be continued, or follow a continuation.
fn check_continuations(scanner: &mut Scanner, body: &str, delimiter: &str) {
    const REASON: &str = "it continues a line in a here-document; quote the delimiter";
    if !body.contains(CONTINUATION) {
        return;
    }
    scanner.doubt(REASON);
    let is_delimiter = |row: &str| row.trim_start_matches('\t') == delimiter;
    if body.ends_with(CONTINUATION) || body.replace(CONTINUATION, "").lines().any(is_delimiter) {
        scanner.doubt_quoting(REASON);
    }
}

/// What expanding an unquoted body does.
fn effects_of<'a>(scanner: &mut Scanner<'a>, body: &'a str) -> Parsed<Vec<Effect<'a>>> {
    let was_in_document = mem::replace(&mut scanner.around.is_in_document, true);
    let effects = scanner.within(body, |scanner| expansions(scanner, |_| {}));
    scanner.around.is_in_document = was_in_document;
    match effects {
        Err(Failure::Unreadable(reason)) => {
            scanner.doubt(format_args!(
                "{reason} in a here-document; quote the delimiter"
            ));
            Ok(vec![Effect::Unread(body)])
        }
        effects => effects,
    }
}

/// Reads an unquoted body. Its pieces are shown to `visit` and not kept, since it may be huge.
pub fn expansions<'a>(
    scanner: &mut Scanner<'a>,
    mut visit: impl FnMut(Piece<'a>),
) -> Parsed<Vec<Effect<'a>>> {
    let mut effects = Vec::new();
    loop {
        scanner.budget.go_on()?;
        let text = scanner.take_until_unescaped(b"\\$`");
        visit(Piece::Quoted(text, Quotes::Double));
        if scanner.rest.is_empty() {
            return Ok(effects);
        }
        visit(words::expansion_piece(scanner, &mut effects, true)?);
    }
}
