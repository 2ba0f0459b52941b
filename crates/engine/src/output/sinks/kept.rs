//! All that is kept of a stream's redacted text.

use aioson_summary::Summarizer;

use super::log::Log;
use super::unread::Unread;

pub struct Kept {
    pub summarizer: Summarizer,
    pub log: Option<Log>,
    pub unread: Option<Unread>,
}

impl Kept {
    pub fn push(&mut self, text: &[u8]) {
        self.take_in(text, false);
    }

    pub fn push_last(&mut self, text: &[u8]) {
        self.take_in(text, true);
    }

    fn take_in(&mut self, text: &[u8], is_last: bool) {
        if let Some(unread) = &mut self.unread {
            unread.push(text, &self.summarizer);
        }
        self.summarizer.push(text);
        if is_last {
            self.summarizer.finish();
        }
        if let Some(log) = &mut self.log {
            log.take_back(self.summarizer.taken_back());
            log.push(self.summarizer.newly_cleaned(), self.summarizer.overflows());
        }
    }
}
