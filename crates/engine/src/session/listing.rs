//! Reads what shells print when they list their variables, aliases and functions. Each quotes in its
//! own way:
//!
//! ```text
//! A='it'"'"'s'
//! export B='b'
//! declare -x C="a \"b\""
//! declare -ra D=([0]=$'two\nlines')
//! alias ll='ls -l'
//! ```

use memchr::memmem;

/// One variable or alias.
pub struct Entry<'a> {
    pub name: String,
    /// `None` for an array, and for a name that has no value.
    pub value: Option<Vec<u8>>,
    pub is_array: bool,
    /// Whether a word like `declare` or `export` comes before the name.
    pub is_declared: bool,
    /// The letters of its options. `export` counts as `x`.
    pub flags: String,
    /// All of it, as it was listed.
    pub text: &'a [u8],
}

impl Entry<'_> {
    pub fn is_exported(&self) -> bool {
        self.flags.contains('x')
    }
}

pub fn entries(listing: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    let mut reader = Reader(listing);
    let lines = std::iter::from_fn(move || {
        let start = Some(reader.0).filter(|rest| !rest.is_empty())?;
        let words = reader.line();
        Some((words, &start[..start.len() - reader.0.len()]))
    });
    lines.filter_map(|(words, text)| entry(&words, text))
}

fn entry<'a>(words: &[Vec<u8>], text: &'a [u8]) -> Option<Entry<'a>> {
    let assignment = words.iter().position(|word| word.contains(&b'='));
    let (assignment, before) = words[..=assignment.unwrap_or(words.len() - 1)].split_last()?;
    let mut parts = assignment.splitn(2, |&byte| byte == b'=');
    let name = String::from_utf8_lossy(parts.next()?).into_owned();
    let letters = before.iter().flat_map(|word| match &word[..] {
        b"export" => b"x",
        word => word.strip_prefix(b"-").unwrap_or_default(),
    });
    // zsh's `-g` only says that the variable is not local.
    let letters = letters.filter(|letter| !b"-g".contains(letter));
    let flags: String = letters.map(|&letter| char::from(letter)).collect();
    let is_array = flags.contains(['a', 'A']) || text.get(name.len()..)?.starts_with(b"=(");
    Some(Entry {
        name,
        value: parts.next().filter(|_| !is_array).map(<[u8]>::to_vec),
        is_array,
        is_declared: !before.is_empty(),
        flags,
        text,
    })
}

/// bash 3 lists a 0x01 before each 0x01 and 0x7f of a value.
pub fn without_bash_3_escapes(value: &[u8]) -> Vec<u8> {
    let mut bytes = value.iter().copied().peekable();
    let next = || match bytes.next()? {
        0x01 => Some(
            bytes
                .next_if(|it| matches!(it, 0x01 | 0x7f))
                .unwrap_or(0x01),
        ),
        byte => Some(byte),
    };
    std::iter::from_fn(next).collect()
}

/// From bash's `declare -F`, whose lines are like `declare -fx name`.
pub fn function_names(listing: &[u8]) -> Vec<String> {
    let listing = String::from_utf8_lossy(listing);
    let names = listing
        .lines()
        .filter_map(|line| line.splitn(3, ' ').nth(2));
    names.map(Into::into).collect()
}

/// Each function's text in bash's `declare -f`, which has them in the order of `names`. They are not
/// parsed: each ends where the next one's heading begins a line.
pub fn functions<'a>(mut listing: &'a [u8], names: &'a [String]) -> Vec<(&'a str, &'a [u8])> {
    let mut functions = Vec::new();
    for (index, name) in names.iter().enumerate() {
        // bash writes `function` before a name that is no identifier, in some versions.
        let end = names.get(index + 1).and_then(|next| {
            let find =
                |prefix| memmem::find(listing, format!("\n{prefix}{next} () \n{{").as_bytes());
            find("").or_else(|| find("function "))
        });
        let (text, rest) = listing.split_at(end.map_or(listing.len(), |at| at + 1));
        functions.push((name.as_str(), text));
        listing = rest;
    }
    functions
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
        let found: Vec<_> = entries(listing.as_bytes())
            .filter(Entry::is_exported)
            .filter_map(|entry| Some((entry.name, String::from_utf8(entry.value?).unwrap())))
            .collect();
        assert_eq!(
            found,
            expected.map(|(name, value)| (name.into(), value.into()))
        );
    }
}
