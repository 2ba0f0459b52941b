//! Stretches of UTF-16 in a stream: `echo start; cat saved-by-powershell.txt; echo done`.
//!
//! A byte order mark at the stream's start announces one. Anywhere else it shows by the NULs that
//! alternate with its Latin characters. Other NULs end records, as in `env -0`, and stay.

use std::ops::Range;

/// How many bytes tell plain text from UTF-16 that has no zero byte, like Chinese.
const LOOKAHEAD: usize = 64;
/// Less than this is plain text only if it ends a line.
const SHORTEST_UNENDED: usize = 8;
/// So many characters with NULs between them are UTF-16, and not a list of one-letter names.
const SHORTEST_RUN: usize = 8;
/// After a byte order mark, or within UTF-16, so many Latin characters in a row confirm it.
const SHORTEST_CONFIRMATION: usize = 2;
/// How many bytes of other scripts may lie between two such confirmations.
const LONGEST_GAP: usize = 256;
const MARKS: [[u8; 2]; 2] = [[0xff, 0xfe], [0xfe, 0xff]];

#[derive(Clone, Copy)]
pub struct Utf16 {
    is_big_endian: bool,
    /// The stream began with a byte order mark, so it is UTF-16 until plain text shows otherwise.
    is_announced: bool,
}

pub enum Search {
    /// It starts after `lead_in`: a mark, or the NUL of a character that has passed as ASCII.
    Found {
        lead_in: Range<usize>,
        utf16: Utf16,
    },
    /// It may start here, and the bytes to come will tell.
    Undecided {
        from: usize,
    },
    Absent,
}

pub struct Decoded {
    /// How many bytes were taken.
    pub length: usize,
    /// Whether the rest is not UTF-16.
    pub has_ended: bool,
}

impl Utf16 {
    /// `previous` is the byte before `bytes`, unless they start the stream.
    pub fn find(previous: Option<u8>, bytes: &[u8], is_last: bool) -> Search {
        for start in memchr::memchr3_iter(0, 0xfe, 0xff, bytes) {
            let (before, rest) = (bytes[..start].last().copied().or(previous), &bytes[start..]);
            let (utf16, skipped, is_here) = if rest[0] == 0 {
                // In `p\0a\0` the first NUL follows a character, and in `\0p\0a` it starts a line.
                let is_big_endian = before.is_none_or(|byte| byte == b'\n' || !is_latin(byte));
                let utf16 = Self::unannounced(is_big_endian);
                (utf16, usize::from(!is_big_endian), starts_a_run(rest))
            } else {
                let utf16 = Self {
                    is_big_endian: rest[0] == 0xfe,
                    is_announced: before.is_none(),
                };
                (utf16, MARKS[0].len(), utf16.starts_with_mark(rest))
            };
            match is_here {
                Some(true) => {
                    let lead_in = start..start + skipped;
                    return Search::Found { lead_in, utf16 };
                }
                None if !is_last => return Search::Undecided { from: start },
                _ => {}
            }
        }
        Search::Absent
    }

    fn unannounced(is_big_endian: bool) -> Self {
        Self {
            is_big_endian,
            is_announced: false,
        }
    }

    /// `None` if it is too soon to say. Binary data spells a mark now and then, but not text after it.
    fn starts_with_mark(self, bytes: &[u8]) -> Option<bool> {
        let (mark, text) = bytes.split_first_chunk()?;
        match MARKS.contains(mark) {
            true if !self.is_announced => self.is_confirmed_by(text),
            is_a_mark => Some(is_a_mark),
        }
    }

    /// Whether `bytes` start with Latin characters, or a line's end. `None` if it is too soon to say.
    fn is_confirmed_by(self, bytes: &[u8]) -> Option<bool> {
        let mut units = self.units(bytes);
        for _ in 0..SHORTEST_CONFIRMATION {
            match u8::try_from(units.next()?) {
                Ok(b'\n') => break,
                Ok(byte) if is_latin(byte) => {}
                _ => return Some(false),
            }
        }
        Some(true)
    }

    pub fn decode(self, bytes: &[u8], is_last: bool, out: &mut Vec<u8>) -> Decoded {
        let (mut length, mut sure_to) = (0, 0);
        let has_ended = loop {
            let rest = &bytes[length..];
            if rest.is_empty() {
                break false;
            }
            if length >= sure_to {
                match self.sure_length(rest, is_last) {
                    None => break false,
                    Some(0) => break true,
                    Some(sure) => sure_to = length + sure,
                }
            }
            let (char, taken) = match self.first_char(rest) {
                Some(found) => found,
                None if is_last => (char::REPLACEMENT_CHARACTER, rest.len()),
                None => break false,
            };
            out.extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes());
            length += taken;
        };
        Decoded { length, has_ended }
    }

    /// How many of `bytes` are sure to be UTF-16 too. `None` if it is too soon to say.
    fn sure_length(self, bytes: &[u8], is_last: bool) -> Option<usize> {
        const UNIT: usize = 2;
        let first = self.units(bytes).next();
        if first.is_some_and(|unit| u8::try_from(unit).is_ok_and(is_latin)) {
            return Some(UNIT);
        }
        if self.is_announced {
            return Some(if is_plain_text(bytes, is_last)? {
                0
            } else {
                UNIT
            });
        }
        for gap in (UNIT..=LONGEST_GAP).step_by(UNIT) {
            match self.is_confirmed_by(bytes.get(gap..).unwrap_or_default()) {
                None => return is_last.then_some(0),
                Some(true) => {
                    let between = &bytes[..gap];
                    let is_binary = self.units(between).any(|unit| unit == 0);
                    let has_ended = is_binary || is_plain_text(between, true) == Some(true);
                    return Some(if has_ended { 0 } else { gap });
                }
                Some(false) => {}
            }
        }
        Some(0)
    }

    fn units(self, bytes: &[u8]) -> impl Iterator<Item = u16> {
        let (pairs, _) = bytes.as_chunks();
        pairs.iter().map(move |&pair| match self.is_big_endian {
            true => u16::from_be_bytes(pair),
            false => u16::from_le_bytes(pair),
        })
    }

    /// With its length in bytes. `None` if it is cut short.
    fn first_char(self, bytes: &[u8]) -> Option<(char, usize)> {
        const HIGH_SURROGATES: Range<u16> = 0xd800..0xdc00;
        let mut units = self.units(bytes);
        let first = units.next()?;
        let second = if HIGH_SURROGATES.contains(&first) {
            units.next()?
        } else {
            0
        };
        Some(match char::decode_utf16([first, second]).next()? {
            Ok(char) => (char, 2 * char.len_utf16()),
            Err(_) => (char::REPLACEMENT_CHARACTER, 2),
        })
    }
}

/// A byte of text in Latin-1, whose characters are those that have a NUL in UTF-16.
fn is_latin(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | 0xa0..=0xfd | b'\t' | b'\n' | b'\r' | 0x1b)
}

/// Whether `bytes` start with enough of `\0a\0b`, or with less that ends in CRLF. `None` if it is too
/// soon to say.
fn starts_a_run(bytes: &[u8]) -> Option<bool> {
    let mut previous = 0;
    for index in 0..SHORTEST_RUN {
        if *bytes.get(2 * index)? != 0 {
            return Some(false);
        }
        match (previous, *bytes.get(2 * index + 1)?) {
            (b'\r', b'\n') => break,
            (_, byte) if is_latin(byte) => previous = byte,
            _ => return Some(false),
        }
    }
    Some(true)
}

/// Whether `bytes` start with printable UTF-8 that reads as lines or words. `None` if it is too soon to say.
fn is_plain_text(bytes: &[u8], is_last: bool) -> Option<bool> {
    let near = &bytes[..bytes.len().min(LOOKAHEAD)];
    // Another file may follow a title, as `head` prints one. Its mark starts with a byte that UTF-8 lacks.
    let next_file = near
        .windows(2)
        .position(|pair| matches!(pair, [b'\n', 0xfe | 0xff]));
    let ahead = &near[..next_file.map_or(near.len(), |newline| newline + 1)];
    let is_control = |byte: &u8| *byte < b' ' && !is_latin(*byte);
    if ahead.iter().any(is_control)
        || str::from_utf8(ahead).is_err_and(|error| error.error_len().is_some())
    {
        return Some(false);
    }
    if near.len() < LOOKAHEAD && !is_last && next_file.is_none() {
        return None;
    }
    let has_words = ahead.contains(&b' ') && ahead.iter().any(u8::is_ascii_lowercase);
    let is_text = ahead.len() >= SHORTEST_UNENDED && (has_words || ahead.contains(&b'\n'));
    Some(is_text || ahead.ends_with(b"\n"))
}
