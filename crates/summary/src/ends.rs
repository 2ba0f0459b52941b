//! Chooses a text's true start and true end.

use std::ops::Range;

use aioson_text::mask::{LONGEST_MASK, mask_around};
use aioson_text::{floor_char, is_continuation, skip};

use crate::retained::Retained;

/// How far a cut may move to fall on a line end or, failing that, between words.
const NEAR: usize = 256;
/// How much text beyond a cut is looked at.
const BEYOND: usize = LONGEST_MASK + 4;

/// `room` is for the text alone, and less than its length.
pub fn choose(text: &Retained, room: usize) -> Vec<Range<u64>> {
    let head = head(text, room / 2);
    let tail = tail(text, room - head.end as usize);
    vec![head, tail]
}

/// The start of the text, in at most `room` bytes.
pub fn head(text: &Retained, room: usize) -> Range<u64> {
    0..cut_before(text.get(0..(room + BEYOND) as u64), room) as u64
}

/// The end of the text, in at most `room` bytes.
pub fn tail(text: &Retained, room: usize) -> Range<u64> {
    let start = text.length.saturating_sub((room + BEYOND) as u64);
    let bytes = text.get(start..text.length);
    start + cut_after(bytes, bytes.len().saturating_sub(room)) as u64..text.length
}

/// The best place at or before `limit` for kept text to end.
pub fn cut_before(text: &[u8], limit: usize) -> usize {
    let near = limit - NEAR.min(limit / 2);
    let after = |wanted: u8| {
        text[near..limit]
            .iter()
            .rposition(|&byte| byte == wanted)
            .map(|at| near + at + 1)
    };
    let cut = after(b'\n')
        .or_else(|| after(b'\r'))
        .or_else(|| after(b' '));
    cut.unwrap_or_else(|| {
        mask_around(text, limit).map_or_else(|| floor_char(text, limit), |mask| mask.start)
    })
}

/// The best place at or after `limit` for kept text to start.
fn cut_after(text: &[u8], limit: usize) -> usize {
    let near = limit.saturating_sub(1)..limit + NEAR.min((text.len() - limit) / 2);
    let after = |wanted: u8| {
        text[near.clone()]
            .iter()
            .position(|&byte| byte == wanted)
            .map(|at| near.start + at + 1)
    };
    let cut = after(b'\n')
        .or_else(|| after(b'\r'))
        .or_else(|| after(b' '));
    cut.unwrap_or_else(|| {
        mask_around(text, limit).map_or_else(|| skip(text, limit, is_continuation), |mask| mask.end)
    })
}
