//! One stream's way through the stages.

use std::borrow::Cow;
use std::sync::Arc;

use aioson_redact::{Counts, Filter, LastWord, Rules};
use aioson_summary::{Settings, Summarizer};
use aioson_text::decode::Legacy;
use aioson_text::{into_string, line_start};

use super::captured::Captured;
use super::log::Log;
use super::relay::Relay;
use super::screen::Screen;
use super::shown::{Provisional, Shown};
use super::unread::Unread;

const LENT: &str = "the pipeline has caught up";

pub struct Pipeline {
    total_bytes: u64,
    screen: Option<Screen>,
    /// What a live listener has had of the screen, and the buffer for what it gets next.
    live_screen: Option<(Shown, Vec<u8>)>,
    /// The relay has it during a flood.
    filter: Option<Filter>,
    relay: Option<Relay>,
    redacted: Vec<u8>,
    summarizer: Summarizer,
    plain: bool,
    log: Option<Log>,
    /// Only a job that can be read has it.
    unread: Option<Unread>,
}

impl Pipeline {
    pub fn new(rules: Arc<Rules>, settings: Settings, log: Option<Log>) -> Self {
        Self {
            total_bytes: 0,
            screen: None,
            live_screen: None,
            filter: Some(Filter::new(rules)),
            relay: None,
            redacted: Vec::new(),
            summarizer: Summarizer::new(settings),
            plain: settings.plain,
            log,
            unread: None,
        }
    }

    /// Plays the bytes on `screen` first. With `is_live`, lines are passed on before they scroll off.
    pub fn on_screen(self, screen: Screen, is_live: bool) -> Self {
        let live_screen = is_live.then(|| (Shown::of_screen(), Vec::new()));
        Self {
            screen: Some(screen),
            live_screen,
            ..self
        }
    }

    /// Reads lines that are not UTF-8 in this encoding.
    pub fn with_fallback(self, encoding: Option<Legacy>) -> Self {
        Self {
            filter: self.filter.map(|filter| filter.with_fallback(encoding)),
            ..self
        }
    }

    /// The values that the stream has shown to be secrets.
    pub fn learned(&self) -> &[String] {
        self.filter().learned()
    }

    /// Also keeps what has not been read yet.
    pub fn readable(self, settings: Settings) -> Self {
        let shown = if self.screen.is_some() {
            Shown::of_screen()
        } else {
            Shown::default()
        };
        Self {
            unread: Some(Unread::new(settings, shown)),
            ..self
        }
    }

    /// Returns the text that these bytes have made ready to be shown live: valid UTF-8, redacted.
    pub fn push(&mut self, bytes: &[u8]) -> &[u8] {
        self.total_bytes += bytes.len() as u64;
        self.redacted.clear();
        let Some(screen) = &mut self.screen else {
            match &mut self.relay {
                Some(relay) => {
                    let buffer = std::mem::take(&mut self.redacted);
                    self.redacted = relay.push(bytes, buffer).unwrap_or_default();
                }
                None => self
                    .filter
                    .as_mut()
                    .expect(LENT)
                    .push(bytes, &mut self.redacted),
            }
            self.pass_on(false);
            return self.decided();
        };
        let update = screen.push(bytes);
        let filter = self.filter.as_mut().expect(LENT);
        filter.note_written(bytes);
        filter.push(update.scrolled_off.as_bytes(), &mut self.redacted);
        self.pass_on(false);
        if let Some(unread) = self.unread.as_mut().filter(|_| update.was_cleared) {
            unread.note_cleared_screen();
        }
        self.live_lines(update.was_cleared)
    }

    /// From here on another thread redacts, if one can be had, and the text lags a few chunks behind
    /// the bytes. While it [`Self::lags`], the pipeline can only be pushed to or catch up.
    pub fn run_ahead(&mut self) {
        if self.screen.is_none() && self.relay.is_none() {
            self.relay = Relay::start(&mut self.filter);
        }
    }

    pub fn lags(&self) -> bool {
        self.relay.is_some()
    }

    /// Takes back one chunk, or the filter when none is left. Returns the text to be shown live.
    pub fn catch_up(&mut self) -> &[u8] {
        let Some(text) = self.relay.as_mut().and_then(Relay::take_back) else {
            if let Some(relay) = self.relay.take() {
                self.filter = Some(relay.end());
            }
            return &[];
        };
        self.redacted = text;
        self.pass_on(false);
        self.decided()
    }

    fn filter(&self) -> &Filter {
        self.filter.as_ref().expect(LENT)
    }

    /// Returns the last of the text to be shown live.
    pub fn finish(&mut self) -> &[u8] {
        self.redacted.clear();
        let filter = self.filter.as_mut().expect(LENT);
        if let Some(screen) = self.screen.take() {
            filter.push(screen.view().text.as_bytes(), &mut self.redacted);
        }
        filter.finish(&mut self.redacted);
        self.pass_on(true);
        self.live_lines(false)
    }

    /// What the terminal has to say to the program.
    pub fn take_reply(&mut self) -> Option<String> {
        Some(self.screen.as_mut()?.take_replies()).filter(|reply| !reply.is_empty())
    }

    fn pass_on(&mut self, is_last: bool) {
        if let Some(unread) = &mut self.unread {
            unread.push(&self.redacted, &self.summarizer);
        }
        self.summarizer.push(&self.redacted);
        if is_last {
            self.summarizer.finish();
        }
        if let Some(log) = &mut self.log {
            log.push(self.summarizer.newly_cleaned(), self.summarizer.overflows());
        }
    }

    /// The text that the last bytes have decided.
    fn decided(&self) -> &[u8] {
        if self.plain {
            self.summarizer.newly_cleaned()
        } else {
            &self.redacted
        }
    }

    /// A listener hears of a line on a screen once the cursor has left it, and again if it is redrawn.
    fn live_lines(&mut self, was_cleared: bool) -> &[u8] {
        let Some((mut shown, mut news)) = self.live_screen.take() else {
            return self.decided();
        };
        let (mut lines, _) = self.provisional(LastWord::Withheld);
        lines
            .text
            .truncate(line_start(&lines.text, lines.text.len()));
        news.clear();
        news.extend(shown.decide(&self.redacted));
        if was_cleared {
            shown.forget();
        }
        news.extend(shown.show(&lines));
        &self.live_screen.insert((shown, news)).1
    }

    /// Takes what is new since the last read. `failed` says whether to look for failures in it.
    pub fn read<'a>(
        &mut self,
        last_word: LastWord,
        failed: bool,
        label: impl FnOnce() -> Cow<'a, str>,
    ) -> Captured {
        let (provisional, counts) = self.provisional(last_word);
        let Some(unread) = &mut self.unread else {
            return Captured::default();
        };
        let (bytes, redactions) = unread.count_since_last_read(self.total_bytes, counts);
        let summary = unread
            .take(&provisional, &self.summarizer)
            .into_summary(failed, label);
        Captured::new(summary, bytes, redactions, self.log.as_ref())
    }

    /// The unread text from `position` on, which is moved to its end, and the provisional text after it.
    pub fn glimpse(&self, position: &mut u64, last_word: LastWord) -> (String, String) {
        let Some(unread) = &self.unread else {
            return Default::default();
        };
        let (provisional, _) = self.provisional(last_word);
        let (decided, provisional) = unread.glimpse(position, &provisional);
        (into_string(decided), into_string(provisional.to_vec()))
    }

    /// What can be shown of the text that redaction is holding back, and of the screen.
    fn provisional(&self, last_word: LastWord) -> (Provisional, Counts) {
        let mut provisional = Provisional {
            is_whole: last_word == LastWord::Shown,
            ..Provisional::default()
        };
        let counts = match self.screen.as_ref().map(Screen::view) {
            Some(view) => {
                provisional.frame_lines = view.frame_lines;
                self.filter()
                    .preview_with(view.text.as_bytes(), last_word, &mut provisional.text)
            }
            None => self.filter().preview(last_word, &mut provisional.text),
        };
        (provisional, counts)
    }

    /// For a finished stream. `failed` says whether the command did.
    pub fn into_captured<'a>(self, failed: bool, label: impl FnOnce() -> Cow<'a, str>) -> Captured {
        let counts = self.filter().counts().clone();
        // Ranking can use their memory.
        drop((self.filter, self.redacted, self.unread));
        let summary = self.summarizer.into_summary(failed, label);
        Captured::new(summary, self.total_bytes, counts, self.log.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use aioson_redact::RedactOptions;
    use aioson_summary::Style;
    use proptest::prelude::*;

    use super::*;

    #[derive(Clone, Copy, Debug)]
    enum Step {
        Push(usize),
        RunAhead,
        CatchUp,
    }

    /// The live text, the summary and the counts of masks. What `steps` leave is pushed at the end.
    fn outcome(mut text: &[u8], steps: &[Step], plain: bool) -> (Vec<u8>, String, Counts) {
        let rules = Arc::new(Rules::new(&RedactOptions::default()).unwrap());
        let settings = Settings {
            budget: 500,
            style: Style::Auto,
            plain,
            line_numbers: true,
        };
        let (mut pipeline, mut live) = (Pipeline::new(rules, settings, None), Vec::new());
        for &step in steps.iter().chain(&[Step::Push(text.len())]) {
            match step {
                Step::Push(size) => {
                    let chunk = text.split_off(..size.min(text.len())).unwrap();
                    live.extend(pipeline.push(chunk));
                }
                Step::RunAhead => pipeline.run_ahead(),
                Step::CatchUp => live.extend(pipeline.catch_up()),
            }
        }
        while pipeline.lags() {
            live.extend(pipeline.catch_up());
        }
        live.extend(pipeline.finish());
        let captured = pipeline.into_captured(true, || "".into());
        (live, captured.text, captured.redactions)
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]

        #[test]
        fn a_second_thread_changes_no_result(
            steps in prop::collection::vec(prop_oneof![
                8 => (1..200usize).prop_map(Step::Push),
                2 => Just(Step::RunAhead),
                4 => Just(Step::CatchUp),
            ], 0..60),
            plain: bool,
        ) {
            let token = format!("ghp{}{}", '_', "Zk3Qw9Lm2Xv7".repeat(3));
            let line = |number| format!("\x1b[31mFAIL\x1b[0m é{number} with {token}\n");
            let text: String = (0..60).map(line).collect();
            let expected = outcome(text.as_bytes(), &[], plain);
            prop_assert_eq!(expected.2.values().sum::<u64>(), 60);
            prop_assert_eq!(outcome(text.as_bytes(), &steps, plain), expected);
        }
    }
}
