//! Which classes of characters a text is made of.

use std::ops::BitOr;

use aioson_text::{ByteSet, skip};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// A set of classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Makeup(u16);

impl Makeup {
    pub const SMALL: Self = Self(1);
    pub const CAPITAL: Self = Self(1 << 1);
    pub const DIGIT: Self = Self(1 << 2);
    /// What joins the words of a name: `_`, `-` and `.`.
    pub const JOINER: Self = Self(1 << 3);
    /// `+`, `/` and `=`.
    pub const BASE64: Self = Self(1 << 4);
    /// What people add to a password: `!`, `@`, `#`, `$`, `%`, `^`, `&`, `*`, `?` and `~`.
    pub const SYMBOL: Self = Self(1 << 5);
    /// Brackets, quotes and the rest of ASCII.
    pub const PUNCTUATION: Self = Self(1 << 6);
    pub const SPACE: Self = Self(1 << 7);
    pub const NOT_ASCII: Self = Self(1 << 8);

    pub const LETTER: Self = Self(Self::SMALL.0 | Self::CAPITAL.0);
    pub const ALPHANUMERIC: Self = Self(Self::LETTER.0 | Self::DIGIT.0);
    pub const NAME: Self = Self(Self::ALPHANUMERIC.0 | Self::JOINER.0);
    pub const TOKEN: Self = Self(Self::NAME.0 | Self::BASE64.0);

    pub fn of(text: &[u8]) -> Self {
        let add = |classes, byte: &u8| classes | CLASSES[usize::from(*byte)];
        text.iter().fold(Self(0), add)
    }

    pub fn has_any(self, classes: Self) -> bool {
        self.0 & classes.0 != 0
    }

    pub fn has_all(self, classes: Self) -> bool {
        self.0 & classes.0 == classes.0
    }

    pub fn has_only(self, classes: Self) -> bool {
        self.0 & !classes.0 == 0
    }

    const fn of_byte(byte: u8) -> Self {
        match byte {
            b'a'..=b'z' => Self::SMALL,
            b'A'..=b'Z' => Self::CAPITAL,
            b'0'..=b'9' => Self::DIGIT,
            b'_' | b'-' | b'.' => Self::JOINER,
            b'+' | b'/' | b'=' => Self::BASE64,
            b'!' | b'@' | b'#' | b'$' | b'%' | b'^' | b'&' | b'*' | b'?' | b'~' => Self::SYMBOL,
            b' ' | b'\t' => Self::SPACE,
            0x80.. => Self::NOT_ASCII,
            _ => Self::PUNCTUATION,
        }
    }
}

static CLASSES: [Makeup; 256] = {
    let mut classes = [Makeup(0); 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = Makeup::of_byte(byte as u8);
        byte += 1;
    }
    classes
};

impl BitOr for Makeup {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// `UPPER_SNAKE`, as variables and constants are named.
pub fn is_upper_case(text: &[u8]) -> bool {
    !text.iter().any(u8::is_ascii_lowercase) && text.iter().any(u8::is_ascii_uppercase)
}

/// In any alphabet.
pub fn starts_small(text: &[u8]) -> bool {
    let first = text
        .utf8_chunks()
        .next()
        .and_then(|it| it.valid().chars().next());
    first.is_some_and(char::is_lowercase)
}

pub fn has_both_cases(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_uppercase) && text.iter().any(u8::is_ascii_lowercase)
}

pub fn is_base64(byte: u8) -> bool {
    static BASE64: ByteSet = ByteSet::alphanumerics_and(b"+/");
    BASE64.has(byte)
}

/// What the base64 that `text` starts with stands for, if that is printable ASCII.
pub fn decoded_text(text: &[u8]) -> Option<Vec<u8>> {
    const MOST_GROUPS: usize = 64;
    let groups = (skip(text, 0, is_base64) / 4).min(MOST_GROUPS);
    let decoded = STANDARD_NO_PAD.decode(&text[..4 * groups]).ok()?;
    let is_text = decoded.iter().all(|byte| (b' '..=b'~').contains(byte));
    (is_text && groups > 0).then_some(decoded)
}

/// Hex of the length of MD5, SHA-1 or SHA-256.
pub fn is_digest(text: &[u8]) -> bool {
    matches!(text.len(), 32 | 40 | 64) && text.iter().all(u8::is_ascii_hexdigit)
}

pub fn is_uuid(text: &[u8]) -> bool {
    const FORM: &[u8] = b"00000000-0000-0000-0000-000000000000";
    let fits = |(byte, model): (&u8, &u8)| match model {
        b'-' => byte == model,
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == FORM.len() && text.iter().zip(FORM).all(fits)
}
