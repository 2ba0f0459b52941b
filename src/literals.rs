//! Finds where any of many short literals may start, at gigabytes per second.
//!
//! Only every `stride`-th position is looked at: a few bytes there are hashed into a table in which each
//! literal is entered once per offset. Hits gather in a bit mask without branching, and only they are
//! compared with the literals.

const TABLE_BITS: u32 = 15;
/// Setting this bit folds ASCII case. It also folds some punctuation, which callers sort out.
const FOLD: u64 = u64::from_ne_bytes([0x20; 8]);
const END: u32 = u32::MAX;

pub struct Literals {
    stride: usize,
    /// Keeps the three or four bytes that are hashed.
    gram_mask: u32,
    table: Box<[u8; 1 << TABLE_BITS]>,
    /// The first entry for each hash. Its length is a power of two.
    buckets: Vec<u32>,
    entries: Vec<Entry>,
}

struct Entry {
    /// The literal's first eight bytes, folded, and which of them it has.
    head: u64,
    mask: u64,
    literal: u32,
    /// How far into the literal the hashed bytes are.
    offset: u32,
    next: u32,
}

impl Literals {
    /// Each literal has at least three bytes. One of just three is found only before ASCII or the end.
    pub fn new(literals: &[&[u8]]) -> Self {
        let shortest = literals.iter().map(|literal| literal.len()).min().unwrap_or(8).clamp(4, 8);
        let gram = if shortest >= 6 { 4 } else { 3 };
        let stride = shortest - gram + 1;
        let mut this = Self {
            stride,
            gram_mask: u32::MAX >> (32 - 8 * gram),
            table: Box::new([0; _]),
            buckets: vec![END; (literals.len() * stride * 4).next_power_of_two()],
            entries: Vec::with_capacity(literals.len() * stride),
        };
        for (index, literal) in literals.iter().enumerate() {
            let mask = u64::MAX >> (64 - 8 * literal.len().min(8));
            let head = folded(literal, 0) & mask;
            for offset in 0..stride {
                let followers = if offset + gram > literal.len() { 0..128 } else { 0x20..0x21 };
                for follower in followers.filter(|follower| follower & 0x20 != 0) {
                    let hash = this.hash(folded(literal, offset) as u32 | follower << 16);
                    this.enter(
                        hash,
                        Entry { head, mask, literal: index as u32, offset: offset as u32, next: END },
                    );
                }
            }
        }
        this
    }

    fn enter(&mut self, hash: u32, entry: Entry) {
        self.table[slot(hash)] = 1;
        let bucket = self.bucket(hash);
        let next = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as u32);
        self.entries.push(Entry { next, ..entry });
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
        found.sort_unstable();
        found.dedup();
        found
    }

    fn sweep<const STRIDE: usize>(&self, text: &[u8], found: &mut Vec<(usize, usize)>) {
        let mut start = 0;
        while let Some(block) = text.get(start..start + 64 * STRIDE + 4) {
            let mut hits = 0u64;
            for step in (0..64).rev() {
                let at = step * STRIDE;
                let gram = u32::from_le_bytes([block[at], block[at + 1], block[at + 2], block[at + 3]]);
                hits = hits * 2 + u64::from(self.table[slot(self.hash(gram))]);
            }
            while hits != 0 {
                self.compare(text, start + hits.trailing_zeros() as usize * STRIDE, found);
                hits &= hits - 1;
            }
            start += 64 * STRIDE;
        }
        (start..text.len()).step_by(STRIDE).for_each(|position| self.compare(text, position, found));
    }

    fn compare(&self, text: &[u8], position: usize, found: &mut Vec<(usize, usize)>) {
        let mut next = self.buckets[self.bucket(self.hash(folded(text, position) as u32))];
        while let Some(entry) = self.entries.get(next as usize) {
            if let Some(start) = position.checked_sub(entry.offset as usize)
                && folded(text, start) & entry.mask == entry.head
            {
                found.push((start, entry.literal as usize));
            }
            next = entry.next;
        }
    }

    fn hash(&self, gram: u32) -> u32 {
        ((gram | FOLD as u32) & self.gram_mask).wrapping_mul(0x9e37_79b1)
    }

    fn bucket(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }
}

fn slot(hash: u32) -> usize {
    (hash >> (32 - TABLE_BITS)) as usize
}

/// Eight bytes from `position`, padded past the end.
fn folded(text: &[u8], position: usize) -> u64 {
    let rest = &text[position..];
    let bytes =
        rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *rest.get(at).unwrap_or(&0)));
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
