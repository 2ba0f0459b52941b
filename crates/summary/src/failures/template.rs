//! Hashes that are equal for lines that say the same thing about different tests, files or times.

use aioson_text::{is_word_byte, skip, skip_back};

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
    let quotes: &[u8] = if line.starts_with(b"{") {
        b"'`"
    } else {
        b"'`\""
    };
    let mut likeness = Likeness {
        template: severity.map_or(0, |severity| severity as u32 + 1),
        ..Likeness::default()
    };
    let (mut position, mut words, mut is_quoted) = (0, 0, false);
    while position < line.len() {
        let end = skip(line, position, |byte| !is_separator(byte));
        if end == position {
            // The apostrophe of `can't` opens nothing.
            let may_open = position == 0 || !is_word_byte(line[position - 1]);
            if quotes.contains(&line[position]) {
                is_quoted = !is_quoted && may_open;
            }
            position += 1;
            continue;
        }
        likeness.add(&line[position..end], is_quoted);
        position = end;
        words += 1;
    }
    likeness.outline = mix(likeness.opening, words);
    likeness
}

impl Likeness {
    fn add(&mut self, word: &[u8], is_quoted: bool) {
        let (word, kind) = match error_name(word) {
            Some(name) => (name, WordKind::Plain),
            None => (word, kind_of(word)),
        };
        if kind == WordKind::NumberOrPath {
            return;
        }
        let hash = hash(word);
        self.wording = mix(self.wording, hash);
        if kind == WordKind::Plain && !is_quoted && !word.starts_with("‘".as_bytes()) {
            self.template = mix(self.template, hash);
            if self.opening == 0 {
                self.opening = hash;
            }
        }
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(
        byte,
        0..=b' ' | b',' | b'=' | b'"' | b'\'' | b'`' | b'(' | b')' | b'[' | b']'
    )
}

fn kind_of(word: &[u8]) -> WordKind {
    if word
        .iter()
        .any(|byte| matches!(byte, b'0'..=b'9' | b'/' | b'\\'))
    {
        return WordKind::NumberOrPath;
    }
    let joins_words = |pair: &[u8]| match pair {
        [b'_' | b'.' | b'-' | b':', next] => next.is_ascii_alphabetic(),
        [previous, next] => previous.is_ascii_lowercase() && next.is_ascii_uppercase(),
        _ => false,
    };
    if word.ends_with(b"...") || word.windows(2).any(joins_words) {
        WordKind::Name
    } else {
        WordKind::Plain
    }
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

pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(1, |hash, &byte| mix(hash, byte.into()))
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
