//! Terminal escape sequences. Cleaning removes them and redaction sees through them, with this one
//! parser, so that cleaning never joins a secret that redaction saw in pieces.

use std::ops::Range;

pub const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// Anything longer is taken for text.
const LONGEST: usize = 4000;

#[derive(Debug, PartialEq)]
pub enum Parsed {
    /// `payload` is the text that the sequence carries, such as a hyperlink's address.
    Sequence {
        length: usize,
        payload: Range<usize>,
    },
    /// The bytes end before it can be told.
    Unfinished,
    /// A stray ESC.
    Text,
}

/// Reads the sequence that `bytes` starts with. None spans a line end.
#[inline(always)]
pub fn parse(bytes: &[u8]) -> Parsed {
    match colour_code_length(bytes) {
        Some(length) => Parsed::Sequence {
            length,
            payload: 0..0,
        },
        None => parse_any(bytes),
    }
}

/// Nearly all sequences are short colour codes, such as `ESC[1;31m`. Their lengths cannot be predicted,
/// so eight bytes are tested at once.
#[inline(always)]
fn colour_code_length(bytes: &[u8]) -> Option<usize> {
    let each = |byte| u64::from_ne_bytes([byte; 8]);
    let [_, b'[', eight @ .., _] = *bytes.first_chunk::<11>()? else {
        return None;
    };
    // A parameter's bytes are from 0x20 to 0x3f.
    let others = u64::from_le_bytes(eight) & each(0xe0) ^ each(0x20);
    let last = 2 + others.trailing_zeros() as usize / 8;
    (bytes[last] == b'm').then_some(last + 1)
}

fn parse_any(bytes: &[u8]) -> Parsed {
    let ran_out = if bytes.len() < LONGEST {
        Parsed::Unfinished
    } else {
        Parsed::Text
    };
    let bytes = &bytes[..bytes.len().min(LONGEST)];
    let plain = |length| Parsed::Sequence {
        length,
        payload: 0..0,
    };
    match bytes {
        [_, b'[', rest @ ..] => match rest.iter().position(|byte| !(0x20..0x40).contains(byte)) {
            Some(end) if (0x40..0x7f).contains(&rest[end]) => plain(end + 3),
            Some(_) => Parsed::Text,
            None => ran_out,
        },
        [_, b']' | b'P' | b'X' | b'^' | b'_', rest @ ..] => {
            let Some(end) = memchr::memchr3(BEL, ESC, b'\n', rest) else {
                return ran_out;
            };
            match rest[end..] {
                [BEL, ..] => Parsed::Sequence {
                    length: end + 3,
                    payload: 2..end + 2,
                },
                [ESC, b'\\', ..] => Parsed::Sequence {
                    length: end + 4,
                    payload: 2..end + 2,
                },
                [ESC] => ran_out,
                _ => Parsed::Text,
            }
        }
        [_, b'(' | b')' | b'*' | b'+' | b'#' | b'%', 0x30..0x7f, ..] => plain(3),
        [_] | [_, b'(' | b')' | b'*' | b'+' | b'#' | b'%'] => ran_out,
        [
            _,
            b'7' | b'8' | b'=' | b'>' | b'\\' | b'c' | b'D' | b'E' | b'H' | b'M',
            ..,
        ] => plain(2),
        _ => Parsed::Text,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_short_cut_for_colour_codes_changes_nothing(
            text in "\x1b[\\[\\](][ -?]{0,11}[mmmK\n\x1b\u{e9}][m -~]{0,12}",
        ) {
            prop_assert_eq!(parse(text.as_bytes()), parse_any(text.as_bytes()));
        }
    }
}
