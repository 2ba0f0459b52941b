//! What a terminal sequence can cost, counted in cells written.
//!
//! Text and most sequences touch one row at most, so their work follows their bytes. A few do not:
//! the four bytes of `ESC[2J` clear a million cells on the largest screen, and `ESC[65535b` prints
//! 65,535 characters. A chunk of those would keep a job busy for seconds after its timeout.

use avt::ansi::{DecMode, Function};

/// What the costly sequences in one chunk of output may take together, which is some 30 ms. It pays
/// for 1,600 clearings of the default screen, or 8 of the largest.
pub const MOST_PER_CHUNK: u64 = 8_000_000;

/// Making a screen anew, or turning its rows into text, takes so many times as long as clearing it.
const REBUILDING: u64 = 4;
/// A repeated character is also redacted and summarized.
const LEAST_PER_CHARACTER: u64 = 16;
/// It can also shift its row and scroll the others. So many of those moves take as long as a cell.
const MOVES_PER_CELL: u64 = 20;

/// The most that `function` can cost on a screen of this size, or 0 if it touches one row at most.
pub fn of(function: &Function, (columns, rows): (usize, usize)) -> u64 {
    let (columns, rows) = (columns as u64, rows as u64);
    let opens_screen = |mode: &DecMode| {
        matches!(
            mode,
            DecMode::AltScreenBuffer | DecMode::SaveCursorAltScreenBuffer
        )
    };
    match function {
        Function::Ed(_) => columns * rows,
        Function::Ris | Function::Decaln => REBUILDING * columns * rows,
        Function::Decset(modes) if modes.as_slice().iter().any(opens_screen) => {
            REBUILDING * columns * rows
        }
        Function::Il(count) | Function::Dl(count) | Function::Su(count) | Function::Sd(count)
            if *count > 1 =>
        {
            REBUILDING * columns * rows.min(u64::from(*count))
        }
        Function::Rep(count) => {
            u64::from(*count) * LEAST_PER_CHARACTER.max((columns + rows) / MOVES_PER_CELL)
        }
        _ => 0,
    }
}
