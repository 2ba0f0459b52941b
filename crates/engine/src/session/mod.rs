//! What several jobs share: a directory, variables, the secrets among those, a place for logs, and a
//! confinement.

#[cfg(any(windows, test))]
mod cmd;
#[cfg(unix)]
mod exports;
mod powershell;
#[cfg(unix)]
mod script;
mod state;
#[cfg(unix)]
mod wrapper;
#[cfg(windows)]
#[path = "wrapper_windows.rs"]
mod wrapper;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use self::state::{Left, Variables};
pub use self::wrapper::{Wrapper, check_length};

use self::state::State;
use crate::confinement::{Confinement, Inputs};
use crate::env_files;
use crate::error::Error;
use crate::lock::lock;
use crate::output::{LogFolder, OwnedLogs};
use crate::spec::{EnvChanges, SessionRequest};

pub struct Session {
    first_directory: PathBuf,
    first_env: EnvChanges,
    follows_host: bool,
    is_stateless: bool,
    /// `PATH` as it was at the start, so that no command can change which shell the next one gets.
    search_path: OsString,
    shells: Mutex<BTreeMap<String, PathBuf>>,
    state: Mutex<State>,
    logs: Arc<OwnedLogs>,
    private_logs_in: Option<PathBuf>,
    removes_all_logs: bool,
    /// If it cannot be had, each job fails with this error.
    confinement: Option<Result<Arc<Confinement>, Error>>,
}

/// The session as a job finds it when it starts.
pub struct Snapshot {
    pub cwd: PathBuf,
    /// The session's directory, if that no longer exists and `cwd` stands in for it.
    pub missing: Option<PathBuf>,
    pub variables: Variables,
    /// Every secret that a variable or a dotenv file of the session has held, with its name.
    pub secrets: Vec<(String, String)>,
    /// What the output of earlier jobs has shown to be secrets.
    pub learned: Vec<String>,
}

impl Session {
    pub fn new(request: SessionRequest, supervisor: &Path) -> Result<Self, Error> {
        let first_directory = request
            .cwd
            .as_ref()
            .map_or_else(std::env::current_dir, std::path::absolute);
        let first_directory =
            first_directory.map_err(Error::cannot("find the working directory"))?;
        let own_path = request.env.get("PATH").cloned().flatten();
        let search_path = own_path.or_else(|| request.host_env.get("PATH").cloned());
        let mut session = Self {
            state: Mutex::new(State::new(first_directory.clone(), request.env.clone())),
            first_directory,
            first_env: request.env,
            is_stateless: request.stateless,
            follows_host: request.stateless && request.cwd.is_none(),
            search_path: search_path.unwrap_or_default().into(),
            shells: Mutex::default(),
            logs: Arc::default(),
            private_logs_in: request.private_logs_in,
            removes_all_logs: request.removes_all_logs,
            confinement: None,
        };
        if let Some(options) = &request.confine {
            let log_dir = request
                .log_dir
                .and_then(|folder| std::path::absolute(folder).ok());
            let logs = session.log_folder(log_dir.as_deref());
            let inputs = Inputs {
                cwd: &session.first_directory,
                host_env: &request.host_env,
                env: &session.first_env,
                logs: logs.as_ref(),
                supervisor,
                is_shared: true,
            };
            session.confinement = Some(Confinement::new(options, &inputs));
        }
        Ok(session)
    }

    /// The `env` that it was made with.
    pub fn first_env(&self) -> &EnvChanges {
        &self.first_env
    }

    pub fn confinement(&self) -> Option<Result<Arc<Confinement>, Error>> {
        self.confinement.clone()
    }

    /// Whether a command would find it, though it may have a `/tmp` of its own.
    fn has_directory(&self, path: &Path) -> bool {
        match &self.confinement {
            Some(Ok(confinement)) => confinement.on_host(path).is_dir(),
            _ => path.is_dir(),
        }
    }

    pub fn cwd(&self) -> PathBuf {
        lock(&self.state).cwd.clone()
    }

    /// Whether its shells are to tell their last state.
    pub fn listens_to_shells(&self) -> bool {
        !self.is_stateless
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut state = lock(&self.state);
        let mut missing = None;
        if self.follows_host {
            // This fails once the host's directory is deleted, even if it has been made again.
            if let Ok(cwd) = std::env::current_dir() {
                state.cwd = cwd;
            }
        } else if state.cwd != self.first_directory && !self.has_directory(&state.cwd) {
            missing = Some(state.cwd.clone());
        }
        Snapshot {
            cwd: match missing {
                Some(_) => self.first_directory.clone(),
                None => state.cwd.clone(),
            },
            missing,
            variables: state.variables.clone(),
            secrets: state.secrets.iter().cloned().collect(),
            learned: state.learned.iter().cloned().collect(),
        }
    }

    pub fn return_to_first_directory(&self) {
        lock(&self.state).cwd.clone_from(&self.first_directory);
    }

    /// Takes over what a shell changed. It is a difference, since jobs overlap.
    pub fn carry(&self, began: &Left, ended: Left) {
        lock(&self.state).carry(began, ended);
    }

    /// Remembers the secrets that a shell exported, and returns them.
    pub fn learn(&self, began: &Left, ended: &Left) -> Vec<(String, String)> {
        lock(&self.state).learn(began, ended)
    }

    /// A command can copy a secret out of its own `env` into a file, or into another variable.
    pub fn learn_from_env(&self, env: &EnvChanges) {
        let mut state = lock(&self.state);
        for (name, value) in env {
            state.remember_if_secret(name.as_ref(), value.as_deref().unwrap_or_default().as_ref());
        }
    }

    pub fn remember_learned<'a>(&self, values: impl Iterator<Item = &'a String>) {
        let mut state = lock(&self.state);
        for value in values {
            state.remember_learned(value);
        }
    }

    /// The dotenv files of a job that runs in `cwd`. Their secrets stay known, whatever becomes of them.
    pub fn read_env_files(&self, cwd: &Path, listed: Option<&[PathBuf]>) -> Vec<String> {
        let home = if self.follows_host {
            cwd
        } else {
            &self.first_directory
        };
        let mut texts = env_files::read(home, listed);
        if listed.is_none() && cwd != home {
            texts.extend(env_files::read(cwd, None));
        }
        lock(&self.state).remember_env_files(&texts);
        texts
    }

    /// Where the shell of this name is. A name that is not found is left for the system to refuse.
    pub fn shell_path(&self, name: &str) -> PathBuf {
        let mut shells = lock(&self.shells);
        let found = shells.get(name).cloned().or_else(|| self.find_shell(name));
        let Some(path) = found else {
            return name.into();
        };
        shells.insert(name.to_owned(), path.clone());
        path
    }

    fn find_shell(&self, name: &str) -> Option<PathBuf> {
        if name.contains(std::path::is_separator) {
            return Some(self.first_directory.join(name));
        }
        let folders =
            std::env::split_paths(&self.search_path).filter(|folder| folder.is_absolute());
        folders
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
    }

    /// Where a job with this `logDir` writes its logs.
    pub fn log_folder(&self, log_dir: Option<&Path>) -> Option<LogFolder> {
        let logs = Arc::clone(&self.logs);
        match log_dir {
            Some(folder) => Some(LogFolder::Given(
                folder.into(),
                self.removes_all_logs.then_some(logs),
            )),
            None => Some(LogFolder::PrivateIn(self.private_logs_in.clone()?, logs)),
        }
    }

    pub fn remove_files(&self) {
        self.logs.remove();
    }
}
