//! Columns whose header is a key: CSV, the tables that programs draw, and SQL's `INSERT` and `COPY`.

use std::ops::Range;

use aioson_text::{
    ByteSet, byte_at, byte_before, contains, contains_ignoring_case, is_blank, is_line_end, skip,
    skip_back, starts_ignoring_case, starts_with_any,
};

use super::cells::{cell_under, cells, numbered_cells, trimmed};
use super::joint::{BOX_BAR, after_blanks};
use super::name::{Name, REACH, is_name_byte};
use super::prefix::Prefix;
use super::reach::skip_ahead;
use super::value;
use crate::context::awaited::{Awaited, Column, Divider, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::ContextScan;
use crate::context::key::Strength;
use crate::shape::{WordSet, is_generated, words};

const MARKS: [&str; 5] = [BOX_BAR, "|", "\t", ",", ";"];
const LONGEST_TITLE: usize = 40;
const MOST_WORDS_IN_A_TITLE: usize = 4;

static OWNERS: WordSet = WordSet::new(
    "id user username login email mail account name host usuario usuário nome nombre correo utilisateur benutzer",
);

pub fn at_header(reading: &mut ContextScan, name: &Name) {
    let text = reading.text();
    let next = after_blanks(
        text,
        name.after + usize::from(byte_at(text, name.after) == b'`'),
    );
    let is_in_a_list = b",)".contains(&byte_at(text, next));
    if is_in_a_list && in_sql(reading, name) {
        return;
    }
    // A table of settings has a key and its value in each row: `api_key,value`.
    if name.cue.before.is_empty() && byte_at(text, name.after) == b',' {
        let near = &text[..text.len().min(next + value::JUDGED)];
        let end = skip(near, next + 1, |byte| byte > b' ' && byte != b',');
        let cell = trimmed(text, next + 1..end);
        reading.offer(&name.cue, Layout::NextLine, Value::bare(cell));
    }
    let is_last = is_line_end(byte_at(text, next));
    let is_spaced = next > name.after + 1 || text[name.after..next].contains(&b'\t');
    let is_marked = starts_with_any(&text[next..], &MARKS);
    if !(is_last || is_spaced || is_marked) || name.cue.before.len() == REACH {
        return;
    }
    let before = name.cue.before;
    let start = name.cue.start - before.len();
    let prefix = Prefix::of(&text[start..name.end]);
    let width = prefix.width(before);
    // A line of a log has a time or a pair before the key, and no row of titles has.
    static IN_NO_HEADER: ByteSet = ByteSet::of(b":=[]{}<>@");
    if before[width..]
        .iter()
        .rev()
        .any(|&byte| IN_NO_HEADER.has(byte))
    {
        return;
    }
    let end = skip_ahead(text, next, 2 * REACH, |byte| !is_line_end(byte));
    if !is_line_end(byte_at(text, end)) {
        return;
    }
    let titles = &text[start + width..end];
    let is_sure = name
        .cue
        .key
        .is_some_and(|key| key.strength == Strength::Strong);
    let column = if is_sure && titles == name.cue.name {
        Some(Column::new(Divider::Mark("\t"), 0, 1, false))
    } else {
        column_of(titles, before.len() - width)
    };
    // `-password  Sets it` is a line of a manual, and no diff of a table.
    let is_a_flag = |it: &Column| text[start] == b'-' && matches!(it.divider, Divider::Spaces(_));
    if let Some(column) = column.filter(|it| !is_a_flag(it)) {
        reading.expect(&name.cue, Awaited::Column(Column { prefix, ..column }));
    }
}

/// `None` unless `line` is a row of titles. The key is at `offset`.
fn column_of(line: &[u8], offset: usize) -> Option<Column> {
    let has = |mark: &&str| contains(line, mark);
    let mut divider = MARKS
        .into_iter()
        .find(has)
        .map_or(Divider::Spaces(0), Divider::Mark);
    let (mut index, mut count, mut titles) = (None, 0, 0);
    let (mut has_owner, mut may_be_a_list) = (false, false);
    for cell in cells(line, divider) {
        // Prose and code put a space after a comma, and CSV seldom does.
        may_be_a_list |=
            matches!(divider, Divider::Mark("," | ";")) && byte_at(line, cell.start) == b' ';
        let title = trimmed(line, cell.clone());
        if !is_title(&line[title.clone()]) {
            return None;
        }
        has_owner |=
            !cell.contains(&offset) && words(&line[title.clone()]).any(|word| OWNERS.has(word));
        if cell.contains(&offset) {
            index = Some(count);
            if let Divider::Spaces(start) = &mut divider {
                *start = cell.start;
            }
        }
        count += 1;
        titles += usize::from(!title.is_empty());
    }
    // One title alone is a table only if it is in a box.
    let is_boxed = count > 2 && matches!(divider, Divider::Mark("|" | BOX_BAR));
    let is_a_table = (titles > 1 || is_boxed) && (!may_be_a_list || (has_owner && titles == count));
    has_owner &= !(may_be_a_list && (count < 3 || is_blank(line[0])));
    is_a_table.then_some(Column::new(divider, index?, count, has_owner))
}

fn is_title(cell: &[u8]) -> bool {
    let is_spelt =
        |byte: &u8| is_name_byte(*byte) || b" #/()?%*".contains(byte) || !byte.is_ascii();
    cell.len() <= LONGEST_TITLE
        && cell.iter().all(is_spelt)
        && cell.split(|&byte| byte == b' ').count() <= MOST_WORDS_IN_A_TITLE
        && !cell
            .first()
            .is_some_and(|first| first.is_ascii_digit() || *first == b'-')
        && !is_generated(cell)
}

/// `INSERT INTO users (name, password) VALUES …` or `COPY users (name, password) FROM stdin;`
fn in_sql(reading: &mut ContextScan, name: &Name) -> bool {
    let text = reading.text();
    let is_in_list = |byte: u8| is_name_byte(byte) || b", `\"[]".contains(&byte);
    let before = name.cue.before;
    let opening = skip_back(before, before.len(), REACH, is_in_list);
    let closing = skip_ahead(text, name.end, 2 * REACH, is_in_list);
    if !before[..opening].ends_with(b"(") || byte_at(text, closing) != b')' {
        return false;
    }
    let commas = |part: &[u8]| part.iter().filter(|&&byte| byte == b',').count();
    let index = commas(&before[opening..]);
    let count = index + 1 + commas(&text[name.end..closing]);
    let rest = after_blanks(text, closing + 1);
    let column = |divider| Column::new(divider, index, count, true);
    if starts_ignoring_case(&text[rest..], "from stdin") {
        reading.expect(&name.cue, Awaited::Column(column(Divider::Mark("\t"))));
    } else if contains_ignoring_case(before, "insert ") {
        let column = column(Divider::Tuple);
        if read_tuples(reading, &name.cue, rest, column) {
            reading.expect(&name.cue, Awaited::Column(column));
        }
    }
    true
}

pub fn read_row(
    reading: &mut ContextScan,
    cue: &Cue,
    mut line: Range<usize>,
    column: Column,
) -> LineOutcome {
    let text = reading.text();
    let going_on = |open_cell, first_cell| {
        LineOutcome::Next(Awaited::Column(Column {
            open_cell,
            first_cell,
            ..column
        }))
    };
    let goes_on = going_on(None, 0);
    if column.divider == Divider::Tuple {
        let has_more = read_tuples(reading, cue, line.start, column);
        return if has_more { goes_on } else { LineOutcome::Done };
    }
    if column.prefix == Prefix::Sign && text[line.clone()].starts_with(b"diff ") {
        return LineOutcome::Done;
    }
    if is_line_end(byte_before(text, line.start)) {
        line.start += column.prefix.width(&text[line.clone()]);
    }
    // The tabs before empty cells at the end are part of the row.
    let row = &text[line.start..skip(text, line.end, is_blank)];
    // People and spreadsheets leave gaps in CSV, but a table that a program draws ends at the first.
    let is_csv = matches!(column.divider, Divider::Mark("," | ";" | "\t"));
    let gap = if is_csv {
        LineOutcome::NotYet
    } else {
        LineOutcome::Done
    };
    let is_a_rule = row.iter().all(|byte| !byte.is_ascii_alphanumeric());
    if is_a_rule && column.open_cell.is_none() {
        return if row.is_empty() {
            gap
        } else {
            LineOutcome::NotYet
        };
    }
    let (cells, open_cell) = numbered_cells(row, column);
    let count = cells.last().map_or(0, |(index, _)| index + 1);
    let row_end = line.start + row.len();
    let is_divided = !is_line_end(byte_at(text, row_end));
    let is_cut_short = count < column.count && row_end == text.len();
    // Any line would fit a table of one column, so only a secret keeps that open.
    let fits = column.count > 1
        && (count == column.count || is_cut_short || is_divided || open_cell.is_some());
    let mut offer = |layout, cell: Range<usize>| {
        let cell = trimmed(row, cell);
        let value = Value::bare(line.start + cell.start..line.start + cell.end);
        reading.offer(cue, layout, value)
    };
    // A row of a manual's table, like `password | none`, may pass for a header.
    let layout = if column.has_owner {
        Layout::Column
    } else {
        Layout::NextLine
    };
    if fits {
        if let Some((_, cell)) = cells.into_iter().find(|(index, _)| *index == column.index) {
            offer(layout, cell);
        }
        // A quote that is never closed must not keep the table open for ever.
        if open_cell.is_some() && !is_divided && !row.contains(&b'"') {
            return LineOutcome::NotYet;
        }
        return going_on(
            open_cell,
            if is_divided && open_cell.is_none() {
                count.saturating_sub(1)
            } else {
                0
            },
        );
    }
    if let Divider::Spaces(offset) = column.divider {
        let Some(cell) = cell_under(row, offset) else {
            return LineOutcome::Done;
        };
        offer(layout, cell);
        return goes_on;
    }
    // With cells missing or to spare the secret may have moved, so one that stands out is taken for it.
    let places = column.index..=column.index + count.saturating_sub(column.count);
    let mut is_masked = false;
    for (_, cell) in cells
        .into_iter()
        .filter(|(index, _)| (count > 1 || column.count == 1) && places.contains(index))
    {
        is_masked |= offer(Layout::NextLine, cell);
    }
    if is_masked {
        goes_on
    } else {
        LineOutcome::NotYet
    }
}

/// Offers the column of each `(…)` from `position`, and says whether the statement goes on below.
fn read_tuples(reading: &mut ContextScan, cue: &Cue, mut position: usize, column: Column) -> bool {
    let text = reading.text();
    let (mut depth, mut index) = (0_usize, 0);
    loop {
        match byte_at(text, position) {
            byte if is_line_end(byte) => return depth == 0,
            b'(' if depth == 0 => (depth, index) = (1, 0),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b',' if depth == 1 => index += 1,
            b'\'' | b'"' if depth > 0 => {
                let quote = text[position];
                let plain = position + 1..skip(text, position + 1, |byte| {
                    byte != quote && !is_line_end(byte)
                });
                let string = value::quoted(text, position).unwrap_or(plain);
                if is_line_end(byte_at(text, string.end)) {
                    return false;
                }
                position = string.end;
                if index == column.index {
                    reading.offer(cue, Layout::Column, Value::quoted(string));
                }
            }
            _ if starts_ignoring_case(&text[position..], "values") => {
                position += "values".len() - 1
            }
            b',' | b' ' | b'\t' => {}
            _ if depth == 0 => return false,
            _ => {}
        }
        position += 1;
    }
}
