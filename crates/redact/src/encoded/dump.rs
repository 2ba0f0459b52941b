//! The rows that `xxd`, `hexdump` and `od` print. A secret goes from both the numbers and the text beside them.

use std::ops::Range;

use aioson_text::classes::{Class, ClassMap};
use aioson_text::{byte_at, byte_before, next_line, skip, skip_back};

use crate::rule_id::RuleId;
use crate::scan::{Finding, Kind, Scan};

const BYTES_PER_ROW: usize = 16;
/// In digits: from that of `od -Ax` to that of `od` at 8 GiB.
const SHORTEST_OFFSET: usize = 6;
const LONGEST_OFFSET: usize = 11;
/// Of a character's column in `od -c`.
const CELL: usize = 4;

/// Where a dumped byte is shown.
struct Shown {
    byte: u8,
    row: usize,
    column: Range<usize>,
    /// In the text beside the columns, if there is one.
    text: Option<usize>,
}

/// `find` gives the secrets in the dumped bytes.
pub fn scan(scan: &mut Scan, classes: &ClassMap, find: impl Fn(&[u8]) -> Vec<Finding>) {
    let mut read_to = 0;
    for offset in classes.runs::<SHORTEST_OFFSET>(Class::HexDigit) {
        let is_followed = matches!(byte_at(scan.text, offset.end), b' ' | b':');
        if is_followed && offset.start >= read_to && byte_before(scan.text, offset.start) == b'\n' {
            read_to = read_rows(scan, offset.start, &find);
        }
    }
}

/// Returns where the rows end.
fn read_rows(scan: &mut Scan, first: usize, find: impl Fn(&[u8]) -> Vec<Finding>) -> usize {
    let text = scan.text;
    let (mut places, mut end) = (Vec::new(), first);
    while let Some(row) = read_row(text, end).filter(|row| !row.is_empty()) {
        places.extend(row);
        let is_last = !places.len().is_multiple_of(BYTES_PER_ROW);
        // Lines of other forms may follow even the last row of `od`. One short row may be any line of numbers.
        let has_more = !is_last
            || (places.len() > BYTES_PER_ROW
                && byte_at(text, skip(text, end, |byte| byte.is_ascii_hexdigit())) == b' ')
            || byte_at(text, skip(text, end, |byte| byte == b'0')) == b' ';
        let last_line = other_forms(text, end)
            .last()
            .filter(|_| has_more)
            .unwrap_or(end);
        end = next_line(text, last_line);
        if has_more && scan.must_wait(first, end) {
            return end;
        }
        if is_last {
            break;
        }
    }
    if places.is_empty() {
        return end;
    }
    scan.keep_together(first..end);
    let bytes: Vec<_> = places.iter().map(|shown| shown.byte).collect();
    for finding in find(&bytes) {
        for row in places[finding.secret].chunk_by(|one, other| one.row == other.row) {
            let (head, tail) = (&row[0], &row[row.len() - 1]);
            let beside = head.text.zip(tail.text).map(|(head, tail)| head..tail + 1);
            let columns = head.column.start..tail.column.end;
            let below =
                other_forms(text, head.row).map(|line| under(text, head.row, &columns, line));
            for part in below.chain(beside).chain(Some(columns.clone())) {
                scan.add(Finding {
                    known: finding.known.clone(),
                    ..Finding::new(RuleId::EncodedSecret, Kind::Whole, part.start, part)
                });
            }
        }
    }
    end
}

/// The starts of the lines, with no offset, that show the bytes of `row` again, as with `od -bc`.
fn other_forms(text: &[u8], row: usize) -> impl Iterator<Item = usize> {
    const MOST_FORMS: usize = 4;
    let lines = std::iter::successors(Some(row), |&line| Some(next_line(text, line)));
    let has_no_offset = |line: &usize| text[*line..].starts_with(&[b' '; SHORTEST_OFFSET]);
    lines.skip(1).take(MOST_FORMS).take_while(has_no_offset)
}

/// The cells of `line` that stand under `columns` of `row`. They are aligned to the right, and may be wider.
fn under(text: &[u8], row: usize, columns: &Range<usize>, line: usize) -> Range<usize> {
    let (is_space, is_shown) = (|byte| byte == b' ', |byte| byte > b' ');
    let left = skip_back(text, columns.start, columns.start - row, is_space) - row;
    let cells = &text[line..skip(text, line, |byte| byte >= b' ')];
    let cell_at = |offset: usize| skip(cells, offset.min(cells.len()), is_space);
    let start = skip_back(cells, cell_at(left), cells.len(), is_shown);
    line + start..line + skip(cells, cell_at(columns.end - 1 - row), is_shown)
}

/// The bytes of the row at `row`, if it is one. What stands around its numbers tells the program.
fn read_row(text: &[u8], row: usize) -> Option<Vec<Shown>> {
    let after_offset = skip(text, row, |byte| byte.is_ascii_hexdigit());
    let line = &text[..skip(text, after_offset, |byte| byte >= b' ')];
    match (after_offset - row, byte_at(text, after_offset)) {
        (8, b':') => read_pairs_and_text(line, row, after_offset + 1, false),
        (8, b' ') if line.contains(&b'|') => read_pairs_and_text(line, row, after_offset + 1, true),
        (SHORTEST_OFFSET..=LONGEST_OFFSET, b' ') => read_numbers(line, row, after_offset)
            .or_else(|| read_characters(line, row, after_offset)),
        _ => None,
    }
}

/// `xxd`, and `hexdump -C`, which `has_bars` around its text and two spaces in the middle of its hex.
fn read_pairs_and_text(
    line: &[u8],
    row: usize,
    mut at: usize,
    has_bars: bool,
) -> Option<Vec<Shown>> {
    let mut shown = Vec::new();
    while shown.len() < BYTES_PER_ROW {
        let next = skip(line, at, |byte| byte == b' ');
        let is_near = next - at <= 1 + usize::from(has_bars);
        let pair = line.get(next..next + 2).filter(|_| is_near);
        let Some(byte) = pair.and_then(|pair| number(pair, 16)) else {
            break;
        };
        at = next + 2;
        shown.push(Shown {
            byte: byte as u8,
            row,
            column: next..at,
            text: None,
        });
    }
    let text_start = line
        .len()
        .saturating_sub(shown.len() + usize::from(has_bars));
    for (index, shown) in shown.iter_mut().enumerate() {
        shown.text = Some(text_start + index);
    }
    (text_start >= at && line[at..].is_ascii()).then_some(shown)
}

/// `od` and `hexdump` show bytes or 16-bit words, in hex or in octal. `od -tx1z` adds `>text<`.
fn read_numbers(line: &[u8], row: usize, mut at: usize) -> Option<Vec<Shown>> {
    let mut shown: Vec<Shown> = Vec::new();
    while shown.len() <= BYTES_PER_ROW {
        let start = skip(line, at, |byte| byte == b' ');
        if start == line.len() || line[start] == b'>' {
            for (index, shown) in shown.iter_mut().enumerate() {
                shown.text = Some(start + 1 + index).filter(|&text| text < line.len());
            }
            return Some(shown);
        }
        at = skip(line, start, |byte| byte != b' ');
        let (radix, size) = match at - start {
            2 => (16, 1),
            3 => (8, 1),
            4 => (16, 2),
            6 => (8, 2),
            _ => return None,
        };
        let bytes = number(&line[start..at], radix)?.to_le_bytes();
        shown.extend(bytes[..size].iter().map(|&byte| Shown {
            byte,
            row,
            column: start..at,
            text: None,
        }));
    }
    None
}

/// `od -c` and `hexdump -c`. The columns are counted from the right, since systems indent them differently.
fn read_characters(line: &[u8], row: usize, after_offset: usize) -> Option<Vec<Shown>> {
    let cells = line[after_offset..].rchunks_exact(CELL).take(BYTES_PER_ROW);
    let cell = |(index, cell): (usize, &[u8])| {
        let (written, end) = (
            cell.strip_prefix(b" ")?.trim_ascii_start(),
            line.len() - index * CELL,
        );
        let byte = match written {
            [] => b' ',
            &[char] => char,
            // An escape, such as `\n`.
            [_, _] => b'\n',
            octal => number(octal, 8)? as u8,
        };
        Some(Shown {
            byte,
            row,
            column: end - written.len().max(1)..end,
            text: None,
        })
    };
    cells.enumerate().rev().map(cell).collect()
}

fn number(digits: &[u8], radix: u32) -> Option<u16> {
    let digits = str::from_utf8(digits)
        .ok()
        .filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, radix).ok()
}
