//! One stream's stages, joined to its summary and its sinks.

use aioson_redact::LastWord;
use aioson_summary::{Context, Settings, Summarizer};
use aioson_text::decode::Legacy;
use aioson_text::into_string;

use super::captured::Captured;
use super::sinks::{Live, Log, Unread};
use super::stages::Stages;
use crate::secrets::CallSecrets;
use crate::spec::TerminalSize;

/// A pipeline's way is chosen once, from these.
pub struct PipelineSettings {
    pub summary: Settings,
    /// The bytes are a terminal's, and are played on a screen of this size.
    pub terminal: Option<TerminalSize>,
    /// The encoding of lines that are not UTF-8.
    pub fallback: Option<Legacy>,
    pub log: Option<Log>,
    /// Whether [`Pipeline::read`] is to have anything.
    pub is_readable: bool,
    /// Whether [`Pipeline::push`] is to return anything.
    pub is_live: bool,
}

impl PipelineSettings {
    /// For a pipe of which only the summary is wanted.
    pub fn new(summary: Settings) -> Self {
        Self {
            summary,
            terminal: None,
            fallback: None,
            log: None,
            is_readable: false,
            is_live: false,
        }
    }
}

pub struct Pipeline {
    total_bytes: u64,
    stages: Stages,
    summarizer: Summarizer,
    log: Option<Log>,
    unread: Option<Unread>,
    live: Live,
}

impl Pipeline {
    pub fn new(secrets: CallSecrets, settings: PipelineSettings) -> Self {
        let (summary, is_screen) = (settings.summary, settings.terminal.is_some());
        Self {
            total_bytes: 0,
            stages: Stages::new(secrets, settings.terminal, settings.fallback),
            summarizer: Summarizer::new(summary),
            log: settings.log,
            unread: settings
                .is_readable
                .then(|| Unread::new(summary, is_screen)),
            live: match settings.is_live {
                false => Live::Nothing,
                true if is_screen => Live::of_screen(),
                true if summary.plain => Live::Cleaned,
                true => Live::Redacted,
            },
        }
    }

    /// Returns the text that these bytes have made ready to be shown live: valid UTF-8, redacted.
    pub fn push(&mut self, bytes: &[u8]) -> &[u8] {
        self.total_bytes += bytes.len() as u64;
        self.stages.push(bytes);
        self.pass_on(false)
    }

    /// Returns the last of the text to be shown live.
    pub fn finish(&mut self) -> &[u8] {
        self.stages.finish();
        self.pass_on(true)
    }

    fn pass_on(&mut self, is_last: bool) -> &[u8] {
        if let Some(unread) = &mut self.unread {
            unread.push(&self.stages, &self.summarizer);
        }
        self.summarizer.push(self.stages.decided());
        if is_last {
            self.summarizer.finish();
        }
        if let Some(log) = &mut self.log {
            log.take_back(self.summarizer.taken_back());
            log.push(self.summarizer.newly_cleaned(), self.summarizer.overflows());
        }
        self.live.text(&self.stages, &self.summarizer)
    }

    /// What the terminal has to say to the program.
    pub fn take_reply(&mut self) -> Option<String> {
        self.stages.take_reply()
    }

    /// Whether some bytes were not UTF-8, and were replaced.
    pub fn has_replaced_bytes(&self) -> bool {
        self.stages.has_replaced_bytes()
    }

    /// Takes what is new since the last read.
    pub fn read(&mut self, last_word: LastWord, context: Context) -> Captured {
        let Some(unread) = &mut self.unread else {
            return Captured::default();
        };
        self.stages.refresh_rules();
        let (provisional, counts) = self.stages.provisional(last_word);
        let (bytes, redactions) = unread.count_since_last_read(self.total_bytes, counts);
        let summary = unread
            .take(&provisional, &self.summarizer)
            .into_summary(context);
        Captured::new(summary, bytes, redactions, self.log.as_mut())
    }

    /// A line of the unread text that reports a failure. It stays unread.
    pub fn unread_failure(&self) -> Option<String> {
        let unread = self.unread.as_ref()?;
        let (provisional, _) = self.stages.provisional(LastWord::Withheld);
        unread.failure(&provisional)
    }

    /// The unread text from `position` on, which is moved to its end, and the provisional text after it.
    pub fn peek(&self, position: &mut u64, last_word: LastWord) -> (String, String) {
        let Some(unread) = &self.unread else {
            return Default::default();
        };
        let (provisional, _) = self.stages.provisional(last_word);
        let (decided, provisional) = unread.peek(position, &provisional);
        (into_string(decided), into_string(provisional.to_vec()))
    }

    /// As [`Self::read`], for the whole of a finished stream.
    pub fn into_captured(mut self, context: Context) -> Captured {
        let counts = self.stages.counts().clone();
        // Ranking can use their memory.
        drop((self.stages, self.unread));
        let summary = self.summarizer.into_summary(context);
        Captured::new(summary, self.total_bytes, counts, self.log.as_mut())
    }
}
