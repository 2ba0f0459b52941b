//! Values that are merely near a key: a string in the same expression, or a word of the same sentence.

use aioson_text::{ByteSet, byte_at, byte_before, is_blank, is_line_end, skip, skip_back};

use super::joint::{Joint, after_blanks};
use super::name::{LONGEST_NAME, Name, is_name_byte, name_end};
use super::reach::skip_ahead;
use super::value::{self, JUDGED};
use crate::context::awaited::Awaited;
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::{ContextScan, Read};
use crate::context::key::{Author, Strength};
use crate::context::vocabulary::{ABOUT_IT, VERDICTS};
use crate::shape::WordSet;

pub const TRIGGERS: &[(&str, Read)] = &[
    ("login: ", after_login_label),
    // Calls that take a password or a key after their first argument.
    ("login(", in_login_call),
    ("authenticate(", in_login_call),
    ("connect(", in_login_call),
    ("connection(", in_login_call),
    (".sign(", in_login_call),
    ("jwt.encode(", in_login_call),
    ("jwt.decode(", in_login_call),
    ("jwt.verify(", in_login_call),
    ("directoryentry(", in_login_call),
    ("auth=(", in_login_call),
    ("pdo(", in_login_call),
];

/// How far from a key a string may start.
const REACH: usize = 120;
const MOST_WORDS: usize = 7;
/// Small letters up to this length are just the sentence going on, and are not worth judging.
const LONGEST_WORD: usize = 13;

static ENDS_A_WORD: ByteSet = ByteSet::controls_and(b" :,;");
/// In a sentence, the value may come after these.
static ANNOUNCERS: WordSet = WordSet::new("be now to = == -> => - – e era será agora para");
/// So it may after these, which leave no doubt when they follow the key.
static VERBS: WordSet = WordSet::new("is was é eh es est ist lautet");

/// `strcmp(password, "value")`, `token = wrap("value")`, `"value".equals(secret)`
pub fn in_code(reading: &mut ContextScan, name: &Name, assigned: Option<Joint>) {
    let walk = ExpressionWalk {
        position: assigned.map_or(name.after, |joint| joint.value),
        stops_at_comma: assigned.is_some(),
        skipped_arguments: 0,
    };
    walk.offer_strings(reading, &name.cue, Layout::Nearby);
    compared_with_string_before(reading, &name.cue);
}

fn in_login_call(reading: &mut ContextScan, word: usize) {
    let text = reading.text();
    let bracket = skip(text, word, |byte| byte != b'(');
    let walk = ExpressionWalk {
        position: bracket,
        stops_at_comma: true,
        skipped_arguments: 1,
    };
    let cue = Cue::keyless(&text[word..bracket], word);
    walk.offer_strings(reading, &cue, Layout::LoginArgument);
}

/// A walk along an expression.
struct ExpressionWalk {
    position: usize,
    /// Whether a comma outside brackets starts another field.
    stops_at_comma: bool,
    skipped_arguments: usize,
}

impl ExpressionWalk {
    fn offer_strings(self, reading: &mut ContextScan, cue: &Cue, layout: Layout) {
        let text = reading.text();
        let limit = text.len().min(self.position + REACH);
        let mut at = self.position;
        let (mut depth, mut commas, mut words_in_a_row) = (0, 0, 0);
        while at < limit {
            match text[at] {
                b'"' | b'\'' | b'\\' if value::opens_quote(text, at) => {
                    let near = &text[..text.len().min(at + JUDGED)];
                    let Some(string) = value::quoted(near, at) else {
                        return;
                    };
                    let next = skip(near, string.end, |byte| byte == b'\\') + 1;
                    let is_a_label =
                        byte_at(text, next) == b':' || text.get(next..next + 3) == Some(b" =>");
                    if is_a_label || is_line_end(byte_at(text, string.end)) {
                        return;
                    }
                    if commas >= self.skipped_arguments && value::offer(reading, cue, layout, at) {
                        return;
                    }
                    (at, words_in_a_row) = (next, 0);
                    continue;
                }
                byte if is_name_byte(byte) => {
                    let end = name_end(text, at);
                    // Another argument's name, or prose.
                    let is_a_label =
                        commas > 0 && b"=:".contains(&byte_at(text, after_blanks(text, end)));
                    words_in_a_row += 1;
                    if words_in_a_row > 2 || (is_a_label && !text[at..end].starts_with(b"default"))
                    {
                        return;
                    }
                    at = end;
                    continue;
                }
                b' ' | b'\t' => {
                    at += 1;
                    continue;
                }
                b'(' | b'[' => depth += 1,
                b')' if depth == 1 && layout == Layout::LoginArgument => return,
                b')' | b']' => depth -= 1,
                b',' if depth < 0 || (depth == 0 && self.stops_at_comma) => return,
                b',' => commas += 1,
                b'=' | b'!' | b'|' | b'?' | b':' | b'<' | b'>' | b'$' | b'@' | b'*' | b'{' => {}
                b'}' if layout == Layout::LoginArgument => {}
                _ => return,
            }
            (at, words_in_a_row) = (at + 1, 0);
        }
    }
}

fn compared_with_string_before(reading: &mut ContextScan, cue: &Cue) {
    const COMPARISONS: [&str; 5] = [".equals(", " == ", " === ", " != ", " !== "];
    if !matches!(cue.before, [.., b'('] | [.., b'=', b' ']) {
        return;
    }
    let mut strings = COMPARISONS
        .iter()
        .filter_map(|it| cue.before.strip_suffix(it.as_bytes()));
    let Some([inside @ .., quote @ (b'"' | b'\'')]) = strings.next() else {
        return;
    };
    let start = skip_back(inside, inside.len(), LONGEST_NAME, |byte| byte != *quote);
    let line = cue.start - cue.before.len();
    if byte_before(inside, start) == *quote {
        reading.offer(
            cue,
            Layout::Nearby,
            Value::quoted(line + start..line + inside.len()),
        );
    }
}

/// `token value`, `password is value`, `password for deploy: value`
pub fn in_sentence(reading: &mut ContextScan, name: &Name) {
    let Some(key) = name.cue.key.filter(|key| key.strength >= Strength::Likely) else {
        return;
    };
    let text = reading.text();
    let near = &text[..text.len().min(name.after + REACH)];
    let mut end = name.after;
    let mut is_announced = !name.cue.quoted;
    // An error quotes what it was given: `invalid password 'value'`.
    let is_quoted_in_error = key.author == Author::Person
        && VERDICTS.has(name.cue.previous_word())
        && value::opens_quote(text, after_blanks(text, end));
    let mut layout = match is_quoted_in_error {
        true => Layout::Stated,
        false => Layout::Sentence,
    };
    for count in 0..MOST_WORDS {
        let start = skip(near, end, is_blank);
        if start == end {
            return;
        }
        end = skip(near, start, |byte| !ENDS_A_WORD.has(byte));
        let word = &text[start..end];
        let is_a_plain_word = || {
            word.len() <= LONGEST_WORD
                && byte_at(text, end) == b' '
                && word.iter().all(u8::is_ascii_lowercase)
        };
        if is_announced && !is_a_plain_word() && value::offer(reading, &name.cue, layout, start) {
            return;
        }
        let is_a_verb = VERBS.has(word);
        let announces = is_a_verb || ANNOUNCERS.has(word);
        layout = if is_a_verb && count == 0 {
            Layout::Stated
        } else {
            Layout::Sentence
        };
        if byte_at(text, end) == b':' {
            // A service's secret is not announced at the end of a long message.
            let is_a_label = key.author == Author::Person || count < 3 || is_announced || announces;
            // `:symbol`, `https://` and the `h1:` of a checksum are no labels.
            let is_glued = byte_at(text, end + 1) > b' '
                && (word.len() <= "h1".len() || text[end..].starts_with(b"://"));
            if is_a_label && !is_glued && !ABOUT_IT.has(word) {
                after_label(reading, name, layout, end + 1);
            }
            return;
        }
        if word.ends_with(b".") || (count == 0 && ABOUT_IT.has(word)) {
            return;
        }
        // Routers put the number of an encoding first: `password 7 value`.
        let is_an_encoding = count == 0 && matches!(word, [b'0'..=b'9']);
        is_announced = is_an_encoding || announces;
    }
}

fn after_label(reading: &mut ContextScan, name: &Name, layout: Layout, label_end: usize) {
    let start = after_blanks(reading.text(), label_end);
    if is_line_end(byte_at(reading.text(), start)) {
        reading.expect(&name.cue, Awaited::Value);
    } else {
        value::offer(reading, &name.cue, layout, start);
    }
}

fn after_login_label(reading: &mut ContextScan, label: usize) {
    let cue = Cue::keyless(b"login", label);
    after_user(
        reading,
        &cue,
        Layout::LoginArgument,
        label + "login: ".len(),
    );
}

/// `credentials: ann / value`
pub fn after_user(reading: &mut ContextScan, cue: &Cue, layout: Layout, user: usize) {
    let text = reading.text();
    let user_end = skip_ahead(text, user, LONGEST_NAME, |byte| byte > b' ');
    if text[user_end..].starts_with(b" / ") {
        value::offer(reading, cue, layout, user_end + " / ".len());
    }
}
