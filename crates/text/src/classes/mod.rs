//! One pass that notes, with a bit for each byte, where a text has the bytes of a few classes. Their
//! places and their runs are then read off 64 bytes at a time.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod class;

use std::ops::Range;

pub use self::class::{BLOCK, Class};
use self::class::{Block, CLASSES};

pub struct ClassMap {
    /// The position of the first block's first byte.
    start: usize,
    /// The last is padded with at least one byte of no class, so every run ends.
    blocks: Vec<Block>,
}

impl ClassMap {
    /// Maps `text` from `start` on. Positions count from the beginning of `text`.
    pub fn of(text: &[u8], start: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = crate::vector::Avx2::detect() {
            return Self::with(text, start, |map, blocks| avx2::extend(avx2, map, blocks));
        }
        Self::portable(text, start)
    }

    /// As [`Self::of`], whatever the processor can do.
    pub fn portable(text: &[u8], start: usize) -> Self {
        Self::with(text, start, |map, blocks| {
            map.extend(blocks.iter().map(classify));
        })
    }

    fn with(text: &[u8], start: usize, extend: impl Fn(&mut Vec<Block>, &[[u8; BLOCK]])) -> Self {
        let (whole, rest) = text[start..].as_chunks();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        let mut blocks = Vec::with_capacity(whole.len() + 1);
        extend(&mut blocks, whole);
        extend(&mut blocks, &[last]);
        Self { start, blocks }
    }

    pub fn count(&self, class: Class) -> usize {
        let counts = self.blocks.iter().map(|it| it[class as usize].count_ones());
        counts.sum::<u32>() as usize
    }

    /// Where each byte of the class is, in order.
    #[inline]
    pub fn positions(&self, class: Class) -> impl Iterator<Item = usize> {
        self.set_bits(move |index| self.bits(index, class))
    }

    /// Each whole run of at least `SHORTEST` bytes of the class, in order. That is at most 64.
    #[inline]
    pub fn runs<const SHORTEST: usize>(&self, class: Class) -> impl Iterator<Item = Range<usize>> {
        let starts = self.set_bits(move |index| {
            let bits = self.bits(index, class);
            let before = bits << 1 | self.bits(index.wrapping_sub(1), class) >> (BLOCK - 1);
            // A bit stays set while the `length` bits from it on are all set.
            let mut long = u128::from(self.bits(index + 1, class)) << BLOCK | u128::from(bits);
            let mut length = 1;
            while length < SHORTEST {
                let step = length.min(SHORTEST - length);
                long &= long >> step;
                length += step;
            }
            long as u64 & !before
        });
        starts.map(move |start| start..self.run_end(start, class))
    }

    #[inline]
    fn run_end(&self, position: usize, class: Class) -> usize {
        let offset = position - self.start;
        let mut index = offset / BLOCK;
        let mut others = !self.bits(index, class) & u64::MAX << (offset % BLOCK);
        while others == 0 {
            index += 1;
            others = !self.bits(index, class);
        }
        self.start + index * BLOCK + others.trailing_zeros() as usize
    }

    #[inline]
    fn bits(&self, index: usize, class: Class) -> u64 {
        self.blocks.get(index).map_or(0, |it| it[class as usize])
    }

    /// The position of each bit that `bits_of` sets in a block.
    #[inline]
    fn set_bits(&self, bits_of: impl Fn(usize) -> u64) -> impl Iterator<Item = usize> {
        let mut indexes = 0..self.blocks.len();
        let (mut index, mut bits) = (0, 0_u64);
        std::iter::from_fn(move || {
            while bits == 0 {
                index = indexes.next()?;
                bits = bits_of(index);
            }
            let position = self.start + index * BLOCK + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(position)
        })
    }
}

fn classify(bytes: &[u8; BLOCK]) -> Block {
    let mut block = Block::default();
    for class in CLASSES {
        block[class as usize] = bits_where(bytes, |byte| class.has(byte));
    }
    block
}

/// A bit for each byte that is `wanted`. If that has no branches, the compiler tests many bytes at once.
#[inline(always)]
pub fn bits_where(bytes: &[u8; BLOCK], wanted: impl Fn(u8) -> bool) -> u64 {
    /// Multiplying by this gathers eight bytes, each 0 or 1, as the bits of the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        *flag = u8::from(wanted(byte));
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

    fn plain_runs(text: &[u8], mut start: usize, class: Class, least: usize) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for run in text[start..].split(|&byte| !class.has(byte)) {
            runs.extend((run.len() >= least).then_some(start..start + run.len()));
            start += run.len() + 1;
        }
        runs
    }

    fn check(text: &[u8], start: usize) {
        for map in [ClassMap::of(text, start), ClassMap::portable(text, start)] {
            for class in CLASSES {
                let plain: Vec<_> = (start..text.len())
                    .filter(|&at| class.has(text[at]))
                    .collect();
                assert_eq!(map.positions(class).collect::<Vec<_>>(), plain);
                assert_eq!(map.count(class), plain.len());
                let runs = |least| plain_runs(text, start, class, least);
                assert!(map.runs::<5>(class).eq(runs(5)));
                assert!(map.runs::<24>(class).eq(runs(24)));
                assert!(map.runs::<64>(class).eq(runs(64)));
            }
        }
    }

    #[test]
    fn both_paths_class_every_byte_at_every_place() {
        let text: Vec<u8> = (0..=u8::MAX).cycle().take(512).collect();
        (0..=text.len()).for_each(|start| check(&text, start));
    }

    proptest! {
        #[test]
        fn both_paths_find_what_a_plain_search_finds(
            text in "([a-zA-Z0-9+/=]{0,140}|[0-9a-fA-F]{0,70}|[ @\x1b\u{e9}]{1,3}){0,12}",
            start in 0..70usize,
        ) {
            check(text.as_bytes(), start.min(text.len()));
        }
    }
}
