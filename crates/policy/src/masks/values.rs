//! The masks of a command, with their values.

use std::collections::HashMap;

use super::misplaced::{Fault, Misplaced};
use crate::syntax::tree::{is_name_byte, range_in};

/// No shell, format or query language gives these a meaning that runs anything.
const PLAIN_PUNCTUATION: &str = "._~+/=:@-";

#[derive(Default)]
pub struct Masks {
    /// Each with whether it is plain.
    values: HashMap<String, (Vec<u8>, bool)>,
    longest: usize,
}

/// One occurrence of a mask.
#[derive(Clone, Copy)]
pub struct Mask<'a> {
    /// A slice of the text in which it was found.
    pub text: &'a str,
    pub value: &'a [u8],
    /// Whether the value has only letters, digits and [`PLAIN_PUNCTUATION`].
    pub is_plain: bool,
}

impl Masks {
    /// `mask` is the whole of it, from `[` to `]`.
    pub fn insert(&mut self, mask: &str, value: Vec<u8>) {
        let is_plain = value.iter().all(|byte| {
            byte.is_ascii_alphanumeric() || PLAIN_PUNCTUATION.as_bytes().contains(byte)
        });
        self.longest = self.longest.max(mask.len());
        self.values.insert(mask.into(), (value, is_plain));
    }

    pub fn contains(&self, mask: &str) -> bool {
        self.values.contains_key(mask)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Mask<'a>> {
        text.match_indices('[').filter_map(move |(start, _)| {
            let rest = &text[start..];
            let end = rest
                .bytes()
                .take(self.longest)
                .position(|byte| byte == b']')?;
            let text = &rest[..=end];
            let (value, is_plain) = self.values.get(text)?;
            Some(Mask {
                text,
                value,
                is_plain: *is_plain,
            })
        })
    }

    pub(super) fn are_in(&self, text: &str) -> bool {
        self.find(text).next().is_some()
    }

    pub(super) fn replace(&self, text: &str) -> Vec<u8> {
        let mut replaced = Vec::new();
        let mut done = 0;
        for mask in self.find(text) {
            let range = range_in(text, mask.text);
            replaced.extend(&text.as_bytes()[done..range.start]);
            replaced.extend(mask.value);
            done = range.end;
        }
        replaced.extend(&text.as_bytes()[done..]);
        replaced
    }

    pub(super) fn refuse_if(
        &self,
        text: &str,
        fault: Fault,
        is_wrong: impl FnMut(&Mask) -> bool,
    ) -> Result<(), Misplaced> {
        match self.find(text).find(is_wrong) {
            Some(mask) => Err(Misplaced::new(mask.text, fault)),
            None => Ok(()),
        }
    }

    pub(super) fn refuse_any(&self, text: &str, fault: Fault) -> Result<(), Misplaced> {
        self.refuse_if(text, fault, |_| true)
    }

    /// Refuses one of `masks` that is not plain, unless it is all of `word`, or all that follows
    /// `NAME=` or `--flag=`. The rest of a longer word may be a language, as a URL is.
    pub(super) fn refuse_inside<'a>(
        &self,
        word: &str,
        mut masks: impl Iterator<Item = Mask<'a>>,
    ) -> Result<(), Misplaced> {
        let is_key = |key: &str| {
            key.bytes()
                .all(|byte| is_name_byte(byte) || b"-.".contains(&byte))
        };
        let alone = match word.split_once('=') {
            Some((key, value)) if is_key(key) => value,
            _ => word,
        };
        match masks.find(|mask| !mask.is_plain && mask.text != alone) {
            Some(mask) => Err(Misplaced::new(mask.text, Fault::InsideWord)),
            None => Ok(()),
        }
    }
}
