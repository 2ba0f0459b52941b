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
    // Nearly all are short colour codes, such as `ESC[1;31m`.
    if let Some([_, b'[', rest @ ..]) = bytes.first_chunk::<16>()
        && let Some(end) = rest.iter().position(|byte| !(0x20..0x40).contains(byte))
        && rest[end] == b'm'
    {
        let (length, payload) = (end + 3, 0..0);
        return Parsed::Sequence { length, payload };
    }
    parse_any(bytes)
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
