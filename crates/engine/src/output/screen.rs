//! What a person would see of a terminal's output. A row is decided when it scrolls off the top.

use std::fmt::Write;
use std::sync::Arc;

use aioson_redact::Rules;
use avt::ansi::{EdScope, Function};
use avt::{Observation, Observer, Operation, Row, ScreenKind, Terminal};

use super::lines::Lines;
use crate::spec::TerminalSize;

/// Some programs ask these, and wait for the terminal's reply.
const WHERE_IS_THE_CURSOR: &str = "\x1b[6n";
const WHAT_ARE_YOU: [&str; 2] = ["\x1b[c", "\x1b[0c"];
const A_VT102: &str = "\x1b[?6c";
/// A program that asks and never reads must not make replies pile up without end.
const MOST_BYTES_REPLIED: usize = 1024 * 1024;

pub struct Screen {
    terminal: Terminal,
    decoder: encoding_rs::Decoder,
    lines: Lines,
    /// The start of a question whose end has not come.
    unfinished: String,
    replies: String,
    bytes_replied: usize,
}

/// What some output did to the screen.
#[derive(Default)]
pub struct Update {
    pub scrolled_off: String,
    pub was_cleared: bool,
}

/// What is on the screen.
pub struct View {
    pub text: String,
    /// How many lines at its end are a full-screen program's.
    pub frame_lines: usize,
}

impl Screen {
    pub fn new(size: TerminalSize, rules: Arc<Rules>) -> Self {
        let (columns, rows) = (
            usize::from(size.columns).max(1),
            usize::from(size.rows).max(1),
        );
        Self {
            terminal: Terminal::new(columns, rows).expect("neither is 0"),
            decoder: encoding_rs::UTF_8.new_decoder_without_bom_handling(),
            lines: Lines::new(rules),
            unfinished: String::new(),
            replies: String::new(),
            bytes_replied: 0,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Update {
        let mut text = std::mem::take(&mut self.unfinished);
        text.reserve(
            self.decoder
                .max_utf8_buffer_length(bytes.len())
                .unwrap_or(0),
        );
        let _ = self.decoder.decode_to_string(bytes, &mut text, false);
        if let Some(start) = text
            .rfind('\x1b')
            .filter(|&start| begins_a_question(&text[start..]))
        {
            self.unfinished = text.split_off(start);
        }

        // Each sequence starts a piece, so that the rows that scrolled off before it are out of its reach.
        let mut update = Update::default();
        let mut start = 0;
        for end in text
            .match_indices('\x1b')
            .map(|(at, _)| at)
            .chain([text.len()])
        {
            let piece = &text[start..end];
            self.reply_to(piece);
            let collector = Collector {
                lines: &mut self.lines,
                update: &mut update,
                cleared_rows: 0,
            };
            self.terminal.feed_with(piece, collector);
            start = end;
        }
        update
    }

    /// A full-screen program has a screen of its own, which comes after the ordinary one.
    pub fn view(&self) -> View {
        let (mut lines, mut text) = (self.lines.clone(), String::new());
        let is_full_screen = self.terminal.active_screen_kind() != ScreenKind::Primary;
        if is_full_screen {
            for row in written_rows(self.terminal.primary_screen(), 0) {
                lines.push(row, &mut text);
            }
            lines.finish_line(&mut text);
        }
        let frame_start = text.len();
        let cursor = self.terminal.cursor();
        let rows = written_rows(self.terminal.screen(), cursor.row + 1);
        let cursor_is_last = cursor.row + 1 == rows.len();
        for (index, row) in rows.iter().enumerate() {
            if cursor_is_last && index == cursor.row {
                lines.push_unfinished(row, cursor.col, &mut text);
            } else {
                lines.push(row, &mut text);
            }
        }
        if !cursor_is_last {
            lines.finish_line(&mut text);
        }
        let frame_lines = if is_full_screen {
            text[frame_start..].lines().count()
        } else {
            0
        };
        View { text, frame_lines }
    }

    /// What the terminal has to say to the program.
    pub fn take_replies(&mut self) -> String {
        self.bytes_replied += self.replies.len();
        std::mem::take(&mut self.replies)
    }

    fn reply_to(&mut self, piece: &str) {
        if self.bytes_replied > MOST_BYTES_REPLIED {
            return;
        }
        if piece.starts_with(WHERE_IS_THE_CURSOR) {
            let (cursor, (columns, _)) = (self.terminal.cursor(), self.terminal.size());
            let _ = write!(
                self.replies,
                "\x1b[{};{}R",
                cursor.row + 1,
                columns.min(cursor.col + 1)
            );
        } else if WHAT_ARE_YOU
            .iter()
            .any(|question| piece.starts_with(question))
        {
            self.replies.push_str(A_VT102);
        }
    }
}

fn begins_a_question(text: &str) -> bool {
    let mut questions = WHAT_ARE_YOU.iter().chain([&WHERE_IS_THE_CURSOR]);
    questions.any(|question| question.starts_with(text) && *question != text)
}

/// Down to the last row that is not blank, and `at_least` that many.
fn written_rows(screen: avt::Screen<'_>, at_least: usize) -> Vec<&Row> {
    let mut rows: Vec<_> = screen.visible_rows().collect();
    let last_written = rows
        .iter()
        .rposition(|row| row.chars().any(|char| char != ' '));
    rows.truncate(last_written.map_or(0, |last| last + 1).max(at_least));
    rows
}

struct Collector<'a> {
    lines: &'a mut Lines,
    update: &'a mut Update,
    /// The model clears the screen by scrolling it off. Those rows were erased, so they are dropped.
    cleared_rows: usize,
}

impl Observer for Collector<'_> {
    type Output = ();

    fn after(&mut self, context: &mut Observation<'_>, operation: &Operation<'_>) {
        let terminal = context.terminal();
        let clears = matches!(
            operation,
            Operation::Function(Function::Ris | Function::Ed(EdScope::All))
        );
        if clears && terminal.active_screen_kind() == ScreenKind::Primary {
            self.cleared_rows = terminal.screen().all_rows().count() - terminal.size().1;
            self.lines.finish_line(&mut self.update.scrolled_off);
            self.update.was_cleared = true;
        }
    }

    fn evicted(&mut self, _: &mut Observation<'_>, row: &Row) {
        match self.cleared_rows.checked_sub(1) {
            Some(left) => self.cleared_rows = left,
            None => self.lines.push(row, &mut self.update.scrolled_off),
        }
    }

    fn end(&mut self, _: &mut Observation<'_>) {}
}
