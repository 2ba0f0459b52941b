//! What is sure about variables at one point of a line. An inherited one may hold anything.

use std::collections::HashSet;
use std::mem;

use crate::arithmetic::{self, is_number};
use crate::command::Syntax;
use crate::syntax::tree::{Piece, Value, Word, is_name_byte};

/// Names that the shell changes by itself, or does not let a line set. `BASH*` are such too.
const THE_SHELLS_OWN: &[&str] = &[
    "_",
    "DIRSTACK",
    "EUID",
    "FUNCNAME",
    "GROUPS",
    "MAPFILE",
    "OLDPWD",
    "OPTARG",
    "PIPESTATUS",
    "PPID",
    "PWD",
    "REPLY",
    "SHELLOPTS",
    "UID",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// Safe in arithmetic.
    Number,
    /// At most one word, with no wildcard, that is not an option: `src/a.js`, or `-1`.
    Plain,
}

const FACTS: [Fact; 2] = [Fact::Number, Fact::Plain];
type Claim = (String, Fact);

#[derive(Default)]
pub struct Variables {
    known: HashSet<Claim>,
    /// In order, so that what a branch learned can be taken back.
    learned: Vec<Claim>,
    learnable: &'static [Fact],
    open_loops: usize,
    /// Within a loop, what is lost late was already lost when the next round relies on it.
    relied_on: HashSet<Claim>,
    lost: HashSet<Claim>,
    lost_all: bool,
}

/// Whether setting `name` leaves programs as they were. By convention they read upper case.
pub fn is_ordinary(name: &str) -> bool {
    let is_upper_case = name.len() > 1 && name.bytes().any(|byte| byte.is_ascii_uppercase());
    !is_upper_case && !is_private(name) && !name.starts_with("npm_") && !name.ends_with("_proxy")
}

/// Such names belong to the code around a line, like the script in which a session runs it.
pub fn is_private(name: &str) -> bool {
    name.starts_with("__")
}

impl Variables {
    pub fn new(syntax: Syntax) -> Self {
        let mut variables = Self {
            // Only bash's builtins need plain words.
            learnable: match syntax {
                Syntax::Dash => &[Fact::Number],
                _ => &FACTS,
            },
            ..Self::default()
        };
        if syntax == Syntax::Bash {
            variables.set("RANDOM", &FACTS);
            variables.set("SECONDS", &FACTS);
        }
        variables
    }

    /// Whether `fact` holds for the variable, which the caller then relies on.
    pub fn has(&mut self, name: &str, fact: Fact) -> bool {
        let claim = (name.to_owned(), fact);
        let is_known = self.known.contains(&claim);
        if is_known && self.open_loops > 0 {
            self.relied_on.insert(claim);
        }
        is_known
    }

    /// Whether `fact` holds for what `word` expands to.
    pub fn holds(&mut self, word: &Word, fact: Fact) -> bool {
        if let [Piece::Expansion { value, .. }] = word.pieces[..] {
            return self.holds_for_value(value, fact);
        }
        word.literal().is_some_and(|text| match fact {
            Fact::Number => is_number(&text),
            Fact::Plain => is_number(&text) || is_plain(&text),
        })
    }

    fn holds_for_value(&mut self, value: Value, fact: Fact) -> bool {
        match value {
            Value::Variable(name) => self.has(name, fact),
            Value::Sum(_) | Value::Number => true,
            Value::LastJob => fact == Fact::Plain,
            Value::Several | Value::Unknown => false,
        }
    }

    /// Whether `word` can become several words of any text.
    pub fn may_split(&mut self, word: &Word) -> bool {
        word.has_wildcard()
            || word.pieces.iter().any(|piece| match *piece {
                Piece::Expansion { value, splits, .. } => {
                    splits && !self.holds_for_value(value, Fact::Plain)
                }
                _ => false,
            })
    }

    /// What holds for each of the values that `words` give a loop's variable.
    pub fn facts_of_loop(&mut self, words: &[Word]) -> Vec<Fact> {
        let mut holds_for_all = |fact: &Fact| {
            words
                .iter()
                .all(|word| is_range(word.raw) || self.holds(word, *fact))
        };
        FACTS.into_iter().filter(&mut holds_for_all).collect()
    }

    pub fn facts_of(&mut self, word: &Word) -> Vec<Fact> {
        FACTS
            .into_iter()
            .filter(|fact| self.holds(word, *fact))
            .collect()
    }

    /// Whether evaluating `text` runs nothing, and sets no variable that programs read.
    pub fn can_compute(&mut self, text: &str) -> bool {
        arithmetic::read(text).is_some_and(|sum| {
            sum.sets.iter().all(|name| is_ordinary(name))
                && sum.reads.iter().all(|name| self.has(name, Fact::Number))
        })
    }

    /// Takes note of what the command `((text))` is sure to assign.
    pub fn learn_from_sum(&mut self, text: &str) {
        if let Some(sum) = arithmetic::read(text).filter(|sum| sum.is_sure) {
            for name in sum.sets {
                self.set(name, &FACTS);
            }
        }
    }

    /// The variable gets a value for which only `facts` hold.
    pub fn set(&mut self, name: &str, facts: &[Fact]) {
        let is_the_shells = name.starts_with("BASH") || THE_SHELLS_OWN.contains(&name);
        for fact in FACTS {
            let claim = (name.to_owned(), fact);
            if !facts.contains(&fact) {
                self.known.remove(&claim);
                if self.open_loops > 0 {
                    self.lost.insert(claim);
                }
            } else if !is_the_shells
                && self.learnable.contains(&fact)
                && !self.known.contains(&claim)
            {
                self.known.insert(claim.clone());
                self.learned.push(claim);
            }
        }
    }

    pub fn forget(&mut self, name: &str) {
        self.set(name, &[]);
    }

    pub fn forget_all(&mut self) {
        self.known = HashSet::new();
        self.lost_all |= self.open_loops > 0;
    }

    /// For when an assignment may no longer do what it says, as after `readonly`.
    pub fn stop_learning(&mut self) {
        self.forget_all();
        self.learnable = &[];
    }

    /// Starts what may not run, or runs in a subshell. Give the result to [`Self::end_branch`].
    pub fn start_branch(&self) -> usize {
        self.learned.len()
    }

    /// What the branch learned is not sure after it. What it lost stays lost.
    pub fn end_branch(&mut self, start: usize) {
        for claim in self.learned.drain(start..) {
            self.known.remove(&claim);
        }
    }

    pub fn start_loop(&mut self) {
        self.open_loops += 1;
    }

    /// Returns a variable that the loop relied on, and that a later round may find changed.
    pub fn end_loop(&mut self) -> Option<String> {
        self.open_loops -= 1;
        if self.open_loops > 0 {
            return None;
        }
        let lost = mem::take(&mut self.lost);
        let lost_all = mem::take(&mut self.lost_all);
        mem::take(&mut self.relied_on)
            .into_iter()
            .filter(|claim| lost_all || lost.contains(claim))
            .map(|(name, _)| name)
            .min()
    }
}

fn is_plain(text: &str) -> bool {
    !text.starts_with('-')
        && text
            .bytes()
            .all(|byte| is_name_byte(byte) || b"./-".contains(&byte))
}

/// `{1..5}` or `{0..100..10}`.
fn is_range(raw: &str) -> bool {
    raw.strip_prefix('{')
        .and_then(|raw| raw.strip_suffix('}'))
        .is_some_and(|inside| {
            // bash leaves a longer number as text.
            let is_bound = |text: &str| is_number(text) && text.parse::<i16>().is_ok();
            matches!(inside.split("..").count(), 2 | 3) && inside.split("..").all(is_bound)
        })
}
