//! What several jobs share: a shell's state, the secrets, a place for logs, and a confinement.
//!
//! Each call gets a new shell. `shell` gives it the session's `state` and finds what it changed, through
//! the `script` that runs around the command and the `reports` that it sends back.

#[cfg(any(windows, test))]
mod cmd;
mod init;
#[cfg_attr(windows, allow(dead_code, reason = "only the directory carries over"))]
mod line;
#[cfg(unix)]
mod listing;
mod powershell;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod script;
mod shell;
#[cfg_attr(windows, allow(dead_code, reason = "only the directory carries over"))]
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

use aioson_summary::shorten;

pub use self::shell::Shell;
pub use self::state::{Change, State};
pub use self::wrapper::check_length;

use self::init::Init;
use self::shell::ShellSetup;
use self::state::Author;
use crate::confinement::{Confinement, Inputs};
use crate::error::Error;
use crate::lock::lock;
use crate::output::{LogFolder, OwnedLogs};
use crate::process::{Launch, Standby};
use crate::secrets::{CallSecrets, Secrets, Whereabouts};
use crate::spec::{Fact, LONGEST_MESSAGE, Loss, Notice, Outcome, SessionRequest};

pub struct Session {
    first_directory: PathBuf,
    /// `PATH` as it was at the start, so that no command can change which shell the next one gets.
    search_path: OsString,
    shells: Mutex<BTreeMap<String, PathBuf>>,
    /// Whether there was one to begin with.
    had_first_directory: bool,
    state: Mutex<State>,
    init: Init,
    /// What of `init` did not carry over, until a call has told of it.
    untold: Mutex<Vec<Notice>>,
    whitelist: Vec<String>,
    secrets: Arc<Secrets>,
    standby: Standby,
    logs: Arc<OwnedLogs>,
    private_logs_in: Option<PathBuf>,
    removes_all_logs: bool,
    /// If it cannot be had, each job fails with this error.
    confinement: Option<Result<Arc<Confinement>, Error>>,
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
        let secrets = Secrets::for_session(std::mem::take(&mut request.redact))?;
        secrets.add_variables(request.variables());
        let mut session = Self {
            secrets,
            state: Mutex::new(State::new(first_directory.clone(), request.env.clone())),
            had_first_directory: first_directory.is_dir(),
            first_directory,
            init: Init::default(),
            untold: Mutex::default(),
            whitelist: std::mem::take(&mut request.whitelist),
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
                shell: request.shell,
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

    /// The secrets as a call of `line` would know them at its start.
    pub fn secrets_around(&self, line: &str) -> CallSecrets {
        let whereabouts = Whereabouts {
            cwd: &self.cwd(),
            first_directory: &self.first_directory,
            line,
            variable: &|name| {
                let value = lock(&self.state)
                    .variables
                    .get(std::ffi::OsStr::new(name))?
                    .clone();
                value?.into_string().ok()
            },
        };
        let secrets = CallSecrets::around(self.secrets(), &whereabouts);
        // No command is run on the strength of it.
        let _ = secrets.read_files();
        secrets
    }

    /// Masks in `text` all that would be masked in a command's output.
    pub fn redact(&self, text: &str) -> String {
        self.secrets_around("").rules().redact(text)
    }

    /// The state as it is now, for a job to start from.
    pub fn snapshot(&self) -> State {
        lock(&self.state).clone()
    }

    pub(crate) fn init(&self) -> &Init {
        &self.init
    }

    /// If the directory `cwd` is gone, the one that the session moves to: its first, or else the nearest
    /// above that. A first directory that never was is the caller's mistake, and has no stand-in.
    pub fn stand_in_for(&self, cwd: &Path) -> Option<PathBuf> {
        if self.has_directory(cwd) || (cwd == self.first_directory && !self.had_first_directory) {
            return None;
        }
        let mut choices = self.first_directory.ancestors();
        choices
            .find(|path| self.has_directory(path))
            .map(Into::into)
    }

    /// If its directory is gone, it moves. The caller must pass the notice on before the next call.
    pub fn leave_missing_directory(&self) -> Option<Notice> {
        let missing = self.cwd();
        let instead = self.stand_in_for(&missing)?;
        lock(&self.state).cwd.clone_from(&instead);
        let [missing, instead] = [missing, instead].map(|it| self.safe(&it.to_string_lossy()));
        Some(Fact::DirectoryGone { missing, instead }.into())
    }

    /// Readies `launch` to run in a shell that has `state`. See [`ShellSetup`] for `private_variables`.
    pub(crate) fn prepare_shell(
        &self,
        launch: &mut Launch,
        name: &str,
        state: &State,
        private_variables: &[(String, Vec<u8>)],
    ) -> Result<Option<Shell>, Error> {
        let setup = ShellSetup {
            path: self.shell_path(name),
            state,
            whitelist: &self.whitelist,
            private_variables,
            secrets: self.secrets(),
        };
        Shell::prepare(launch, setup).map_err(Error::cannot("open the command's pipes"))
    }

    /// Takes over what a call's shell changed, and tells what of it did not carry over.
    pub fn carry(&self, change: Change) -> Vec<Notice> {
        let author = if self.whitelist.is_empty() {
            Author::Call
        } else {
            Author::CallUnderWhitelist
        };
        let mut notices = std::mem::take(&mut *lock(&self.untold));
        notices.extend(self.apply(change, author));
        notices
    }

    /// Takes over what `init` changed, and lets the calls that wait for it go on.
    pub fn end_init(&self, outcome: &Outcome, change: Change) {
        let is_lost = (change.losses.iter()).any(|(loss, _)| *loss == Loss::Unreported);
        let notices = self.apply(change, Author::Init);
        let lost = notices
            .first()
            .filter(|_| is_lost)
            .map(|it| it.text.clone());
        *lock(&self.untold) = notices;
        self.init.end(outcome, lost);
    }

    fn apply(&self, change: Change, author: Author) -> Vec<Notice> {
        let mut names: BTreeMap<Loss, Vec<String>> = BTreeMap::new();
        for (loss, name) in lock(&self.state).apply(change, author) {
            names.entry(loss).or_default().push(name);
        }
        let notice = |(why, names): (Loss, Vec<String>)| {
            let what = self.safe(&names.join(", "));
            Fact::NotCarried { why, what }.into()
        };
        names.into_iter().map(notice).collect()
    }

    /// For a notice: redacted first and shortened after.
    fn safe(&self, text: &str) -> String {
        shorten(&self.redact(text), LONGEST_MESSAGE).to_owned()
    }

    /// Where the shell of this name is. A name that is not found is left for the system to refuse.
    fn shell_path(&self, name: &str) -> PathBuf {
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
