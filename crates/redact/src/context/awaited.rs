//! What a line leads the readers to expect on the lines after it.
//!
//! This is all that they remember from one line to the next, so no line has to be held back for the
//! sake of a value that may follow.

use super::candidate::Cue;
use super::key::Key;
use super::read::Prefix;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    /// After `key:`, a value or a list of them.
    Value,
    /// After `--key \`, or `--key` in a list of arguments.
    FlagValue,
    /// After the header of a form's part and a blank line.
    FormValue,
    /// After `key: |`, the lines that are indented further than `depth`.
    Block { depth: usize },
    /// After `name: KEY`, a field named `value`.
    Sibling,
    /// More arguments of the program that has this place in `commands::PROGRAMS`.
    Arguments { program: usize, after_flag: bool },
    /// More fields of an entry of `.netrc`.
    Netrc,
    /// The rows under a header.
    Column(Column),
    /// After `kind: Secret` with this indent, its data.
    Manifest { depth: usize, in_data: bool },
    /// After a secret that ended its line, more of it.
    Wrapped { width: usize, is_hex: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub prefix: Prefix,
    pub divider: Divider,
    pub index: usize,
    pub count: usize,
    /// Whether another column names a user, which makes it a table of logins.
    pub has_owner: bool,
    /// The cell whose quotes the last line left open.
    pub open_cell: Option<usize>,
    /// The cell that the next text starts in: 0, except in a row that was too long to hold.
    pub first_cell: usize,
}

impl Column {
    pub fn new(divider: Divider, index: usize, count: usize, has_owner: bool) -> Self {
        Self {
            prefix: Prefix::None,
            divider,
            index,
            count,
            has_owner,
            open_cell: None,
            first_cell: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Divider {
    Mark(&'static str),
    /// Two spaces or more. The column starts at this offset.
    Spaces(usize),
    /// SQL's `(one, other)`.
    Tuple,
}

/// Of a longer name, the end is kept.
const LONGEST_NAME: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub struct Expectation {
    pub awaited: Awaited,
    /// How many lines in a row may pass that hold nothing of it.
    pub patience: u16,
    key: Option<Key>,
    name: [u8; LONGEST_NAME],
    name_length: usize,
}

impl Expectation {
    pub fn new(cue: &Cue, awaited: Awaited) -> Self {
        let kept = &cue.name[cue.name.len().saturating_sub(LONGEST_NAME)..];
        let mut name = [0; LONGEST_NAME];
        name[..kept.len()].copy_from_slice(kept);
        Self {
            awaited,
            patience: awaited.patience(),
            key: cue.key,
            name,
            name_length: kept.len(),
        }
    }

    /// The cue, as seen from the line that starts at `start`.
    pub fn cue(&self, start: usize) -> Cue<'_> {
        Cue {
            key: self.key,
            ..Cue::keyless(&self.name[..self.name_length], start)
        }
    }
}

impl Awaited {
    pub fn patience(self) -> u16 {
        match self {
            Self::Value | Self::FormValue => 2,
            // The lines of another column's text.
            Self::Column(it) if it.open_cell.is_some_and(|open| open != it.index) => 1000,
            // Blank lines, rules, and rows that lack cells.
            Self::Column(_) => 20,
            // Fields such as a type and a description.
            Self::Sibling => 4,
            // Comments and blank lines.
            Self::Manifest { .. } => 60,
            _ => 0,
        }
    }
}

/// What a reader made of one of those lines.
pub enum LineOutcome {
    /// It held some of what was awaited, and this may follow.
    Next(Awaited),
    /// It held nothing of it.
    NotYet,
    Done,
}
