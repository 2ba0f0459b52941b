//! Finds the long runs of base64's alphabet, which most text has few of.

use std::ops::Range;

use aioson_text::{skip, skip_back};

/// The search looks at blocks of this many bytes, each half over the last.
const BLOCK: usize = 16;
/// Any run this long covers a block, wherever the search starts.
const SHORTEST: usize = BLOCK + BLOCK / 2;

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
            let block = text[position..].first_chunk::<BLOCK>()?;
            if !block
                .iter()
                .fold(true, |all, &byte| all & is_run_byte(byte))
            {
                position += BLOCK / 2;
                continue;
            }
            let first = skip_back(text, position, position - start, is_run_byte);
            position = skip(text, position + BLOCK, is_run_byte);
            if position - first >= SHORTEST {
                return Some(first..position);
            }
        }
    })
}
