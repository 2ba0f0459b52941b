//! Reads a word: its quotes, and its expansions with the commands in them.

use super::braces;
use super::scanner::{CONTINUATION, Parsed, Scanner, ends_word};
use super::tree::{Effect, Piece, Quotes, Sum, Value, Word, is_digits, is_name, is_name_byte};

/// What ends a run of unquoted text.
const BARE_STOPS: &[u8] = b" \t\n;&|<>()'\"\\$`";
/// The `${name…}` operators that only choose or change text, the longer before the shorter.
const TEXT_OPERATORS: &[&str] = &[":-", ":+", ":?", "-", "+", "?", "#", "%", "/", "^", ","];
/// Within backquotes, shells differ on these.
const UNSAFE_IN_BACKQUOTES: [char; 11] = ['\'', '"', '\\', '#', '(', ')', '{', '}', '[', '<', '\n'];
/// The escapes of `$'…'` whose value is needed. Any other counts as unknown text.
const ESCAPES: &[(&str, &str)] = &[
    ("\\n", "\n"),
    ("\\t", "\t"),
    ("\\r", "\r"),
    ("\\e", "\x1b"),
    ("\\033", "\x1b"),
    ("\\\\", "\\"),
    ("\\'", "'"),
];

pub fn word<'a>(scanner: &mut Scanner<'a>) -> Parsed<Word<'a>> {
    scanner.skip_blanks();
    if ends_word(scanner.rest) {
        return Err(scanner.missing("a word"));
    }
    rest_of_word(scanner)
}

/// Reads to the end of a word, which may be where it starts.
pub fn rest_of_word<'a>(scanner: &mut Scanner<'a>) -> Parsed<Word<'a>> {
    let start = scanner.rest;
    let mut word = Word::default();
    let mut is_continued = false;
    while !ends_word(scanner.rest) {
        while scanner.eat(CONTINUATION) {
            is_continued = true;
        }
        piece(scanner, &mut word)?;
    }
    word.raw = scanner.since(start);
    word.pieces.shrink_to_fit();
    if is_continued && matches!(word.unquoted().as_str(), "esac" | "]]" | "do") {
        scanner.doubt("it continues a line in the middle of a keyword");
    }
    if braces::may_make_syntax(&word) {
        scanner.doubt(format_args!(
            "what the braces in {} expand to is not known before it runs",
            word.raw
        ));
    }
    Ok(word)
}

fn piece<'a>(scanner: &mut Scanner<'a>, word: &mut Word<'a>) -> Parsed<()> {
    scanner.budget.spend_piece()?;
    let start = scanner.rest;
    let piece = if scanner.eat("\"") {
        return double_quoted(scanner, word);
    } else if scanner.eat("$'") {
        return escaped_string(scanner, word);
    } else if scanner.eat("'") {
        let text = scanner.take_until(b"'");
        scanner.expect("'")?;
        Piece::Quoted(text, Quotes::Single)
    } else if scanner.eat("\\") {
        Piece::Quoted(scanner.take_char(), Quotes::Backslash)
    } else if scanner.take_operator(&["<(", ">("]).is_some() {
        word.effects.push(Effect::Runs(scanner.substitution()?));
        scanner.expect(")")?;
        Piece::Expansion {
            raw: scanner.since(start),
            value: Value::Unknown,
            splits: false,
        }
    } else if matches!(scanner.peek(), Some(b'$' | b'`')) {
        if scanner.sees("$\"") {
            scanner.doubt("what $\"…\" is translated to is not known before it runs");
        }
        expansion_piece(scanner, &mut word.effects, false)?
    } else {
        Piece::Bare(scanner.take_until(BARE_STOPS))
    };
    word.pieces.push(piece);
    Ok(())
}

fn double_quoted<'a>(scanner: &mut Scanner<'a>, word: &mut Word<'a>) -> Parsed<()> {
    while !scanner.eat("\"") {
        scanner.budget.spend_piece()?;
        let piece = match scanner.rest.as_bytes() {
            [] => return Err(scanner.missing("\"")),
            [b'\\', b'\n', ..] => Piece::Quoted(&scanner.take(2)[..0], Quotes::Backslash),
            [b'\\', b'$' | b'`' | b'"' | b'\\', ..] => {
                Piece::Quoted(&scanner.take(2)[1..], Quotes::Backslash)
            }
            [b'$' | b'`', ..] => expansion_piece(scanner, &mut word.effects, true)?,
            _ => {
                let start = scanner.rest;
                scanner.take_char();
                scanner.take_until(b"\"\\$`");
                Piece::Quoted(scanner.since(start), Quotes::Double)
            }
        };
        word.pieces.push(piece);
    }
    Ok(())
}

/// The rest of `$'…'`.
fn escaped_string<'a>(scanner: &mut Scanner<'a>, word: &mut Word<'a>) -> Parsed<()> {
    while !scanner.eat("'") {
        scanner.budget.spend_piece()?;
        if scanner.sees("\\'") && !scanner.is_bash {
            scanner.doubt_quoting("dash has no $'…', and ends the string at \\'");
        }
        let start = scanner.rest;
        let piece = if start.is_empty() {
            return Err(scanner.missing("'"));
        } else if let Some((escape, text)) = ESCAPES.iter().find(|row| scanner.sees(row.0)) {
            scanner.take(escape.len());
            Piece::Quoted(text, Quotes::Backslash)
        } else if scanner.eat("\\") {
            scanner.take_char();
            Piece::Expansion {
                raw: scanner.since(start),
                value: Value::Unknown,
                splits: false,
            }
        } else {
            Piece::Quoted(scanner.take_until(b"'\\"), Quotes::Dollar)
        };
        word.pieces.push(piece);
    }
    Ok(())
}

pub fn expansion_piece<'a>(
    scanner: &mut Scanner<'a>,
    effects: &mut Vec<Effect<'a>>,
    is_quoted: bool,
) -> Parsed<Piece<'a>> {
    let start = scanner.rest;
    Ok(match expansion(scanner, effects)? {
        None if is_quoted => Piece::Quoted("$", Quotes::Double),
        None => Piece::Bare("$"),
        Some(value) => Piece::Expansion {
            raw: scanner.since(start),
            value,
            splits: !is_quoted || matches!(value, Value::Several),
        },
    })
}

/// Reads what starts at a `$` or a backquote. A `$` that starts nothing gives `None`.
fn expansion<'a>(
    scanner: &mut Scanner<'a>,
    effects: &mut Vec<Effect<'a>>,
) -> Parsed<Option<Value<'a>>> {
    let start = scanner.rest;
    let value = if scanner.eat("`") {
        let substitutions_before = scanner.substitutions.len();
        effects.push(backquoted(scanner)?);
        scanner.substitutions.truncate(substitutions_before);
        note_substitution(scanner, start);
        Value::Unknown
    } else if scanner.eat("$((") {
        let sum = sum(scanner)?;
        effects.extend(sum.effects);
        effects.push(Effect::Computes(sum.text));
        Value::Sum(sum.text)
    } else if scanner.take_operator(&["$("]).is_some() {
        scanner.budget.spend_piece()?;
        effects.push(Effect::Runs(scanner.substitution()?));
        scanner.expect(")")?;
        note_substitution(scanner, start);
        Value::Unknown
    } else if scanner.eat("${") {
        let (value, is_known) = scanner.nested(|scanner| braced(scanner, effects))?;
        if !is_known {
            let raw = scanner.since(start);
            scanner.doubt(format_args!(
                "what {raw} expands to is not known before it runs"
            ));
        }
        value
    } else {
        scanner.take(1);
        return Ok(unbraced(scanner));
    };
    Ok(Some(value))
}

/// The rest of `$name`, `$1` or `$?`.
fn unbraced<'a>(scanner: &mut Scanner<'a>) -> Option<Value<'a>> {
    let name = match scanner.peek() {
        Some(b'0'..=b'9') => scanner.take(1),
        _ => parameter_name(scanner),
    };
    // bash takes the second half of `"$$("` for a substitution when it looks for the quote's end.
    let may_open = matches!(name, "" | "$");
    if may_open && (scanner.sees(CONTINUATION) || scanner.rest.starts_with(['(', '{', '['])) {
        scanner.doubt_quoting("what follows its $ is not known before it runs");
    }
    (!name.is_empty()).then(|| value_of(name))
}

fn parameter_name<'a>(scanner: &mut Scanner<'a>) -> &'a str {
    match scanner.peek() {
        Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => scanner.take(1),
        _ => scanner.take_while(is_name_byte),
    }
}

fn value_of(name: &str) -> Value<'_> {
    match name {
        "?" | "#" | "$" => Value::Number,
        "!" => Value::LastJob,
        "@" => Value::Several,
        _ if is_name(name) => Value::Variable(name),
        _ => Value::Unknown,
    }
}

/// The rest of `${…}`, and whether all that it does is known.
fn braced<'a>(
    scanner: &mut Scanner<'a>,
    effects: &mut Vec<Effect<'a>>,
) -> Parsed<(Value<'a>, bool)> {
    // `${#a}` is a length and `${!a}` an indirection, but `${#}` and `${!}` are parameters.
    let prefix = match scanner.rest.as_bytes() {
        [b'#' | b'!', next, ..] if *next != b'}' => scanner.take(1),
        _ => "",
    };
    let name = parameter_name(scanner);
    let index = subscript(scanner, effects)?;
    let is_all = matches!(index, Some("@" | "*"));
    let is_parameter = is_name(name) || (index.is_none() && (is_digits(name) || name.len() == 1));

    if scanner.eat("}") {
        let value = match (prefix, index) {
            ("#", _) => Value::Number,
            ("", None) => value_of(name),
            _ if is_all => Value::Several,
            _ => Value::Unknown,
        };
        // `${!a[@]}` only lists an array's keys.
        return Ok((value, is_parameter && (prefix != "!" || is_all)));
    }

    let start = scanner.rest;
    let is_text = scanner.take_any(TEXT_OPERATORS).is_some();
    let is_default = !is_text && scanner.take_any(&[":=", "="]).is_some();
    let is_plain = argument(scanner, effects, b'}')?;
    let operation = scanner.since(start);
    scanner.expect("}")?;
    if !is_plain {
        scanner
            .quoting_doubt
            .get_or_insert_with(|| "shells differ on the quotes in its ${…}".into());
    }

    let is_known = if is_text {
        true
    } else if is_default {
        scanner.budget.spend_piece()?;
        effects.push(Effect::Sets(name));
        true
    } else if let Some(range) = operation.strip_prefix(':') {
        scanner.budget.spend_piece()?;
        effects.extend(range.splitn(2, ':').map(Effect::Computes));
        true
    } else {
        false
    };
    // An argument can hold `"$@"` too.
    let may_be_several = is_all || name == "@" || operation.contains('@');
    let value = if may_be_several {
        Value::Several
    } else {
        Value::Unknown
    };
    let has_plain_name = is_parameter && prefix.is_empty() && name != "$";
    Ok((value, is_known && is_plain && has_plain_name))
}

/// The index in `${name[index]}`, if it is written without quotes or brackets.
fn subscript<'a>(
    scanner: &mut Scanner<'a>,
    effects: &mut Vec<Effect<'a>>,
) -> Parsed<Option<&'a str>> {
    let start = scanner.rest;
    if !scanner.eat("[") {
        return Ok(None);
    }
    let index = scanner.take_while(|byte| is_name_byte(byte) || b"@*$+- ".contains(&byte));
    if !scanner.eat("]") {
        scanner.rest = start;
        return Ok(None);
    }
    if !matches!(index, "@" | "*") {
        scanner.budget.spend_piece()?;
        effects.push(Effect::Computes(index));
    }
    Ok(Some(index))
}

/// Reads what follows the operator in `${…}` up to `end`, and says whether shells agree on it.
///
/// What quotes and backslashes mean here depends on the shell, the operator and the quotes
/// outside. So they pass only around text that is harmless whether they count or not.
fn argument<'a>(scanner: &mut Scanner<'a>, effects: &mut Vec<Effect<'a>>, end: u8) -> Parsed<bool> {
    const SPECIAL: &[u8] = b"{}'\"\\$`<>";
    let mut is_plain = true;
    loop {
        scanner.budget.go_on()?;
        scanner.take_until(SPECIAL);
        if scanner.take_any(&["$'\\n'", "$'\\t'", "$'\\r'"]).is_some() {
            continue;
        }
        is_plain &= match scanner.rest.as_bytes() {
            [] => return Ok(false),
            [next, ..] if *next == end => return Ok(is_plain),
            [b'$' | b'`', ..] => expansion(scanner, effects)?.is_some(),
            [b'"', ..] => {
                scanner.take(1);
                let is_plain = argument(scanner, effects, b'"')?;
                scanner.expect("\"")?;
                is_plain
            }
            [b'\'', ..] => {
                scanner.take(1);
                scanner.take_until(SPECIAL);
                scanner.eat("'")
            }
            [b'\\', ..] => {
                scanner.take(1);
                let escaped = scanner.take_char();
                !escaped.starts_with(['{', '}', '\'', '"', '$', '`', '<', '>', '(', '\n'])
            }
            [b'<' | b'>', ..] => {
                scanner.take(1);
                !scanner.rest.starts_with(['(', '"', '\'', '\\'])
            }
            _ => {
                scanner.take(1);
                false
            }
        };
    }
}

/// The rest of `((…))`. Whether its text is harmless is decided later, from the variables in it.
pub fn sum<'a>(scanner: &mut Scanner<'a>) -> Parsed<Sum<'a>> {
    scanner.budget.spend_piece()?;
    let start = scanner.rest;
    let mut effects = Vec::new();
    let mut open_brackets = 0_usize;
    loop {
        scanner.take_until(b"()$`");
        match scanner.peek() {
            Some(b'(') => open_brackets += 1,
            Some(b')') if open_brackets > 0 => open_brackets -= 1,
            Some(b')') | None => break,
            Some(_) => {
                scanner.nested(|scanner| expansion(scanner, &mut effects))?;
                continue;
            }
        }
        scanner.take(1);
    }
    let text = scanner.since(start);
    scanner.expect("))")?;
    Ok(Sum { text, effects })
}

fn note_substitution<'a>(scanner: &mut Scanner<'a>, start: &'a str) {
    if !scanner.around.is_in_document {
        scanner.substitutions.push(scanner.since(start));
    }
}

/// The rest of a substitution in backquotes. It ends at the next one, even in quotes.
fn backquoted<'a>(scanner: &mut Scanner<'a>) -> Parsed<Effect<'a>> {
    scanner.budget.spend_piece()?;
    let inside = scanner.take_until_unescaped(b"`\\");
    scanner.expect("`")?;
    if inside.contains(UNSAFE_IN_BACKQUOTES) {
        scanner.doubt("shells differ on what is in its backquotes; write $(…)");
        return Ok(Effect::Unread(inside));
    }
    scanner.within(inside, |scanner| {
        let list = scanner.substitution()?;
        scanner.expect_end()?;
        Ok(Effect::Runs(list))
    })
}
