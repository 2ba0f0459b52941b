//! Which commands may run.

mod disputed;
mod parts;
mod pattern;
mod words;

use serde::Deserialize;

use self::parts::Reading;
use self::pattern::matches;
use crate::error::Error;
use crate::options::Command;
use crate::process::ShellFamily;

/// The parser recurses a thousand levels deep before it gives up. Only what it touches becomes memory.
const PARSER_STACK: usize = 64 * 1024 * 1024;

#[derive(Clone, Deserialize)]
pub struct Policy {
    #[serde(default)]
    shell_whitelist: Vec<String>,
    #[serde(default)]
    shell_blacklist: Vec<String>,
}

impl Policy {
    /// Why `command` must not run, if it must not. It is read on a thread of its own, where neither its
    /// depth nor its length can hurt other runs.
    pub async fn refusal(&self, command: &Command, shell: Option<&str>) -> Result<Option<String>, Error> {
        let (policy, command, shell) = (self.clone(), command.clone(), shell.map(str::to_owned));
        let (sender, verdict) = tokio::sync::oneshot::channel();
        let judge = move || sender.send(policy.judge(&command, shell.as_deref()));
        std::thread::Builder::new()
            .stack_size(PARSER_STACK)
            .spawn(judge)
            .map_err(Error::cannot("start a thread"))?;
        verdict.await.map_err(|_| Error::Panicked)
    }

    fn judge(&self, command: &Command, shell: Option<&str>) -> Option<String> {
        let whole = command.text();
        let whole = whole.trim();
        let reading = match command {
            Command::Words(_) => Reading::of_one(whole),
            Command::Line(line) if ShellFamily::of(shell) == ShellFamily::Posix => {
                Reading::of_posix(line, shell.is_some_and(|shell| shell.contains("bash")))
            }
            Command::Line(_) => Reading::of_unknown_shell(whole),
        };

        let guises = reading.parts.iter().flat_map(|part| [part.text.as_str(), &part.bare]);
        for text in guises.chain([whole]) {
            if let Some(pattern) = self.shell_blacklist.iter().find(|pattern| matches(pattern, text)) {
                return Some(format!("it matches \"{pattern}\" in shell_blacklist: {text}"));
            }
        }
        // A line that is listed to the letter was approved with its operators.
        let is_spelt_out = |pattern: &String| !pattern.contains('*') && pattern.trim() == whole;
        if self.shell_whitelist.is_empty() || self.shell_whitelist.iter().any(is_spelt_out) {
            return None;
        }
        if let Some(reason) = reading.unknown {
            return Some(format!("shell_whitelist cannot be checked, because {reason}"));
        }
        let is_listed = |text: &str| self.shell_whitelist.iter().any(|pattern| matches(pattern, text));
        let unlisted = reading.parts.iter().find(|part| !is_listed(&part.text));
        unlisted.map(|part| format!("it is not in shell_whitelist: {}", part.text))
    }
}
