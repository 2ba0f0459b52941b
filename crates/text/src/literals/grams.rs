//! A table of the *grams*, runs of four bytes, that a literal can contain. It answers "maybe" or "no".
//!
//! A gram's hash chooses a word of the table, and two bits in that word. With one bit, redaction's
//! triggers would fill a thirtieth of the table, and so stop the search by chance on every line.

/// A table shares the fastest cache with the text and with other tables, so it is no larger than its
/// grams need, and at most 32 KiB.
const WORDS_PER_GRAM: usize = 2;
const FEWEST_WORDS: usize = 256;
const MOST_WORDS: usize = 1 << (32 - WORD_SHIFT);
/// The top of a hash chooses the word, and the two groups of five bits below that choose its bits.
pub const WORD_SHIFT: u32 = 19;
pub const BIT_SHIFTS: [u32; 2] = [14, 9];
/// The bits of a gram that are hashed. They ignore case, and tell letters from digits and blanks.
pub const FINE_BITS: u32 = 0x5f5f_5f5f;
/// An outer byte may be unknown, and is then entered with each value. With these bits that takes half the
/// room, but `j` cannot be told from a line feed there.
pub const COARSE_BITS: u32 = 0x1f5f_5f1f;
/// 2^32 divided by the golden ratio, which spreads similar grams far apart.
pub const MULTIPLIER: u32 = 0x9e37_79b1;
/// How many grams are looked up together: one for each bit of a mask.
pub const BLOCK_GRAMS: usize = 32;

pub struct Grams {
    pub hashed_bits: u32,
    /// Their number is a power of two.
    words: Box<[u32]>,
}

impl Grams {
    pub fn of(grams: &[u32], hashed_bits: u32) -> Self {
        let words = (WORDS_PER_GRAM * grams.len()).clamp(FEWEST_WORDS, MOST_WORDS);
        let mut this = Self {
            hashed_bits,
            words: vec![0; words.next_power_of_two()].into(),
        };
        for &gram in grams {
            let (word, bits) = this.place(gram);
            this.words[word] |= bits;
        }
        this
    }

    #[cfg(target_arch = "x86_64")]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    #[inline]
    fn may_have(&self, gram: u32) -> bool {
        let (word, bits) = self.place(gram);
        self.words[word] & bits == bits
    }

    #[inline]
    fn place(&self, gram: u32) -> (usize, u32) {
        let hash = (gram & self.hashed_bits).wrapping_mul(MULTIPLIER);
        let [first, second] = BIT_SHIFTS.map(|shift| 1 << ((hash >> shift) % 32));
        (
            (hash >> WORD_SHIFT) as usize & (self.words.len() - 1),
            first | second,
        )
    }

    /// A bit for each of the grams at `0`, `STRIDE`, `2 * STRIDE` and so on, set if the table may have it.
    #[inline]
    pub fn look_up_block<const STRIDE: usize>(&self, block: &[u8]) -> u32 {
        let block = &block[..BLOCK_GRAMS * STRIDE + 4];
        let mut hits = 0;
        for step in (0..BLOCK_GRAMS).rev() {
            let at = step * STRIDE;
            let gram = u32::from_le_bytes([block[at], block[at + 1], block[at + 2], block[at + 3]]);
            hits = hits * 2 + u32::from(self.may_have(gram));
        }
        hits
    }
}
