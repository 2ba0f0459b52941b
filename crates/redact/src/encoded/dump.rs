//! The rows that `xxd` and `hexdump -C` print. A secret goes from both the hex and the text beside it.

use std::ops::Range;

use aioson_text::classes::{Class, ClassMap};
use aioson_text::{byte_at, byte_before, next_line, skip};

use crate::built_in;
use crate::rule_id::RuleId;
use crate::scan::{Kind, Scan};

const OFFSET_DIGITS: usize = 8;
const BYTES_PER_ROW: usize = 16;
/// The offsets of the first 4 KiB start with this many.
const LEADING_ZEROS: usize = 5;

/// Where a dumped byte is shown.
struct Place {
    row: usize,
    hex: usize,
    text: usize,
}

pub fn scan(scan: &mut Scan, classes: &ClassMap) {
    let mut read_to = 0;
    for zeros in classes.runs::<LEADING_ZEROS>(Class::Zero) {
        if zeros.start >= read_to && byte_before(scan.text, zeros.start) == b'\n' {
            read_to = read_rows(scan, zeros.start);
        }
    }
}

/// Returns where the rows end.
fn read_rows(scan: &mut Scan, first: usize) -> usize {
    let text = scan.text;
    let (mut bytes, mut places) = (Vec::new(), Vec::new());
    let mut end = first;
    while read_row(text, end, &mut bytes, &mut places) {
        end = next_line(text, end);
        if !bytes.len().is_multiple_of(BYTES_PER_ROW) {
            break;
        }
        if scan.must_wait(first, end) {
            return end;
        }
    }
    scan.keep_together(first..end);
    for finding in built_in::findings_in(&bytes) {
        for row in places[finding.secret].chunk_by(|one, other| one.row == other.row) {
            let (head, tail) = (&row[0], &row[row.len() - 1]);
            for part in [head.hex..tail.hex + 2, head.text..tail.text + 1] {
                scan.found(RuleId::EncodedSecret, Kind::Whole, part.start, part);
            }
        }
    }
    end
}

/// Adds the bytes of the row at `row`, and says whether it is one.
fn read_row(text: &[u8], row: usize, bytes: &mut Vec<u8>, places: &mut Vec<Place>) -> bool {
    let mut at = skip(text, row, |byte| byte.is_ascii_hexdigit());
    if at - row != OFFSET_DIGITS || !b": ".contains(&byte_at(text, at)) {
        return false;
    }
    // Only `hexdump` has two spaces in the middle of its hex, and bars around its text.
    let has_bars = text[at] == b' ';
    at += 1;
    let mut pairs: Vec<(usize, u8)> = Vec::new();
    while pairs.len() < BYTES_PER_ROW {
        let next = skip(text, at, |byte| byte == b' ');
        let is_near = next - at <= 1 + usize::from(has_bars);
        let Some(byte) = hex_pair(text, next..next + 2).filter(|_| is_near) else {
            break;
        };
        pairs.push((next, byte));
        at = next + 2;
    }
    let line_end = skip(text, at, |byte| byte >= b' ');
    let shown = line_end.saturating_sub(pairs.len() + usize::from(has_bars));
    if pairs.is_empty() || shown < at || !text[at..line_end].is_ascii() {
        return false;
    }
    for (index, (hex, byte)) in pairs.into_iter().enumerate() {
        bytes.push(byte);
        places.push(Place {
            row,
            hex,
            text: shown + index,
        });
    }
    true
}

fn hex_pair(text: &[u8], pair: Range<usize>) -> Option<u8> {
    let digits = text
        .get(pair)
        .filter(|it| it.iter().all(u8::is_ascii_hexdigit))?;
    u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
