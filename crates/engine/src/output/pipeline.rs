//! One stream's stages, joined to its summary and its sinks.

use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use aioson_redact::{LastWord, Rules};
use aioson_summary::{Context, Settings, Summarizer};
use aioson_text::decode::Legacy;
use aioson_text::into_string;

use super::captured::{Captured, mask_late};
use super::relay::Relay;
use super::sinks::{Kept, Live, Log, Unread};
use super::stages::Stages;
use crate::secrets::{CallSecrets, Version};
use crate::spec::TerminalSize;

/// A chunk of this size is part of a flood: more is waiting behind it.
const FLOODING: usize = 16 * 1024;
/// A shorter stream has ended before a second thread could pay for itself.
const SHORTEST_FOR_TWO_THREADS: u64 = 256 * 1024;
/// A flood's chunks come too fast to look at the files before each.
const LOOK_INTERVAL_IN_A_FLOOD: Duration = Duration::from_millis(10);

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
    secrets: CallSecrets,
    /// The version of the secrets at the stream's start, and the one that all of its log has had.
    first_version: Version,
    log_version: Version,
    looked_at_files: Instant,
    budget: usize,
    is_screen: bool,
    relay: Relay,
    kept: Kept,
    live: Live,
}

impl Pipeline {
    pub fn new(secrets: CallSecrets, settings: PipelineSettings) -> Self {
        let (summary, is_screen) = (settings.summary, settings.terminal.is_some());
        Self {
            total_bytes: 0,
            first_version: secrets.version(),
            log_version: secrets.version(),
            looked_at_files: Instant::now(),
            budget: summary.budget,
            is_screen,
            relay: Relay::new(Stages::new(
                secrets.clone(),
                settings.terminal,
                settings.fallback,
            )),
            secrets,
            kept: Kept {
                summarizer: Summarizer::new(summary),
                log: settings.log,
                unread: (settings.is_readable).then(|| Unread::new(summary, is_screen)),
            },
            live: match settings.is_live {
                false => Live::Nothing,
                true if is_screen => Live::of_screen(),
                true if summary.plain => Live::Cleaned,
                true => Live::Redacted(Vec::new()),
            },
        }
    }

    /// Returns the text that these bytes have made ready to be shown live: valid UTF-8, redacted.
    pub fn push(&mut self, bytes: &[u8]) -> &[u8] {
        self.total_bytes += bytes.len() as u64;
        self.look_at_files(bytes);
        let is_flood = bytes.len() >= FLOODING && self.total_bytes > SHORTEST_FOR_TWO_THREADS;
        // A listener's text and a terminal's replies cannot wait for the next chunk.
        let may_lag = matches!(self.live, Live::Nothing) && !self.is_screen;
        if is_flood && may_lag && self.relay.push(bytes, |text| self.kept.push(text)) {
            return &[];
        }
        let mut stages = self.relay.stages(|text| self.kept.push(text));
        stages.push(bytes);
        self.kept.push(stages.decided());
        if let Some(unread) = self
            .kept
            .unread
            .as_mut()
            .filter(|_| stages.has_cleared_screen())
        {
            unread.note_cleared_screen();
        }
        self.live.text(&mut stages, &self.kept.summarizer)
    }

    /// Returns the last of the text to be shown live.
    pub fn finish(&mut self) -> &[u8] {
        let mut stages = self.relay.stages(|text| self.kept.push(text));
        stages.finish();
        self.kept.push_last(stages.decided());
        self.live.text(&mut stages, &self.kept.summarizer)
    }

    /// Once all that they have decided is kept.
    fn stages(&mut self) -> MutexGuard<'_, Stages> {
        self.relay.stages(|text| self.kept.push(text))
    }

    /// Live text cannot be taken back, so it is redacted with what the files hold now.
    fn look_at_files(&mut self, bytes: &[u8]) {
        let is_due =
            bytes.len() < FLOODING || self.looked_at_files.elapsed() > LOOK_INTERVAL_IN_A_FLOOD;
        if !matches!(self.live, Live::Nothing) && !bytes.is_empty() && is_due {
            let _ = self.secrets.read_nearby_files();
            self.looked_at_files = Instant::now();
        }
    }

    pub fn has_output(&self) -> bool {
        self.total_bytes > 0
    }

    /// What the terminal has to say to the program.
    pub fn take_reply(&mut self) -> Option<String> {
        self.is_screen.then(|| self.stages().take_reply())?
    }

    /// Whether some bytes were not UTF-8, and were replaced.
    pub fn has_replaced_bytes(&mut self) -> bool {
        self.stages().has_replaced_bytes()
    }

    /// Takes what is new since the last read.
    pub fn read(&mut self, last_word: LastWord, context: Context) -> Captured {
        self.stages().refresh_rules();
        let (provisional, counts) = self.stages().provisional(last_word);
        let late = self.late_rules();
        let Some(unread) = &mut self.kept.unread else {
            return Captured::default();
        };
        let (bytes, mut redactions) = unread.count_since_last_read(self.total_bytes, counts);
        let mut summary = unread
            .take(&provisional, &self.kept.summarizer)
            .into_summary(context);
        if let Some(known) = late {
            mask_late(&mut summary, &known, self.budget, &mut redactions);
        }
        if summary.omitted > 0 {
            self.mend_log();
        }
        Captured::new(summary, bytes, redactions, self.kept.log.as_mut())
    }

    /// A line of the unread text that reports a failure. It stays unread.
    pub fn unread_failure(&mut self) -> Option<String> {
        let (provisional, _) = self.stages().provisional(LastWord::Withheld);
        let line = self
            .kept
            .unread
            .as_ref()?
            .failure(&provisional, &self.kept.summarizer)?;
        let _ = self.secrets.read_files();
        Some(Arc::new(self.secrets.rules().known_only()).redact(&line))
    }

    /// The unread text from `position` on, which is moved to its end, and the provisional text after it.
    pub fn peek(&mut self, position: &mut u64, last_word: LastWord) -> (String, String) {
        let (provisional, _) = self.stages().provisional(last_word);
        let Some(unread) = &self.kept.unread else {
            return Default::default();
        };
        let (decided, provisional) = unread.peek(position, &provisional);
        (into_string(decided), into_string(provisional.to_vec()))
    }

    /// As [`Self::read`], for the whole of a finished stream.
    pub fn into_captured(mut self, context: Context) -> Captured {
        let mut counts = self.stages().counts().clone();
        let late = self.late_rules();
        self.mend_log();
        // Ranking can use their memory.
        drop((self.relay, self.kept.unread));
        let mut summary = self.kept.summarizer.into_summary(context);
        if let Some(known) = late {
            mask_late(&mut summary, &known, self.budget, &mut counts);
        }
        Captured::new(summary, self.total_bytes, counts, self.kept.log.as_mut())
    }

    /// If secrets have become known while the stream ran, the rules for a last pass over its text.
    fn late_rules(&self) -> Option<Arc<Rules>> {
        let is_needed = self.secrets.version() != self.first_version && self.has_output();
        is_needed.then(|| Arc::new(self.secrets.rules().known_only()))
    }

    /// It reads the whole log, so it is done only when the log's path is about to be handed out.
    fn mend_log(&mut self) {
        let version = self.secrets.version();
        if std::mem::replace(&mut self.log_version, version) != version
            && let Some(known) = self.late_rules()
            && let Some(log) = &mut self.kept.log
        {
            log.mend(&known);
        }
    }
}
