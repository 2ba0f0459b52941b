//! Redacts a JavaScript string, a long one on two threads.
//!
//! Each block of the string is halved at a line's end. The second half is redacted at the same time as
//! the first, from a guess at what the stream will remember between them. The result is kept only if the
//! guess turns out right, so it is always that of one thread. A guess is wrong mostly when the first
//! half teaches a new value.

mod parts;
#[cfg(test)]
mod tests;

use std::ops::{Deref, Range};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

pub use self::parts::Part;
use self::parts::{Parts, append_as_utf8, whole_characters};
use crate::rules::Rules;
use crate::stream::Redactor;

/// How many units are read at a time. With more, fewer threads start, but more guesses are wrong.
const BLOCK: usize = 384 * 1024;
/// Fewer units are done sooner than a thread starts.
const FEWEST_TO_SHARE: usize = 128 * 1024;
/// The guess is made from the lines within this many units before the second half.
const RUN_UP: usize = 2048;
const NEWLINE: u16 = b'\n' as u16;

/// How the calling thread has spent its time while it had a helper. On a busy machine it waits for a
/// half longer than the half would take it, and then goes on alone.
#[derive(Default)]
struct Balance {
    worked: Duration,
    waited: Duration,
}

/// The parts of the redacted text, or `None` if there is nothing to mask. `read` gives a range of the
/// text's `length` units, so that the whole is never copied at once.
pub fn redact_utf16<Units: Deref<Target = [u16]>, Error>(
    rules: Arc<Rules>,
    length: usize,
    read: impl Fn(Range<usize>) -> Result<Units, Error>,
) -> Result<Option<Vec<Part>>, Error> {
    static HAS_TWO_CORES: LazyLock<bool> =
        LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

    let mut parts = Parts::new(Redactor::new(rules), 0);
    let mut balance = Balance::default();
    while parts.position < length {
        let end = length.min(parts.position + BLOCK);
        let units = read(parts.position..end)?;
        let block = if end < length {
            whole_characters(&units)
        } else {
            &units
        };
        match halves(block) {
            Some((first, second)) if *HAS_TWO_CORES && balance.waited <= balance.worked => {
                push_both(&mut parts, first, second, &mut balance);
            }
            _ => parts.push(block),
        }
    }
    Ok(parts.finish())
}

/// `None` if the block is too short to share, or has no line's end in its second quarter.
fn halves(block: &[u16]) -> Option<(&[u16], &[u16])> {
    if block.len() < FEWEST_TO_SHARE {
        return None;
    }
    let (quarter, middle) = (block.len() / 4, block.len() / 2);
    let newline = block[quarter..middle]
        .iter()
        .rposition(|&unit| unit == NEWLINE)?;
    Some(block.split_at(quarter + newline + 1))
}

/// Takes `first`, and also `second` if a thread could be started and the guess was right.
fn push_both(parts: &mut Parts, first: &[u16], second: &[u16], balance: &mut Balance) {
    let guess = parts.redactor.guess_after(&last_lines(first));
    let mut next = Parts::new(guess.clone(), parts.position + first.len());
    let began = Instant::now();
    let mut worked = Duration::ZERO;
    let is_done = thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, || next.push(second));
        let started = Instant::now();
        parts.push(first);
        worked = started.elapsed();
        helper.is_ok_and(|helper| helper.join().is_ok())
    });
    balance.worked += worked;
    balance.waited += began.elapsed().saturating_sub(worked);
    if is_done && parts.redactor.agrees_with(&guess) {
        parts.append(next);
    }
}

fn last_lines(units: &[u16]) -> Vec<u8> {
    let near = &units[units.len().saturating_sub(RUN_UP)..];
    let newline = near.iter().position(|&unit| unit == NEWLINE);
    let mut lines = Vec::new();
    append_as_utf8(&mut lines, &near[newline.map_or(0, |at| at + 1)..]);
    lines
}
