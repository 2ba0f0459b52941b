//! Decoding and redaction together: bytes in, safe text out.

use std::sync::Arc;

use crate::{Counts, LastWord, Redactor, Rules};
use aioson_text::decode::Decoder;

pub struct Filter {
    decoder: Decoder,
    decoded: Vec<u8>,
    redactor: Redactor,
}

impl Filter {
    /// Gives valid UTF-8, in whole characters.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            decoder: Decoder::default(),
            decoded: Vec::new(),
            redactor: Redactor::new(rules),
        }
    }

    /// Passes on bytes that are not UTF-8.
    pub fn lossless(rules: Arc<Rules>) -> Self {
        Self {
            decoder: Decoder::lossless(),
            ..Self::new(rules)
        }
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.decoded.clear();
        self.decoder.push(bytes, &mut self.decoded);
        self.redactor.push(&self.decoded, out);
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.decoded.clear();
        self.decoder.finish(&mut self.decoded);
        self.redactor.push(&self.decoded, out);
        self.redactor.finish(out);
    }

    /// See [`Redactor::preview`].
    pub fn preview(&self, last_word: LastWord, out: &mut Vec<u8>) -> Counts {
        self.redactor.preview(last_word, out)
    }

    /// As [`Self::preview`], with `more` after what has been pushed. It is UTF-8, and is not taken in.
    pub fn preview_with(&self, more: &[u8], last_word: LastWord, out: &mut Vec<u8>) -> Counts {
        let mut redactor = self.redactor.clone();
        redactor.push(more, out);
        redactor.preview(last_word, out)
    }

    pub fn held_back(&self) -> usize {
        self.redactor.held_back()
    }

    pub fn counts(&self) -> &Counts {
        self.redactor.counts()
    }
}
