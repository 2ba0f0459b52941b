//! Hashes that are equal for lines that say the same thing about different tests, files or times.

use aioson_text::{byte_before, is_word_byte, skip_back};

use super::severity::Severity;

/// How much of a line is hashed.
const HASHED: usize = 320;

/// For `a.ts(3,9): Type 'null' is no userId`:
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    /// Its plain words: `Type is no`. Quotations and names go, unless they name an error.
    pub template: u32,
    /// All but its numbers and paths: `Type null is no userId`.
    pub wording: u32,
    /// Its first plain word: `Type`.
    pub opening: u32,
    /// That, and how many words it has. `Compiling serde` and `Compiling libc` have one outline.
    pub outline: u32,
}

#[derive(PartialEq)]
enum WordKind {
    Plain,
    /// `user_id`, `userId`, `user.id`, `user-id`, or a word cut short: `beca...`
    Name,
    /// It has a digit or a slash.
    NumberOrPath,
}

/// `severity` tells apart lines such as `0 failed` and `1 failed`.
pub fn likeness(line: &[u8], severity: Option<Severity>) -> Likeness {
    let line = &line[..line.len().min(HASHED)];
    // In JSON, double quotes hold the message itself.
    let is_json = line.starts_with(b"{");
    let is_quote = |byte| matches!(byte, b'\'' | b'`') || (byte == b'"' && !is_json);
    let mut likeness = Likeness {
        template: severity.map_or(0, |severity| severity as u32 + 1),
        ..Likeness::default()
    };
    let (mut position, mut words, mut is_quoted) = (0, 0, false);
    while position < line.len() {
        if class(line[position]) == SEPARATOR {
            if is_quote(line[position]) {
                // The apostrophe of `can't` opens nothing.
                is_quoted = !is_quoted && !is_word_byte(byte_before(line, position));
            }
            position += 1;
            continue;
        }
        let word = Word::first_of(&line[position..]);
        position += word.text.len();
        words += 1;
        likeness.add(word, is_quoted);
    }
    likeness.outline = mix(likeness.opening, words);
    likeness
}

impl Likeness {
    fn add(&mut self, word: Word, is_quoted: bool) {
        let (word, kind) = match error_name(word.text) {
            Some(name) => (Word::first_of(name), WordKind::Plain),
            None => (word, word.kind()),
        };
        if kind == WordKind::NumberOrPath {
            return;
        }
        self.wording = mix(self.wording, word.hash);
        if kind == WordKind::Plain && !is_quoted && !word.text.starts_with("‘".as_bytes()) {
            self.template = mix(self.template, word.hash);
            if self.opening == 0 {
                self.opening = word.hash;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a [u8],
    /// The classes of all its bytes.
    classes: u8,
    hash: u32,
}

impl<'a> Word<'a> {
    /// All that is needed of most words comes from this one loop.
    #[inline]
    fn first_of(text: &'a [u8]) -> Self {
        let (mut length, mut classes, mut hash) = (0, 0, Hash::default());
        for &byte in text.iter().take_while(|&&byte| class(byte) != SEPARATOR) {
            length += 1;
            classes |= class(byte);
            hash = hash.add(byte);
        }
        Self {
            text: &text[..length],
            classes,
            hash: hash.finish(),
        }
    }

    fn kind(self) -> WordKind {
        let joins_words = |pair: &[u8]| match class(pair[0]) {
            JOINT => pair[1].is_ascii_alphabetic(),
            _ => pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase(),
        };
        if self.classes & DIGIT_OR_SLASH != 0 {
            WordKind::NumberOrPath
        } else if self.classes & (JOINT | CAPITAL) != 0
            && (self.text.ends_with(b"...") || self.text.windows(2).any(joins_words))
        {
            WordKind::Name
        } else {
            WordKind::Plain
        }
    }
}

const SEPARATOR: u8 = 1;
const DIGIT_OR_SLASH: u8 = 2;
const JOINT: u8 = 4;
const CAPITAL: u8 = 8;

fn class(byte: u8) -> u8 {
    static CLASSES: [u8; 256] = {
        let mut classes = [0; 256];
        let mut byte = 0;
        while byte < classes.len() {
            classes[byte] = match byte as u8 {
                0..=b' ' | b',' | b'=' | b'"' | b'\'' | b'`' => SEPARATOR,
                b'(' | b')' | b'[' | b']' => SEPARATOR,
                b'0'..=b'9' | b'/' | b'\\' => DIGIT_OR_SLASH,
                b'_' | b'.' | b'-' | b':' => JOINT,
                b'A'..=b'Z' => CAPITAL,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[usize::from(byte)]
}

/// `IOException` of `java.io.IOException:`
fn error_name(word: &[u8]) -> Option<&[u8]> {
    let word = word.strip_suffix(b":").unwrap_or(word);
    if !word.ends_with(b"Error") && !word.ends_with(b"Exception") {
        return None;
    }
    let name = &word[skip_back(word, word.len(), word.len(), is_word_byte)..];
    let is_test = name.starts_with(b"Test");
    (name[0].is_ascii_uppercase() && !is_test).then_some(name)
}

/// Takes a shift and two additions for each byte, and leaves the slow stirring to the end.
#[derive(Clone, Copy, Default)]
struct Hash(u64);

impl Hash {
    fn add(self, byte: u8) -> Self {
        Self(self.0.wrapping_mul(257).wrapping_add(byte.into()))
    }

    fn finish(self) -> u32 {
        mix(mix(1, (self.0 >> 32) as u32), self.0 as u32)
    }
}

pub fn hash(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .copied()
        .fold(Hash::default(), Hash::add)
        .finish()
}

pub fn mix(hash: u32, more: u32) -> u32 {
    /// 2³² over the golden ratio, which spreads similar inputs well.
    const MULTIPLIER: u32 = 0x9e37_79b1;
    (hash.rotate_left(5) ^ more).wrapping_mul(MULTIPLIER)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_a_template(one: &str, other: &str) -> bool {
        likeness(one.as_bytes(), None).template == likeness(other.as_bytes(), None).template
    }

    #[test]
    fn names_numbers_and_quotations_do_not_count() {
        assert!(share_a_template(
            "a/b.ts(3,9): 'one' of cart_id can't be addsUp",
            "c.ts(41,1): 'the other' of tax.rate can't be roundsDown"
        ));
    }

    #[test]
    fn plain_words_and_the_names_of_errors_do() {
        assert!(!share_a_template("test_a PASSED", "test_a FAILED"));
        assert!(!share_a_template(
            "java.io.IOException: no",
            "java.io.EOFException: no"
        ));
    }
}
