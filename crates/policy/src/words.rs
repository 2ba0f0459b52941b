//! Finds the commands inside a word. Whatever is not plainly harmless counts as unknown.

use rable::{Node, NodeKind};

use super::disputed::{self, HIDDEN_BACKQUOTE};
use super::parts::Reading;

/// The `${name…}` operators that only choose or trim text. Others evaluate it, in bash.
const TEXT_OPERATORS: &[&str] = &[
    ":-", "-", ":+", "+", ":?", "?", "#", "##", "%", "%%", "/", "//",
];

impl Reading {
    pub(super) fn word(&mut self, word: &Node) {
        let NodeKind::Word { value, parts, .. } = &word.kind else {
            return;
        };
        // The word's own characters, with a `_` for each expansion.
        let mut literal = String::new();
        for part in parts {
            let is_known = self.piece(part, value);
            literal.push_str(if let NodeKind::WordLiteral { value } = &part.kind {
                value
            } else {
                "_"
            });
            if !is_known {
                self.guess_at(
                    value,
                    format!("what {value} expands to is not known before it runs"),
                );
            }
        }
        if hides_code(&literal) {
            let advice = if value.contains(HIDDEN_BACKQUOTE) {
                "; write $(…) for backquotes"
            } else {
                ""
            };
            self.guess_at(value, format!("{value} cannot be parsed{advice}"));
        }
    }

    /// Reads one piece of `word`, and says whether all that it could run is known.
    fn piece(&mut self, part: &Node, word: &str) -> bool {
        match &part.kind {
            NodeKind::WordLiteral { .. } => true,
            NodeKind::CommandSubstitution { command, .. }
            | NodeKind::ProcessSubstitution { command, .. } => {
                self.command(command, "");
                true
            }
            NodeKind::ParamExpansion { param, op, arg } => {
                let argument = arg.as_deref().unwrap_or_default();
                self.expanded_text(argument);
                let is_plain = disputed::is_parameter(param)
                    && !argument.contains(['\'', '\\', '{'])
                    && !argument.contains("<(")
                    && !argument.contains(">(");
                is_plain
                    && op
                        .as_deref()
                        .is_none_or(|operator| TEXT_OPERATORS.contains(&operator))
            }
            NodeKind::ParamLength { .. } => disputed::lengths_are_plain(word),
            NodeKind::ArithmeticExpansion { .. } => disputed::sums_are_constant(&self.line),
            // dash has no `$'…'`, and ends the string at an escaped quote.
            NodeKind::AnsiCQuote { content, .. } => self.is_bash() || !content.contains('\''),
            NodeKind::BraceExpansion { content } => !content.contains([
                '$',
                '`',
                HIDDEN_BACKQUOTE,
                '\'',
                '"',
                '\\',
                '(',
                ';',
                '&',
                '|',
                '<',
                '>',
            ]),
            _ => false,
        }
    }

    /// Text that expands as if in double quotes: a here-document, or the default in `${name:-default}`.
    pub(super) fn expanded_text(&mut self, text: &str) {
        if !text.contains(['$', '`', HIDDEN_BACKQUOTE]) {
            return;
        }
        let has_substitution = text.contains("$(") || text.contains('`');
        // Inside a substitution a quote is syntax, and outside one it is text.
        let is_ambiguous = has_substitution && text.contains('"');
        let quotable = (!is_ambiguous).then(|| text.replace('"', "_"));
        let parsed = quotable.and_then(|text| rable::parse(&format!(": \"{text}\""), false).ok());
        match parsed.as_deref() {
            Some(
                [
                    Node {
                        kind: NodeKind::Command { words, .. },
                        ..
                    },
                ],
            ) if words.len() == 2 => self.descend(|reading| reading.word(&words[1])),
            _ => self.guess_at(
                text,
                "it expands text that cannot be parsed; quote the here-document's delimiter".into(),
            ),
        }
    }
}

pub fn text(word: &Node) -> &str {
    if let NodeKind::Word { value, .. } = &word.kind {
        value
    } else {
        ""
    }
}

pub fn unquoted(word: &str) -> String {
    word.replace(['\'', '"', '\\'], "")
}

/// Whether the shell decides what a program's name is.
pub fn expands(name: &str) -> bool {
    name != "[" && name.contains(['$', '`', '*', '?', '[', '{', '('])
}

/// Whether text that the parser took for literal has a substitution or an open quote after all.
fn hides_code(literal: &str) -> bool {
    let mut quote = None;
    let mut chars = literal.chars().peekable();
    while let Some(char) = chars.next() {
        match (quote, char) {
            (Some(open), _) if open == char => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = chars.next(),
            (None, '\'' | '"') => quote = Some(char),
            (_, '`' | HIDDEN_BACKQUOTE)
            | (None, '(' | ')' | ';' | '&' | '|' | '<' | '>' | ' ' | '\t' | '\n') => return true,
            (_, '$') if matches!(chars.peek(), Some('(' | '{' | '[')) => return true,
            _ => {}
        }
    }
    quote.is_some()
}
