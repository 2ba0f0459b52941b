//! Tells in a few nanoseconds, by a hash of its two ends, whether a line looks like one that came lately.

use std::ops::Range;

/// The table has 2 to this power entries.
const TABLE_BITS: u32 = 12;
/// How many bytes at a line's start are looked at, and at its end.
const START: usize = 8;
const END: usize = 4;

#[derive(Clone)]
pub struct Fingerprints(Box<[u64; 1 << TABLE_BITS]>);

impl Fingerprints {
    pub fn new() -> Self {
        Self(Box::new([0; 1 << TABLE_BITS]))
    }

    /// Whether `line`, in `text`, starts or ends unlike recent ones, digits apart. It is then recent.
    #[inline]
    pub fn is_new(&mut self, text: &[u8], line: Range<usize>) -> bool {
        /// 2⁶⁴ over the golden ratio, which spreads similar inputs well.
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let start = load(text, line.start, line.len().min(START));
        let length = line.len().min(END);
        let end = load(text, line.end - length, length);
        let hash = (start.wrapping_mul(MULTIPLIER).rotate_left(32) ^ end).wrapping_mul(MULTIPLIER);
        let slot = &mut self.0[(hash >> (u64::BITS - TABLE_BITS)) as usize];
        std::mem::replace(slot, hash) != hash
    }
}

/// Up to eight bytes, in which all digits are alike.
#[inline]
fn load(text: &[u8], start: usize, length: usize) -> u64 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let bytes = text[start..]
        .first_chunk()
        .map_or(0, |bytes| u64::from_le_bytes(*bytes));
    let bytes = bytes & !u64::MAX.unbounded_shl(8 * length as u32);
    // `0` to `?` are the bytes with bits 4 and 5 but not bit 6. Their low four bits are cleared.
    let digits = (bytes >> 4) & (bytes >> 5) & !(bytes >> 6) & ONES;
    bytes & !(digits * 0x0f)
}
