//! Bounds the work of checking one list, and ends it when the caller no longer waits.

use std::cell::Cell;

/// Each piece is a node of the tree, so this bounds memory.
const MOST_PIECES: usize = 250_000;
/// Parts overlap, as a command holds the text of its substitutions, so this bounds time.
const MOST_MEBIBYTES: usize = 256;

/// Why a check ended without an answer.
#[derive(Debug)]
pub enum Stop {
    Cancelled,
    /// With the limit that was passed, as a reason.
    TooMuch(String),
}

pub struct Budget<'a> {
    pieces: Cell<usize>,
    bytes: Cell<usize>,
    is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self {
            pieces: Cell::new(0),
            bytes: Cell::new(0),
            is_cancelled,
        }
    }

    /// Counts a command, a run of text or an expansion.
    pub fn spend_piece(&self) -> Result<(), Stop> {
        self.pieces.set(self.pieces.get() + 1);
        if self.pieces.get() > MOST_PIECES {
            let reason = format!("it has more than {MOST_PIECES} commands, words and expansions");
            return Err(Stop::TooMuch(reason));
        }
        self.go_on()
    }

    /// Counts text that is copied or searched.
    pub fn spend_text(&self, text: &str) -> Result<(), Stop> {
        self.bytes.set(self.bytes.get() + text.len());
        if self.bytes.get() > MOST_MEBIBYTES << 20 {
            let reason = format!("its parts come to more than {MOST_MEBIBYTES} MiB");
            return Err(Stop::TooMuch(reason));
        }
        self.go_on()
    }

    pub fn go_on(&self) -> Result<(), Stop> {
        if (self.is_cancelled)() {
            return Err(Stop::Cancelled);
        }
        Ok(())
    }
}
