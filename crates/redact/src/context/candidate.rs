//! What readers hand to the judge: a value, and all that ties it to a secret.

use std::ops::Range;

use aioson_text::{contains, is_blank, skip_back};

use super::key::Key;
use crate::rule_id::RuleId;
use crate::shape::is_number;

/// How a value stands in the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// `KEY=value` on a line of its own, as in `env` or a dotenv file
    Variable,
    /// `key=value` anywhere else
    Pair,
    /// `?key=value` or `&key=value`
    Query,
    /// `key = value`, `key := value`, `key => value`
    Spaced,
    /// `key: value`
    Colon,
    /// `key:value`
    Terse,
    /// `--key value`
    Flag,
    /// `key value`, in a configuration file or SQL
    Directive,
    /// `<key>value</key>`, or another form that marks both ends of the value
    Enclosed,
    /// A cell under the header `key`
    Column,

    /// A string near the key in code: `strcmp(key, "value")`
    Nearby,
    /// `key is value`
    Stated,
    /// `key value`, `key for ann is value`, `key for ann: value`
    Sentence,
    /// Alone on a line after `key:`
    NextLine,

    /// The rest of a secret that a line break cut
    Wrapped,
    /// `login("ann", "value")`
    LoginArgument,
    /// `mysql -pvalue`
    ProgramArgument,
    /// An entry of a Kubernetes Secret
    Manifest,
    /// `scheme://user:value@host`
    UrlPassword,
    /// `scheme://value@host`
    UrlUser,
    /// `user:value@host`, with no scheme
    BareLogin,
    /// `Bearer value`
    Bearer,
    /// `Basic value`
    Basic,
    /// `Authorization: Scheme value`
    Authorization,
    /// `Cookie: name=value`
    Cookie,
}

impl Layout {
    /// Whether the syntax says that the value is the key's.
    pub fn is_assignment(self) -> bool {
        use Layout::*;
        matches!(
            self,
            Variable | Pair | Query | Spaced | Colon | Terse | Flag | Directive | Enclosed | Column
        )
    }

    /// Whether nothing but an `=` stands between the key and the value.
    pub fn is_a_pair(self) -> bool {
        matches!(self, Self::Variable | Self::Pair | Self::Query)
    }

    /// Whether the value is merely close to the key.
    pub fn is_loose(self) -> bool {
        matches!(
            self,
            Self::Nearby | Self::Stated | Self::Sentence | Self::NextLine | Self::LoginArgument
        )
    }

    pub fn rule_id(self) -> RuleId {
        match self {
            Self::ProgramArgument => RuleId::CommandArgument,
            Self::Manifest => RuleId::EncodedSecret,
            Self::UrlPassword | Self::UrlUser | Self::BareLogin => RuleId::UrlCredentials,
            Self::Bearer => RuleId::BearerToken,
            Self::Basic => RuleId::BasicCredentials,
            Self::Authorization => RuleId::AuthorizationHeader,
            Self::Cookie => RuleId::Cookie,
            _ => RuleId::SecretKey,
        }
    }
}

/// What announces a value: a key, or else a scheme, a user or a program.
#[derive(Clone, Copy)]
pub struct Cue<'a> {
    pub name: &'a [u8],
    pub key: Option<Key>,
    /// Where it starts. For a cue on an earlier line, where the value's line starts.
    pub start: usize,
    /// What precedes it on its line.
    pub before: &'a [u8],
    /// Whether it is in quotes of its own, and so in a data format.
    pub quoted: bool,
}

impl<'a> Cue<'a> {
    pub const fn keyless(name: &'a [u8], start: usize) -> Self {
        Self {
            name,
            key: None,
            start,
            before: &[],
            quoted: false,
        }
    }

    /// The byte just before it.
    pub fn opener(&self) -> u8 {
        self.before.last().copied().unwrap_or(b'\n')
    }

    /// The word before it and its dashes.
    pub fn previous_word(&self) -> &'a [u8] {
        let before = self.before;
        let end = skip_back(before, before.len(), before.len(), |byte| {
            b" \t-".contains(&byte)
        });
        &before[skip_back(before, end, end, |byte| !is_blank(byte))..end]
    }

    /// Whether it starts a line of a file, as opposed to a line inside a string.
    pub fn has_own_line(&self) -> bool {
        self.starts_line() && !self.quoted && !contains(self.before, "\\n")
    }

    /// Whether only an indent, or a diff, grep or log prefix comes before it.
    pub fn starts_line(&self) -> bool {
        let prefix = self.before.trim_ascii_end();
        match prefix {
            [] => true,
            [.., b'-', b'>'] => false,
            // A pointer's type, as in `Key *rsa.PrivateKey`
            [.., b'A'..=b'z', b' ', b'*'] if prefix == self.before => false,
            // An array's type, as in `byte[] key`
            [.., b'a'..=b'z', b'[', b']'] => false,
            // A line's number from `cat -n`
            [.., b'0'..=b'9'] => {
                is_number(prefix.trim_ascii_start())
                    && self.before.get(prefix.len()) == Some(&b'\t')
            }
            // `12:` from `grep -n`, or `app.env:` from plain grep
            [.., b'0'..=b'9', b':'] => true,
            [.., b':'] => prefix == self.before && contains(prefix, "."),
            [.., b'-', b'-'] => prefix != self.before,
            [.., b'-' | b'+' | b'>' | b'|' | b']' | b'#' | b'*' | 0x80..] => true,
            _ => prefix.ends_with(b"export") || prefix.ends_with(b"\\n"),
        }
    }
}

#[derive(Clone)]
pub struct Value {
    /// Without its quotes.
    pub range: Range<usize>,
    pub quoted: bool,
}

impl Value {
    pub fn bare(range: Range<usize>) -> Self {
        let quoted = false;
        Self { range, quoted }
    }

    pub fn quoted(range: Range<usize>) -> Self {
        let quoted = true;
        Self { range, quoted }
    }
}
