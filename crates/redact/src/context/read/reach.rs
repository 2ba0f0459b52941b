//! Readers look only so far ahead, which keeps the time linear on a long line.

/// Past the bytes from `start` that are `wanted`, but no more than `reach` of them.
#[inline]
pub fn skip_ahead(text: &[u8], start: usize, reach: usize, wanted: impl Fn(u8) -> bool) -> usize {
    aioson_text::skip(&text[..text.len().min(start + reach)], start, wanted)
}
