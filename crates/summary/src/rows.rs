//! Reduces a display of several lines, which a program redraws by moving the cursor up, to its last
//! state.
//!
//! Nothing is held back on the chance of a redraw. When the cursor goes up, the lines that it passes
//! are taken out of the cleaned text again. They are put back, as they then are, when it returns
//! to the bottom. A line is replaced whole and never in part, so no word is put together that
//! redaction saw in pieces.

use std::collections::VecDeque;

use aioson_text::{byte_before, line_start};

use crate::progress;

/// No screen is taller. A longer move, such as `ESC[999A`, aims at the top and not at a line.
const MOST_ROWS: usize = 200;
/// So much of the cleaned text can be taken back.
const REACH: usize = 32 * 1024;
/// A longer line may have taken two rows of the program's screen, and takes one here.
const USUAL_COLUMNS: usize = 80;

// Six bytes, `ESC[A ESC[B`, can have all of that taken back and put back. So the work is counted, in bytes
// moved, and the cursor stays at the bottom while it is far ahead of what the output has paid for.
const WORK_PER_ROW: usize = 64;
const PAID_PER_MOVE: usize = 512;
const PAID_PER_BYTE_DRAWN: usize = 256;
const MOST_UNPAID: usize = 8 << 20;

#[derive(Clone, Default)]
pub struct Rows {
    /// The lines that were taken back. There are none while the cursor is at the bottom.
    rows: VecDeque<Row>,
    cursor: usize,
    /// What has been written on the cursor's row since it got there.
    drawn: Vec<u8>,
    /// Whether the cursor has passed a line that may have wrapped, and so may be higher here than the
    /// program meant it to be.
    may_overshoot: bool,
    unpaid_work: usize,
    /// Between pushes, how many bytes at the end of the cleaned text can be taken back.
    reach: usize,
    /// During a push, where those bytes begin, and where the text has first changed.
    floor: usize,
    changed_from: usize,
}

#[derive(Clone, Default)]
struct Row {
    /// Lines that were drawn over here, and that were no states of the display.
    messages: Vec<u8>,
    /// Empty for a row above the text that can be reached.
    text: Vec<u8>,
    is_erased: bool,
    /// The program may have meant to erase another row, or only a part of this one.
    is_in_doubt: bool,
}

impl Rows {
    pub fn is_cursor_up(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    /// Starts a push.
    pub fn begin(&mut self, out: &[u8]) {
        self.floor = out.len().saturating_sub(self.reach);
        self.changed_from = out.len();
    }

    /// Ends a push, and returns where `out` has first changed.
    pub fn end(&mut self, out: &[u8]) -> usize {
        self.reach = (out.len() - self.floor).min(REACH);
        self.changed_from
    }

    /// As [`Self::end`], for the end of the stream.
    pub fn finish(&mut self, out: &mut Vec<u8>) -> usize {
        if self.is_cursor_up() {
            self.place_drawn();
            self.put_back(out);
        }
        self.end(out)
    }

    /// Where text for the cursor's line goes. [`Self::place_line`] is to follow.
    pub fn destination<'a>(&'a mut self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        if self.is_cursor_up() {
            &mut self.drawn
        } else {
            out
        }
    }

    /// Moves to the next row, if a line has ended.
    pub fn place_line(&mut self, out: &mut Vec<u8>) {
        if self.drawn.len() > REACH {
            self.put_back(out);
        } else if self.drawn.ends_with(b"\n") {
            self.move_cursor(1, false, out);
        }
    }

    /// A negative `distance` is up. `is_erased` says that the line that is left was erased last of all.
    pub fn move_cursor(&mut self, distance: isize, is_erased: bool, out: &mut Vec<u8>) {
        let paid = PAID_PER_MOVE + PAID_PER_BYTE_DRAWN * self.drawn.len();
        self.unpaid_work = self.unpaid_work.saturating_sub(paid);
        if self.is_cursor_up() {
            self.place_drawn();
        } else if self.unpaid_work > MOST_UNPAID {
            return end_line(out);
        } else {
            self.floor = self.floor.max(out.len().saturating_sub(REACH));
            self.take_unfinished_line(out);
        }
        if let Some(row) = self.rows.get_mut(self.cursor) {
            row.is_erased |= is_erased;
        }
        let is_full = |row: &Row| row.messages.len() > REACH;
        let above = distance.min(0).unsigned_abs().saturating_sub(self.cursor);
        if self.rows.len() + above > MOST_ROWS || self.rows.get(self.cursor).is_some_and(is_full) {
            return self.put_back(out);
        }
        for _ in 0..above {
            self.take_line(out);
        }
        self.cursor = (self.cursor + above).saturating_add_signed(distance);
        if self.cursor >= self.rows.len() {
            self.put_back(out);
        }
    }

    /// The cursor's row, and with `and_below` all that follow it.
    pub fn erase(&mut self, and_below: bool) {
        let count = if and_below { MOST_ROWS } else { 1 };
        for row in self.rows.iter_mut().skip(self.cursor).take(count) {
            row.is_erased = true;
        }
    }

    /// The cursor has skipped some columns, whose text stays on the screen.
    pub fn note_partial_drawing(&mut self) {
        if let Some(row) = self.rows.get_mut(self.cursor) {
            row.is_in_doubt = true;
        }
    }

    fn take_unfinished_line(&mut self, out: &mut Vec<u8>) {
        if byte_before(out, out.len()) != b'\n' {
            out.push(b'\n');
            self.take_line(out);
        }
    }

    /// Makes the last line of `out` the first row.
    fn take_line(&mut self, out: &mut Vec<u8>) {
        let reachable = &out[self.floor..];
        let start = self.floor + line_start(reachable, reachable.len().saturating_sub(1));
        let is_whole = byte_before(out, start) == b'\n';
        let text = out.split_off(if is_whole { start } else { out.len() });
        self.changed_from = self.changed_from.min(out.len());
        // The search for a line's start is work too, even if the line is out of reach.
        self.unpaid_work += WORK_PER_ROW + text.len() + out.len().saturating_sub(start);
        let is_wide = String::from_utf8_lossy(text.trim_ascii_end())
            .chars()
            .count()
            > USUAL_COLUMNS;
        self.rows.push_front(Row {
            text,
            is_in_doubt: self.may_overshoot,
            ..Row::default()
        });
        self.may_overshoot |= is_wide;
    }

    fn place_drawn(&mut self) {
        let (drawn, row) = (std::mem::take(&mut self.drawn), &mut self.rows[self.cursor]);
        // A bare line feed only passes over a row that is to stay as it is.
        let is_blank_row = row.is_erased || row.text.is_empty();
        if !drawn.is_empty() && (is_blank_row || !matches!(&*drawn, b"\n" | b"\r\n")) {
            row.replace(drawn);
        }
    }

    fn put_back(&mut self, out: &mut Vec<u8>) {
        for mut row in std::mem::take(&mut self.rows) {
            if row.is_erased {
                row.replace(Vec::new());
            }
            push_on_new_line(&row.messages, out);
            push_on_new_line(&row.text, out);
        }
        end_line(out);
        out.append(&mut self.drawn);
        (self.cursor, self.may_overshoot) = (0, false);
    }
}

impl Row {
    fn replace(&mut self, text: Vec<u8>) {
        let old = std::mem::replace(&mut self.text, text);
        let (was, is) = (old.trim_ascii(), self.text.trim_ascii());
        let was_state = (self.is_erased && !self.is_in_doubt)
            || was.is_empty()
            || progress::shows_progress(was)
            || progress::are_alike(was, is)
            || first_word(was) == first_word(is);
        if !was_state || progress::is_complaint_under(was, is) {
            push_on_new_line(&old, &mut self.messages);
        }
        (self.is_erased, self.is_in_doubt) = (false, false);
    }
}

/// `web:` of `web: starting`, which names the row of a display.
fn first_word(line: &[u8]) -> Option<&[u8]> {
    line.split(|&byte| byte == b' ').next()
}

fn push_on_new_line(text: &[u8], out: &mut Vec<u8>) {
    if !text.is_empty() {
        end_line(out);
        out.extend_from_slice(text);
    }
}

fn end_line(out: &mut Vec<u8>) {
    if byte_before(out, out.len()) != b'\n' {
        out.push(b'\n');
    }
}
