//! The place in the line, and what the readers share.

use std::fmt::Display;
use std::mem;

use super::tree::{Document, List, Written, start_of};
use crate::budget::{Budget, Stop};

/// Bounds the stack, here and in whatever walks the tree.
const DEEPEST_NESTING: usize = 64;
/// The shell removes it wherever it is not in single quotes or a comment.
pub const CONTINUATION: &str = "\\\n";
/// For `last_blanks`, before any were skipped.
const NO_BLANKS: (usize, usize) = (0, usize::MAX);

pub enum Failure {
    /// With the reason.
    Unreadable(String),
    Stop(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub type Parsed<T> = Result<T, Failure>;
type ListReader<'a> = fn(&mut Scanner<'a>) -> Parsed<List<'a>>;

/// A here-document whose body starts at the next line.
pub struct Awaited {
    pub index: usize,
    pub delimiter: String,
    pub strips_tabs: bool,
}

/// What lies around the commands that are being read.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// The depth of the nearest substitution's own commands.
    pub substitution: Option<usize>,
    /// Whether a here-document outside that substitution is still awaited.
    pub awaits_document: bool,
    /// Whether that substitution has had a here-document.
    pub follows_document: bool,
    pub is_in_document: bool,
}

pub struct Scanner<'a> {
    pub rest: &'a str,
    pub is_bash: bool,
    pub budget: &'a Budget<'a>,
    pub depth: usize,
    pub around: Surroundings,
    pub awaited: Vec<Awaited>,
    pub documents: Vec<Document<'a>>,
    pub own_commands: Vec<Written<'a>>,
    pub substitutions: Vec<&'a str>,
    pub functions: Vec<&'a str>,
    /// The lengths of `rest` before and after the blanks that were last skipped.
    last_blanks: (usize, usize),
    pub doubt: Option<String>,
    pub quoting_doubt: Option<String>,
    /// Commands hold words and words hold commands. This is the way back.
    read_list: ListReader<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(
        line: &'a str,
        is_bash: bool,
        budget: &'a Budget<'a>,
        read_list: ListReader<'a>,
    ) -> Self {
        Self {
            rest: line,
            is_bash,
            budget,
            depth: 0,
            around: Surroundings::default(),
            awaited: Vec::new(),
            documents: Vec::new(),
            own_commands: Vec::new(),
            substitutions: Vec::new(),
            functions: Vec::new(),
            last_blanks: NO_BLANKS,
            doubt: None,
            quoting_doubt: None,
            read_list,
        }
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.rest.starts_with(text)
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn take_while(&mut self, passes: impl Fn(u8) -> bool) -> &'a str {
        self.take(start_of(self.rest, passes).len())
    }

    /// Takes all before the first of `stops`, which are ASCII.
    pub fn take_until(&mut self, stops: &[u8]) -> &'a str {
        self.take_while(|byte| !stops.contains(&byte))
    }

    /// The same, but a stop that follows a backslash is taken too. `stops` must have the backslash.
    pub fn take_until_unescaped(&mut self, stops: &[u8]) -> &'a str {
        let start = self.rest;
        self.take_until(stops);
        while self.eat("\\") {
            self.take_char();
            self.take_until(stops);
        }
        self.since(start)
    }

    /// Takes the first of `choices` that comes next.
    pub fn take_any(&mut self, choices: &[&str]) -> Option<&'a str> {
        let choice = choices.iter().find(|choice| self.sees(choice))?;
        Some(self.take(choice.len()))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.take_any(&[text]).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.missing(text))
    }

    pub fn expect_end(&self) -> Parsed<()> {
        match self.rest {
            "" => Ok(()),
            _ => Err(self.missing("the end")),
        }
    }

    /// What was taken since `rest` was `start`.
    pub fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    /// Skips blanks, continuations and a comment, but no line break.
    pub fn skip_blanks(&mut self) {
        let before = self.length_before_blanks();
        while self.take_any(&[" ", "\t", CONTINUATION]).is_some() {}
        if self.sees("#") {
            self.take_until(b"\n");
        }
        self.last_blanks = (before, self.rest.len());
    }

    /// What was read since `rest` was `start`, without the blanks and the comment at its end.
    pub fn read_since(&self, start: &'a str) -> &'a str {
        &start[..start.len().saturating_sub(self.length_before_blanks())]
    }

    fn length_before_blanks(&self) -> usize {
        match self.last_blanks {
            (before, after) if after == self.rest.len() => before,
            _ => self.rest.len(),
        }
    }

    /// Takes an operator. One that a continuation may join to another, as in `<\⏎<`, is doubted.
    pub fn take_operator(&mut self, choices: &[&str]) -> Option<&'a str> {
        let operator = self.take_any(choices)?;
        let joined = self.rest.trim_start_matches(CONTINUATION);
        let may_grow = !matches!(operator, "&&" | "||");
        if may_grow
            && self.sees(CONTINUATION)
            && joined.starts_with(['&', '|', ';', '<', '>', '(', '-'])
        {
            self.doubt_quoting("it continues a line in the middle of an operator");
        }
        Some(operator)
    }

    /// Whether the next word is `keyword`, unquoted.
    pub fn sees_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(ends_word)
    }

    pub fn take_keyword(&mut self, choices: &[&str]) -> Option<&'a str> {
        self.skip_blanks();
        let keyword = choices.iter().find(|choice| self.sees_keyword(choice))?;
        Some(self.take(keyword.len()))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.take_keyword(&[keyword]).is_some()
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) {
            return Ok(());
        }
        Err(self.missing(keyword))
    }

    pub fn missing(&self, wanted: &str) -> Failure {
        Failure::Unreadable(match self.rest.chars().next() {
            Some(found) => format!("it cannot be parsed (expected {wanted}, found {found:?})"),
            None => format!("it cannot be parsed (expected {wanted} before the end)"),
        })
    }

    /// Keeps the first reason only.
    pub fn doubt(&mut self, reason: impl Display) {
        self.doubt.get_or_insert_with(|| reason.to_string());
    }

    /// For a doubt of where a quote or a here-document ends.
    pub fn doubt_quoting(&mut self, reason: &str) {
        self.doubt(reason);
        self.quoting_doubt.get_or_insert_with(|| reason.into());
    }

    /// Reads one level further in.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST_NESTING {
            let reason = format!("it nests more than {DEEPEST_NESTING} deep");
            return Err(Failure::Unreadable(reason));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads `text` in place of the line, and then returns to the line.
    pub fn within<T>(&mut self, text: &'a str, read: impl FnOnce(&mut Self) -> T) -> T {
        let rest = mem::replace(&mut self.rest, text);
        // Its lengths count from the end of one text, and mean nothing in another.
        let last_blanks = mem::replace(&mut self.last_blanks, NO_BLANKS);
        let result = read(self);
        self.rest = rest;
        self.last_blanks = last_blanks;
        result
    }

    /// Reads the commands of a substitution, which has here-documents of its own.
    pub fn substitution(&mut self) -> Parsed<List<'a>> {
        let around = self.around;
        let outer = mem::take(&mut self.awaited);
        self.around.substitution = Some(self.depth + 1);
        self.around.awaits_document |= !outer.is_empty();
        let list = self.nested(self.read_list);
        if !self.awaited.is_empty() {
            self.doubt_quoting("its here-document starts in a substitution, and goes on outside");
        }
        self.awaited = outer;
        self.around = around;
        list
    }
}

/// Whether a word that is followed by `rest` ends there.
pub fn ends_word(rest: &str) -> bool {
    match rest.trim_start_matches(CONTINUATION).as_bytes() {
        [b'<' | b'>', b'(', ..] => false,
        [first, ..] => b" \t\n;&|<>()".contains(first),
        [] => true,
    }
}
