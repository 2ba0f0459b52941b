//! The directory and the variables that pass from one shell to the next.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use aioson_redact::{holds_secret, secrets_in_dotenv};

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
/// Beyond this many from variables and files, or this many from output, the oldest is forgotten.
const MOST_SECRETS: usize = 1000;

/// Changes to the host's variables. `None` removes one.
pub type Variables = BTreeMap<OsString, Option<OsString>>;

/// A shell's directory and its exported variables, at its start or at its end.
pub struct Left {
    pub cwd: PathBuf,
    /// `None` for a shell that cannot tell them.
    pub variables: Option<BTreeMap<OsString, OsString>>,
}

pub struct State {
    pub cwd: PathBuf,
    pub variables: Variables,
    pub secrets: VecDeque<(String, String)>,
    /// What the jobs' output has shown to be secrets.
    pub learned: VecDeque<String>,
    /// The texts of the dotenv files that the last job read. Their secrets are in `secrets`.
    env_files: Vec<String>,
}

impl State {
    pub fn new(cwd: PathBuf, env: EnvChanges) -> Self {
        let mut state = Self {
            cwd,
            variables: Variables::new(),
            secrets: VecDeque::new(),
            learned: VecDeque::new(),
            env_files: Vec::new(),
        };
        for (name, value) in env {
            if let Some(value) = &value {
                state.remember_if_secret(name.as_ref(), value.as_ref());
            }
            state
                .variables
                .insert(name.into(), value.map(OsString::from));
        }
        state
    }

    pub fn carry(&mut self, began: &Left, ended: Left) {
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

    /// Returns the secrets that a shell exported.
    pub fn learn(&mut self, began: &Left, ended: &Left) -> Vec<(String, String)> {
        let set = changes(began, ended).filter_map(|(name, value)| Some((name, value?)));
        let short = set.filter(|(_, value)| value.len() <= LONGEST_VARIABLE);
        short
            .filter_map(|(name, value)| self.remember_if_secret(name, value))
            .collect()
    }

    pub fn remember_if_secret(&mut self, name: &OsStr, value: &OsStr) -> Option<(String, String)> {
        let variable = (
            name.to_string_lossy().into_owned(),
            value.to_string_lossy().into_owned(),
        );
        if !holds_secret(&variable.0, &variable.1) {
            return None;
        }
        remember(&mut self.secrets, &variable);
        Some(variable)
    }

    pub fn remember_env_files(&mut self, texts: &[String]) {
        for text in texts.iter().filter(|text| !self.env_files.contains(text)) {
            for secret in secrets_in_dotenv(text).iter().take(MOST_SECRETS) {
                remember(&mut self.secrets, secret);
            }
        }
        self.env_files = texts.to_vec();
    }

    pub fn remember_learned(&mut self, value: &String) {
        remember(&mut self.learned, value);
    }
}

fn remember<Secret: Clone + PartialEq>(secrets: &mut VecDeque<Secret>, secret: &Secret) {
    if secrets.contains(secret) {
        return;
    }
    if secrets.len() == MOST_SECRETS {
        secrets.pop_front();
    }
    secrets.push_back(secret.clone());
}

/// The variables that a shell set or changed, and with `None` those that it unset.
fn changes<'a>(
    began: &'a Left,
    ended: &'a Left,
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
