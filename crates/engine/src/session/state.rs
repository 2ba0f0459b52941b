//! What passes from one shell of a session to the next, and the limits on it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use crate::spec::{EnvChanges, Loss, ShellFamily};

/// They make a shell run code as it starts, which no policy would see.
const START_UP_VARIABLES: [&str; 5] = ["BASH_ENV", "ZDOTDIR", "SHELLOPTS", "BASHOPTS", "PS4"];
/// Shells give these a value of their own if they inherit none, so nobody need have set them.
const WITH_DEFAULTS: [&str; 11] = [
    "COLUMNS", "HOST", "HOSTNAME", "HOSTTYPE", "IFS", "LINES", "MACHTYPE", "OSTYPE", "PATH",
    "SHELL", "TERM",
];
/// Any line that is written like a script has these, so a notice each time would be noise. Each option
/// is told once.
const TOLD_ONCE: [Loss; 2] = [Loss::Options, Loss::Functions];
/// Linux refuses to start a program with a longer variable, name included.
pub const LONGEST_VARIABLE: usize = 128 * 1024 - 2;
/// For all exported variables together: half of what macOS allows a program, arguments included.
const MOST_EXPORTED_BYTES: usize = 512 * 1024;
/// For all definitions together. nvm's functions, which are among the largest, take about 150 KB.
const MOST_DEFINED_BYTES: usize = 4 * 1024 * 1024;

/// Changes to the host's variables. `None` removes one.
pub type Variables = BTreeMap<OsString, Option<OsString>>;
pub type Definitions = BTreeMap<(Kind, String), Definition>;

/// In the order in which a shell is given them. Aliases come last, or they would alter functions' text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Function,
    /// One that is not exported.
    Variable,
    Option,
    /// The directories that `pushd` has left.
    Stack,
    Alias,
}

/// Something that a shell has and a program does not inherit.
#[derive(Clone)]
pub struct Definition {
    /// The shell text that makes it.
    pub text: Arc<[u8]>,
    /// The shell whose text it is. `None` is for a plain `name='value'`, which we wrote and all can read.
    pub family: Option<ShellFamily>,
    pub is_from_init: bool,
}

/// What a shell has, at its start or at its end.
#[derive(Default)]
pub struct ShellState {
    pub cwd: PathBuf,
    /// `None` for a shell that cannot report its variables.
    pub exported: Option<BTreeMap<OsString, OsString>>,
    pub definitions: Definitions,
    /// Only if the shell has changed it.
    pub umask: Option<u32>,
    /// Those that are on, as `set` takes them. They never carry over.
    pub options: Vec<&'static str>,
}

/// What one shell changed. Calls can overlap, so each passes on only this.
#[derive(Default)]
pub struct Change {
    pub cwd: Option<PathBuf>,
    umask: Option<u32>,
    exported: Variables,
    definitions: BTreeMap<(Kind, String), Option<Definition>>,
    /// What is already known not to carry over, each with its name if it has one.
    pub losses: Vec<(Loss, String)>,
}

impl Change {
    pub fn between(began: &ShellState, ended: &ShellState) -> Self {
        let has_moved = ended.cwd != began.cwd && ended.cwd.is_absolute();
        let mut change = Self {
            cwd: has_moved.then(|| ended.cwd.clone()),
            umask: ended.umask,
            ..Self::default()
        };
        if let (Some(before), Some(after)) = (&began.exported, &ended.exported) {
            change.exported = difference(before, after, |old, new| old == new);
            change.exported.retain(|name, _| is_carried_name(name));
            change.definitions = difference(&began.definitions, &ended.definitions, |old, new| {
                old.text == new.text
            });
        }
        change
    }

    pub fn moving_to(cwd: PathBuf) -> Self {
        Self {
            cwd: Some(cwd),
            ..Self::default()
        }
    }

    pub fn lost(loss: Loss) -> Self {
        Self {
            losses: vec![(loss, String::new())],
            ..Self::default()
        }
    }
}

/// The entries that are new or changed, and with `None` those that are gone.
fn difference<Key: Ord + Clone, Value: Clone>(
    before: &BTreeMap<Key, Value>,
    after: &BTreeMap<Key, Value>,
    is_same: impl Fn(&Value, &Value) -> bool,
) -> BTreeMap<Key, Option<Value>> {
    let gone = before.keys().filter(|key| !after.contains_key(key));
    let set =
        (after.iter()).filter(|(key, new)| !before.get(key).is_some_and(|old| is_same(old, new)));
    gone.map(|key| (key.clone(), None))
        .chain(set.map(|(key, value)| (key.clone(), Some(value.clone()))))
        .collect()
}

/// False for what each shell sets itself, for our script's own variables, and for a name that is no
/// identifier, like bash's `BASH_FUNC_f%%`, which a shell never lists.
pub fn is_carried_name(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| {
        name.bytes().all(aioson_text::is_word_byte)
            && name.starts_with(|first: char| !first.is_ascii_digit())
            && !name.starts_with("__aioson_")
            && !name.starts_with("BASH_FUNC_")
            && !["SHLVL", "_", "PWD"].contains(&name)
    })
}

/// Who made a change.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Init,
    Call,
    CallUnderWhitelist,
}

#[derive(Clone)]
pub struct State {
    pub cwd: PathBuf,
    pub variables: Variables,
    pub definitions: Arc<Definitions>,
    /// `None` is the host's.
    pub umask: Option<u32>,
    /// Those of [`TOLD_ONCE`] that have been told.
    told: Arc<BTreeSet<(Loss, String)>>,
}

impl State {
    pub fn new(cwd: PathBuf, env: EnvChanges) -> Self {
        let variable =
            |(name, value): (String, Option<String>)| (name.into(), value.map(Into::into));
        Self {
            cwd,
            variables: env.into_iter().map(variable).collect(),
            definitions: Arc::default(),
            umask: None,
            told: Arc::default(),
        }
    }

    /// Returns what did not carry over. A value that is too large leaves its name unset, since the old
    /// value would pass for the new one.
    pub fn apply(&mut self, change: Change, author: Author) -> Vec<(Loss, String)> {
        let mut losses = change.losses;
        losses.retain(|loss| {
            !TOLD_ONCE.contains(&loss.0) || Arc::make_mut(&mut self.told).insert(loss.clone())
        });
        self.export(change.exported, &mut losses);
        if !change.definitions.is_empty() {
            self.define(change.definitions, author, &mut losses);
        }
        self.umask = change.umask.or(self.umask);
        if let Some(cwd) = change.cwd {
            self.cwd = cwd;
        }
        losses
    }

    fn export(&mut self, mut changes: Variables, losses: &mut Vec<(Loss, String)>) {
        let size = |name: &OsStr, value: &Option<OsString>| {
            name.len() + value.as_ref().map_or(0, |value| value.len())
        };
        changes.retain(|name, value| {
            let runs_code = value.is_some() && START_UP_VARIABLES.iter().any(|it| name == it);
            losses.extend(runs_code.then(|| (Loss::RunsAtStart, name.display().to_string())));
            !runs_code
        });
        let total = |variables: &Variables| -> usize {
            let sizes = variables.iter().map(|(name, value)| size(name, value));
            sizes.sum()
        };
        // The caller's own `env` may be over the limit already.
        let limit = MOST_EXPORTED_BYTES.max(total(&self.variables));
        self.variables.retain(|name, _| !changes.contains_key(name));
        let mut used = total(&self.variables);
        for (name, mut value) in changes {
            let needed = size(&name, &value);
            if value.is_some() && (needed > LONGEST_VARIABLE || used + needed > limit) {
                losses.push((Loss::TooLarge, name.display().to_string()));
                value = None;
            }
            used += size(&name, &value);
            self.variables.insert(name, value);
        }
    }

    fn define(
        &mut self,
        mut changes: BTreeMap<(Kind, String), Option<Definition>>,
        author: Author,
        losses: &mut Vec<(Loss, String)>,
    ) {
        let definitions = Arc::make_mut(&mut self.definitions);
        if author == Author::CallUnderWhitelist {
            changes.retain(|key @ (kind, name), new| {
                let is_allowed = leaves_commands_alone(name, definitions.get(key), new.as_ref());
                let is_default = *kind == Kind::Variable && WITH_DEFAULTS.contains(&name.as_str());
                losses
                    .extend((!is_allowed && !is_default).then(|| (Loss::Whitelist, name.clone())));
                is_allowed
            });
        }
        definitions.retain(|key, _| !changes.contains_key(key));
        let mut used: usize = definitions.values().map(|old| old.text.len()).sum();
        for ((kind, name), new) in changes {
            let Some(mut new) = new else { continue };
            let needed = new.text.len();
            let is_too_long = kind == Kind::Variable && needed > LONGEST_VARIABLE;
            if is_too_long || used + needed > MOST_DEFINED_BYTES {
                losses.push((Loss::TooLarge, name));
                continue;
            }
            used += needed;
            if kind == Kind::Function && aioson_text::contains(&new.text, "BASH_SOURCE") {
                losses.push((Loss::SourceFile, name.clone()));
            }
            // A default that `init` merely had is not the caller's wish.
            new.is_from_init = author == Author::Init && !WITH_DEFAULTS.contains(&name.as_str());
            definitions.insert((kind, name), new);
        }
    }
}

/// Whether a change cannot alter what a listed command runs. That holds only for what any line may do
/// unlisted, as in `dir=src`, and not for `git() { … }`, `CDPATH=…` or `declare -i n`.
fn leaves_commands_alone(name: &str, old: Option<&Definition>, new: Option<&Definition>) -> bool {
    !old.is_some_and(|old| old.is_from_init)
        && new.is_none_or(|new| new.family.is_none() && aioson_policy::is_ordinary(name))
}
