//! Finds the bytes that cleaning must look at, 64 at a time.

/// The first byte of U+0080 to U+00BF, among which are the control characters beyond ASCII.
pub const C1_LEAD: u8 = 0xc2;

const BLOCK: usize = u64::BITS as usize;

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

/// A bit for each byte. It has no short-circuits, so that the compiler tests many bytes at once.
#[inline]
fn bits_of(block: &[u8; BLOCK]) -> u64 {
    /// Multiplying by this gathers eight bytes, each 0 or 1, as the bits of the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        let is_low = (byte < b' ') & (byte != b'\n') & (byte != b'\t');
        *flag = u8::from(is_low | (byte == 0x7f) | (byte == C1_LEAD));
    }
    if flags.iter().fold(0, |any, flag| any | flag) == 0 {
        return 0;
    }
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56;
    let eights = flags.as_chunks().0.iter().rev();
    eights.fold(0, |bits, eight| bits << 8 | gathered(eight))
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
