//! Splits a table's row into its cells.

use std::ops::Range;

use aioson_text::{is_blank, is_continuation, skip, skip_back};

use crate::context::awaited::{Column, Divider};

/// The cells of a row, with their padding and quotes.
pub fn cells(row: &[u8], divider: Divider) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let (start, mark) = match divider {
            Divider::Mark(mark) => (next?, mark.as_bytes()),
            _ => (
                Some(skip(row, next?, is_blank)).filter(|&start| start < row.len())?,
                &b"  "[..],
            ),
        };
        let mut end = start;
        let mut is_in_quotes = false;
        while end < row.len()
            && (is_in_quotes || row[end] != mark[0] || !row[end..].starts_with(mark))
        {
            is_in_quotes ^= row[end] == b'"' && row[start] == b'"';
            end += 1;
        }
        next = (end < row.len()).then_some(end + mark.len());
        Some(start..end)
    })
}

/// The word that covers the character at `offset`, for a row with empty or crowded cells.
pub fn cell_under(row: &[u8], offset: usize) -> Option<Range<usize>> {
    let position = (0..row.len())
        .filter(|&at| !is_continuation(row[at]))
        .nth(offset)?;
    let start = skip_back(row, position, position, |byte| !is_blank(byte));
    let end = skip(row, position, |byte| !is_blank(byte));
    let is_set_off = start == 0 || row[..start].ends_with(b"  ") || start == position;
    is_set_off.then_some(start..end)
}

pub fn trimmed(row: &[u8], cell: Range<usize>) -> Range<usize> {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    let mut start = skip(&row[..cell.end], cell.start, is_blank);
    if row[start..cell.end].starts_with(BYTE_ORDER_MARK) {
        start += BYTE_ORDER_MARK.len();
    }
    let end = start + row[start..cell.end].trim_ascii_end().len();
    match row[start..end] {
        [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => start + 1..end - 1,
        _ => start..end,
    }
}

/// The cells of a line with their columns, and the column whose quotes it leaves open.
pub fn numbered_cells(row: &[u8], column: Column) -> (Vec<(usize, Range<usize>)>, Option<usize>) {
    let has_odd_quotes = |cell: &[u8]| memchr::memchr_iter(b'"', cell).count() % 2 == 1;
    let mut found: Vec<_> = (column.first_cell..)
        .zip(cells(row, column.divider))
        .collect();
    // A whole row shows that the quote before it was a stray one.
    let is_whole = found.len() == column.count && !has_odd_quotes(row);
    if let Some(open) = column.open_cell.filter(|_| !is_whole) {
        let closing = closing_quote(row);
        let after = cells(&row[row.len().min(closing + 1)..], column.divider).skip(1);
        let shifted = after.map(|cell| closing + 1 + cell.start..closing + 1 + cell.end);
        found = (open..)
            .zip(std::iter::once(0..closing).chain(shifted))
            .collect();
        if found.len() == 1 {
            return (found, (closing == row.len()).then_some(open));
        }
    }
    let open_cell = found.last().filter(|(_, cell)| {
        row[cell.clone()].starts_with(b"\"") && has_odd_quotes(&row[cell.clone()])
    });
    let open_cell = open_cell.map(|(index, _)| *index);
    (found, open_cell)
}

/// The first quote that is not doubled, or else the row's end.
fn closing_quote(row: &[u8]) -> usize {
    let mut at = skip(row, 0, |byte| byte != b'"');
    while row[at..].starts_with(b"\"\"") {
        at = skip(row, at + 2, |byte| byte != b'"');
    }
    at
}
