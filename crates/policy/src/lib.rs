//! Which commands may run.

mod disputed;
mod parts;
mod pattern;
mod words;

use serde::Deserialize;

use self::parts::Reading;
use self::pattern::matches;

/// The parser recurses a thousand levels deep before it gives up. Only what it touches becomes memory.
pub const PARSER_STACK: usize = 64 * 1024 * 1024;

/// Who will read the command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// No shell: it is a program and its arguments, joined by spaces.
    Words,
    /// `sh`, which may be dash, ash or bash.
    Posix,
    Bash,
    /// A shell whose language is not known here.
    Unknown,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Policy {
    #[serde(default)]
    shell_whitelist: Vec<String>,
    #[serde(default)]
    shell_blacklist: Vec<String>,
}

impl Policy {
    /// Why `command` must not run, if it must not. It needs a stack of [`PARSER_STACK`] bytes.
    pub fn refusal(&self, command: &str, syntax: Syntax) -> Option<String> {
        let whole = command.trim();
        let reading = match syntax {
            Syntax::Words => Reading::of_one(whole),
            Syntax::Posix => Reading::of_posix(command, false),
            Syntax::Bash => Reading::of_posix(command, true),
            Syntax::Unknown => Reading::of_unknown_shell(whole),
        };

        let guises = reading
            .parts
            .iter()
            .flat_map(|part| [part.text.as_str(), &part.bare]);
        for text in guises.chain([whole]) {
            if let Some(pattern) = self
                .shell_blacklist
                .iter()
                .find(|pattern| matches(pattern, text))
            {
                return Some(format!(
                    "it matches \"{pattern}\" in shell_blacklist: {text}"
                ));
            }
        }
        // A line that is listed to the letter was approved with its operators.
        let is_spelt_out = |pattern: &String| !pattern.contains('*') && pattern.trim() == whole;
        if self.shell_whitelist.is_empty() || self.shell_whitelist.iter().any(is_spelt_out) {
            return None;
        }
        if let Some(reason) = reading.unknown {
            return Some(format!(
                "shell_whitelist cannot be checked, because {reason}"
            ));
        }
        let is_listed = |text: &str| {
            self.shell_whitelist
                .iter()
                .any(|pattern| matches(pattern, text))
        };
        let unlisted = reading.parts.iter().find(|part| !is_listed(&part.text));
        unlisted.map(|part| format!("it is not in shell_whitelist: {}", part.text))
    }
}
