//! How a mask is quoted where it stands.

use super::values::Mask;
use crate::command::Syntax;
use crate::syntax::tree::{Quotes, is_name_byte, start_of};

pub struct Place<'a> {
    pub mask: Mask<'a>,
    pub quoting: Quoting,
    pub document: Option<HereDocument<'a>>,
}

#[derive(Clone, Copy)]
pub enum Quoting {
    None,
    Single,
    Dollar,
    Double,
    /// As in `"DOMAIN\[mask]"`, where the backslash would escape a `$`.
    DoubleAfterBackslash,
}

#[derive(Clone, Copy)]
pub struct HereDocument<'a> {
    pub delimiter: &'a str,
    pub body: &'a str,
    pub is_quoted: bool,
}

impl Quoting {
    /// For a mask that follows `before`. There is none where no expansion would work.
    pub fn of(quotes: Option<Quotes>, before: &str, syntax: Syntax) -> Option<Self> {
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        match quotes {
            None => Some(Self::None),
            Some(Quotes::Single) => Some(Self::Single),
            Some(Quotes::Double) if backslashes % 2 == 1 => Some(Self::DoubleAfterBackslash),
            Some(Quotes::Double) => Some(Self::Double),
            Some(Quotes::Dollar) if is_like_bash(syntax) => Some(Self::Dollar),
            Some(Quotes::Dollar | Quotes::Backslash) => None,
        }
    }
}

pub fn is_like_bash(syntax: Syntax) -> bool {
    matches!(syntax, Syntax::Bash | Syntax::Zsh)
}

/// The `text` of `${name:-text}` and its kin, if nothing in it is quoted or expanded.
pub fn default_in(expansion: &str) -> Option<&str> {
    let inside = expansion.strip_prefix("${")?.strip_suffix('}')?;
    let operation = &inside[start_of(inside, is_name_byte).len()..];
    let default = operation
        .strip_prefix(':')
        .unwrap_or(operation)
        .strip_prefix(['-', '+', '='])?;
    (!default.contains(['\'', '\\', '$', '`'])).then_some(default)
}
