//! Redacts a whole JavaScript string.

use std::sync::Arc;

use encoding_rs::mem::{convert_utf8_to_utf16, convert_utf16_to_utf8_partial};

use crate::rules::Rules;
use crate::stream::Redactor;

/// Small enough to stay in cache between conversion and scanning.
const PIECE: usize = 64 * 1024;

/// `None` if there is nothing to mask, and then no copy of the text is made.
pub fn redact_utf16(rules: Arc<Rules>, text: &[u16]) -> Option<Vec<u16>> {
    let mut redactor = Redactor::new(rules);
    let (mut piece, mut released) = (vec![0; PIECE.min(3 * text.len() + 4)], Vec::new());
    let mut redacted: Option<Vec<u16>> = None;
    let (mut rest, mut clean_bytes) = (text, 0);
    loop {
        let (read, written) = convert_utf16_to_utf8_partial(rest, &mut piece);
        rest = &rest[read..];
        redactor.push(&piece[..written], &mut released);
        if rest.is_empty() {
            redactor.finish(&mut released);
        }
        if redactor.counts().is_empty() {
            clean_bytes += released.len();
        } else {
            append(
                redacted.get_or_insert_with(|| start_of(text, clean_bytes).to_vec()),
                &released,
            );
        }
        released.clear();
        if rest.is_empty() {
            return redacted;
        }
    }
}

/// As much of `text` as takes `bytes` bytes in UTF-8.
fn start_of(text: &[u16], mut bytes: usize) -> &[u16] {
    let (mut scratch, mut units) = (vec![0; PIECE.min(bytes)], 0);
    loop {
        let (read, written) =
            convert_utf16_to_utf8_partial(&text[units..], &mut scratch[..PIECE.min(bytes)]);
        if read == 0 {
            return &text[..units];
        }
        (units, bytes) = (units + read, bytes - written);
    }
}

fn append(units: &mut Vec<u16>, utf8: &[u8]) {
    let start = units.len();
    units.resize(start + utf8.len() + 1, 0);
    let written = convert_utf8_to_utf16(utf8, &mut units[start..]);
    units.truncate(start + written);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_before_a_late_secret_comes_back_whole() {
        for line in ["plain\n", "é\n", "€€€ ", "😀", "a😀€é\n"] {
            for repeats in [0, 1, 20_000, 70_001] {
                let start = line.repeat(repeats);
                let units = |end: &str| format!("{start}{end}").encode_utf16().collect::<Vec<_>>();
                assert!(
                    redact_utf16(Arc::default(), &units(" secret=abc"))
                        == Some(units(" secret=[REDACTED]"))
                );
                assert!(redact_utf16(Arc::default(), &units(" nothing")).is_none());
            }
        }
    }
}
