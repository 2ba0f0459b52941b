//! What a program puts before each line of a file that it shows.

use aioson_text::{is_blank, skip};

use crate::shape::is_number;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prefix {
    None,
    /// A diff's `+`, `-` or space.
    Sign,
    /// So many fields that each end in `mark`: grep's `users.csv:7:`, or a number and a tab from `cat -n`.
    Fields {
        mark: u8,
        count: usize,
    },
}

impl Prefix {
    /// `line` is a row of titles, so it has no colon or number of its own.
    pub fn of(line: &[u8]) -> Self {
        let indent = skip(line, 0, |byte| byte == b' ');
        let word = &line[indent..skip(line, indent, |byte| !is_blank(byte))];
        let count = memchr::memchr_iter(b':', word).count();
        let is_a_place = |field: &[u8]| is_number(field) || field.contains(&b'.');
        if is_number(word) && line[indent + word.len()..].starts_with(b"\t") {
            Self::Fields {
                mark: b'\t',
                count: 1,
            }
        } else if indent == 0
            && word
                .rsplit(|&byte| byte == b':')
                .nth(1)
                .is_some_and(is_a_place)
        {
            Self::Fields { mark: b':', count }
        } else if matches!(line, [b'+' | b'-' | b' ', b'!'..=0xff, ..]) {
            Self::Sign
        } else {
            Self::None
        }
    }

    /// 0 if the line lacks it.
    pub fn width(self, line: &[u8]) -> usize {
        match self {
            Self::None => 0,
            Self::Sign => usize::from(matches!(line, [b'+' | b'-' | b' ', ..])),
            Self::Fields { mark, count } => memchr::memchr_iter(mark, line)
                .nth(count - 1)
                .map_or(0, |at| at + 1),
        }
    }
}
