//! Keeps a reader from being shown anything twice, though it is shown text before that is decided.

use aioson_text::mask::mask_around;
use aioson_text::{floor_char, line_start};

use crate::output::stages::Provisional;

#[derive(Default)]
pub struct Shown {
    /// The provisional text that the reader has seen. It begins where the decided text ends.
    seen: Vec<u8>,
    /// A line can be drawn again, and is then news from its start.
    is_screen: bool,
}

impl Shown {
    pub fn of_screen() -> Self {
        Self {
            is_screen: true,
            ..Self::default()
        }
    }

    /// Takes in the next of the decided text, and returns the part of it that is news.
    pub fn decide<'a>(&mut self, decided: &'a [u8]) -> &'a [u8] {
        if self.seen.starts_with(decided) {
            self.seen.drain(..decided.len());
            return &[];
        }
        let news = &decided[self.start_of_news(decided)..];
        self.forget();
        news
    }

    /// Notes that the reader is shown this, and returns the part of it that is news.
    pub fn show<'a>(&mut self, provisional: &'a Provisional) -> &'a [u8] {
        let news = self.news_in(provisional);
        if !news.is_empty() {
            self.seen.clone_from(&provisional.text);
        }
        news
    }

    pub fn news_in<'a>(&self, provisional: &'a Provisional) -> &'a [u8] {
        let Provisional {
            text,
            frame_lines,
            is_whole,
        } = provisional;
        // As when `count 10` is redrawn as `count 1`.
        let has_shrunk =
            self.is_screen && *is_whole && text.len() < self.seen.len() && !text.ends_with(b"\n");
        if self.seen.starts_with(text) && !has_shrunk {
            return &[];
        }
        let frame = text
            .split_inclusive(|&byte| byte == b'\n')
            .rev()
            .take(*frame_lines);
        let frame_start = text.len() - frame.map(<[u8]>::len).sum::<usize>();
        &text[self.start_of_news(text).min(frame_start)..]
    }

    /// Whatever comes next is news, as it is after a screen is cleared.
    pub fn forget(&mut self) {
        self.seen.clear();
    }

    /// Usually `text` goes on from what was seen. It differs sooner after a redraw, or if later context
    /// has changed a mask.
    fn start_of_news(&self, text: &[u8]) -> usize {
        let common = self
            .seen
            .iter()
            .zip(text)
            .take_while(|(seen, now)| seen == now)
            .count();
        // A screen drops the blank of `Name: ` when the line ends there, and that is no redraw.
        let only_blanks_differ = self.seen[common..].iter().all(|&byte| byte == b' ');
        if self.is_screen && !only_blanks_differ {
            return line_start(text, common);
        }
        mask_around(text, common).map_or_else(|| floor_char(text, common), |mask| mask.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn provisional(text: &str) -> Provisional {
        Provisional {
            text: text.into(),
            ..Provisional::default()
        }
    }

    #[test]
    fn each_piece_is_news_once() {
        let mut shown = Shown::default();
        assert_eq!(shown.show(&provisional("one\ntwo ")), b"one\ntwo ");
        assert_eq!(shown.show(&provisional("one\n")), b"");
        assert_eq!(shown.decide(b"one\n"), b"");
        assert_eq!(shown.show(&provisional("two three ")), b"three ");
        assert_eq!(shown.decide(b"two three four\n"), b"four\n");
        assert_eq!(shown.decide(b"two three four\n"), b"two three four\n");
    }

    #[test]
    fn a_late_mask_comes_whole() {
        let mut shown = Shown::default();
        shown.show(&provisional("a [R b "));
        assert_eq!(shown.decide(b"a [REDACTED]\n"), b"[REDACTED]\n");
    }

    #[test]
    fn a_redrawn_line_or_frame_comes_whole() {
        let mut shown = Shown::of_screen();
        shown.show(&provisional("start\nat 10% "));
        assert_eq!(shown.show(&provisional("start\nat 19% ")), b"at 19% ");
        assert_eq!(
            shown.show(&provisional("start\nat 19%\ntitle\nold\n")),
            b"\ntitle\nold\n"
        );
        let frame = Provisional {
            frame_lines: 2,
            ..provisional("start\nat 19%\ntitle\nnew\n")
        };
        assert_eq!(shown.show(&frame), b"title\nnew\n");
        assert_eq!(shown.show(&frame), b"");
    }
}
