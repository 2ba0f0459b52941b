//! A table of the *grams*, runs of four bytes, that a literal can contain. It answers "maybe" or "no".

/// It has 2^18 bits: sparse enough that few hits are chance, and at 32 KiB it stays in the fastest cache.
pub const HASH_BITS: u32 = 18;
pub const WORDS: usize = 1 << (HASH_BITS - 5);
/// Five bits of each byte are hashed. That ignores case, and leaves an unknown byte only 32 values.
pub const HASHED_BITS: u32 = 0x1f1f_1f1f;
/// 2^32 divided by the golden ratio, which spreads similar grams far apart.
pub const MULTIPLIER: u32 = 0x9e37_79b1;
/// How many grams are looked up together: one for each bit of a mask.
pub const BLOCK_GRAMS: usize = 32;

pub struct Grams(pub Box<[u32; WORDS]>);

impl Grams {
    pub fn new() -> Self {
        Self(Box::new([0; WORDS]))
    }

    pub fn insert(&mut self, gram: u32) {
        let hash = hash(gram);
        self.0[hash as usize / 32] |= 1 << (hash % 32);
    }

    #[inline]
    pub fn may_have(&self, gram: u32) -> bool {
        let hash = hash(gram);
        self.0[hash as usize / 32] >> (hash % 32) & 1 == 1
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

#[inline]
fn hash(gram: u32) -> u32 {
    (gram & HASHED_BITS).wrapping_mul(MULTIPLIER) >> (32 - HASH_BITS)
}
