//! A list of words that is quick to ask.

use std::sync::OnceLock;

const LONGEST: usize = size_of::<u128>();

/// Lower-case words of up to 16 bytes, written with white space between them.
pub struct WordSet {
    list: &'static str,
    /// For each length, a bit for each first letter that a word has. Most questions end here.
    initials: [u32; LONGEST + 1],
    sorted: OnceLock<Vec<u128>>,
}

impl WordSet {
    pub const fn new(list: &'static str) -> Self {
        let mut initials = [0; LONGEST + 1];
        let (bytes, mut start, mut end) = (list.as_bytes(), 0, 0);
        while end <= bytes.len() {
            if end == bytes.len() || bytes[end].is_ascii_whitespace() {
                if start < end && end - start <= LONGEST {
                    initials[end - start] |= letter_bit(bytes[start]);
                }
                start = end + 1;
            }
            end += 1;
        }
        Self {
            list,
            initials,
            sorted: OnceLock::new(),
        }
    }

    /// Ignores the case of ASCII letters.
    #[inline]
    pub fn has(&self, word: &[u8]) -> bool {
        let (Some(&first), Some(initials)) = (word.first(), self.initials.get(word.len())) else {
            return false;
        };
        initials & letter_bit(first) != 0 && self.search(word)
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.list.split_ascii_whitespace()
    }

    fn search(&self, word: &[u8]) -> bool {
        let sorted = self.sorted.get_or_init(|| {
            let mut sorted: Vec<_> = self
                .words()
                .filter_map(|word| packed(word.as_bytes()))
                .collect();
            sorted.sort_unstable();
            sorted
        });
        packed(word).is_some_and(|word| sorted.binary_search(&word).is_ok())
    }
}

/// The same for both cases.
const fn letter_bit(byte: u8) -> u32 {
    1 << (byte % 32)
}

fn packed(word: &[u8]) -> Option<u128> {
    let append = |packed: u128, byte: &u8| packed << 8 | u128::from(byte.to_ascii_lowercase());
    (word.len() <= LONGEST).then(|| word.iter().fold(0, append))
}
