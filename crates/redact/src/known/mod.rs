//! Values that are known to be secret, found wherever they appear and however they are encoded.

mod forms;
mod learned;
mod sorted;
mod variables;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

pub use learned::Learned;
pub use variables::{holds_secret, secrets_in_dotenv};

use self::forms::Form;
use self::sorted::SortedForms;
use super::rows;
use super::rule_id::RuleId;
use super::scan::{Kind, Scan};
use super::shape::{is_base64, is_generated};
use aioson_text::literals::Literals;
use aioson_text::{byte_at, byte_before, is_blank, is_word_byte, line_start, skip, skip_back};

const RULE: RuleId = RuleId::KnownValue;
/// The most and the fewest of a form's bytes that the fast search looks for.
const ANCHOR: usize = 8;
const SHORTEST_ANCHOR: usize = 4;
/// The start of a value counts from this length, as when a log shortens it.
const SHORTEST_START: usize = 16;
const LONGEST_INDENT: usize = 64;

pub struct KnownValues {
    plain: SortedForms,
    /// Those that encoders break into rows.
    wrapping: SortedForms,
    anchors: Literals,
    anchor_length: usize,
}

impl KnownValues {
    /// `None` if there is nothing to look for.
    pub fn new<'a>(
        secrets: &[String],
        variables: impl IntoIterator<Item = (&'a str, &'a str)>,
        allowed: &HashSet<Vec<u8>>,
    ) -> Option<Self> {
        let mut forms = BTreeSet::new();
        for secret in secrets
            .iter()
            .filter(|secret| !allowed.contains(secret.as_bytes()))
        {
            forms::add(&mut forms, secret, |line| {
                line.len() >= forms::SHORTEST_FORM
            });
        }
        for (name, value) in variables
            .into_iter()
            .filter(|(_, value)| !allowed.contains(value.as_bytes()))
        {
            variables::add_forms(&mut forms, name, value, allowed);
        }
        // A line break can fall inside an encoded form's first anchor or its second, but not both.
        let anchor_count = |form: &Form| if form.wraps { 2 } else { 1 };
        let room = |form: &Form| form.bytes.len() / anchor_count(form);
        let anchor_length = forms.iter().map(room).min()?.clamp(SHORTEST_ANCHOR, ANCHOR);
        let anchors: HashSet<Vec<u8>> = forms
            .iter()
            .flat_map(|form| {
                form.bytes
                    .chunks_exact(anchor_length)
                    .take(anchor_count(form))
            })
            .map(<[u8]>::to_ascii_lowercase)
            .collect();
        let (wrapping, plain) = forms.into_iter().partition(|form| form.wraps);
        Some(Self {
            plain: SortedForms::new(plain),
            wrapping: SortedForms::new(wrapping),
            anchors: Literals::new(&anchors.iter().map(Vec::as_slice).collect::<Vec<_>>()),
            anchor_length,
        })
    }

    /// The values as they are written and as they are escaped.
    pub fn spellings(&self) -> impl Iterator<Item = &[u8]> {
        let values = self.plain.iter().filter(|form| form.public == 0);
        values.map(|form| &form.bytes[..])
    }

    pub fn scan(&self, scan: &mut Scan, start: usize) {
        let text = scan.text;
        for (offset, _) in self.anchors.candidates(&text[start..]) {
            let anchor = start + offset;
            for form in self.plain.closest_to(text[anchor..].iter().copied()) {
                find_plain(scan, form, anchor);
            }
            let on_row_before = start_on_row_before(text, anchor, self.anchor_length);
            for start in [anchor].into_iter().chain(on_row_before) {
                for form in self.wrapping.closest_to(unwrapped(text, start)) {
                    find_wrapped(scan, form, start, self.anchor_length);
                }
            }
        }
        if scan.complete && !scan.text.ends_with(b"\n") {
            self.find_cut_short(scan);
        }
    }

    /// Where a value has begun that the end of the text cuts short, however little of it is there.
    pub fn unfinished_start(&self, scan: &Scan) -> Option<usize> {
        // After a line break only an encoded value can go on, and only from a row.
        let is_after_row = rows::start_before(scan.text, scan.text.len()) < scan.text.len();
        let text = if is_after_row {
            scan.text.trim_ascii_end()
        } else {
            scan.text
        };
        let earliest = text.len().saturating_sub(forms::LONGEST_PIECE);
        (earliest..text.len()).find(|&start| {
            // The last letters of any word are the first of some form.
            let could_start = scan.starts_word(start) || text.len() - start >= SHORTEST_ANCHOR;
            could_start && self.is_start_of_a_value(&text[start..])
        })
    }

    /// The stream may have ended before even an anchor's worth of a value.
    fn find_cut_short(&self, scan: &mut Scan) {
        let text = scan.text;
        for start in (SHORTEST_ANCHOR..ANCHOR).filter_map(|length| text.len().checked_sub(length)) {
            if scan.starts_word(start) && self.is_start_of_a_value(&text[start..]) {
                scan.found(RULE, Kind::Value, start, start..text.len());
            }
        }
    }

    fn is_start_of_a_value(&self, text: &[u8]) -> bool {
        let lists = [&self.plain, &self.wrapping].into_iter();
        lists
            .filter_map(|forms| forms.starting_with(text))
            .any(|form| form.public == 0)
    }
}

fn find_plain(scan: &mut Scan, form: &Form, start: usize) {
    let text = scan.text;
    let length = common_length(&text[start..], &form.bytes);
    let end = start + length;
    let is_match = if form.public > 0 {
        length == form.bytes.len()
            && !is_word_byte(byte_before(text, start))
            && !is_word_byte(byte_at(text, end))
    } else {
        length == form.bytes.len()
            || (end == text.len() && length >= ANCHOR)
            || is_shortened_value(text, start..end)
    };
    if is_match {
        scan.found(
            RULE,
            Kind::Value,
            start,
            start + form.public..aioson_text::floor_char(text, end),
        );
    }
}

/// Long, unlike words, and not merely the start that the value shares with some other word.
fn is_shortened_value(text: &[u8], part: Range<usize>) -> bool {
    let next = byte_at(text, part.end);
    let start = &text[part];
    start.len() >= SHORTEST_START
        && !is_word_byte(next)
        && start
            .iter()
            .all(|&byte| is_base64(byte) || b"_-".contains(&byte))
        && is_generated(start)
}

fn common_length(one: &[u8], other: &[u8]) -> usize {
    one.iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}

/// Line breaks may fall anywhere in the form. Less than `anchor_length` of it counts for nothing.
fn find_wrapped(scan: &mut Scan, form: &Form, start: usize, anchor_length: usize) {
    let text = scan.text;
    if !unwrapped(text, start).take(anchor_length).eq(form
        .bytes
        .iter()
        .copied()
        .take(anchor_length))
    {
        return;
    }
    let (mut end, mut rest) = (start, &form.bytes[..]);
    loop {
        let length = common_length(&text[end..], rest);
        (end, rest) = (end + length, &rest[length..]);
        let next = after_line_break(text, end);
        if rest.is_empty() || next == end {
            break;
        }
        if scan.must_wait(start, next) {
            return;
        }
        if byte_at(text, next) != rest[0] {
            break;
        }
        end = next;
    }
    let matched = form.bytes.len() - rest.len();
    if rest.is_empty()
        || (end == text.len() && matched >= ANCHOR)
        || (matched >= 2 * SHORTEST_START && !is_base64(byte_at(text, end)))
    {
        // The value's last bits share a character with what follows, which is often just a newline.
        let tail = skip(&text[..text.len().min(end + 4)], end, is_base64);
        let padded = skip(text, tail, |byte| byte == b'=');
        scan.found(
            RULE,
            Kind::Value,
            start,
            start..if is_base64(byte_at(text, padded)) {
                end
            } else {
                padded
            },
        );
    }
}

/// Where a form starts if its second anchor is at `anchor` and a line break divides its first.
fn start_on_row_before(text: &[u8], anchor: usize, anchor_length: usize) -> Option<usize> {
    let row = (anchor.saturating_sub(anchor_length - 1)..=anchor)
        .find(|&start| byte_before(text, start) == b'\n' || text[..start].ends_with(b"\\n"));
    let row =
        row.unwrap_or_else(|| skip_back(text, anchor, anchor_length - 1, |byte| !is_blank(byte)));
    let on_row_before = anchor_length - (anchor - row);
    if let Some(before) = text[..row].strip_suffix(b"\\n") {
        return before.len().checked_sub(on_row_before);
    }
    let indent = skip_back(text, row, LONGEST_INDENT, is_blank);
    if indent == 0 || byte_before(text, indent) != b'\n' {
        return None;
    }
    // The stream holds back only rows, so any other line may have been released already.
    let previous = &text[line_start(text, indent - 1)..indent];
    let is_row = rows::start_before(previous, previous.len()) == 0;
    let end = text[..indent].trim_ascii_end().len();
    end.checked_sub(on_row_before).filter(|_| is_row)
}

/// The bytes from `position` on, without the line breaks that an encoder put among them.
fn unwrapped(text: &[u8], mut position: usize) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let byte = *text.get(position)?;
        position = after_line_break(text, position + 1);
        Some(byte)
    })
}

fn after_line_break(text: &[u8], position: usize) -> usize {
    let breaks = ["\n", "\r\n", "\\n", "\\r\\n"];
    let found = breaks
        .iter()
        .find(|line_break| text[position..].starts_with(line_break.as_bytes()));
    found.map_or(position, |line_break| {
        skip(text, position + line_break.len(), is_blank)
    })
}
