//! UTF-16, for as long as the bytes look like it: after `cat utf16.txt`, the next program writes UTF-8.

/// How many bytes tell plain text from UTF-16 that has no zero byte, like Chinese.
const LOOKAHEAD: usize = 64;
/// Less than this is plain text only if it ends a line.
const SHORTEST_UNENDED: usize = 8;

#[derive(Clone, Copy)]
pub enum Utf16 {
    LittleEndian,
    BigEndian,
}

pub struct Decoded {
    /// How many bytes were taken.
    pub length: usize,
    /// Whether the rest is not UTF-16.
    pub has_ended: bool,
}

impl Utf16 {
    pub fn decode(self, bytes: &[u8], is_last: bool, out: &mut Vec<u8>) -> Decoded {
        let mut rest = bytes;
        let has_ended = loop {
            match is_plain_text(rest, is_last) {
                Some(false) if !rest.is_empty() => {}
                verdict => break verdict == Some(true),
            }
            let (char, length) = match self.first_char(rest) {
                Some(found) => found,
                None if is_last => (char::REPLACEMENT_CHARACTER, rest.len()),
                None => break false,
            };
            out.extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes());
            rest = &rest[length..];
        };
        let length = bytes.len() - rest.len();
        Decoded { length, has_ended }
    }

    /// With its length in bytes. `None` if it is cut short.
    fn first_char(self, bytes: &[u8]) -> Option<(char, usize)> {
        const HIGH_SURROGATES: std::ops::Range<u16> = 0xd800..0xdc00;
        let (pairs, _) = bytes.as_chunks();
        let mut units = pairs.iter().map(|&pair| match self {
            Self::LittleEndian => u16::from_le_bytes(pair),
            Self::BigEndian => u16::from_be_bytes(pair),
        });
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

/// Whether `bytes` start with printable UTF-8 that reads as lines or words. `None` if it is too soon to say.
fn is_plain_text(bytes: &[u8], is_last: bool) -> Option<bool> {
    let ahead = &bytes[..bytes.len().min(LOOKAHEAD)];
    let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\r\x1b".contains(byte);
    if ahead.iter().any(is_control)
        || str::from_utf8(ahead).is_err_and(|error| error.error_len().is_some())
    {
        return Some(false);
    }
    if ahead.len() < LOOKAHEAD && !is_last {
        return None;
    }
    let has_words = ahead.contains(&b' ') && ahead.iter().any(u8::is_ascii_lowercase);
    let is_text = ahead.len() >= SHORTEST_UNENDED && (has_words || ahead.contains(&b'\n'));
    Some(is_text || ahead.ends_with(b"\n"))
}
