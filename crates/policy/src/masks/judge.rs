//! Refuses a mask in a text that could be run.
//!
//! It follows a mask through the line's own variables, by keeping its text in place of the value.
//! So `X=[mask]; eval "$X"` is judged as `eval [mask]`.

use std::collections::{HashMap, HashSet};

use super::misplaced::{Fault, Misplaced};
use super::programs::Role;
use super::values::{Mask, Masks};
use crate::command::Syntax;

/// bash or zsh evaluates what is assigned to these.
#[rustfmt::skip]
const NUMERIC_VARIABLES: &[&str] = &[
    "COLUMNS", "EGID", "EUID", "GID", "HISTCMD", "HISTSIZE", "LINES", "OPTIND", "RANDOM", "SECONDS", "SHLVL", "SRANDOM", "UID",
];
/// A shell expands or runs what these hold, and what any `…_COMMAND` does.
const CODE_VARIABLES: &[&str] = &[
    "BASH_ENV", "EDITOR", "PAGER", "PS0", "PS1", "PS2", "PS3", "PS4",
];

type Judged = Result<(), Misplaced>;

pub struct Judge<'a> {
    syntax: Syntax,
    masks: &'a Masks,
    /// The variables that the line gave a mask, with their text.
    holders: HashMap<String, String>,
    /// Those of them whose value is not plain.
    special: HashSet<String>,
    /// Those that it declared as numbers.
    numeric: HashSet<String>,
}

impl<'a> Judge<'a> {
    pub fn new(syntax: Syntax, masks: &'a Masks) -> Self {
        Self {
            syntax,
            masks,
            holders: HashMap::new(),
            special: HashSet::new(),
            numeric: HashSet::new(),
        }
    }

    /// The text of a variable that holds a mask.
    pub fn held_in(&self, name: &str) -> Option<&String> {
        self.holders.get(name)
    }

    pub fn role(&mut self, role: &Role, text: &str) -> Judged {
        let masks = self.masks;
        match role {
            Role::Program => masks.refuse_any(text, Fault::Program),
            Role::VariableName => masks.refuse_any(text, Fault::VariableName),
            Role::Sum => self.compute(text),
            Role::Code { reader } | Role::Script { reader, .. } => self.code(reader, text),
            Role::Echoed { has_escapes } => {
                // Only bash's `echo` leaves backslashes alone.
                let has_escapes = *has_escapes || self.syntax != Syntax::Bash;
                masks.refuse_if(text, Fault::Escapes, |mask| {
                    has_escapes && mask.value.contains(&b'\\')
                })
            }
            Role::Assigned { name } => self.assign(name, text),
            Role::Declared { name } => {
                // `declare a='($(touch x))'` runs it, if `a` is an array.
                let is_list =
                    |mask: &Mask| mask.value.starts_with(b"(") && mask.value.ends_with(b")");
                masks.refuse_if(text, Fault::Code("a declaration".into()), is_list)?;
                self.assign(name, text)
            }
            Role::NumericVariable => {
                self.numeric.insert(text.into());
                Ok(())
            }
        }
    }

    fn code(&self, reader: &str, text: &str) -> Judged {
        self.masks
            .refuse_if(text, Fault::Code(reader.into()), |mask| !mask.is_plain)
    }

    /// Arithmetic evaluates the variables that it names, though not one whose length it takes.
    pub fn compute(&self, text: &str) -> Judged {
        self.masks.refuse_any(text, Fault::Arithmetic)?;
        let names = text.split(|char: char| !char.is_ascii_alphanumeric() && !"_#".contains(char));
        for held in names.filter_map(|name| self.holders.get(name)) {
            self.masks.refuse_any(held, Fault::Arithmetic)?;
        }
        Ok(())
    }

    pub fn assign(&mut self, name: &str, text: &str) -> Judged {
        if NUMERIC_VARIABLES.contains(&name) || self.numeric.contains(name) {
            self.compute(text)?;
        }
        if CODE_VARIABLES.contains(&name) || name.ends_with("_COMMAND") {
            self.code(name, text)?;
        }
        // The assignment may not happen, so a variable keeps the worse of its texts.
        if self.masks.are_in(text) && !self.special.contains(name) {
            self.holders.insert(name.into(), text.into());
        }
        if self.masks.find(text).any(|mask| !mask.is_plain) {
            self.special.insert(name.into());
        }
        Ok(())
    }
}
