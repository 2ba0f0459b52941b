//! What detectors read from and write to.

use std::ops::Range;

use aioson_text::{byte_at, byte_before, is_one_of, skip_back};

pub struct Scan<'a> {
    /// Whole lines with no escape sequences, or part of a line too long to hold.
    pub text: &'a [u8],
    /// Where escape sequences were taken out, in order.
    pub seams: &'a [usize],
    /// No more text will come, so nothing may stay undecided.
    pub complete: bool,
    pub findings: Vec<Finding>,
    /// The earliest evidence that needs the lines to come.
    pub undecided: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    /// Where the evidence begins: the key, the prefix or the fence. The stream is never divided between
    /// this and the end of `secret`.
    pub from: usize,
    pub secret: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// What lies between `from` and the secret is a public prefix.
    Token,
    /// If it turns out to be a token, the token's prefix stays.
    Value,
    /// Goes whole, even if it is a token.
    Whole,
    /// A JSON number. Its mask needs these quotes for the document to parse.
    Number { quote: &'static str },
}

impl<'a> Scan<'a> {
    pub fn new(text: &'a [u8], seams: &'a [usize], complete: bool) -> Self {
        Self {
            text,
            seams,
            complete,
            findings: Vec::new(),
            undecided: None,
        }
    }

    pub fn found(&mut self, rule: &'static str, kind: Kind, from: usize, mut secret: Range<usize>) {
        // A mask that parted a backslash from the quote that it escapes would break the string around it.
        if byte_at(self.text, secret.end) == b'"' {
            secret.end -= (secret.end
                - skip_back(self.text, secret.end, secret.len(), |byte| byte == b'\\'))
                % 2;
        }
        if !secret.is_empty() {
            self.findings.push(Finding {
                rule,
                from: from.min(secret.start),
                secret,
                kind,
            });
        }
    }

    /// For a detector that has read up to `reached` and wants more: true if it must wait, in which case
    /// the text from `from` is held back and scanned again.
    pub fn must_wait(&mut self, from: usize, reached: usize) -> bool {
        let wait = reached >= self.text.len() && !self.complete;
        if wait {
            self.undecided = Some(self.undecided.map_or(from, |earlier| earlier.min(from)));
        }
        wait
    }

    /// Whether a word can begin at `position`: also after a colour code, `\n` or `%3D`.
    pub fn starts_word(&self, position: usize) -> bool {
        let before = &self.text[..position];
        !byte_before(self.text, position).is_ascii_alphanumeric()
            || self.seams.binary_search(&position).is_ok()
            || match before {
                [.., b'\\', b'n' | b'r' | b't' | b'0'] | [.., b'[' | b';', b'0'..=b'9', b'm'] => {
                    true
                }
                [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
                [.., b'%', high, low]
                | [.., b'\\', b'x', high, low]
                | [.., b'\\', b'u', _, _, high, low] => {
                    high.is_ascii_hexdigit() && low.is_ascii_hexdigit()
                }
                [.., b'%', b'2', b'5', high, low] => {
                    is_one_of(&[*high, *low], &["20", "22", "2f", "3a", "3d"])
                }
                _ => false,
            }
    }
}
