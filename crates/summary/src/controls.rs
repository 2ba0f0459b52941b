//! Finds the bytes that cleaning must look at, 64 at a time.

use aioson_text::classes::{BLOCK, bits_where};

/// The first byte of U+0080 to U+00BF, among which are the control characters beyond ASCII.
pub const C1_LEAD: u8 = 0xc2;

/// Where `text` has a control character other than a line feed or a tab, or [`C1_LEAD`], in order.
#[inline]
pub fn controls(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut starts = (0..text.len()).step_by(BLOCK);
    let (mut start, mut bits) = (0, 0_u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            start = starts.next()?;
            bits = match text[start..].first_chunk() {
                Some(block) => bits_of(block),
                None => bits_of(&padded(&text[start..])),
            };
        }
        let position = start + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(position)
    })
}

fn padded(text: &[u8]) -> [u8; BLOCK] {
    let mut block = [b' '; BLOCK];
    block[..text.len()].copy_from_slice(text);
    block
}

#[inline]
fn bits_of(block: &[u8; BLOCK]) -> u64 {
    bits_where(block, |byte| {
        let is_low = (byte < b' ') & (byte != b'\n') & (byte != b'\t');
        is_low | (byte == 0x7f) | (byte == C1_LEAD)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn finds_what_a_plain_search_finds(text in prop::collection::vec(any::<u8>(), 0..200)) {
            let is_wanted = |&at: &usize| match text[at] {
                b'\n' | b'\t' => false,
                byte => byte.is_ascii_control() || byte == C1_LEAD,
            };
            prop_assert!(controls(&text).eq((0..text.len()).filter(is_wanted)));
        }
    }
}
