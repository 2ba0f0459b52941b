//! What the engine has to tell a caller, and the words for it. Every front end uses these words.

use std::fmt::{self, Display, Formatter};

use aioson_protocol::faults::ProgramFault;
use aioson_protocol::limits::Limit;
use serde::Serialize;

/// In bytes, for a message, a reason or a path in a notice.
pub const LONGEST_MESSAGE: usize = 1000;
const MEBIBYTE: u64 = 1 << 20;

/// All the text in it is redacted.
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Fact {
    /// The session's directory no longer exists, so the session has moved.
    DirectoryGone {
        missing: String,
        instead: String,
    },
    /// Something that a session's shell changed does not hold for the next call.
    NotCarried {
        why: Loss,
        /// The names concerned. It is empty when all was lost.
        what: String,
    },
    /// The timeout came after the shell had exited, while this process held the output open.
    OutputHeld {
        pid: u32,
        command: String,
        exit_code: Option<i64>,
    },
    TimedOut {
        timeout: f64,
    },
    LimitExceeded {
        limit: Limit,
        most: u64,
    },
    Refused {
        list: aioson_policy::RefusalKind,
        reason: String,
    },
    /// The command could not be run, or not be followed to its end.
    Failed {
        message: String,
        /// Set if the fault was the program's.
        program: Option<ProgramFault>,
    },
    /// Some bytes of the output were replaced. Only readings have it.
    NotUtf8,
    /// Whose value a mask is, as in `the variable API_TOKEN`. Only readings have it.
    MaskSource {
        mask: String,
        source: String,
        is_whole: bool,
    },
    MaskIsPlaceholder {
        mask: String,
    },
}

/// Why something does not carry over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Loss {
    Stopped,
    /// The shell ended without reporting its state.
    Unreported,
    TooLarge,
    /// A variable like `BASH_ENV`.
    RunsAtStart,
    Whitelist,
    /// A command like `set -e`.
    Setting,
    /// Those that were on when the shell ended.
    Options,
    /// Those that sh may have read from a file.
    Functions,
    /// The file that a function came from, for one that asks for it.
    SourceFile,
}

impl Loss {
    fn explain(self, what: &str, out: &mut Formatter) -> fmt::Result {
        const ALL: &str =
            "The directory and variables that this command set did not carry over, because";
        match self {
            Self::Stopped => write!(out, "{ALL} it was stopped."),
            Self::Unreported => write!(
                out,
                "{ALL} its shell was replaced by `exec`, left through the command's own EXIT trap, or was killed."
            ),
            Self::TooLarge => write!(
                out,
                "Too large to carry over, and now unset: {what}. Keep large text in a file."
            ),
            Self::RunsAtStart => write!(
                out,
                "Did not carry over, because a shell would run code from it as it starts: {what}."
            ),
            Self::Whitelist => write!(
                out,
                "Did not carry over, because it could change what a command on the whitelist runs: {what}."
            ),
            Self::Options => write!(
                out,
                "Shell options do not carry over: {what}. Set them in each command that needs them."
            ),
            Self::Functions => write!(
                out,
                "Under sh, variables carry over, but functions and aliases do not. If this command loaded any, load them in each command that needs them."
            ),
            Self::SourceFile => write!(
                out,
                "In later commands BASH_SOURCE no longer names the file of these functions, so source it in each command that calls them: {what}."
            ),
            Self::Setting => write!(
                out,
                "`{what}` does not carry over. Put it in each command that needs it."
            ),
        }
    }
}

impl Fact {
    /// `message` must be redacted already.
    pub fn failed(message: String) -> Self {
        Self::Failed {
            message,
            program: None,
        }
    }
}

/// A fact, with the sentence that says it.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Notice {
    #[serde(flatten)]
    pub fact: Fact,
    pub text: String,
}

impl From<Fact> for Notice {
    fn from(fact: Fact) -> Self {
        Self {
            text: fact.to_string(),
            fact,
        }
    }
}

impl Display for Fact {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::DirectoryGone { missing, instead } => write!(
                out,
                "The directory {missing} no longer exists, so the session is now in {instead}."
            ),
            Self::NotCarried { why, what } => why.explain(what, out),
            Self::OutputHeld {
                pid,
                command,
                exit_code,
            } => {
                let status = exit_code.map_or(String::new(), |code| format!(" with code {code}"));
                write!(
                    out,
                    "The shell had exited{status}, but process {pid} ({command}) still held its output open. \
                     To leave a process running, redirect its output (command >log 2>&1 &)."
                )
            }
            Self::TimedOut { timeout } => write!(out, "Command timed out after {timeout}ms"),
            Self::LimitExceeded { limit, most } => {
                write!(out, "Command stopped: it passed its limit of ")?;
                match limit {
                    Limit::Processes if *most == 1 => write!(out, "1 process"),
                    Limit::Processes => write!(out, "{most} processes"),
                    Limit::Memory if most % MEBIBYTE == 0 => {
                        write!(out, "{} MiB of memory", most / MEBIBYTE)
                    }
                    Limit::Memory => write!(out, "{most} bytes of memory"),
                }
            }
            Self::Refused { reason, .. } => {
                write!(out, "[autonomy-policy] command refused: {reason}")
            }
            Self::Failed { message, .. } => out.write_str(message),
            Self::MaskSource { mask, source, is_whole: true } => write!(out, "{mask} is {source}."),
            Self::MaskSource { mask, source, .. } => write!(out, "{mask} is a part or another form of {source}."),
            Self::MaskIsPlaceholder { mask } => write!(out, "{mask} is a well-known default or placeholder."),
            Self::NotUtf8 => out.write_str(
                "Some bytes were not UTF-8 and show as \u{fffd}, so writing this text back would damage it. \
                 To read them, find the encoding with `file`, and pipe through it, as in `iconv -f latin1 -t utf-8`.",
            ),
        }
    }
}
