//! One call's shell, from the state that it is given to what it has changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use aioson_policy::masks::variable_for;

use super::line::Line;
use super::state::{Change, Kind, LONGEST_VARIABLE, ShellState, State};
use super::wrapper::Wrapper;
use crate::process::{Invocation, Launch};
use crate::secrets::Secrets;
use crate::spec::{Loss, ShellFamily};

/// What a shell is started from.
pub struct ShellSetup<'a> {
    /// The shell's executable.
    pub path: PathBuf,
    pub state: &'a State,
    /// The session's, which may be empty.
    pub whitelist: &'a [String],
    /// Set before the command, and not exported. Their names start with `__aioson_`, so they never
    /// carry over.
    pub private_variables: &'a [(String, Vec<u8>)],
    pub secrets: Arc<Secrets>,
}

pub struct Shell {
    wrapper: Wrapper,
    began: ShellState,
    may_change_state: bool,
    may_hide_functions: bool,
    setting_for_later: Option<String>,
    unreported_options: Vec<String>,
    secrets: Arc<Secrets>,
    /// Each variable's value as the store last got it, since judging one again takes time.
    judged: RefCell<BTreeMap<OsString, OsString>>,
}

impl Shell {
    /// Rewrites `launch` so that its shell takes the state and reports it. `None` if it cannot.
    pub fn prepare(launch: &mut Launch, setup: ShellSetup) -> io::Result<Option<Self>> {
        let Invocation::Line { line: text, shell } = launch.invocation else {
            return Ok(None);
        };
        let line = Line::read(text, ShellFamily::of(shell), &setup.state.definitions);
        let exported: BTreeMap<_, _> = launch.env.iter().cloned().collect();
        let mut definitions = line.needed_definitions();
        // The call's own `env` wins over a variable that was carried.
        definitions.retain(|(kind, name), _| {
            *kind != Kind::Variable || !exported.contains_key(&OsString::from(name))
        });
        // An entry like `make $target | tee log` passes only to the letter, so no line could have set
        // `target` for it, and no earlier line may.
        if setup
            .whitelist
            .iter()
            .any(|entry| entry.trim() == text.trim())
        {
            definitions.retain(|_, definition| definition.is_from_init);
        }
        let mut private_variables = setup.private_variables.to_vec();
        private_variables.extend(
            line.carried_masks()
                .iter()
                .filter_map(|name| Some((variable_for(name), setup.secrets.value_of(name).ok()?))),
        );
        let wrapper = Wrapper::wrap(launch, setup.path, &line, &definitions, &private_variables)?;
        Ok(wrapper.map(|wrapper| Self {
            wrapper,
            may_change_state: line.may_change_state(),
            may_hide_functions: line.may_hide_functions(),
            setting_for_later: line.setting_for_later(),
            unreported_options: line.unreported_options(),
            secrets: setup.secrets,
            judged: RefCell::new(exported.clone()),
            began: ShellState {
                cwd: launch.cwd.to_owned(),
                exported: Some(exported),
                definitions,
                ..ShellState::default()
            },
        }))
    }

    /// Feeds the shell and listens to it, so that it never blocks. It never resolves.
    pub async fn attend(&self) {
        self.wrapper.attend(|| self.learn_secrets()).await;
    }

    /// Takes in what the shell has reported so far. A variable is reported before it can be printed, so
    /// calling this before each chunk of output is redacted makes its secret known in time.
    pub fn learn_secrets(&self) {
        let mut judged = self.judged.borrow_mut();
        let mut changed = Vec::new();
        for (name, value) in self.wrapper.hear() {
            if value.len() <= LONGEST_VARIABLE && judged.get(&name) != Some(&value) {
                changed.push([&name, &value].map(|text| text.to_string_lossy().into_owned()));
                judged.insert(name, value);
            }
        }
        let changed: Vec<_> = changed
            .iter()
            .map(|[name, value]| (&**name, &**value))
            .collect();
        self.secrets.add_changed_variables(&changed);
    }

    /// For a shell that has exited by itself, after [`Self::learn_secrets`] has heard its last.
    pub fn change(&self) -> Change {
        let Some(mut ended) = self.wrapper.take_last_state() else {
            return self.lose(Loss::Unreported);
        };
        // bash lists the functions that it inherited from the host too, and will inherit them again.
        let is_inherited = |name: &str| {
            let variable = OsString::from(format!("BASH_FUNC_{name}%%"));
            (self.began.exported.as_ref()).is_some_and(|it| it.contains_key(&variable))
        };
        ended.definitions.retain(|key @ (kind, name), _| {
            *kind != Kind::Function
                || self.began.definitions.contains_key(key)
                || !is_inherited(name)
        });
        let mut change = Change::between(&self.began, &ended);
        let setting = self.setting_for_later.clone();
        if !setting.as_ref().is_some_and(|it| it.starts_with("set ")) {
            let options = ended.options.iter();
            (change.losses).extend(options.map(|it| (Loss::Options, format!("`set {it}`"))));
        }
        let others = (self.unreported_options.iter()).filter(|it| Some(*it) != setting.as_ref());
        (change.losses).extend(others.map(|it| (Loss::Options, format!("`{it}`"))));
        change.losses.extend(setting.map(|it| (Loss::Setting, it)));
        if self.may_hide_functions && ended.exported.is_some() {
            change.losses.push((Loss::Functions, String::new()));
        }
        change
    }

    /// For a shell of which nothing carries over.
    pub fn lose(&self, loss: Loss) -> Change {
        if self.may_change_state {
            Change::lost(loss)
        } else {
            Change::default()
        }
    }
}
