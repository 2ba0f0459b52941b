//! Finds where a value ends, by its syntax.

use std::ops::Range;

use aioson_text::{
    ByteSet, MASK_START, byte_at, contains, is_blank, is_line_end, is_word_byte, skip, skip_back,
    starts_with_any,
};

use super::name::REACH;
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::ContextScan;
use crate::context::key::{Author, Strength};
use crate::shape::is_upper_case;

/// A value is judged by this many bytes, which bounds the cost of a near miss.
pub const JUDGED: usize = 512;

/// What languages and object dumps put before a string.
const WRAPPERS: [&str; 16] = [
    "b",
    "u",
    "f",
    "r",
    "N",
    "L",
    "@",
    "$",
    "[",
    "[ ",
    "<<",
    "Some(",
    "String(",
    "Some(String(",
    "SecretStr(",
    "Secret(",
];
static STARTS_A_WRAPPER: ByteSet = ByteSet::initials_of(&WRAPPERS);
const BRACKETS: [(u8, u8); 4] = [(b'(', b')'), (b'[', b']'), (b'{', b'}'), (b'<', b'>')];

/// Offers the value at `position`, and says whether it was masked.
pub fn offer(reading: &mut ContextScan, cue: &Cue, layout: Layout, position: usize) -> bool {
    let text = reading.text();
    let near = &text[..text.len().min(position + JUDGED)];
    let Some(value) = read(near, cue, layout, position) else {
        return false;
    };
    if let Some(whole) = rest_of_string(near, cue, layout, &value)
        && reading.offer(cue, Layout::Variable, Value::bare(whole))
    {
        return true;
    }
    if let Some(phrase) = rest_of_setting(near, cue, layout, &value)
        && reading.offer(cue, layout, Value::bare(phrase))
    {
        return true;
    }
    let range = value.range.clone();
    reading.offer_start(cue, layout, value, || {
        let may_be_cut = range.len() > JUDGED / 2;
        let whole = may_be_cut
            .then(|| read(text, cue, layout, position))
            .flatten();
        whole.map_or(range, |value| value.range)
    })
}

/// A string that sets one variable holds nothing else: `["KEY=a b(c)", …]`, `set "KEY=a b(c)"`.
fn rest_of_string(text: &[u8], cue: &Cue, layout: Layout, word: &Value) -> Option<Range<usize>> {
    #[rustfmt::skip]
    const OPENERS: &[&str] = &[
        "[", ",", "-", "-e", "--env", "--env=", "Environment=", "env", "set", "SET", "export",
    ];
    let quote = cue.opener();
    if layout != Layout::Pair || word.quoted || !b"\"'".contains(&quote) || !is_upper_case(cue.name)
    {
        return None;
    }
    let opening = skip_back(cue.before, cue.before.len() - 1, REACH, |byte| {
        byte == b'\\'
    });
    let lead = cue.before[..opening].trim_ascii_end();
    let is_an_item = lead.is_empty() || OPENERS.iter().any(|it| lead.ends_with(it.as_bytes()));
    if !is_an_item || lead.ends_with(b"-c\",") {
        return None;
    }
    let end = quoted(text, cue.start.checked_sub(cue.before.len() - opening)?)?.end;
    let value = text.get(word.range.start..end)?;
    // `KEY=a psql -h db`, `KEY=a;USER=b` and `KEY=a\nb` are a command, a list and a file.
    let has_a_pair = value[word.range.len().min(value.len())..].contains(&b'=');
    let has_more = has_a_pair || contains(value, " -") || contains(value, "\\n");
    (!has_more && !is_line_end(byte_at(text, end))).then_some(word.range.start..end)
}

/// In a file of settings a value with no quotes runs to the line's end or its comment, spaces and all:
/// `password: correct horse battery`. `None` if it is one word, or if what follows is syntax.
fn rest_of_setting(text: &[u8], cue: &Cue, layout: Layout, word: &Value) -> Option<Range<usize>> {
    use Layout::{Colon, Pair, Spaced, Variable};
    let Range { start, end } = word.range;
    let is_a_setting = matches!(layout, Variable | Pair | Colon | Spaced)
        && cue.key.is_some_and(|key| key.strength == Strength::Strong);
    if word.quoted || !is_a_setting || byte_at(text, end) != b' ' {
        return None;
    }
    // In a connection string it runs to the next `;`.
    if layout == Pair && cue.opener() == b';' {
        let last = skip(text, end, |byte| {
            !b";=\"'".contains(&byte) && !is_line_end(byte)
        });
        return (byte_at(text, last) == b';').then_some(start..last);
    }
    if !cue.has_own_line() {
        return None;
    }
    // After other words, as in `ok 14 - secret: rotates in time`, the line is a message.
    let pieces = cue.before.split(|&byte| is_blank(byte));
    if pieces
        .filter(|piece| piece.iter().any(u8::is_ascii_alphanumeric))
        .count()
        > 1
    {
        return None;
    }
    // After a bullet or in a comment, `password: never log it` is a note.
    if layout == Colon
        && matches!(cue.before, [.., b'-' | b'*' | b'#', b' '])
        && !is_upper_case(cue.name)
    {
        return None;
    }
    let mut last = end;
    while byte_at(text, last) == b' ' && byte_at(text, last + 1) > b' ' {
        let next = &text[last + 1..skip(text, last + 1, |byte| byte > b' ')];
        if b"#;".contains(&next[0]) {
            break;
        }
        let is_a_word = (next[0].is_ascii_alphanumeric() || !next[0].is_ascii())
            && !next.iter().any(|byte| b"=:/\\,;\"([{<".contains(byte));
        if !is_a_word {
            return None;
        }
        last += 1 + next.len();
    }
    // `PASSWORD=abc123 make test` runs a command, and `password: abc123 until Monday` is a note.
    let has_digit = |part: Range<usize>| text[part].iter().any(u8::is_ascii_digit);
    let is_whole =
        has_digit(start..end) && (matches!(layout, Variable | Pair) || !has_digit(end..last));
    (last > end && !is_whole).then_some(start..last)
}

pub fn read(text: &[u8], cue: &Cue, layout: Layout, position: usize) -> Option<Value> {
    let position = after_wrapper(text, after_yaml_properties(text, layout, position));
    // In `"KEY="+key` the quote closes the string that the key is in.
    if !cue.quoted && cue.before.contains(&b'"') && text.get(position..)?.starts_with(b"\"+") {
        return None;
    }
    if opens_quote(text, position) {
        let inside = quoted(text, position).or_else(|| oddly_quoted(text, cue, position));
        return inside.map(Value::quoted);
    }
    if let Some(default) = default_of_variable(text, cue, position) {
        return Some(Value::quoted(default));
    }
    let rest = text.get(position..)?;
    // PHP's `print_r` leaves a string's quotes out: `[key] => value`.
    if cue.before.trim_ascii_start() == b"[" && text[..position].ends_with(b"] => ") {
        let end = skip(text, position, |byte| !is_line_end(byte));
        return Some(Value::quoted(position..end));
    }
    // The shell runs what is between backticks, while Markdown and Go quote it.
    if rest.starts_with(b"`") && !matches!(layout, Layout::Variable | Layout::Pair | Layout::Flag) {
        let end = skip(text, position + 1, |byte| byte > b' ' && byte != b'`');
        if byte_at(text, end) == b'`' {
            return Some(Value::quoted(position + 1..end));
        }
    }
    // ODBC puts braces around a value that holds a `;`.
    if rest.starts_with(b"{") && layout == Layout::Pair && cue.opener() == b';' {
        let end = skip(text, position, |byte| byte != b'}' && !is_line_end(byte));
        if text[position..end].contains(&b';') {
            return Some(Value::quoted(position + 1..end));
        }
    }
    // Go prints a header's values as `Key:[value]`.
    let is_a_list = layout == Layout::Terse
        && rest.starts_with(b"[")
        && !rest.starts_with(MASK_START.as_bytes());
    let start = position + usize::from(is_a_list);
    Some(Value::bare(start..bare_end(text, cue, layout, start)))
}

/// The literal in the shell's `${KEY:-value}` or Spring's `${KEY:value}`, but not the part `${KEY:from:4}`.
fn default_of_variable(text: &[u8], cue: &Cue, start: usize) -> Option<Range<usize>> {
    if !cue.before.ends_with(b"${") {
        return None;
    }
    let end = skip(text, start, |byte| {
        !b"{}$`\"".contains(&byte) && !is_line_end(byte)
    });
    let is_a_setting = is_upper_case(cue.name) || cue.name.contains(&b'.');
    let is_a_default = match text.get(cue.start + cue.name.len()..start)? {
        b":-" | b":=" | b"=" => true,
        b":" if is_a_setting => {
            byte_at(text, start).is_ascii_alphabetic() && !text[start..end].contains(&b':')
        }
        _ => false,
    };
    (is_a_default && byte_at(text, end) == b'}').then_some(start..end)
}

/// Past an anchor or a tag: `&name value`, `!!str value`.
fn after_yaml_properties(text: &[u8], layout: Layout, position: usize) -> usize {
    let has_one = matches!(
        text.get(position..),
        Some([b'&', b'a'..=b'z', ..] | [b'!', b'!', ..])
    );
    if layout != Layout::Colon || !has_one {
        return position;
    }
    let end = skip(text, position + 2, |byte| {
        is_word_byte(byte) || byte == b'-'
    });
    let is_a_reference = &text[position..end] == b"&mut";
    match byte_at(text, end) == b' ' && byte_at(text, end + 1) != b'=' && !is_a_reference {
        true => end + 1,
        false => position,
    }
}

/// Past what stands before a string's last opening quote: `b'…'`, `string(8) "…"`, `"""…"""`.
fn after_wrapper(text: &[u8], position: usize) -> usize {
    let rest = text.get(position..).unwrap_or_default();
    if rest.starts_with(b"\"\"\"") || rest.starts_with(b"'''") {
        return position + 2;
    }
    if let Some(size) = rest.strip_prefix(b"string(") {
        let digits = skip(size, 0, |byte| byte.is_ascii_digit());
        let is_sized = size[digits..].starts_with(b") ");
        return position
            + if is_sized {
                "string() ".len() + digits
            } else {
                0
            };
    }
    if !rest
        .first()
        .is_some_and(|&first| STARTS_A_WRAPPER.has(first))
    {
        return position;
    }
    let length = WRAPPERS.iter().find_map(|wrapper| {
        let is_here = starts_with_any(rest, &[wrapper]);
        (is_here && opens_quote(text, position + wrapper.len())).then_some(wrapper.len())
    });
    position + length.unwrap_or(0)
}

pub fn is_quoted(text: &[u8], position: usize) -> bool {
    opens_quote(text, after_wrapper(text, position))
}

/// A quote, escaped or not.
pub fn opens_quote(text: &[u8], position: usize) -> bool {
    /// In a string within a string within a string.
    const MOST_BACKSLASHES: usize = 7;
    let near = &text[..text.len().min(position + MOST_BACKSLASHES)];
    matches!(
        byte_at(text, skip(near, position, |byte| byte == b'\\')),
        b'"' | b'\''
    )
}

/// What lies inside the quotes that open at `position`. Without a closing one, the rest of the line.
pub fn quoted(text: &[u8], position: usize) -> Option<Range<usize>> {
    let opening = skip(text, position, |byte| byte == b'\\');
    // In a string within a string, the quotes have one backslash and an escaped quote has three.
    let (quote, depth) = (*text.get(opening)?, opening - position);
    let start = opening + 1;
    if closes_a_string(&text[start..]) {
        return None;
    }
    let mut at = start;
    loop {
        at = skip(text, at, |byte| {
            byte != quote && byte != b'"' && !is_line_end(byte)
        });
        let backslashes = at - skip_back(text, at, at - start, |byte| byte == b'\\');
        let rest = &text[at..];
        match byte_at(text, at) {
            byte if is_line_end(byte) => return Some(start..at),
            // The shell's and SQL's ways to put a quote inside quotes.
            b'\'' if rest.starts_with(br"'\''") => at += 4,
            b'\'' if rest.starts_with(b"'\"'\"'") => at += 5,
            b'\'' if rest.starts_with(b"''") && !rest.starts_with(b"'''") && at > start => at += 2,
            byte if byte == quote && backslashes % (2 * depth + 2) == depth => {
                return Some(start..at - depth);
            }
            // The string that all this is inside has ended.
            b'"' if backslashes.is_multiple_of(2) && (depth > 0 || closes_a_string(&rest[1..])) => {
                return Some(start..at);
            }
            _ => at += 1,
        }
    }
}

/// A string that starts as code goes on after one, like `' secret '` or `",;secret"`. It is a string if no
/// quote before it is open, and one closes it.
fn oddly_quoted(text: &[u8], cue: &Cue, position: usize) -> Option<Range<usize>> {
    let quote = text[position];
    let line = text.get(cue.start.checked_sub(cue.before.len())?..position)?;
    let is_in_a_string = memchr::memchr_iter(quote, line).count() % 2 == 1;
    let end = skip(text, position + 1, |byte| {
        byte != quote && !is_line_end(byte)
    });
    let inside = text[position + 1..end].trim_ascii();
    let is_one_word = !inside.is_empty() && !inside.contains(&b' ');
    let is_a_string = quote != b'\\' && byte_at(text, end) == quote && is_one_word;
    (is_a_string && !is_in_a_string).then(|| {
        let start = skip(text, position + 1, is_blank);
        start..start + inside.len()
    })
}

/// Whether the quote before `rest` ended a string, as in `"Password: ") or …` and `"token=" + …`.
fn closes_a_string(rest: &[u8]) -> bool {
    match rest {
        [] | [b'\n' | b'\r' | b' ' | b'\t', ..] => true,
        [b',' | b':' | b';' | b')' | b']' | b'}', rest @ ..] => rest
            .first()
            .is_none_or(|next| next.is_ascii_whitespace() || b"\"'\\,;.)]}{[".contains(next)),
        [b'+' | b'.' | b'%', next, ..] => b" $(".contains(next),
        _ => false,
    }
}

fn bare_end(text: &[u8], cue: &Cue, layout: Layout, start: usize) -> usize {
    let surroundings = Surroundings::of(text, cue, layout, start);
    let mut end = start;
    loop {
        end = skip(text, end, is_word_byte);
        if surroundings.end_value_at(&text[start..end], &text[end..]) {
            break;
        }
        end += if text[end..].starts_with(b"\\\\") {
            2
        } else {
            1
        };
    }
    match layout {
        Layout::Stated | Layout::Sentence => {
            skip_back(text, end, end - start, |byte| b".:".contains(&byte))
        }
        _ => end,
    }
}

/// Punctuation ends a value with no quotes only where it belongs to the text around it.
struct Surroundings<'a> {
    cue: &'a Cue<'a>,
    layout: Layout,
    /// In a file of settings, as opposed to a log's line or a string.
    is_own_line: bool,
    is_percent_encoded: bool,
    /// A person may put any mark in such a value, and then forget to escape it.
    is_chosen: bool,
}

impl<'a> Surroundings<'a> {
    fn of(text: &[u8], cue: &'a Cue<'a>, layout: Layout, start: usize) -> Self {
        Self {
            cue,
            layout,
            is_own_line: cue.has_own_line(),
            is_percent_encoded: text[..start].ends_with(b"%3D"),
            is_chosen: cue.key.is_some_and(|key| key.author == Author::Person),
        }
    }

    fn end_value_at(&self, value: &[u8], rest: &[u8]) -> bool {
        let before = self.cue.before;
        match rest {
            [] | [b' ' | b'\t' | b'\n' | b'\r' | 0, ..] | [b'<', b'/', ..] | [b';', b' ', ..] => {
                true
            }
            [b'"', after @ ..] => {
                !self.is_own_line || (closes_a_string(after) && before.contains(&b'"'))
            }
            [quote @ (b'\'' | b'`'), ..] => before.contains(quote),
            [b'*', b'*', ..] => contains(before, "**"),
            // Code with no spaces: `for(pass=0;pass<3;pass++)`.
            [b';' | b',', ..] if value.len() <= 2 && before.iter().any(|it| b"({".contains(it)) => {
                true
            }
            [b'\\', b'n' | b'r' | b't' | b'u' | b'"', ..] => !self.is_own_line,
            [mark @ (b';' | b'|'), ..] if self.cue.opener() == *mark => true,
            _ if self.layout == Layout::Variable => false,
            [b'&', ..] if self.layout == Layout::Query => true,
            [b'#' | b',' | b';' | b'|', ..] if self.layout == Layout::Query && !self.is_chosen => {
                true
            }
            [b'%', b'2', b'6', ..] => self.is_percent_encoded,
            [mark @ (b'&' | b';' | b','), after @ ..] => self.is_separator(*mark, after),
            [closer @ (b')' | b']' | b'}' | b'>'), after @ ..] => {
                self.closes_a_bracket(value, *closer, after)
            }
            _ => rest.starts_with("”".as_bytes()) || rest.starts_with("’".as_bytes()),
        }
    }

    fn is_separator(&self, mark: u8, after: &[u8]) -> bool {
        const LONGEST_NAME: usize = 40;
        /// A random password spells `&xy=` now and then.
        const SHORTEST_NAME: usize = 3;

        if after
            .first()
            .is_none_or(|next| b" \t\r\n\"'".contains(next))
            || after.starts_with(b"& ")
            || (after.starts_with(b"&") && !self.is_own_line && self.cue.opener() != b' ')
        {
            return true;
        }
        let is_one_setting =
            self.is_own_line && matches!(self.layout, Layout::Colon | Layout::Spaced);
        let end = skip(&after[..after.len().min(LONGEST_NAME)], 0, |byte| {
            is_word_byte(byte) || b"-. ".contains(&byte)
        });
        let is_a_name =
            end >= SHORTEST_NAME || self.cue.opener() == mark || after.starts_with(b"id");
        let joints: &[u8] = if self.layout == Layout::Pair && self.is_own_line {
            b"="
        } else {
            b"=:"
        };
        let starts_a_pair =
            end > 0 && joints.contains(&byte_at(after, end)) && !is_blank(after[end - 1]);
        // Only connection strings have names of several words: `;User Id=ann`.
        let name = after[..end].trim_ascii_start();
        let is_one_name = !name.contains(&b' ')
            || self.cue.before.contains(&mark)
            || byte_at(name, 0).is_ascii_uppercase();
        starts_a_pair && is_a_name && is_one_name && !is_one_setting
    }

    /// Whether the bracket closes one that opened before the value.
    fn closes_a_bracket(&self, value: &[u8], closer: u8, after: &[u8]) -> bool {
        const MOST_CLOSERS: usize = 16;
        let opener = BRACKETS
            .iter()
            .find(|pair| pair.1 == closer)
            .map_or(0, |pair| pair.0);
        let recent = &value[value.len().saturating_sub(JUDGED)..];
        let count = |wanted: u8| recent.iter().filter(|&&byte| byte == wanted).count();
        let closers_end = skip(&after[..after.len().min(MOST_CLOSERS)], 0, |byte| {
            b")]}>:.,;".contains(&byte)
        });
        let next = byte_at(after, closers_end);
        let ends_the_word = next <= b' ' || b"\"'\\".contains(&next);
        let was_opened =
            self.cue.before.contains(&opener) && !byte_at(after, 0).is_ascii_alphanumeric();
        let is_an_arrow = closer == b'>' && matches!(value.last(), Some(b'-' | b'='));
        (ends_the_word || was_opened) && !is_an_arrow && count(opener) <= count(closer)
    }
}
