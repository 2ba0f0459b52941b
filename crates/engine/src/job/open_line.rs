//! The unfinished lines of a job's output and input. They tell a question from a REPL's prompt.

use aioson_text::escape::{self, ESC, Parsed};

/// A prompt's end is what counts, but its colours can take some hundreds of bytes.
const MOST_KEPT: usize = 512;

#[derive(Default)]
pub struct OpenLine {
    /// It is not redacted, and is never shown.
    printed: Vec<u8>,
    pub has_unfinished_input: bool,
}

impl OpenLine {
    pub fn note_output(&mut self, bytes: &[u8]) {
        self.printed
            .extend(&bytes[bytes.len().saturating_sub(MOST_KEPT)..]);
        self.printed
            .drain(..self.printed.len().saturating_sub(MOST_KEPT));
    }

    pub fn note_input(&mut self, bytes: &[u8]) {
        if let Some(last) = bytes.last() {
            // Enter, Ctrl-C and Ctrl-U each leave an empty line.
            self.has_unfinished_input = !b"\n\r\x03\x15".contains(last);
        }
        // A password is not echoed, so its question would seem to be open still.
        if bytes.iter().any(|byte| b"\n\r".contains(byte)) {
            self.printed.clear();
        }
    }

    /// The last line, as it was last drawn, without its escape sequences.
    pub fn prompt(&self) -> String {
        let mut rest = self
            .printed
            .rsplit(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        let mut text = Vec::new();
        while let [first, after @ ..] = rest {
            rest = match (*first == ESC).then(|| escape::parse(rest)) {
                Some(Parsed::Sequence { length, .. }) => &rest[length..],
                _ => {
                    text.push(*first);
                    after
                }
            };
        }
        let text = String::from_utf8_lossy(&text);
        let drawn = text.rsplit('\r').find(|drawn| !drawn.trim().is_empty());
        drawn.unwrap_or_default().into()
    }
}
