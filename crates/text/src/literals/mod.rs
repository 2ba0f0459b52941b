//! Finds many short literals, in either case, at gigabytes per second.
//!
//! Only every `stride`-th position is looked at. The four bytes there are looked up in a table, in which
//! each literal is entered once for each way that it could lie across them. Only around a hit is the
//! text compared with the literals.
//!
//! `aho-corasick` has a vector search only for up to 64 patterns, and redaction has hundreds.
//! `cargo bench -p aioson-text` compares the two, and `docs/architecture.md` has the effect on a flood.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod grams;

use std::ops::Range;

use self::grams::{BLOCK_GRAMS, COARSE_BITS, FINE_BITS, Grams};
#[cfg(target_arch = "x86_64")]
use crate::vector::Avx2;

/// How many of a literal's bytes are compared at once.
const HEAD: usize = 8;
/// Setting this bit folds ASCII case.
const FOLD: u8 = 0x20;
/// Most are empty, so that most places need no comparing.
const BUCKETS_PER_LITERAL: usize = 4;
/// A shorter literal shares each of its grams with a byte that is unknown.
const WITH_OWN_GRAMS: usize = 5;
/// With more of those, [`FINE_BITS`] would crowd the table.
const MOST_SHORT_FOR_FINE_BITS: usize = 64;
/// How many blocks are looked up before their hits are followed.
const BATCH: usize = 64;
/// How far past a block its lookup may read.
const OVERREACH: usize = 16;

pub struct Literals {
    stride: usize,
    grams: Grams,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<Avx2>,
    /// Keeps as many bytes as the shortest literal has.
    key_mask: u64,
    /// Leaves as many bits of a hash as number the buckets.
    bucket_shift: u32,
    /// The entries that start alike.
    buckets: Vec<Range<u32>>,
    /// By bucket, and within one in the order given.
    entries: Vec<Entry>,
}

struct Entry {
    index: usize,
    /// The literal's first eight bytes.
    head: u64,
    /// The bits of those that a text must share: none past the literal's end, and not a letter's case.
    compared: u64,
    tail: Box<[u8]>,
}

impl Entry {
    fn new(index: usize, literal: &[u8]) -> Self {
        let (head, tail) = literal.split_at(literal.len().min(HEAD));
        let bits = |byte: &u8| {
            if byte.is_ascii_alphabetic() {
                !FOLD
            } else {
                !0
            }
        };
        let compared = u64::from_le_bytes(std::array::from_fn(|at| head.get(at).map_or(0, bits)));
        Self {
            index,
            head: eight_at(head, 0),
            compared,
            tail: tail.into(),
        }
    }

    #[inline]
    fn is_at(&self, text: &[u8], position: usize, eight: u64) -> bool {
        let after_head = || text.get(position + HEAD..position + HEAD + self.tail.len());
        (eight ^ self.head) & self.compared == 0
            && (self.tail.is_empty()
                || after_head().is_some_and(|it| it.eq_ignore_ascii_case(&self.tail)))
    }
}

impl Literals {
    /// Each literal has at least three bytes.
    pub fn new(literals: &[&[u8]]) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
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
        let buckets = (BUCKETS_PER_LITERAL * (literals.len() + 1)).next_power_of_two();
        // A literal of n bytes has n - 3 grams, so a stride of that length always lands on one.
        let stride = (shortest - 3).clamp(2, longest_stride);
        let short = literals.iter().filter(|it| it.len() < WITH_OWN_GRAMS);
        let hashed_bits = if short.count() > MOST_SHORT_FOR_FINE_BITS {
            COARSE_BITS
        } else {
            FINE_BITS
        };
        let grams: Vec<_> = literals
            .iter()
            .flat_map(|it| grams_of(it, stride, hashed_bits))
            .collect();
        let mut this = Self {
            stride,
            grams: Grams::of(&grams, hashed_bits),
            #[cfg(target_arch = "x86_64")]
            avx2: None,
            key_mask: u64::from_ne_bytes([!FOLD; HEAD]) >> (8 * (HEAD - shortest)),
            bucket_shift: u64::BITS - buckets.ilog2(),
            buckets: vec![0..0; buckets],
            entries: Vec::new(),
        };
        let numbered = literals.iter().enumerate();
        let mut entries: Vec<_> = numbered.map(|(index, it)| Entry::new(index, it)).collect();
        entries.sort_by_key(|entry| this.bucket(entry.head));
        for (place, entry) in (0..).zip(&entries) {
            let bucket = this.bucket(entry.head);
            let bucket = &mut this.buckets[bucket];
            *bucket = place - bucket.len() as u32..place + 1;
        }
        Self { entries, ..this }
    }

    /// Each `(position, index of the literal)` where a literal is, but for ASCII's case, in order.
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
        let mut compared = 0_usize;
        for first_block in (0..blocks).step_by(BATCH) {
            let masks = &mut [0; BATCH][..BATCH.min(blocks - first_block)];
            self.look_up_blocks::<STRIDE>(&text[first_block * block_length..], masks);
            for (block, mut hits) in (first_block..).zip(masks.iter().copied()) {
                while hits != 0 {
                    let hit = block * block_length + hits.trailing_zeros() as usize * STRIDE;
                    hits &= hits - 1;
                    let first = hit.saturating_sub(STRIDE - 1);
                    let mut starts = self.sift::<STRIDE>(&text[first..]);
                    starts &= u32::MAX << compared.saturating_sub(first);
                    compared = first + STRIDE + 1;
                    while starts != 0 {
                        self.compare(text, first + starts.trailing_zeros() as usize, &mut found);
                        starts &= starts - 1;
                    }
                }
            }
        }
        for position in compared.max((blocks * block_length).saturating_sub(STRIDE))..text.len() {
            self.compare(text, position, &mut found);
        }
        found
    }

    fn look_up_blocks<const STRIDE: usize>(&self, text: &[u8], masks: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2::look_up_blocks::<STRIDE>(avx2, &self.grams, text, masks);
        }
        for (index, mask) in masks.iter_mut().enumerate() {
            *mask = self
                .grams
                .look_up_block::<STRIDE>(&text[index * BLOCK_GRAMS * STRIDE..]);
        }
    }

    /// A bit for each of the places around a hit where a literal could start, set unless its bucket is
    /// empty. That cannot be predicted, so this has no branch.
    #[inline(always)]
    fn sift<const STRIDE: usize>(&self, around: &[u8]) -> u32 {
        let around = &around[..STRIDE + HEAD];
        let is_taken = |at| self.buckets[self.bucket(eight_at(around, at))].end != 0;
        (0..STRIDE + 1).fold(0, |bits, at| bits | u32::from(is_taken(at)) << at)
    }

    #[inline(always)]
    fn compare(&self, text: &[u8], position: usize, found: &mut Vec<(usize, usize)>) {
        let eight = eight_at(text, position);
        let Range { start, end } = self.buckets[self.bucket(eight)];
        for entry in &self.entries[start as usize..end as usize] {
            if entry.is_at(text, position, eight) {
                found.push((position, entry.index));
            }
        }
    }

    #[inline]
    fn bucket(&self, bytes: u64) -> usize {
        ((bytes & self.key_mask).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.bucket_shift) as usize
    }
}

/// The grams that the search may land on where `literal` is.
fn grams_of(literal: &[u8], stride: usize, hashed_bits: u32) -> Vec<u32> {
    let gram = |offset: usize| eight_at(literal, offset) as u32;
    if literal.len() >= WITH_OWN_GRAMS {
        return (0..stride).map(gram).collect();
    }
    // A shorter one shares a gram with whatever is before it, or after it: `?key` and `key?`.
    let unknowns = (0..=0xff).filter(|byte| byte & hashed_bits == *byte);
    let before = unknowns.clone().map(|unknown| gram(0) << 8 | unknown);
    let after = unknowns.take(if literal.len() == 3 { usize::MAX } else { 1 });
    let after = after.map(|unknown| gram(0) | unknown << 24);
    before.chain(after).collect()
}

/// Eight bytes from `position`, padded past the end.
#[inline]
fn eight_at(text: &[u8], position: usize) -> u64 {
    let rest = &text[position..];
    let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
    u64::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(padded))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn both_paths_find_what_a_plain_search_finds(
            literals in (3..9usize, prop::sample::select(&[6, 6, 300][..])).prop_flat_map(|(shortest, most)| {
                prop::collection::vec(prop::string::string_regex(&format!("[ab]{{{shortest},11}}|[ab@]{{{shortest}}}")).unwrap(), 1..most)
            }),
            text in "[abAB]{0,700}|[abcAB@`\u{e9}]{9000}",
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
