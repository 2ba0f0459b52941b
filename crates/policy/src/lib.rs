//! Decides from a command's text whether it may run.
//!
//! A [`Policy`] holds a whitelist and a blacklist of patterns. A [`Command`] is what it judges: a
//! shell's line, with the [`Syntax`] of that shell, or a program and its arguments. A [`Refusal`]
//! says which list refused the command, and why.
//!
//! ```
//! use aioson_policy::{Command, Policy, Syntax};
//!
//! let policy = Policy {
//!     shell_whitelist: vec!["git *".into()],
//!     shell_blacklist: vec!["git push*".into()],
//! };
//! let is_cancelled = || false;
//! let judge = |line| policy.refusal(Command::Line(line, Syntax::Bash), &is_cancelled).unwrap();
//!
//! assert_eq!(judge("git commit -m 'a; b' && git log"), None);
//! assert_eq!(judge("git log $(touch x)").unwrap().reason, "it is not in shell_whitelist: touch x");
//! ```
//!
//! Inside, `syntax` reads a line into a tree, `parts` walks the tree for the simple commands that
//! it runs, and `blacklist` and `whitelist` compare those with the patterns. [`masks`] uses
//! the same tree to put secrets back into a line.

mod arithmetic;
mod blacklist;
mod budget;
mod builtins;
mod command;
pub mod masks;
mod outline;
mod parts;
mod pattern;
mod printers;
mod syntax;
mod variables;
mod whitelist;
mod wrappers;

use serde::{Deserialize, Serialize};

use self::budget::{Budget, Stop};
pub use self::command::{Command, Syntax};
pub use self::outline::{Outline, SimpleCommand, outline};
pub use self::printers::printers;
pub use self::variables::is_ordinary;

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Policy {
    #[serde(default)]
    pub shell_whitelist: Vec<String>,
    #[serde(default)]
    pub shell_blacklist: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub kind: RefusalKind,
    /// It quotes the command, and is not redacted.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RefusalKind {
    /// The blacklist matched, or could not be checked. That is final.
    Blacklist,
    /// The blacklist passed the command and the whitelist did not. A person may overrule that.
    Whitelist,
}

/// The check was given up, and says nothing of the command.
#[derive(Debug, PartialEq)]
pub struct Cancelled;

impl Policy {
    /// Why `command` must not run, if it must not. `is_cancelled` is asked often.
    pub fn refusal(
        &self,
        command: Command,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Refusal>, Cancelled> {
        for kind in [RefusalKind::Blacklist, RefusalKind::Whitelist] {
            let budget = Budget::new(is_cancelled);
            let (name, checked) = match kind {
                RefusalKind::Blacklist if !self.shell_blacklist.is_empty() => (
                    "shell_blacklist",
                    blacklist::refusal(&self.shell_blacklist, command, &budget),
                ),
                RefusalKind::Whitelist if !self.shell_whitelist.is_empty() => (
                    "shell_whitelist",
                    whitelist::refusal(&self.shell_whitelist, command, &budget),
                ),
                _ => continue,
            };
            let reason = match checked {
                Ok(None) => continue,
                Ok(Some(reason)) => reason,
                Err(Stop::TooMuch(limit)) => format!("{name} cannot be checked, because {limit}"),
                Err(Stop::Cancelled) => return Err(Cancelled),
            };
            return Ok(Some(Refusal { kind, reason }));
        }
        Ok(None)
    }
}
