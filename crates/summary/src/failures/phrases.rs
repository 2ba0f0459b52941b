//! Looks for any of a few phrases in one line, in one pass.
//!
//! Two tables tell which phrases have a given first byte, and which a given second. Only where both
//! agree is the text compared: in `at node:fs`, `no` points to `node:` and `node_modules`.

pub struct Phrases {
    list: &'static [&'static str],
    ignores_case: bool,
    /// For a phrase's first and second place, and each byte: a bit for each phrase with it there.
    with_byte: [[u32; 256]; 2],
}

impl Phrases {
    /// Up to 32 phrases, each of two bytes or more. A static that has others does not compile.
    pub const fn new(list: &'static [&'static str]) -> Self {
        let mut with_byte = [[0; 256]; 2];
        let mut index = 0;
        while index < list.len() {
            let phrase = list[index].as_bytes();
            with_byte[0][fold(phrase[0])] |= 1 << index;
            with_byte[1][fold(phrase[1])] |= 1 << index;
            index += 1;
        }
        Self {
            list,
            ignores_case: false,
            with_byte,
        }
    }

    pub const fn ignoring_case(self) -> Self {
        Self {
            ignores_case: true,
            ..self
        }
    }

    /// Whether one of them is anywhere in `text`.
    pub fn occur_in(&self, text: &[u8]) -> bool {
        let mut pairs = text
            .windows(2)
            .map(|pair| self.starting_with(pair))
            .enumerate();
        pairs.any(|(at, possible)| possible != 0 && self.one_starts(possible, &text[at..]))
    }

    /// Whether `text` starts with one of them.
    pub fn start(&self, text: &[u8]) -> bool {
        text.len() >= 2 && self.one_starts(self.starting_with(text), text)
    }

    #[inline]
    fn starting_with(&self, pair: &[u8]) -> u32 {
        self.with_byte[0][fold(pair[0])] & self.with_byte[1][fold(pair[1])]
    }

    fn one_starts(&self, mut possible: u32, text: &[u8]) -> bool {
        while possible != 0 {
            let phrase = self.list[possible.trailing_zeros() as usize];
            let starts = if self.ignores_case {
                aioson_text::starts_ignoring_case(text, phrase)
            } else {
                text.starts_with(phrase.as_bytes())
            };
            if starts {
                return true;
            }
            possible &= possible - 1;
        }
        false
    }
}

/// The same for both cases of a letter.
const fn fold(byte: u8) -> usize {
    (byte | 0x20) as usize
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn finds_what_a_plain_search_finds(text in "[abAB@`é]{0,12}") {
            const LIST: &[&str] = &["aab", "aB", "b@a", "éa"];
            let (exact, any_case) = (Phrases::new(LIST), Phrases::new(LIST).ignoring_case());
            let is_in = |phrase: &&str| text.to_lowercase().contains(&phrase.to_lowercase());
            let bytes = text.as_bytes();
            prop_assert_eq!(exact.occur_in(bytes), LIST.iter().any(|it| text.contains(it)));
            prop_assert_eq!(exact.start(bytes), LIST.iter().any(|it| text.starts_with(it)));
            prop_assert_eq!(any_case.occur_in(bytes), LIST.iter().any(is_in));
        }
    }
}
