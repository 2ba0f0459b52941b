//! Finds where any of many short literals may start, at gigabytes per second.
//!
//! Only every `stride`-th position is looked at. The four bytes there are looked up in a table, in which
//! each literal is entered once for each way that it could lie across them. Only around a hit is the
//! text compared with the literals.
//!
//! `aho-corasick` has a vector search only for up to 64 patterns, and redaction has hundreds.
//! `cargo bench -p aioson-text` compares the two.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod grams;

use self::grams::{BLOCK_GRAMS, Grams};

/// How many of a literal's bytes are compared.
const HEAD: usize = 8;
/// Setting this bit folds ASCII case. It also folds some punctuation, which callers sort out.
const FOLD: u64 = u64::from_ne_bytes([0x20; HEAD]);
const END: u32 = u32::MAX;
/// How many blocks are looked up before their hits are followed.
const BATCH: usize = 64;
/// How far past a block its lookup may read.
const OVERREACH: usize = 16;

pub struct Literals {
    stride: usize,
    grams: Grams,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<avx2::Avx2>,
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
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self {
                avx2: Some(avx2),
                ..Self::with_stride_up_to(avx2::LONGEST_STRIDE, literals)
            };
        }
        Self::portable(literals)
    }

    /// As [`Self::new`], whatever the processor can do.
    pub fn portable(literals: &[&[u8]]) -> Self {
        Self::with_stride_up_to(HEAD - 3, literals)
    }

    fn with_stride_up_to(longest_stride: usize, literals: &[&[u8]]) -> Self {
        let shortest = literals
            .iter()
            .map(|literal| literal.len())
            .min()
            .unwrap_or(HEAD)
            .min(HEAD);
        let mut this = Self {
            // A literal of n bytes has n - 3 grams, so a stride of that length always lands on one.
            stride: (shortest - 3).clamp(2, longest_stride),
            grams: Grams::new(),
            #[cfg(target_arch = "x86_64")]
            avx2: None,
            key_mask: first_bytes(shortest),
            buckets: vec![END; 8 * literals.len() + 1],
            heads: Vec::with_capacity(literals.len()),
        };
        // A bucket's newest literal is its first, so this leaves each in the order given.
        for (index, literal) in literals.iter().enumerate().rev() {
            let (bytes, mask) = (folded(literal, 0), first_bytes(literal.len()));
            let bucket = this.bucket(bytes);
            let next = std::mem::replace(&mut this.buckets[bucket], index as u32);
            this.heads.push(Head {
                bytes: bytes & mask,
                mask,
                next,
            });
            this.enter(literal);
        }
        this.heads.reverse();
        this
    }

    fn enter(&mut self, literal: &[u8]) {
        let gram = |offset: usize| folded(literal, offset) as u32;
        if literal.len() >= 5 {
            for offset in 0..self.stride {
                self.grams.insert(gram(offset));
            }
            return;
        }
        // A shorter one shares a gram with whatever is before it, or after it: `?key` and `key?`.
        for unknown in 0..32 {
            let after = if literal.len() == 3 { unknown << 24 } else { 0 };
            self.grams.insert(gram(0) << 8 | unknown);
            self.grams.insert(gram(0) | after);
        }
    }

    /// Each `(position, index of the literal)` where a literal's first eight bytes match but for case,
    /// in order. The caller compares the rest.
    pub fn candidates(&self, text: &[u8]) -> Vec<(usize, usize)> {
        match self.stride {
            2 => self.sweep::<2>(text),
            3 => self.sweep::<3>(text),
            4 => self.sweep::<4>(text),
            _ => self.sweep::<5>(text),
        }
    }

    fn sweep<const STRIDE: usize>(&self, text: &[u8]) -> Vec<(usize, usize)> {
        let block_length = BLOCK_GRAMS * STRIDE;
        let blocks = text.len().saturating_sub(OVERREACH) / block_length;
        let mut found = Vec::new();
        // Every position before this one has been compared, or need not be.
        let mut compared = 0;
        for first_block in (0..blocks).step_by(BATCH) {
            let masks = &mut [0; BATCH][..BATCH.min(blocks - first_block)];
            self.look_up_blocks::<STRIDE>(&text[first_block * block_length..], masks);
            for (block, mut hits) in (first_block..).zip(masks.iter().copied()) {
                while hits != 0 {
                    let hit = block * block_length + hits.trailing_zeros() as usize * STRIDE;
                    hits &= hits - 1;
                    if self.is_confirmed(text, hit) {
                        let starts = compared.max(hit.saturating_sub(STRIDE - 1))..hit + 2;
                        compared = starts.end;
                        self.compare(text, starts, &mut found);
                    }
                }
            }
        }
        let rest = compared.max((blocks * block_length).saturating_sub(STRIDE));
        self.compare(text, rest..text.len(), &mut found);
        found
    }

    fn look_up_blocks<const STRIDE: usize>(&self, text: &[u8], masks: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.look_up_blocks::<STRIDE>(&self.grams, text, masks);
        }
        for (index, mask) in masks.iter_mut().enumerate() {
            *mask = self
                .grams
                .look_up_block::<STRIDE>(&text[index * BLOCK_GRAMS * STRIDE..]);
        }
    }

    /// A literal is entered at neighbouring offsets, so one that is really here hits next door too.
    #[inline]
    fn is_confirmed(&self, text: &[u8], hit: usize) -> bool {
        let Some(before) = hit.checked_sub(1) else {
            return true;
        };
        let around = folded(text, before);
        self.grams.may_have(around as u32) | self.grams.may_have((around >> 16) as u32)
    }

    #[inline]
    fn compare(
        &self,
        text: &[u8],
        starts: std::ops::Range<usize>,
        found: &mut Vec<(usize, usize)>,
    ) {
        for position in starts {
            let bytes = folded(text, position);
            let mut index = self.buckets[self.bucket(bytes)] as usize;
            while let Some(head) = self.heads.get(index) {
                if bytes & head.mask == head.bytes {
                    found.push((position, index));
                }
                index = head.next as usize;
            }
        }
    }

    fn bucket(&self, bytes: u64) -> usize {
        let hash = (bytes & self.key_mask).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((hash * self.buckets.len() as u64) >> 32) as usize
    }
}

fn first_bytes(count: usize) -> u64 {
    u64::MAX >> (64 - 8 * count.min(HEAD))
}

/// Eight bytes from `position`, padded past the end.
#[inline]
fn folded(text: &[u8], position: usize) -> u64 {
    let rest = &text[position..];
    let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
    u64::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(padded)) | FOLD
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn both_paths_find_what_a_plain_search_finds(
            literals in (3..9usize).prop_flat_map(|shortest| {
                prop::collection::vec(prop::string::string_regex(&format!("[ab]{{{shortest},8}}")).unwrap(), 1..6)
            }),
            text in "[abAB]{0,700}|[abcAB\u{e9}]{9000}",
        ) {
            let literals: Vec<&[u8]> = literals.iter().map(String::as_bytes).collect();
            let lower = text.to_lowercase().into_bytes();
            let pairs = (0..text.len()).flat_map(|at| (0..literals.len()).map(move |index| (at, index)));
            let expected: Vec<_> = pairs.filter(|&(at, index)| lower[at..].starts_with(literals[index])).collect();
            prop_assert_eq!(&Literals::new(&literals).candidates(text.as_bytes()), &expected);
            prop_assert_eq!(&Literals::portable(&literals).candidates(text.as_bytes()), &expected);
        }
    }
}
