//! A list of words that is quick to ask.

use std::sync::OnceLock;

/// Lower-case words of up to 16 bytes, written with white space between them.
pub struct WordSet {
    list: &'static str,
    sorted: OnceLock<Vec<u128>>,
}

impl WordSet {
    pub const fn new(list: &'static str) -> Self {
        Self {
            list,
            sorted: OnceLock::new(),
        }
    }

    /// Ignores the case of ASCII letters.
    pub fn has(&self, word: &[u8]) -> bool {
        let sorted = self.sorted.get_or_init(|| {
            let words = self.list.split_ascii_whitespace();
            let mut sorted: Vec<_> = words.filter_map(|word| packed(word.as_bytes())).collect();
            sorted.sort_unstable();
            sorted
        });
        packed(word).is_some_and(|word| sorted.binary_search(&word).is_ok())
    }
}

fn packed(word: &[u8]) -> Option<u128> {
    let append = |packed: u128, byte: &u8| packed << 8 | u128::from(byte.to_ascii_lowercase());
    (word.len() <= size_of::<u128>()).then(|| word.iter().fold(0, append))
}
