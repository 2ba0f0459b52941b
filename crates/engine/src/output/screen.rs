//! What a person would see of a terminal's output. A row is decided when it scrolls off the top.

mod work;

use std::fmt::Write;
use std::sync::Arc;

use aioson_redact::Rules;
use avt::ansi::{EdScope, Function};
use avt::{Observation, Observer, Parser, Row, ScreenKind, Terminal};
use unicode_width::UnicodeWidthChar;

use super::lines::{Lines, PADDING, written_width};
use crate::spec::TerminalSize;

/// Some programs ask these, and wait for the terminal's reply.
const WHERE_IS_THE_CURSOR: &str = "\x1b[6n";
const WHAT_ARE_YOU: [&str; 2] = ["\x1b[c", "\x1b[0c"];
const A_VT102: &str = "\x1b[?6c";
/// A program that asks and never reads must not make replies pile up without end.
const MOST_BYTES_REPLIED: usize = 1024 * 1024;

pub struct Screen {
    terminal: Terminal,
    parser: Parser,
    decoder: encoding_rs::Decoder,
    lines: Lines,
    /// The start of a question whose end has not come.
    unfinished: String,
    replies: String,
    bytes_replied: usize,
    /// How many sequences were not played because they would have taken too long.
    skipped: u64,
}

/// One thing that output asks of the terminal.
enum Step<'a> {
    Play(Function<'a>),
    TellCursor,
    TellModel,
}

/// What some output did to the screen.
#[derive(Default)]
pub struct Update {
    pub scrolled_off: String,
    pub was_cleared: bool,
    /// Some of its bytes were not UTF-8.
    pub has_replaced_bytes: bool,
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
            parser: Parser::new(),
            decoder: encoding_rs::UTF_8.new_decoder_without_bom_handling(),
            lines: Lines::new(rules),
            unfinished: String::new(),
            replies: String::new(),
            bytes_replied: 0,
            skipped: 0,
        }
    }

    /// For secrets that have become known since it was made.
    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        self.lines.set_rules(rules);
    }

    pub fn push(&mut self, bytes: &[u8]) -> Update {
        let mut text = std::mem::take(&mut self.unfinished);
        text.reserve(
            self.decoder
                .max_utf8_buffer_length(bytes.len())
                .unwrap_or(0),
        );
        let (.., has_replaced_bytes) = self.decoder.decode_to_string(bytes, &mut text, false);
        if let Some(start) = text
            .rfind('\x1b')
            .filter(|&start| begins_a_question(&text[start..]))
        {
            self.unfinished = text.split_off(start);
        }

        let mut steps = self.parse(&text);
        self.skip_excess_work(&mut steps);
        let mut update = Update {
            has_replaced_bytes,
            ..Update::default()
        };
        for step in steps {
            match step {
                Step::Play(Function::Print(text)) => self.print(&text, &mut update),
                Step::Play(function) => self.play(function, &mut update),
                Step::TellCursor => self.reply(&self.cursor_report()),
                Step::TellModel => self.reply(A_VT102),
            }
        }
        update
    }

    fn parse<'a>(&mut self, text: &'a str) -> Vec<Step<'a>> {
        let (mut steps, mut start) = (Vec::new(), 0);
        // The parser ignores questions, so each sequence starts a piece that is checked for one.
        let sequences = text.match_indices('\x1b').map(|(at, _)| at);
        for end in sequences.chain([text.len()]) {
            let piece = &text[start..end];
            if piece.starts_with(WHERE_IS_THE_CURSOR) {
                steps.push(Step::TellCursor);
            } else if WHAT_ARE_YOU.iter().any(|form| piece.starts_with(form)) {
                steps.push(Step::TellModel);
            }
            steps.extend(self.parser.feed(piece).map(Step::Play));
            start = end;
        }
        steps
    }

    /// The earliest costly sequences go, since the later ones decide what the screen ends up showing.
    fn skip_excess_work(&mut self, steps: &mut Vec<Step>) {
        let size = self.terminal.size();
        let cost = |step: &Step| match step {
            Step::Play(function) => work::of(function, size),
            _ => 0,
        };
        let total: u64 = steps.iter().map(cost).sum();
        let mut excess = total.saturating_sub(work::MOST_PER_CHUNK);
        steps.retain(|step| {
            let is_skipped = excess > 0 && cost(step) > 0;
            excess = excess.saturating_sub(cost(step));
            self.skipped += u64::from(is_skipped);
            !is_skipped
        });
    }

    /// A wide character that finds one free column goes to the next row. That column gets padding,
    /// which can later be told from a real space.
    fn print(&mut self, mut text: &str, update: &mut Update) {
        let is_wide = |&(_, char): &(usize, char)| !char.is_ascii() && char.width() == Some(2);
        while let Some((at, wide)) = text.char_indices().find(is_wide) {
            let (narrow, rest) = text.split_at(at);
            let (wide, rest) = rest.split_at(wide.len_utf8());
            self.play(Function::Print(narrow.into()), update);
            if self.terminal.cursor().col + 1 == self.terminal.size().0 {
                self.play(Function::Print(PADDING.to_string().into()), update);
            }
            self.play(Function::Print(wide.into()), update);
            text = rest;
        }
        self.play(Function::Print(text.into()), update);
    }

    /// One function at a time, because the model holds the rows that scroll off until a call ends.
    fn play(&mut self, function: Function, update: &mut Update) {
        let is_primary = self.terminal.active_screen_kind() == ScreenKind::Primary;
        if function == Function::Ris || (function == Function::Ed(EdScope::All) && is_primary) {
            // The model clears the screen by scrolling it off. Those rows were erased, so they are dropped.
            self.terminal.execute(function);
            self.lines.finish_line(&mut update.scrolled_off);
            update.was_cleared = true;
        } else {
            let collector = Collector {
                lines: &mut self.lines,
                scrolled_off: &mut update.scrolled_off,
            };
            self.terminal.execute_with(function, collector);
        }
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
        if self.skipped > 0 {
            lines.finish_line(&mut text);
            let _ = writeln!(
                text,
                "[... {} terminal sequences skipped, as they came faster than they could be drawn ...]",
                self.skipped
            );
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

    fn cursor_report(&self) -> String {
        let (cursor, (columns, _)) = (self.terminal.cursor(), self.terminal.size());
        format!("\x1b[{};{}R", cursor.row + 1, columns.min(cursor.col + 1))
    }

    fn reply(&mut self, text: &str) {
        if self.bytes_replied <= MOST_BYTES_REPLIED {
            self.replies.push_str(text);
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
    let last_written = rows.iter().rposition(|row| written_width(row.cells()) > 0);
    rows.truncate(last_written.map_or(0, |last| last + 1).max(at_least));
    rows
}

/// Takes the rows that scroll off the top.
struct Collector<'a> {
    lines: &'a mut Lines,
    scrolled_off: &'a mut String,
}

impl Observer for Collector<'_> {
    type Output = ();

    fn evicted(&mut self, _: &mut Observation<'_>, row: &Row) {
        self.lines.push(row, self.scrolled_off);
    }

    fn end(&mut self, _: &mut Observation<'_>) {}
}
