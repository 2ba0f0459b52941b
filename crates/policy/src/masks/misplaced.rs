//! Why a mask cannot stand where it does, and what to write instead.

use std::fmt;

/// It displays as advice for whoever wrote the command, and never shows a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Misplaced {
    mask: String,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Program,
    Arithmetic,
    VariableName,
    /// With what would read it as code.
    Code(String),
    InsideWord,
    /// `echo` would change the value's backslashes.
    Escapes,
    /// A comment, a file's name, an index and the like.
    NoArgument,
    /// With the reason.
    Unreadable(String),
    UnknownShell,
    Nul,
    InsideLine,
    Prompt,
    Terminal,
}

impl Misplaced {
    pub(super) fn new(mask: &str, fault: Fault) -> Self {
        Self {
            mask: mask.into(),
            fault,
        }
    }

    pub(super) fn is_unreadable(&self) -> bool {
        matches!(self.fault, Fault::Unreadable(_))
    }

    pub(super) fn at_prompt(self) -> Self {
        Self {
            fault: Fault::Prompt,
            ..self
        }
    }
}

impl fmt::Display for Misplaced {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mask = &self.mask;
        let as_argument = format!("Give it to a program as an argument, or as X={mask}.");
        let (cause, advice) = match &self.fault {
            Fault::Program => ("would be run as a program".into(), as_argument),
            Fault::Arithmetic => ("stands in arithmetic, which can run it".into(), as_argument),
            Fault::VariableName => ("stands as a variable's name, which can run it".into(), as_argument),
            Fault::Code(reader) => (
                format!("stands for a value with special characters, which {reader} would read as code"),
                format!(
                    "Let the code read it from stdin or from a variable, in single quotes: \
                     X={mask} sh -c 'login \"$X\"', or X={mask} node -e 'login(process.env.X)'. \
                     To print it: printf '%s\\n' {mask}."
                ),
            ),
            Fault::InsideWord => (
                "stands for a value with special characters, so it must be a whole word or follow NAME= or --flag=".into(),
                format!("To use it within a word, set a variable in a shell's line: X={mask}; psql \"postgres://app:$X@db\"."),
            ),
            Fault::Escapes => (
                "stands for a value that this echo would change".into(),
                format!("Write printf '%s\\n' {mask}."),
            ),
            Fault::NoArgument => (
                "is not in an argument, an assignment or a here-document, or follows a backslash".into(),
                format!("Start the line with X={mask}; and write \"$X\" in its place."),
            ),
            Fault::Unreadable(reason) => (
                format!("is in a command whose quoting is not certain, because {reason}"),
                format!("Simplify the command, or run export X={mask} by itself and then write \"$X\"."),
            ),
            Fault::UnknownShell => (
                "can be put into a line only for sh, bash or zsh".into(),
                "Give the command as an array of arguments, or start it as a job and send the mask as its input.".into(),
            ),
            Fault::Nul => (
                "stands for a value with a NUL, which no argument can hold".into(),
                "Send it as a job's input.".into(),
            ),
            Fault::InsideLine => (
                "stands for a value with special characters, so it must be a whole line of input".into(),
                format!("Send it by itself, or run a command with X={mask} that reads the variable."),
            ),
            Fault::Prompt => (
                "would be read as code, since the job is a shell or a REPL and is not asking for a value".into(),
                format!("Wait for its question, or start the job with X={mask} and let the code read the variable."),
            ),
            Fault::Terminal => (
                "stands for a value with control characters, which a terminal would take for keys".into(),
                format!("Pipe it in: printf '%s\\n' {mask} | program."),
            ),
        };
        write!(f, "{mask} {cause}. {advice}")
    }
}

impl std::error::Error for Misplaced {}
