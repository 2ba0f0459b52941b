//! Decoding and redaction together: bytes in, safe text out.

use std::sync::Arc;

use aioson_text::decode::{Decoder, Legacy, replace_invalid};

use crate::explain::Decision;
use crate::fragments::Fragments;
use crate::masks::{Counts, count_known_values};
use crate::rules::Rules;
use crate::stream::Redactor;
use crate::unfinished::LastWord;

pub struct Filter {
    decoder: Decoder,
    decoded: Vec<u8>,
    redactor: Redactor,
    keeps_invalid_bytes: bool,
    fragments: Option<Fragments>,
}

impl Filter {
    /// Gives valid UTF-8, in whole characters.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            decoder: Decoder::default(),
            decoded: Vec::new(),
            redactor: Redactor::new(rules),
            keeps_invalid_bytes: false,
            fragments: None,
        }
    }

    /// Passes on bytes that are not UTF-8, so that it does not damage a Latin-1 file.
    pub fn lossless(rules: Arc<Rules>) -> Self {
        Self {
            keeps_invalid_bytes: true,
            ..Self::new(rules)
        }
    }

    /// Reads lines that are not UTF-8 in this encoding.
    pub fn with_fallback(self, encoding: Option<Legacy>) -> Self {
        Self {
            decoder: Decoder::new(encoding),
            ..self
        }
    }

    /// See [`Redactor::explaining`].
    pub fn explaining(self) -> Self {
        Self {
            redactor: self.redactor.explaining(),
            ..self
        }
    }

    /// For a filter that is given a terminal's screen: the bytes that were written to that terminal.
    /// From here on it also masks what the screen has left of a secret.
    pub fn note_written(&mut self, bytes: &[u8]) {
        let fragments = self
            .fragments
            .get_or_insert_with(|| Fragments::new(self.redactor.rules()));
        fragments.note_written(bytes);
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        self.redactor
            .push(self.decoder.push(bytes, &mut self.decoded), out);
        let masks = self.finish_off(out, start);
        count_known_values(self.redactor.counts_mut(), masks);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        let start = out.len();
        self.redactor.push(&self.decoder.finish(), out);
        self.redactor.finish(out);
        let masks = self.finish_off(out, start);
        count_known_values(self.redactor.counts_mut(), masks);
    }

    /// See [`Redactor::preview`].
    pub fn preview(&self, last_word: LastWord, out: &mut Vec<u8>) -> Counts {
        self.preview_with(&[], last_word, out)
    }

    /// As [`Self::preview`], with `more` after what has been pushed. It is UTF-8, and is not taken in.
    pub fn preview_with(&self, more: &[u8], last_word: LastWord, out: &mut Vec<u8>) -> Counts {
        let start = out.len();
        let mut redactor = self.redactor.clone();
        redactor.push(&self.decoder.clone().finish(), out);
        redactor.push(more, out);
        let mut counts = redactor.preview(last_word, out);
        count_known_values(&mut counts, self.finish_off(out, start));
        counts
    }

    /// The last steps, for the text from `start` on. Returns how many masks they made.
    fn finish_off(&self, out: &mut Vec<u8>, start: usize) -> u64 {
        // Only now, so that the rules see the accents of Latin-1.
        if !self.keeps_invalid_bytes {
            replace_invalid(out, start);
        }
        self.fragments
            .as_ref()
            .map_or(0, |fragments| fragments.mask(out, start))
    }

    pub fn held_back(&self) -> usize {
        self.redactor.held_back()
    }

    pub fn counts(&self) -> &Counts {
        self.redactor.counts()
    }

    pub fn learned(&self) -> &[String] {
        self.redactor.learned()
    }

    pub fn take_decisions(&mut self) -> Vec<Decision> {
        self.redactor.take_decisions()
    }
}
