//! Decoding and redaction together: bytes in, safe text out.

use std::sync::Arc;

use aioson_text::decode::{Decoder, Legacy, replace_invalid};

use crate::explain::Decision;
use crate::masks::Counts;
use crate::rules::Rules;
use crate::stream::Redactor;
use crate::unfinished::LastWord;

pub struct Filter {
    decoder: Decoder,
    decoded: Vec<u8>,
    redactor: Redactor,
    keeps_invalid_bytes: bool,
}

impl Filter {
    /// Gives valid UTF-8, in whole characters.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            decoder: Decoder::default(),
            decoded: Vec::new(),
            redactor: Redactor::new(rules),
            keeps_invalid_bytes: false,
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

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        self.redactor
            .push(self.decoder.push(bytes, &mut self.decoded), out);
        self.make_valid(out, start);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        let start = out.len();
        self.redactor.push(&self.decoder.finish(), out);
        self.redactor.finish(out);
        self.make_valid(out, start);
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
        let counts = redactor.preview(last_word, out);
        self.make_valid(out, start);
        counts
    }

    /// Only now, so that the rules see the accents of Latin-1.
    fn make_valid(&self, out: &mut Vec<u8>, start: usize) {
        if !self.keeps_invalid_bytes {
            replace_invalid(out, start);
        }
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
