//! What a stream has brought since it was last read, in bounded memory.

use aioson_redact::Counts;
use aioson_summary::{Settings, Summarizer, first_failure};

use super::backlog::Backlog;
use super::shown::Shown;
use crate::output::stages::Provisional;

pub struct Unread {
    settings: Settings,
    /// `None` until the first read. Most streams have no other, and so are summarized only once.
    summarizer: Option<Summarizer>,
    has_news: bool,
    backlog: Backlog,
    shown: Shown,
    /// The stream's totals at the last read.
    bytes_read: u64,
    masks_read: Counts,
}

impl Unread {
    pub fn new(settings: Settings, is_screen: bool) -> Self {
        Self {
            settings,
            summarizer: None,
            has_news: false,
            backlog: Backlog::default(),
            shown: if is_screen {
                Shown::of_screen()
            } else {
                Shown::default()
            },
            bytes_read: 0,
            masks_read: Counts::new(),
        }
    }

    /// `whole` has had all the text before this.
    pub fn push(&mut self, decided: &[u8], whole: &Summarizer) {
        let news = self.shown.decide(decided);
        self.summarize(decided, news, whole);
        self.backlog.push(news);
    }

    /// Whatever is drawn after this is news.
    pub fn note_cleared_screen(&mut self) {
        self.shown.forget();
    }

    /// A finished summarizer of all that is unread, which from here on counts as read.
    pub fn take(&mut self, provisional: &Provisional, whole: &Summarizer) -> Summarizer {
        let news = self.shown.show(provisional);
        self.summarize(&provisional.text, news, whole);
        let unread = self.summarizer.replace(Summarizer::new(self.settings));
        let mut unread = unread.unwrap_or_else(|| {
            let mut all = whole.clone();
            all.push(news);
            all
        });
        unread.finish();
        self.backlog.clear();
        self.has_news = false;
        unread
    }

    /// `news` is the end of `text`. The first news since a read fixes the number of its first line.
    fn summarize(&mut self, text: &[u8], news: &[u8], whole: &Summarizer) {
        let Some(summarizer) = &mut self.summarizer else {
            return;
        };
        if !self.has_news && !news.is_empty() {
            let already_read = &text[..text.len() - news.len()];
            summarizer.continue_numbering(whole, already_read);
            self.has_news = true;
        }
        summarizer.push(news);
    }

    /// The decided text from `position` on, which is moved to its end, and what is new in `provisional`.
    pub fn peek<'a>(
        &self,
        position: &mut u64,
        provisional: &'a Provisional,
    ) -> (Vec<u8>, &'a [u8]) {
        let decided = self.backlog.since(*position);
        *position = self.backlog.end();
        (decided, self.shown.news_in(provisional))
    }

    /// A line that reports a failure, of the decided text or of what is new in `provisional`.
    pub fn failure(&self, provisional: &Provisional, whole: &Summarizer) -> Option<String> {
        let decided = self.summarizer.as_ref().unwrap_or(whole).failure_so_far();
        decided.or_else(|| first_failure(self.shown.news_in(provisional)))
    }

    /// Given the stream's totals, how many bytes and masks have come since the last read.
    pub fn count_since_last_read(&mut self, bytes: u64, masks: Counts) -> (u64, Counts) {
        let mut new_masks = Counts::new();
        for (rule, total) in masks {
            let read = self.masks_read.entry(rule).or_default();
            if total > *read {
                new_masks.insert(rule, total - *read);
                *read = total;
            }
        }
        (
            bytes - std::mem::replace(&mut self.bytes_read, bytes),
            new_masks,
        )
    }
}
