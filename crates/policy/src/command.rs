//! What a policy is asked about.

use std::borrow::Cow;

/// Who will read a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// `sh`, which may be dash, ash or bash.
    Posix,
    /// dash or ash for certain, whose builtins evaluate nothing.
    Dash,
    Bash,
    /// Its quotes are read as bash's, but a policy does not know all that it can run.
    Zsh,
    /// A shell whose language is not known here.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    Line(&'a str, Syntax),
    /// A program and its arguments, which no shell reads.
    Words(&'a [String]),
}

impl Command<'_> {
    /// All of it, as patterns see it.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Line(line, _) => line.trim().into(),
            Self::Words(words) => words.join(" ").trim().to_owned().into(),
        }
    }
}
