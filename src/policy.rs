//! Which commands may run.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Policy {
    #[serde(default)]
    shell_whitelist: Vec<String>,
    #[serde(default)]
    shell_blacklist: Vec<String>,
}

impl Policy {
    /// Why `command` must not run, if it must not.
    pub fn refusal(&self, command: &str) -> Option<String> {
        let command = command.trim();
        if let Some(pattern) = self.shell_blacklist.iter().find(|pattern| matches(pattern, command)) {
            return Some(format!("it matches \"{pattern}\" in shell_blacklist: {command}"));
        }
        let listed = self.shell_whitelist.iter().any(|pattern| matches(pattern, command));
        (!listed && !self.shell_whitelist.is_empty())
            .then(|| format!("it is not in shell_whitelist: {command}"))
    }
}

/// Whether `pattern` covers all of `text`, ignoring case, with `*` for any run of characters.
fn matches(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.trim().to_lowercase(), text.to_lowercase());
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between
        .and_then(|text| middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1)))
        .is_some()
}
