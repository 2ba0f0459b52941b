//! [`super::classify`], 32 bytes at a time.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::class::{BLOCK, Block, Class};
use crate::escape::ESC;
use crate::vector::Avx2;

const BASE64_ROWS: u128 = rows_of(Class::Base64);
const HEX_DIGIT_ROWS: u128 = rows_of(Class::HexDigit);
const ROW_BITS: u128 = 0x8040_2010_0804_0201;

/// ASCII as a chart of 8 rows and 16 columns: for each column, a bit for each row that is of the class.
const fn rows_of(class: Class) -> u128 {
    let (mut columns, mut byte) = (0, 0);
    while byte < 0x80 {
        columns |= (class.has(byte) as u128) << (byte % 16 * 8 + byte / 16);
        byte += 1;
    }
    columns
}

pub fn extend(_: Avx2, map: &mut Vec<Block>, blocks: &[[u8; BLOCK]]) {
    // SAFETY: an `Avx2` exists only where the processor has AVX2.
    unsafe { classify_all(map, blocks) }
}

#[target_feature(enable = "avx2")]
fn classify_all(map: &mut Vec<Block>, blocks: &[[u8; BLOCK]]) {
    for block in blocks {
        let (low, high) = (classify(&block[..32]), classify(&block[32..]));
        map.push(std::array::from_fn(|class| low[class] | high[class] << 32));
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn classify(half: &[u8]) -> Block {
    // SAFETY: the slice has the 32 bytes that are read, and they need no alignment.
    let bytes = unsafe { _mm256_loadu_si256(half[..32].as_ptr().cast()) };
    let each = |byte: u8| _mm256_set1_epi8(byte.cast_signed());
    let is = |byte: u8| _mm256_cmpeq_epi8(bytes, each(byte));
    let bits = |flags| u64::from(_mm256_movemask_epi8(flags).cast_unsigned());
    let look_up = |table: u128, indexes| {
        let table = _mm_set_epi64x((table >> 64) as i64, table as i64);
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), indexes)
    };

    let own_row = look_up(
        ROW_BITS,
        _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), each(7)),
    );
    // A shuffle gives 0 for a byte outside ASCII, and otherwise looks at its low four bits.
    let is_in = |rows| _mm256_cmpeq_epi8(_mm256_and_si256(look_up(rows, bytes), own_row), own_row);
    [
        bits(is_in(BASE64_ROWS)),
        bits(is_in(HEX_DIGIT_ROWS)),
        bits(is(b'@')),
        bits(is(ESC)),
    ]
}
