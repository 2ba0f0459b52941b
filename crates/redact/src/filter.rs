//! Decoding and redaction together: bytes in, safe text out.

use std::sync::Arc;

use aioson_text::decode::{Decoder, Legacy, replace_invalid};

use crate::explain::Decision;
use crate::fragments::Fragments;
use crate::known::Known;
use crate::masks::{Counts, count_known_values};
use crate::rules::Rules;
use crate::stream::Redactor;
use crate::unfinished::LastWord;

pub struct Filter {
    decoder: Decoder,
    decoded: Vec<u8>,
    redactor: Redactor,
    keeps_invalid_bytes: bool,
    has_replaced_bytes: bool,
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
            has_replaced_bytes: false,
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

    /// See [`Redactor::set_rules`].
    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        if let Some(fragments) = &mut self.fragments {
            fragments.set_rules(Arc::clone(&rules));
        }
        self.redactor.set_rules(rules);
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        self.redactor
            .push(self.decoder.push(bytes, &mut self.decoded), out);
        self.commit(out, start);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        let start = out.len();
        self.redactor.push(&self.decoder.finish(), out);
        self.redactor.finish(out);
        self.commit(out, start);
    }

    /// As [`Redactor::preview`], with `more` after what has been pushed. It is UTF-8, and is not taken in.
    pub fn preview(&self, more: &[u8], last_word: LastWord, out: &mut Vec<u8>) -> Counts {
        let start = out.len();
        let mut redactor = self.redactor.clone();
        redactor.push(&self.decoder.clone().finish(), out);
        redactor.push(more, out);
        let mut counts = redactor.preview(last_word, out);
        self.replace_invalid(out, start);
        count_known_values(&mut counts, self.mask_fragments(out, start));
        counts
    }

    /// The last steps, for the text from `start` on.
    fn commit(&mut self, out: &mut Vec<u8>, start: usize) {
        self.has_replaced_bytes |= self.replace_invalid(out, start);
        let masks = self.mask_fragments(out, start);
        count_known_values(self.redactor.counts_mut(), masks);
    }

    /// It comes after the rules, so that they see the accents of Latin-1. Says whether there was any.
    fn replace_invalid(&self, out: &mut Vec<u8>, start: usize) -> bool {
        !self.keeps_invalid_bytes && replace_invalid(out, start)
    }

    /// Returns how many masks that took.
    fn mask_fragments(&self, out: &mut Vec<u8>, start: usize) -> u64 {
        self.fragments
            .as_ref()
            .map_or(0, |fragments| fragments.mask(out, start))
    }

    /// Whether some bytes were not UTF-8, and became U+FFFD.
    pub fn has_replaced_bytes(&self) -> bool {
        self.has_replaced_bytes
    }

    pub fn held_back(&self) -> usize {
        self.redactor.held_back()
    }

    pub fn counts(&self) -> &Counts {
        self.redactor.counts()
    }

    /// See [`Redactor::take_learned`].
    pub fn take_learned(&mut self) -> &[Arc<Known>] {
        self.redactor.take_learned()
    }

    pub fn take_decisions(&mut self) -> Vec<Decision> {
        self.redactor.take_decisions()
    }
}
