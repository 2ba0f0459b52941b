//! [`Grams::look_up_block`], eight grams at a time.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::grams::{BIT_SHIFTS, BLOCK_GRAMS, Grams, MULTIPLIER, WORD_SHIFT};
use crate::vector::Avx2;

/// Four grams must fit in half a register, which holds 16 bytes.
pub const LONGEST_STRIDE: usize = 4;

/// Fills `masks` from as many blocks of `text`, which has 16 bytes to spare after them.
pub fn look_up_blocks<const STRIDE: usize>(_: Avx2, grams: &Grams, text: &[u8], masks: &mut [u32]) {
    // SAFETY: an `Avx2` exists only where the processor has AVX2.
    unsafe { fill_masks::<STRIDE>(grams, text, masks) }
}

#[target_feature(enable = "avx2")]
fn fill_masks<const STRIDE: usize>(grams: &Grams, text: &[u8], masks: &mut [u32]) {
    // With a stride of 2, this turns `abcdefghij…` into `abcd cdef efgh ghij`.
    let order: [u8; 16] = std::array::from_fn(|at| (at / 4 * STRIDE + at % 4) as u8);
    let spread = _mm256_broadcastsi128_si256(load(&order));
    for (index, mask) in masks.iter_mut().enumerate() {
        let block = &text[index * BLOCK_GRAMS * STRIDE..][..BLOCK_GRAMS * STRIDE + 16];
        *mask = 0;
        for first in (0..BLOCK_GRAMS).step_by(8) {
            let [low, high] = [first, first + 4].map(|gram| load(&block[gram * STRIDE..]));
            let eight = _mm256_shuffle_epi8(_mm256_set_m128i(high, low), spread);
            *mask |= look_up(grams, eight) << first;
        }
    }
}

/// A bit for each of eight grams.
#[target_feature(enable = "avx2")]
fn look_up(grams: &Grams, eight: __m256i) -> u32 {
    let each = |value: u32| _mm256_set1_epi32(value.cast_signed());
    let hashed = _mm256_and_si256(eight, each(grams.hashed_bits));
    let product = _mm256_mullo_epi32(hashed, each(MULTIPLIER));
    let last_index = each(grams.words().len() as u32 - 1);
    let indexes = _mm256_and_si256(
        _mm256_srli_epi32::<{ WORD_SHIFT as i32 }>(product),
        last_index,
    );
    // SAFETY: a table is never empty, and the mask leaves no index above its last.
    let words = unsafe { _mm256_i32gather_epi32::<4>(grams.words().as_ptr().cast(), indexes) };
    // Each wanted bit moves to the top of its word, from where all eight are collected at once.
    let at_top = |shifted| _mm256_sllv_epi32(words, _mm256_andnot_si256(shifted, each(31)));
    let both = _mm256_and_si256(
        at_top(_mm256_srli_epi32::<{ BIT_SHIFTS[0] as i32 }>(product)),
        at_top(_mm256_srli_epi32::<{ BIT_SHIFTS[1] as i32 }>(product)),
    );
    _mm256_movemask_ps(_mm256_castsi256_ps(both)).cast_unsigned()
}

#[inline]
fn load(bytes: &[u8]) -> __m128i {
    // SAFETY: the slice has the 16 bytes that are read, and they need no alignment.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}
