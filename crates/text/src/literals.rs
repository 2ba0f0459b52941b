//! Finds where any of many short literals may start, at gigabytes per second.
//!
//! Only every `stride`-th position is looked at. The four bytes there are hashed to one bit of a table, in
//! which each literal is entered once for each way that it could lie across them. Hits gather in a mask
//! without branching, and only around them is the text compared with the literals.

/// The table has 2^19 bits: sparse enough that few hits are chance, and small enough to stay in cache.
const TABLE_WORDS: usize = 1 << 13;
/// Five bits of each byte are hashed. That ignores case, and leaves an unknown byte only 32 values.
const HASHED_BITS: u32 = 0x1f1f_1f1f;
/// Setting this bit folds ASCII case. It also folds some punctuation, which callers sort out.
const FOLD: u64 = u64::from_ne_bytes([0x20; 8]);
const END: u32 = u32::MAX;

pub struct Literals {
    stride: usize,
    table: Box<[u64; TABLE_WORDS]>,
    /// Keeps as many bytes as the shortest literal has.
    key_mask: u64,
    /// The first of the literals that start alike.
    buckets: Vec<u32>,
    heads: Vec<Head>,
}

/// A literal's first eight bytes, folded.
struct Head {
    bytes: u64,
    /// Which of the eight it has.
    mask: u64,
    /// The next literal in its bucket.
    next: u32,
}

impl Literals {
    /// Each literal has at least three bytes.
    pub fn new(literals: &[&[u8]]) -> Self {
        let shortest = literals
            .iter()
            .map(|literal| literal.len())
            .min()
            .unwrap_or(8)
            .min(8);
        let mut this = Self {
            stride: shortest.max(5) - 3,
            table: Box::new([0; _]),
            key_mask: first_bytes(shortest),
            buckets: vec![END; 8 * literals.len() + 1],
            heads: Vec::with_capacity(literals.len()),
        };
        for literal in literals {
            let (bytes, mask) = (folded(literal, 0), first_bytes(literal.len()));
            let bucket = this.bucket(bytes);
            let next = std::mem::replace(&mut this.buckets[bucket], this.heads.len() as u32);
            this.heads.push(Head {
                bytes: bytes & mask,
                mask,
                next,
            });
            this.enter(literal);
        }
        this
    }

    fn enter(&mut self, literal: &[u8]) {
        let gram = |offset: usize| folded(literal, offset) as u32;
        let mut set = |gram: u32| {
            let (word, bit) = place(gram);
            self.table[word] |= 1 << (bit % 64);
        };
        if literal.len() >= 5 {
            return (0..self.stride).for_each(|offset| set(gram(offset)));
        }
        // A short literal shares the four bytes with whatever is before it or after it.
        for unknown in 0..32 {
            set(gram(0) << 8 | unknown);
            set(gram(0) | if literal.len() == 3 { unknown << 24 } else { 0 });
        }
    }

    /// Each `(position, index of the literal)` where a literal's first eight bytes match but for case,
    /// in order. The caller compares the rest.
    pub fn candidates(&self, text: &[u8]) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        match self.stride {
            2 => self.sweep::<2>(text, &mut found),
            3 => self.sweep::<3>(text, &mut found),
            4 => self.sweep::<4>(text, &mut found),
            _ => self.sweep::<5>(text, &mut found),
        }
        found
    }

    fn sweep<const STRIDE: usize>(&self, text: &[u8], found: &mut Vec<(usize, usize)>) {
        let (mut start, mut compared) = (0, 0);
        while let Some(block) = text.get(start..start + 32 * STRIDE + 4) {
            let mut hits = 0;
            for step in (0..32).rev() {
                let at = step * STRIDE;
                let gram =
                    u32::from_le_bytes([block[at], block[at + 1], block[at + 2], block[at + 3]]);
                hits = hits * 2 + self.bit(gram);
            }
            while hits != 0 {
                let hit = start + hits.trailing_zeros() as usize * STRIDE;
                hits &= hits - 1;
                // A literal is entered at neighbouring offsets, so one that is really here hits twice.
                let around = folded(text, hit.saturating_sub(1));
                if hit == 0 || self.bit(around as u32) | self.bit((around >> 16) as u32) != 0 {
                    let first = compared.max(hit.saturating_sub(STRIDE - 1));
                    compared = hit + 2;
                    (first..compared).for_each(|position| self.compare(text, position, found));
                }
            }
            start += 32 * STRIDE;
        }
        (compared.max(start.saturating_sub(STRIDE))..text.len())
            .for_each(|position| self.compare(text, position, found));
    }

    /// 1 if a literal may lie across these four bytes, else 0.
    fn bit(&self, gram: u32) -> u64 {
        let (word, bit) = place(gram);
        self.table[word].wrapping_shr(bit) & 1
    }

    #[inline]
    fn compare(&self, text: &[u8], position: usize, found: &mut Vec<(usize, usize)>) {
        let bytes = folded(text, position);
        let (mut index, first) = (self.buckets[self.bucket(bytes)] as usize, found.len());
        while let Some(head) = self.heads.get(index) {
            if bytes & head.mask == head.bytes {
                // A bucket runs from its last literal to its first.
                found.insert(first, (position, index));
            }
            index = head.next as usize;
        }
    }

    fn bucket(&self, bytes: u64) -> usize {
        let hash = (bytes & self.key_mask).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((hash * self.buckets.len() as u64) >> 32) as usize
    }
}

/// Which word of the table stands for four bytes, and modulo 64, which bit of it.
fn place(gram: u32) -> (usize, u32) {
    let hash = (gram & HASHED_BITS).wrapping_mul(0x9e37_79b1) >> 13;
    ((hash >> 6) as usize, hash)
}

fn first_bytes(count: usize) -> u64 {
    u64::MAX >> (64 - 8 * count.min(8))
}

/// Eight bytes from `position`, padded past the end.
fn folded(text: &[u8], position: usize) -> u64 {
    let rest = &text[position..];
    let bytes = rest
        .first_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|at| *rest.get(at).unwrap_or(&0)));
    u64::from_le_bytes(bytes) | FOLD
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn finds_what_a_plain_search_finds(
            literals in (3..9usize).prop_flat_map(|shortest| {
                prop::collection::vec(prop::string::string_regex(&format!("[ab]{{{shortest},8}}")).unwrap(), 1..6)
            }),
            text in "[abAB]{0,700}",
        ) {
            let literals: Vec<&[u8]> = literals.iter().map(String::as_bytes).collect();
            let lower = text.to_lowercase().into_bytes();
            let pairs = (0..text.len()).flat_map(|at| (0..literals.len()).map(move |index| (at, index)));
            let expected: Vec<_> = pairs.filter(|&(at, index)| lower[at..].starts_with(literals[index])).collect();
            prop_assert_eq!(Literals::new(&literals).candidates(text.as_bytes()), expected);
        }
    }
}
