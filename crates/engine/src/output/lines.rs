//! Turns a screen's rows back into lines of text, so that no wrap hides a secret from its rule.

use std::sync::Arc;

use aioson_redact::Rules;
use avt::{Cell, Row};

/// Fills a row's last column when a wide character did not fit there. No program can print it.
pub const PADDING: char = '\0';

/// How much of a line is looked at to tell whether a secret runs on into the next row.
const LOOK_BACK: usize = 1024;

#[derive(Clone)]
pub struct Lines {
    rules: Arc<Rules>,
    /// The end of the line so far.
    recent: String,
    /// The last row filled the width, and the program then moved to the next row itself. Only that
    /// row can tell whether a line has ended.
    is_at_margin: bool,
}

impl Lines {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            recent: String::new(),
            is_at_margin: false,
        }
    }

    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
    }

    pub fn push(&mut self, row: &Row, out: &mut String) {
        let cells = row.cells();
        if row.wraps_to_next() {
            return self.append(&text_of(cells), out);
        }
        let written = written_width(cells);
        self.append(&text_of(&cells[..written]), out);
        self.is_at_margin = written == cells.len();
        if !self.is_at_margin {
            self.end_line(out);
        }
    }

    /// For the row that the cursor is on. The blanks before the cursor stay, as in `Name: `.
    pub fn push_unfinished(&mut self, row: &Row, cursor: usize, out: &mut String) {
        let cells = row.cells();
        let width = written_width(cells).max(cursor).min(cells.len());
        self.append(&text_of(&cells[..width]), out);
    }

    /// Ends the line, if one has begun.
    pub fn finish_line(&mut self, out: &mut String) {
        if !self.recent.is_empty() {
            self.end_line(out);
        }
    }

    fn append(&mut self, text: &str, out: &mut String) {
        if self.is_at_margin && !self.secret_runs_into(text) {
            self.end_line(out);
        }
        self.is_at_margin = false;
        out.push_str(text);
        self.recent.push_str(text);
        let oldest = aioson_text::floor_char(
            self.recent.as_bytes(),
            self.recent.len().saturating_sub(LOOK_BACK),
        );
        self.recent.drain(..oldest);
    }

    fn end_line(&mut self, out: &mut String) {
        out.push('\n');
        self.recent.clear();
        self.is_at_margin = false;
    }

    /// Editors and pagers wrap text themselves. Their rows are joined if that changes what is masked.
    fn secret_runs_into(&self, next: &str) -> bool {
        let masked = |between: &str| {
            self.rules
                .redact(&[&self.recent, between, next, "\n"].concat())
                .replace('\n', "")
        };
        masked("") != masked("\n")
    }
}

/// How many columns a row takes without the blanks at its end.
pub fn written_width(cells: &[Cell]) -> usize {
    // The second half of a wide character reads as a blank of no width.
    let is_written = |cell: &Cell| cell.char() != ' ' || cell.width() == 0;
    cells
        .iter()
        .rposition(is_written)
        .map_or(0, |last| last + 1)
}

fn text_of(cells: &[Cell]) -> String {
    let chars = cells.iter().filter(|cell| cell.width() > 0).map(Cell::char);
    chars.filter(|&char| char != PADDING).collect()
}
