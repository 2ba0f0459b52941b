//! The directory and the variables that pass from one shell to the next.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::spec::EnvChanges;

/// The first six make a shell run code as it starts. A shell sets the others itself.
const NEVER_CARRIED: [&str; 9] = [
    "BASH_ENV",
    "ENV",
    "ZDOTDIR",
    "SHELLOPTS",
    "BASHOPTS",
    "PS4",
    "SHLVL",
    "_",
    "PWD",
];
/// Linux refuses to start a program with a longer variable, name included.
const LONGEST_VARIABLE: usize = 128 * 1024 - 2;
/// For all carried variables together: half of what macOS allows a program, arguments included.
const MOST_CARRIED_BYTES: usize = 512 * 1024;

/// Changes to the host's variables. `None` removes one.
pub type Variables = BTreeMap<OsString, Option<OsString>>;

/// A shell's directory and its exported variables, at its start or at its end.
pub struct ShellState {
    pub cwd: PathBuf,
    /// `None` for a shell that cannot tell them.
    pub variables: Option<BTreeMap<OsString, OsString>>,
}

pub struct State {
    pub cwd: PathBuf,
    pub variables: Variables,
}

impl State {
    pub fn new(cwd: PathBuf, env: EnvChanges) -> Self {
        let variable =
            |(name, value): (String, Option<String>)| (name.into(), value.map(Into::into));
        Self {
            cwd,
            variables: env.into_iter().map(variable).collect(),
        }
    }

    pub fn carry(&mut self, began: &ShellState, ended: ShellState) {
        let size = |name: &OsStr, value: Option<&OsString>| {
            name.len() + value.map_or(0, |value| value.len())
        };
        let mut total: usize = self
            .variables
            .iter()
            .map(|(name, value)| size(name, value.as_ref()))
            .sum();
        for (name, value) in changes(began, &ended).filter(|(name, _)| may_carry(name)) {
            let replaced = self
                .variables
                .get(name)
                .map_or(0, |old| size(name, old.as_ref()));
            let new_total = total - replaced + size(name, value);
            if size(name, value) <= LONGEST_VARIABLE && new_total <= MOST_CARRIED_BYTES.max(total) {
                self.variables.insert(name.clone(), value.cloned());
                total = new_total;
            } else {
                // Its old value would pass for the new one.
                self.variables.insert(name.clone(), None);
            }
        }
        if ended.cwd != began.cwd && ended.cwd.is_absolute() {
            self.cwd = ended.cwd;
        }
    }
}

/// The variables that a shell set or changed, of a size that a program can be given.
pub fn exported<'a>(
    began: &'a ShellState,
    ended: &'a ShellState,
) -> impl Iterator<Item = (&'a OsString, &'a OsString)> {
    let set = changes(began, ended).filter_map(|(name, value)| Some((name, value?)));
    set.filter(|(_, value)| value.len() <= LONGEST_VARIABLE)
}

/// The variables that a shell set or changed, and with `None` those that it unset.
fn changes<'a>(
    began: &'a ShellState,
    ended: &'a ShellState,
) -> impl Iterator<Item = (&'a OsString, Option<&'a OsString>)> {
    let both = began.variables.as_ref().zip(ended.variables.as_ref());
    both.into_iter().flat_map(|(before, after)| {
        let unset = before.keys().filter(|name| !after.contains_key(*name));
        let set = after
            .iter()
            .filter(|(name, value)| before.get(*name) != Some(value));
        unset
            .map(|name| (name, None))
            .chain(set.map(|(name, value)| (name, Some(value))))
    })
}

/// A name that is no identifier, like bash's `BASH_FUNC_f%%`, is one that a shell never lists.
fn may_carry(name: &OsStr) -> bool {
    let Some(name) = name.to_str() else {
        return false;
    };
    let is_identifier = name.bytes().all(aioson_text::is_word_byte)
        && !name.starts_with(|first: char| first.is_ascii_digit());
    let is_ours = name.starts_with("__aioson_");
    is_identifier && !is_ours && !name.starts_with("BASH_FUNC_") && !NEVER_CARRIED.contains(&name)
}
