//! What detectors read from and write to.

use std::ops::Range;
use std::sync::Arc;

use aioson_text::{byte_at, byte_before, is_one_of, skip_back};

use crate::known::Known;
use crate::rule_id::RuleId;

/// A detector, called with the position of the literal that set it off.
pub type Detect = fn(&mut Scan, usize);

pub struct Scan<'a> {
    /// Whole lines with no escape sequences, or part of a line too long to hold.
    pub text: &'a [u8],
    /// Where escape sequences were taken out, in order.
    pub escapes: &'a [usize],
    /// No more text will come, so nothing may stay undecided.
    pub complete: bool,
    pub findings: Vec<Finding>,
    /// The earliest evidence that needs the lines to come.
    pub undecided: Option<usize>,
    /// Lines that were read as one, and would be misread apart.
    pub units: Vec<Range<usize>>,
    /// `None` unless an explanation was asked for.
    pub notes: Option<Vec<Note>>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: RuleId,
    /// Where the evidence begins: the key, the prefix or the fence. The stream is never divided between
    /// this and the end of `secret`.
    pub from: usize,
    pub secret: Range<usize>,
    pub kind: Kind,
    /// Whether the value may be learned.
    pub is_sure: bool,
    /// The known value that it is, with its origin. `None` if it was found by its shape or its key.
    pub known: Option<Arc<Known>>,
}

impl Finding {
    pub fn new(rule: RuleId, kind: Kind, from: usize, secret: Range<usize>) -> Self {
        Self {
            rule,
            from,
            secret,
            kind,
            is_sure: false,
            known: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// What lies between `from` and the secret is a public prefix.
    Token,
    /// If it turns out to be a token, the token's prefix stays.
    Value,
    /// Goes whole, even if it is a token.
    Whole,
    /// A JSON number. A plain mask needs these quotes for the document to parse.
    Number { quote: &'static str },
}

/// What a named rule decided about the value at `position`.
pub struct Note {
    pub key: Vec<u8>,
    pub rule: &'static str,
    pub masked: bool,
    pub position: usize,
}

impl<'a> Scan<'a> {
    pub fn new(text: &'a [u8], escapes: &'a [usize], complete: bool) -> Self {
        Self {
            text,
            escapes,
            complete,
            findings: Vec::new(),
            undecided: None,
            units: Vec::new(),
            notes: None,
        }
    }

    pub fn found(&mut self, rule: RuleId, kind: Kind, from: usize, secret: Range<usize>) {
        self.add(Finding::new(rule, kind, from, secret));
    }

    pub fn add(&mut self, mut finding: Finding) {
        let secret = &mut finding.secret;
        // A mask that parted a backslash from the quote that it escapes would break the string around it.
        if byte_at(self.text, secret.end) == b'"' {
            let run = skip_back(self.text, secret.end, secret.len(), |byte| byte == b'\\');
            secret.end -= (secret.end - run) % 2;
        }
        if secret.start < secret.end {
            finding.from = finding.from.min(secret.start);
            self.findings.push(finding);
        }
    }

    pub fn note(&mut self, key: &[u8], rule: &'static str, masked: bool, position: usize) {
        if let Some(notes) = &mut self.notes {
            let key = key.to_vec();
            notes.push(Note {
                key,
                rule,
                masked,
                position,
            });
        }
    }

    /// For a detector that has read up to `reached` and wants more: true if it must wait, in which case
    /// the text from `from` is held back and scanned again.
    pub fn must_wait(&mut self, from: usize, reached: usize) -> bool {
        let must_wait = reached >= self.text.len() && !self.complete;
        if must_wait {
            self.hold_back(from);
        }
        must_wait
    }

    pub fn hold_back(&mut self, from: usize) {
        self.undecided = Some(self.undecided.map_or(from, |earlier| earlier.min(from)));
    }

    pub fn keep_together(&mut self, unit: Range<usize>) {
        self.units.push(unit);
    }

    pub fn follows_escape(&self, position: usize) -> bool {
        self.escapes.binary_search(&position).is_ok()
    }

    /// Whether a word can begin at `position`: also after a colour code, `\n` or `%3D`.
    pub fn starts_word(&self, position: usize) -> bool {
        if !byte_before(self.text, position).is_ascii_alphanumeric()
            || self.follows_escape(position)
        {
            return true;
        }
        match &self.text[..position] {
            [.., b'\\', b'n' | b'r' | b't' | b'0']
            | [.., b'[' | b';', b'0'..=b'9', b'm']
            | [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
            [.., b'%', high, low]
            | [.., b'\\', b'x', high, low]
            | [.., b'\\', b'u', _, _, high, low] => {
                high.is_ascii_hexdigit() && low.is_ascii_hexdigit()
            }
            // A space, a quote, a slash, a colon or an equals sign, percent-encoded twice.
            [.., b'%', b'2', b'5', high, low] => {
                is_one_of(&[*high, *low], &["20", "22", "2f", "3a", "3d"])
            }
            _ => false,
        }
    }
}
