//! Keeps a reader from being shown anything twice, though it is shown text before that is decided.

use aioson_text::{MASK, floor_char};

/// The provisional text that the reader has seen. It begins where the decided text ends.
#[derive(Default)]
pub struct Shown(Vec<u8>);

impl Shown {
    /// Takes in the next of the decided text, and returns the part of it that is news.
    pub fn decide<'a>(&mut self, decided: &'a [u8]) -> &'a [u8] {
        if self.0.starts_with(decided) {
            self.0.drain(..decided.len());
            return &[];
        }
        let news = self.news_in(decided);
        self.0.clear();
        news
    }

    /// Notes that the reader is shown this provisional text, and returns the part of it that is news.
    pub fn show<'a>(&mut self, provisional: &'a [u8]) -> &'a [u8] {
        let news = self.news_in(provisional);
        if !news.is_empty() {
            self.0 = provisional.to_vec();
        }
        news
    }

    /// Usually `text` goes on from what was shown. If later context has changed a mask, it differs
    /// sooner, and is news from there.
    pub fn news_in<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        let common = self
            .0
            .iter()
            .zip(text)
            .take_while(|(shown, now)| shown == now)
            .count();
        let mut near = common.saturating_sub(MASK.len() - 1)..common;
        let divided_mask = near.find(|&start| text[start..].starts_with(MASK.as_bytes()));
        &text[divided_mask.unwrap_or_else(|| floor_char(text, common))..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_piece_is_news_once() {
        let mut shown = Shown::default();
        assert_eq!(shown.show(b"one\ntwo "), b"one\ntwo ");
        assert_eq!(shown.show(b"one\n"), b"");
        assert_eq!(shown.decide(b"one\n"), b"");
        assert_eq!(shown.show(b"two three "), b"three ");
        assert_eq!(shown.decide(b"two three four\n"), b"four\n");
        assert_eq!(shown.decide(b"two three four\n"), b"two three four\n");
    }

    #[test]
    fn a_late_mask_comes_whole() {
        let mut shown = Shown::default();
        shown.show(b"a [R b ");
        assert_eq!(shown.decide(b"a [REDACTED]\n"), b"[REDACTED]\n");
    }
}
