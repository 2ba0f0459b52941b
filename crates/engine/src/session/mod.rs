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

pub use self::state::{ShellState, Variables};
pub use self::wrapper::{Wrapper, check_length};

use self::state::State;
use crate::confinement::{Confinement, Inputs};
use crate::error::Error;
use crate::lock::lock;
use crate::output::{LogFolder, OwnedLogs};
use crate::process::Standby;
use crate::secrets::{CallSecrets, Secrets};
use crate::spec::SessionRequest;

pub struct Session {
    first_directory: PathBuf,
    /// `PATH` as it was at the start, so that no command can change which shell the next one gets.
    search_path: OsString,
    shells: Mutex<BTreeMap<String, PathBuf>>,
    state: Mutex<State>,
    secrets: Arc<Secrets>,
    standby: Standby,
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
}

impl Session {
    pub fn new(mut request: SessionRequest, supervisor: &Path) -> Result<Self, Error> {
        let first_directory = request
            .cwd
            .as_ref()
            .map_or_else(std::env::current_dir, std::path::absolute);
        let first_directory =
            first_directory.map_err(Error::cannot("find the working directory"))?;
        let own_path = request.env.get("PATH").cloned().flatten();
        let search_path = own_path.or_else(|| request.host_env.get("PATH").cloned());
        let secrets = Secrets::new(std::mem::take(&mut request.redact))?;
        secrets.add_variables(request.variables());
        let mut session = Self {
            secrets,
            state: Mutex::new(State::new(first_directory.clone(), request.env.clone())),
            first_directory,
            search_path: search_path.unwrap_or_default().into(),
            shells: Mutex::default(),
            standby: Standby::default(),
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
                cwd: session.first_directory.clone(),
                host_env: request.host_env,
                env: request.env,
                supervisor: supervisor.to_owned(),
                is_shared: true,
            };
            session.confinement = Some(Confinement::new(options, inputs, logs.as_ref()));
        }
        Ok(session)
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

    pub fn first_directory(&self) -> &Path {
        &self.first_directory
    }

    pub fn secrets(&self) -> Arc<Secrets> {
        Arc::clone(&self.secrets)
    }

    /// Masks in `text` all that would be masked in a command's output.
    pub fn redact(&self, text: &str) -> String {
        let secrets = CallSecrets::new(self.secrets());
        secrets.read_files(&self.first_directory, &self.cwd());
        secrets.rules().redact(text)
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = lock(&self.state);
        let is_gone = state.cwd != self.first_directory && !self.has_directory(&state.cwd);
        let missing = is_gone.then(|| state.cwd.clone());
        Snapshot {
            cwd: match missing {
                Some(_) => self.first_directory.clone(),
                None => state.cwd.clone(),
            },
            missing,
            variables: state.variables.clone(),
        }
    }

    pub fn return_to_first_directory(&self) {
        lock(&self.state).cwd.clone_from(&self.first_directory);
    }

    /// Takes over what a shell changed. It is a difference, since jobs overlap.
    pub fn carry(&self, began: &ShellState, ended: ShellState) {
        lock(&self.state).carry(began, ended);
    }

    /// Remembers the secrets that a shell exported.
    pub fn learn(&self, began: &ShellState, ended: &ShellState) {
        for (name, value) in state::exported(began, ended) {
            self.secrets
                .add_variable(&name.to_string_lossy(), &value.to_string_lossy());
        }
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

    pub(crate) fn standby(&self) -> &Standby {
        &self.standby
    }

    /// Ends its parked supervisor, and removes its logs.
    pub fn close(&self) {
        self.standby.close();
        self.logs.remove();
    }
}
