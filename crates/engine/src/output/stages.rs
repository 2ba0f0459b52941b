//! From the bytes that a command wrote to text that is safe to show: screen, decode, redact.

use aioson_redact::{Counts, Filter, LastWord};
use aioson_text::decode::Legacy;

use super::screen::Screen;
use crate::secrets::{CallSecrets, Version};
use crate::spec::TerminalSize;

/// Redacted text that may still change.
#[derive(Default)]
pub struct Provisional {
    pub text: Vec<u8>,
    /// How many lines at its end are a full-screen program's. If any is news, all are.
    pub frame_lines: usize,
    /// The writer has paused, so no last word is missing.
    pub is_whole: bool,
}

pub struct Stages {
    /// `None` for a pipe, and once the stream has ended.
    screen: Option<Screen>,
    filter: Filter,
    secrets: CallSecrets,
    /// The version of the secrets that the filter has.
    version: Version,
    decided: Vec<u8>,
    has_cleared_screen: bool,
    screen_replaced_bytes: bool,
}

impl Stages {
    /// `fallback` is the encoding of lines that are not UTF-8.
    pub fn new(
        secrets: CallSecrets,
        terminal: Option<TerminalSize>,
        fallback: Option<Legacy>,
    ) -> Self {
        let (version, rules) = (secrets.version(), secrets.rules());
        Self {
            screen: terminal.map(|size| Screen::new(size, rules.clone())),
            filter: Filter::new(rules).with_fallback(fallback),
            secrets,
            version,
            decided: Vec::new(),
            has_cleared_screen: false,
            screen_replaced_bytes: false,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.begin_piece();
        match &mut self.screen {
            Some(screen) => {
                let update = screen.push(bytes);
                self.has_cleared_screen = update.was_cleared;
                self.screen_replaced_bytes |= update.has_replaced_bytes;
                self.filter.note_written(bytes);
                self.filter
                    .push(update.scrolled_off.as_bytes(), &mut self.decided);
            }
            None => self.filter.push(bytes, &mut self.decided),
        }
        self.share_learned();
    }

    /// Decides all that was held back.
    pub fn finish(&mut self) {
        self.begin_piece();
        if let Some(screen) = self.screen.take() {
            self.filter
                .push(screen.view().text.as_bytes(), &mut self.decided);
        }
        self.filter.finish(&mut self.decided);
        self.share_learned();
    }

    /// The text that the last [`Self::push`] or [`Self::finish`] has decided.
    pub fn decided(&self) -> &[u8] {
        &self.decided
    }

    /// Takes that text, and leaves `buffer` to be filled next.
    pub fn exchange_decided(&mut self, buffer: Vec<u8>) -> Vec<u8> {
        std::mem::replace(&mut self.decided, buffer)
    }

    /// Whether the last [`Self::push`] did.
    pub fn has_cleared_screen(&self) -> bool {
        self.has_cleared_screen
    }

    /// What can be shown of the screen and of the text that redaction is holding back, and the
    /// stream's counts of masks with this text's among them.
    pub fn provisional(&self, last_word: LastWord) -> (Provisional, Counts) {
        let view = self.screen.as_ref().map(Screen::view);
        let mut provisional = Provisional {
            is_whole: last_word == LastWord::Shown,
            frame_lines: view.as_ref().map_or(0, |view| view.frame_lines),
            text: Vec::new(),
        };
        let on_screen = view.as_ref().map_or("", |view| &view.text).as_bytes();
        let counts = self
            .filter
            .preview(on_screen, last_word, &mut provisional.text);
        (provisional, counts)
    }

    pub fn counts(&self) -> &Counts {
        self.filter.counts()
    }

    /// Whether some bytes were not UTF-8, and were replaced.
    pub fn has_replaced_bytes(&self) -> bool {
        self.screen_replaced_bytes || self.filter.has_replaced_bytes()
    }

    /// What the terminal has to say to the program.
    pub fn take_reply(&mut self) -> Option<String> {
        Some(self.screen.as_mut()?.take_replies()).filter(|reply| !reply.is_empty())
    }

    /// Takes on whatever secrets have become known elsewhere, such as in the session's other jobs.
    pub fn refresh_rules(&mut self) {
        let version = self.secrets.version();
        if std::mem::replace(&mut self.version, version) != version {
            let rules = self.secrets.rules();
            if let Some(screen) = &mut self.screen {
                screen.set_rules(rules.clone());
            }
            self.filter.set_rules(rules);
        }
    }

    fn begin_piece(&mut self) {
        self.decided.clear();
        self.has_cleared_screen = false;
        self.refresh_rules();
    }

    fn share_learned(&mut self) {
        // The filter masks what it has learned by itself, so that is no reason to refresh its rules.
        self.version += self.secrets.add_guesses(self.filter.take_learned());
    }
}
