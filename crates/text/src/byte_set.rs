//! A set of bytes that answers with one load, for the loops that run at every trigger.

pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).and(bytes)
    }

    pub const fn alphanumerics_and(bytes: &[u8]) -> Self {
        Self::of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789").and(bytes)
    }

    /// With the bytes below the space.
    pub const fn controls_and(bytes: &[u8]) -> Self {
        let (mut set, mut control) = (Self::of(bytes), 0);
        while control < b' ' {
            set = set.and(&[control]);
            control += 1;
        }
        set
    }

    /// The first byte of each word.
    pub const fn initials_of(words: &[&str]) -> Self {
        match words {
            [] => Self::of(&[]),
            [word, rest @ ..] => Self::initials_of(rest).and(&[word.as_bytes()[0]]),
        }
    }

    const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0[*byte as usize] = true;
            bytes = rest;
        }
        self
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}
