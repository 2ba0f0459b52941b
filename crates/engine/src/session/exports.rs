//! Reads what `export -p` prints. Each shell quotes in its own way:
//!
//! ```text
//! export A='it'"'"'s'
//! declare -x B="a \"b\""
//! declare -rx C=$'two\nlines'
//! ```

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

/// Arrays and names with no value are left out: neither reaches a program.
pub fn parse(listing: &[u8]) -> BTreeMap<OsString, OsString> {
    let mut reader = Reader(listing);
    let mut variables = BTreeMap::new();
    while !reader.0.is_empty() {
        let words = reader.line();
        let is_array = |word: &Vec<u8>| {
            word.starts_with(b"-") && (word.contains(&b'a') || word.contains(&b'A'))
        };
        let Some((assignment, before)) = words.split_last() else {
            continue;
        };
        let equals = assignment.iter().position(|&byte| byte == b'=');
        if let Some(equals) = equals.filter(|_| !before.iter().any(is_array)) {
            let part = |bytes: &[u8]| OsString::from_vec(bytes.to_vec());
            variables.insert(part(&assignment[..equals]), part(&assignment[equals + 1..]));
        }
    }
    variables
}

/// What is left to read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// The words up to the next line break outside quotes, without their quoting.
    fn line(&mut self) -> Vec<Vec<u8>> {
        let (mut words, mut word) = (Vec::new(), Vec::new());
        while let Some(byte) = self.next_before(b'\n') {
            match byte {
                b' ' => words.push(std::mem::take(&mut word)),
                b'\\' => word.extend(self.next()),
                b'\'' => word.extend(std::iter::from_fn(|| self.next_before(b'\''))),
                b'"' => self.double_quoted(&mut word),
                b'$' if self.0.starts_with(b"'") => self.dollar_quoted(&mut word),
                _ => word.push(byte),
            }
        }
        words.push(word);
        words
    }

    fn double_quoted(&mut self, word: &mut Vec<u8>) {
        while let Some(byte) = self.next_before(b'"') {
            let escapes = byte == b'\\' && matches!(self.0, [b'"' | b'\\' | b'$' | b'`', ..]);
            word.extend(if escapes { self.next() } else { Some(byte) });
        }
    }

    fn dollar_quoted(&mut self, word: &mut Vec<u8>) {
        self.next();
        while let Some(byte) = self.next_before(b'\'') {
            word.extend(if byte == b'\\' {
                self.escaped()
            } else {
                Some(byte)
            });
        }
    }

    /// The byte that a backslash stands for, with what follows it.
    fn escaped(&mut self) -> Option<u8> {
        let octal_digits = self
            .0
            .iter()
            .take(3)
            .take_while(|byte| (b'0'..=b'7').contains(byte))
            .count();
        if octal_digits > 0 {
            let digits = self.0.split_off(..octal_digits)?;
            return u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok();
        }
        Some(match self.next()? {
            b'a' => 0x07,
            b'b' => 0x08,
            b'e' | b'E' => 0x1b,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 0x0b,
            itself => itself,
        })
    }

    fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// The next byte, unless it is `end`, which is then passed.
    fn next_before(&mut self, end: u8) -> Option<u8> {
        self.next().filter(|&byte| byte != end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_kind_of_quoting() {
        let listing = r#"export A='it'"'"'s
so'
declare -x B="a \"b\" \$c \d"
declare -rx C=$'two\nlines \303\251 \''
declare -ax LIST=([0]="a" [1]="b")
declare -x NO_VALUE
export D='x'\''y=z'
export EMPTY=''
"#;
        let expected = [
            ("A", "it's\nso"),
            ("B", r#"a "b" $c \d"#),
            ("C", "two\nlines é '"),
            ("D", "x'y=z"),
            ("EMPTY", ""),
        ];
        let expected = expected.map(|(name, value)| (name.into(), value.into()));
        assert_eq!(parse(listing.as_bytes()), BTreeMap::from(expected));
    }
}
