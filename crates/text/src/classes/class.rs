//! The classes of bytes, and a block of their bits.

use crate::escape::ESC;

#[derive(Clone, Copy, Debug)]
pub enum Class {
    /// Base64's alphabet, and its padding.
    Base64,
    HexDigit,
    AtSign,
    Escape,
}

pub const CLASSES: [Class; 4] = [Class::Base64, Class::HexDigit, Class::AtSign, Class::Escape];
pub const BLOCK: usize = u64::BITS as usize;

/// For each class, a bit for each of 64 bytes.
pub type Block = [u64; CLASSES.len()];

impl Class {
    /// This has no branches, so that the compiler can test many bytes at once.
    #[inline]
    pub const fn has(self, byte: u8) -> bool {
        match self {
            Self::Base64 => {
                let is_letter = (byte | 0x20).wrapping_sub(b'a') <= b'z' - b'a';
                let is_slash_or_digit = byte.wrapping_sub(b'/') <= b'9' - b'/';
                is_letter | is_slash_or_digit | (byte == b'+') | (byte == b'=')
            }
            Self::HexDigit => {
                (byte.wrapping_sub(b'0') <= 9) | ((byte | 0x20).wrapping_sub(b'a') <= 5)
            }
            Self::AtSign => byte == b'@',
            Self::Escape => byte == ESC,
        }
    }
}
