//! What a caller's `onOutput` is to hear of each piece of a stream.

use aioson_redact::LastWord;
use aioson_summary::Summarizer;
use aioson_text::line_start;

use super::shown::Shown;
use crate::output::stages::Stages;

pub enum Live {
    /// There is no listener.
    Nothing,
    /// The text as it was written, with its secrets masked.
    Redacted(Vec<u8>),
    /// The same without colours and redraws.
    Cleaned,
    /// A terminal's lines: each once the cursor has left it, and again if it is redrawn.
    ScreenLines { shown: Shown, news: Vec<u8> },
}

impl Live {
    pub fn of_screen() -> Self {
        Self::ScreenLines {
            shown: Shown::of_screen(),
            news: Vec::new(),
        }
    }

    /// For the piece that has just passed `stages` and `summarizer`. It is valid UTF-8.
    pub fn text<'a>(&'a mut self, stages: &mut Stages, summarizer: &'a Summarizer) -> &'a [u8] {
        match self {
            Self::Nothing => &[],
            Self::Redacted(text) => {
                *text = stages.exchange_decided(std::mem::take(text));
                text
            }
            Self::Cleaned => summarizer.newly_cleaned(),
            Self::ScreenLines { shown, news } => {
                let (mut lines, _) = stages.provisional(LastWord::Withheld);
                let whole_lines = line_start(&lines.text, lines.text.len());
                lines.text.truncate(whole_lines);
                news.clear();
                news.extend(shown.decide(stages.decided()));
                if stages.has_cleared_screen() {
                    shown.forget();
                }
                news.extend(shown.show(&lines));
                news
            }
        }
    }
}
