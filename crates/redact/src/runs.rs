//! Finds the long runs of base64's alphabet, which most text has few of.

use std::ops::Range;

use aioson_text::{skip, skip_back};

/// The search classifies this many bytes at once, and looks for two halves in a row that are all of a run.
const BLOCK: usize = 16;
const HALF: usize = BLOCK / 2;
/// Any run this long covers two halves, wherever the search starts.
const SHORTEST: usize = BLOCK + HALF;

/// Padding counts too. This has no branches, so that a block is tested at once.
#[inline]
pub fn is_run_byte(byte: u8) -> bool {
    let is_letter = (byte | 0x20).wrapping_sub(b'a') <= b'z' - b'a';
    let is_slash_or_digit = byte.wrapping_sub(b'/') <= b'9' - b'/';
    is_letter | is_slash_or_digit | (byte == b'+') | (byte == b'=')
}

pub fn from(text: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut position = start;
    std::iter::from_fn(move || {
        loop {
            let inside = position + inside_next_run(&text[position..])?;
            let first = skip_back(text, inside, inside - start, is_run_byte);
            position = skip(text, inside, is_run_byte);
            if position - first >= SHORTEST {
                return Some(first..position);
            }
        }
    })
}

fn inside_next_run(text: &[u8]) -> Option<usize> {
    let (blocks, rest) = text.as_chunks::<BLOCK>();
    let mut follows_full_half = false;
    for (index, block) in blocks.iter().enumerate() {
        let flags = block.map(|byte| u8::from(is_run_byte(byte)));
        let [first, second] = [&flags[..HALF], &flags[HALF..]].map(|half| half == [1; HALF]);
        if first & (follows_full_half | second) {
            return Some(index * BLOCK);
        }
        follows_full_half = second;
    }
    (follows_full_half && rest.len() >= HALF).then_some(blocks.len() * BLOCK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_wherever_it_lies_if_it_is_long_enough() {
        for before in 0..2 * BLOCK {
            for after in 0..2 * BLOCK {
                for length in [SHORTEST - 1, SHORTEST, 3 * BLOCK] {
                    let text = [" ".repeat(before), "a".repeat(length), " ".repeat(after)].concat();
                    let expected = (length >= SHORTEST).then_some(before..before + length);
                    assert!(from(text.as_bytes(), 0).eq(expected), "{text:?}");
                }
            }
        }
    }
}
