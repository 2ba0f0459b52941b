//! What the rules may know about a candidate.

use std::cell::OnceCell;

use aioson_text::{byte_at, is_blank, is_line_end, skip};

use super::lexicon::{ORDINARY_WORDS, PASSWORD_OPENERS};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::key::{Author, Strength, mentions_a_secret};
use crate::shape::{Makeup, is_generated, is_number, is_scrambled, last_part, words};

/// A shorter value cannot be told from a word by its letters.
const SHORTEST_GENERATED: usize = 10;
/// A value with spaces is generated only if a piece of this length between them is.
const SHORTEST_GENERATED_PIECE: usize = 16;
/// How far after a value its line is looked at.
const REACH: usize = 128;

pub struct Features<'a> {
    pub cue: &'a Cue<'a>,
    pub layout: Layout,
    pub value: &'a [u8],
    pub quoted: bool,
    /// Whether it is the first item of a list: `["value"`.
    pub starts_a_list: bool,
    /// What follows the value. It may run past the end of its line.
    pub after: &'a [u8],
    pub makeup: Makeup,
    generated: OnceCell<bool>,
}

impl<'a> Features<'a> {
    pub fn of(text: &'a [u8], cue: &'a Cue<'a>, layout: Layout, value: &Value) -> Self {
        let (end, literal) = (value.range.end, &text[value.range.clone()]);
        Self {
            cue,
            layout,
            value: literal,
            quoted: value.quoted,
            starts_a_list: value.quoted && matches!(text[..value.range.start], [.., b'[', _]),
            after: &text[end..text.len().min(end + REACH)],
            makeup: Makeup::of(literal),
            generated: OnceCell::new(),
        }
    }

    pub fn key_is(&self, strength: Strength) -> bool {
        self.cue.key.is_some_and(|key| key.strength == strength)
    }

    pub fn key_is_at_least(&self, strength: Strength) -> bool {
        self.cue.key.is_some_and(|key| key.strength >= strength)
    }

    pub fn key_is_a_password(&self) -> bool {
        self.cue.key.is_some_and(|key| key.author == Author::Person)
    }

    /// `password` or `db.senha`, but not `forgotPassword`, which a catalogue of labels has too.
    pub fn key_is_only_password(&self) -> bool {
        self.key_is_a_password() && words(last_part(self.cue.name)).count() == 1
    }

    /// `PASSWORD=value` or `password=value`, as opposed to a catalogue's `login.password=value`.
    pub fn is_plain_pair(&self) -> bool {
        self.layout.is_a_pair() && self.key_is(Strength::Strong) && !self.cue.name.contains(&b'.')
    }

    pub fn has(&self, classes: Makeup) -> bool {
        self.makeup.has_any(classes)
    }

    /// Drawn by a machine: `k7Qm2xVb9RtLw4Zp`.
    pub fn is_generated(&self) -> bool {
        *self.generated.get_or_init(|| {
            if self.has(Makeup::NOT_ASCII) || !self.has(Makeup::LETTER) {
                return false;
            }
            if !self.has(Makeup::SPACE) {
                return self.value.len() >= SHORTEST_GENERATED
                    && (self.has(Makeup::DIGIT) || !is_spelt_like_words(self.value))
                    && is_generated(self.value);
            }
            self.is_scrambled()
                || self.value.split(|&byte| is_blank(byte)).any(|piece| {
                    let is_most_of_it = piece.len() * 4 >= self.value.len();
                    piece.len() >= SHORTEST_GENERATED_PIECE
                        && is_most_of_it
                        && piece.iter().any(u8::is_ascii_digit)
                        && is_generated(piece)
                })
        })
    }

    /// Drawn from letters, digits and punctuation, so that by chance it may read as anything: `$r,mEyT;h/87d.v7j`.
    pub fn is_scrambled(&self) -> bool {
        self.has(Makeup::SYMBOL | Makeup::PUNCTUATION)
            && !self.has(Makeup::NOT_ASCII)
            && is_scrambled(self.value)
    }

    /// Letters with digits or symbols among them, as people make passwords: `hunter2`, `Sword!fish`.
    pub fn is_mixed(&self) -> bool {
        self.has(Makeup::LETTER | Makeup::NOT_ASCII)
            && self.has(Makeup::DIGIT | Makeup::SYMBOL)
            && !self.has(Makeup::SPACE)
    }

    /// Only words, perhaps joined: `swordfish`, `db_password`.
    pub fn is_words(&self) -> bool {
        self.makeup.has_only(Makeup::LETTER | Makeup::JOINER) && !self.is_generated()
    }

    /// Words and numbers, perhaps joined: `oauth2_result`.
    pub fn is_name(&self) -> bool {
        self.makeup.has_only(Makeup::NAME)
            && !self.value[0].is_ascii_digit()
            && !self.is_generated()
    }

    pub fn is_number(&self) -> bool {
        self.makeup == Makeup::DIGIT
    }

    pub fn is_a_date(&self) -> bool {
        self.makeup
            .has_only(Makeup::DIGIT | Makeup::JOINER | Makeup::BASE64)
            && words(self.value).count() == 3
            && self.digits() >= "ddmmyy".len()
    }

    pub fn is_upper_case(&self) -> bool {
        self.has(Makeup::CAPITAL) && !self.has(Makeup::SMALL)
    }

    pub fn has_several_words(&self) -> bool {
        let mut spelt = words(self.value).filter(|word| !word[0].is_ascii_digit());
        spelt.nth(1).is_some()
    }

    pub fn ends_in_an_ordinary_word(&self) -> bool {
        words(self.value)
            .last()
            .is_some_and(|last| ORDINARY_WORDS.has(last))
    }

    pub fn mentions_a_secret(&self) -> bool {
        mentions_a_secret(self.value)
    }

    pub fn starts_like_a_password(&self) -> bool {
        let first = words(self.value).next();
        self.has_several_words() && first.is_some_and(|word| PASSWORD_OPENERS.has(word))
    }

    /// Whether it ends in a number of two digits or more, and perhaps a symbol: `Flamengo1981!`.
    pub fn ends_in_a_number(&self) -> bool {
        let last = words(self.value).last();
        last.is_some_and(|word| word.len() > 1 && is_number(word))
    }

    /// Whether its line is a setting of a file like YAML or INI, where no statement would stand.
    pub fn is_a_setting(&self) -> bool {
        let is_indented = self.cue.before.last().is_some_and(|&byte| is_blank(byte));
        let may_be_one = match self.layout {
            Layout::Colon | Layout::Variable | Layout::Directive => true,
            Layout::Spaced | Layout::Pair => !is_indented,
            _ => false,
        };
        may_be_one && self.cue.has_own_line() && self.ends_line()
    }

    pub fn digits(&self) -> usize {
        self.value
            .iter()
            .filter(|byte| byte.is_ascii_digit())
            .count()
    }

    /// Whether nothing but a comment follows.
    pub fn ends_line(&self) -> bool {
        let next = byte_at(
            self.after,
            skip(self.after, usize::from(self.quoted), is_blank),
        );
        is_line_end(next) || next == b'#' || self.after.starts_with(b"\\n")
    }

    /// The word after the value, if one space comes between them.
    pub fn next_word(&self) -> &[u8] {
        let rest = self.after.strip_prefix(b" ").unwrap_or_default();
        &rest[..skip(rest, 0, |byte| byte > b' ')]
    }
}

/// Some languages, and C's library, have words that measure as generated: `Zresetuj`, `getpwuid`. They
/// are short, and have nothing but letters with at most a capital to start.
pub fn is_spelt_like_words(text: &[u8]) -> bool {
    const LONGEST_WORD: usize = 13;
    let is_word = |word: &[u8]| {
        word.len() <= LONGEST_WORD
            && word.iter().all(u8::is_ascii_alphabetic)
            && word.iter().skip(1).all(u8::is_ascii_lowercase)
    };
    text.split(|byte| b"_-.".contains(byte)).all(is_word)
}
