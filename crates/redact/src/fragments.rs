//! Masks what is left of a secret after a terminal has broken it up.
//!
//! Text is drawn over half of a token, an editor puts a line number in the middle of one, a pager
//! shows a key without its fence. No rule knows such a piece. So the pieces of the known values, and
//! of every secret in the bytes as they were written, are looked for in what the rules have left.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use aioson_text::escape::{self, ESC, Parsed};
use aioson_text::{contains, floor_char, is_continuation, skip};

use crate::masks::write_mask_for;
use crate::rules::Rules;
use crate::shape::{has_both_cases, is_base64};
use crate::visible::Visible;
use crate::window::{Memory, Window};

/// A shorter piece is too likely in other text, and gives little away.
const PIECE: usize = 6;
/// Enough for the most secrets that a caller may list.
const MOST_PIECES: usize = 1 << 20;
/// A longer line is searched for secrets in parts.
const LONGEST_LINE: usize = 8 * 1024;
/// Once a private key has been written, base64 of this length is taken for one of its rows.
const KEY_ROW: usize = 60;
const BACKSPACE: u8 = 0x08;

pub struct Fragments {
    rules: Arc<Rules>,
    /// For each piece, whether it is enough by itself. The others only lengthen a mask.
    pieces: HashMap<[u8; PIECE], bool>,
    /// What has been written since the last line break, or since the cursor last went back.
    line: Vec<u8>,
    has_seen_key: bool,
}

impl Fragments {
    pub fn new(rules: Arc<Rules>) -> Self {
        let mut this = Self {
            rules: Arc::clone(&rules),
            pieces: HashMap::new(),
            line: Vec::new(),
            has_seen_key: false,
        };
        this.set_rules(rules);
        this
    }

    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        for value in rules.known_values() {
            self.add(value, false);
        }
        self.rules = rules;
    }

    /// Takes in a program's output, before the terminal has done anything with it.
    pub fn note_written(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            // A CR can be told from a CRLF only by what follows it.
            if self.line.ends_with(b"\r") && !matches!(byte, b'\r' | b'\n') {
                self.end_line(true);
            }
            self.line.push(byte);
            if byte == b'\n' || self.line.len() == LONGEST_LINE {
                self.end_line(false);
            } else if byte == BACKSPACE || ends_by_moving_back(&self.line) {
                self.end_line(true);
            }
        }
    }

    /// Masks `text` from `start` on, and returns how many masks that took.
    pub fn mask(&self, text: &mut Vec<u8>, start: usize) -> u64 {
        let mut found = self.runs_of_pieces(&text[start..]);
        if self.has_seen_key {
            found.extend(key_rows(&text[start..]));
            found.sort_by_key(|run| run.start);
        }
        if found.is_empty() {
            return 0;
        }
        let plain = text.split_off(start);
        found.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = earlier.end.max(if touches { later.end } else { 0 });
            touches
        });
        let mut copied = 0;
        for run in &found {
            text.extend_from_slice(&plain[copied..run.start]);
            write_mask_for(&plain[run.clone()], self.rules.names(), text);
            copied = run.end;
        }
        text.extend_from_slice(&plain[copied..]);
        found.len() as u64
    }

    fn end_line(&mut self, may_be_drawn_over: bool) {
        let mut line = std::mem::take(&mut self.line);
        line.pop_if(|last| *last == BACKSPACE);
        let visible = Visible::of(&line);
        self.has_seen_key |= contains(&visible.text, "PRIVATE KEY-");
        let rules = Arc::clone(&self.rules);
        for finding in Window::scan(&rules, &visible, 0, true, &Memory::default()).findings() {
            self.add(&Visible::of(&line[finding.secret]).text, may_be_drawn_over);
        }
    }

    /// Unless `every_piece_counts`, only the random-looking ones do: the `acme_prod` of
    /// `acme_prod_7Kq2xV9m` is also an ordinary name.
    fn add(&mut self, secret: &[u8], every_piece_counts: bool) {
        for piece in secret.windows(PIECE).filter_map(<[u8]>::first_chunk) {
            if self.pieces.len() < MOST_PIECES {
                *self.pieces.entry(*piece).or_default() |=
                    every_piece_counts || looks_random(piece);
            }
        }
    }

    fn runs_of_pieces(&self, text: &[u8]) -> Vec<Range<usize>> {
        if self.pieces.is_empty() {
            return Vec::new();
        }
        let mut runs: Vec<(Range<usize>, bool)> = Vec::new();
        for (start, piece) in text.windows(PIECE).enumerate() {
            let Some(&is_enough) = self.pieces.get(piece) else {
                continue;
            };
            match runs.last_mut().filter(|(run, _)| start <= run.end) {
                Some((run, has_enough)) => {
                    (run.end, *has_enough) = (start + PIECE, *has_enough || is_enough)
                }
                None => runs.push((start..start + PIECE, is_enough)),
            }
        }
        let whole_characters =
            |run: Range<usize>| floor_char(text, run.start)..skip(text, run.end, is_continuation);
        runs.into_iter()
            .filter(|(_, has_enough)| *has_enough)
            .map(|(run, _)| whole_characters(run))
            .collect()
    }
}

/// Letters and digits that change kind at least twice, as `q7Zr2m` does and `sha256` does not.
fn looks_random(piece: &[u8; PIECE]) -> bool {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let starts_word = |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
    let changes = piece
        .windows(2)
        .filter(|pair| kind(pair[0]) != kind(pair[1]) && !starts_word(pair));
    piece.iter().all(u8::is_ascii_alphanumeric) && changes.count() >= 2
}

/// Whether the line ends with a sequence that moves the cursor up, left or to a given place.
fn ends_by_moving_back(line: &[u8]) -> bool {
    const LONGEST_MOVE: usize = "\x1b[1000;1000H".len();
    if !matches!(line.last(), Some(b'A' | b'D' | b'F' | b'G' | b'H' | b'f')) {
        return false;
    }
    let end = &line[line.len().saturating_sub(LONGEST_MOVE)..];
    let sequence = memchr::memrchr(ESC, end).map(|start| &end[start..]);
    sequence.is_some_and(|sequence| matches!(escape::parse(sequence), Parsed::Sequence { length, .. } if length == sequence.len()))
}

fn key_rows(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = skip(text, end, |byte| !is_base64(byte));
        end = skip(text, start, is_base64);
        (start < end).then_some(start..end)
    });
    runs.filter(|run| run.len() >= KEY_ROW && has_both_cases(&text[run.clone()]))
}
