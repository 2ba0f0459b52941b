//! A request, with all that is settled at the moment of the call.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aioson_policy::masks::Reader;
use aioson_text::decode::Legacy;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::carry::Carry;
use super::open_line::OpenLine;
use super::typed_line::{LINE_TOO_LONG, line_length_after};
use crate::error::Error;
use crate::masks;
use crate::output::LogFolder;
use crate::process::{self, Standby};
use crate::secrets::{CallSecrets, Secrets, Whereabouts};
use crate::session::{self, Change, Session, State};
use crate::spec::{Asker, Request, StateUse};
use crate::syntax::as_read_by;

/// What starts jobs: a program, or in Node its main thread or a worker.
#[derive(Clone)]
pub struct Host {
    /// The supervisor's executable. Windows has none.
    pub supervisor: Arc<PathBuf>,
    /// Turns true when it is torn down. Nobody is then left to take output or a result.
    pub is_gone: watch::Receiver<bool>,
    /// For its calls outside a session.
    pub(super) standby: Option<Standby>,
}

impl Host {
    /// For a program that runs one command, and then exits.
    pub fn new(supervisor: PathBuf) -> Self {
        Self {
            supervisor: Arc::new(supervisor),
            is_gone: watch::channel(false).1,
            standby: None,
        }
    }

    /// For a host that makes call after call. A supervisor is parked between them.
    pub fn lasting(supervisor: PathBuf, is_gone: watch::Receiver<bool>) -> Self {
        Self {
            supervisor: Arc::new(supervisor),
            is_gone,
            standby: Some(Standby::default()),
        }
    }
}

pub struct Plan {
    pub(super) request: Request,
    pub(super) input: Option<Vec<u8>>,
    pub(super) host: Host,
    /// With the state in which the job found it.
    pub(super) session: Option<(Arc<Session>, State)>,
    /// `None` if nothing is to carry over.
    pub(super) carry: Option<Carry>,
    /// The session's `init` was running at the call, so the state is still to come.
    pub(super) awaits_init: bool,
    /// The host may change its own directory at any time after the call.
    pub(super) cwd: Result<PathBuf, Error>,
    pub(super) logs: Option<LogFolder>,
    pub(super) deadline: Instant,
    store: Option<Arc<Secrets>>,
    /// A confined job has one from when it is started.
    pub(super) asker: Option<Arc<Asker>>,
}

impl Plan {
    /// Fails for a mistake that rejects the call.
    pub fn new(
        request: Request,
        input: Option<Vec<u8>>,
        host: Host,
        session: Option<Arc<Session>>,
    ) -> Result<Self, Error> {
        let options = &request.options;
        let check_length = if session.is_some() {
            session::check_length
        } else {
            process::check_length
        };
        check_length(&request.command, options.shell.as_deref())?;

        let typed = input.as_deref().filter(|_| options.tty.is_some());
        if typed.is_some_and(|bytes| line_length_after(0, bytes).is_none()) {
            return Err(Error::Range(format!(
                "input cannot be typed: {LINE_TOO_LONG}"
            )));
        }

        let log_dir = options
            .log_dir
            .as_ref()
            .map(|folder| std::path::absolute(folder).unwrap_or_else(|_| folder.clone()));
        let logs = match &session {
            Some(session) => session.log_folder(log_dir.as_deref()),
            None => log_dir.map(|folder| LogFolder::Given(folder, None)),
        };
        let state_use = request.mode.state;
        let init = session.as_ref().map(|session| session.init());
        // This is asked before the state is taken, which is then sure to be `init`'s if that has ended.
        let awaits_init = init.is_some_and(|init| init.is_running());
        if let Some(init) = init.filter(|_| state_use == StateUse::Init) {
            init.begin();
        }
        let carry = session.clone().filter(|_| state_use != StateUse::Dropped);
        let session = session.map(|session| (Arc::clone(&session), session.snapshot()));
        let base = session.as_ref().map(|(_, state)| &*state.cwd);
        Ok(Self {
            cwd: directory(base, options.cwd.as_deref()),
            carry: carry.map(Carry::new),
            awaits_init,
            deadline: Instant::now() + options.timeout.duration(),
            request,
            input,
            host,
            session,
            logs,
            asker: None,
            store: None,
        })
    }

    /// Waits for the session's `init`, within the job's own time, and takes the state that it leaves.
    pub(super) async fn follow_init(&mut self) {
        if let Some((session, state)) = self.session.as_mut().filter(|_| self.awaits_init) {
            let _ = timeout_at(self.deadline, session.init().ended()).await;
            self.awaits_init = session.init().is_running();
            *state = session.snapshot();
            self.cwd = directory(Some(&state.cwd), self.request.options.cwd.as_deref());
        }
    }

    /// Fails if the session is not as its caller believes: its `init` has not done its work, or its
    /// directory is gone. In the second case the session moves once the caller has this error.
    pub(super) fn check_session(&self) -> Result<(), Error> {
        let Some((session, state)) = &self.session else {
            return Ok(());
        };
        if self.request.mode.state == StateUse::Init {
            return Ok(());
        }
        session.init().check(self.awaits_init)?;
        let has_own_directory =
            (self.request.options.cwd.as_deref()).is_some_and(Path::is_absolute);
        if let Some(carry) = self.carry.as_ref().filter(|_| !has_own_directory)
            && let Some(instead) = session.stand_in_for(&state.cwd)
        {
            let reason = format!(
                "the directory {} no longer exists, so the command did not run. The session is now in {}",
                state.cwd.display(),
                instead.display()
            );
            carry.hold(Change::moving_to(instead));
            return Err(Error::NotStarted(reason));
        }
        Ok(())
    }

    /// For a front end that has made the call's store itself. The request's `redact` is then not read.
    pub fn with_secrets(self, store: Arc<Secrets>) -> Self {
        Self {
            store: Some(store),
            ..self
        }
    }

    /// Fails for a pattern that does not compile.
    pub(super) fn secrets(&mut self) -> Result<CallSecrets, Error> {
        let store = match (self.store.take(), &self.session) {
            (Some(store), _) => store,
            (None, Some((session, _))) => session.secrets(),
            (None, None) => Secrets::new(std::mem::take(&mut self.request.options.redact))?,
        };
        let cwd = self.cwd.as_deref().unwrap_or(Path::new("."));
        let session = self.session.as_ref().map(|(session, _)| session);
        let whereabouts = Whereabouts {
            cwd,
            first_directory: session.map_or(cwd, |session| session.first_directory()),
            line: &self.request.command.text(),
            variable: &|name| self.variable(name),
        };
        Ok(CallSecrets::around(store, &whereabouts))
    }

    /// The command's own, or else its session's, or else the host's.
    fn variable(&self, name: &str) -> Option<String> {
        let carried = || {
            let value = self.snapshot()?.variables.get(OsStr::new(name))?;
            Some(
                value
                    .as_ref()
                    .map(|value| value.to_string_lossy().into_owned()),
            )
        };
        let changed = self.request.options.env.get(name).cloned().or_else(carried);
        changed.unwrap_or_else(|| self.request.host_env.get(name).cloned())
    }

    /// A mask stands for its value only in a session. A client that wraps the line has put values back itself.
    pub(super) fn store_for_masks(&self) -> Option<Arc<Secrets>> {
        let (session, _) = self
            .session
            .as_ref()
            .filter(|_| self.request.run_by.is_none())?;
        Some(session.secrets())
    }

    /// `bytes` as the command is to read them, with the values of their masks.
    pub(super) fn restore_input(
        &self,
        bytes: Vec<u8>,
        open_line: &OpenLine,
    ) -> Result<Vec<u8>, Error> {
        let Some(store) = self.store_for_masks() else {
            return Ok(bytes);
        };
        let options = &self.request.options;
        let reader = || Reader {
            command: as_read_by(&self.request.command, options.shell.as_deref()),
            prompt: open_line.prompt(),
            is_mid_line: open_line.has_unfinished_input,
            has_terminal: options.tty.is_some(),
        };
        masks::restore_input(bytes, reader, &store)
    }

    /// The encoding of lines that are not UTF-8.
    pub(super) fn fallback_encoding(&self) -> Option<Legacy> {
        let label = self.request.options.encoding.as_deref();
        label.map_or_else(process::console_encoding, Legacy::for_label)
    }

    pub(super) fn snapshot(&self) -> Option<&State> {
        self.session.as_ref().map(|(_, state)| state)
    }
}

/// `own` is the `cwd` option. A relative one starts at `base`, or else at the host's directory.
fn directory(base: Option<&Path>, own: Option<&Path>) -> Result<PathBuf, Error> {
    let found = match (base, own) {
        (Some(base), Some(own)) => std::path::absolute(base.join(own)),
        (Some(base), None) => Ok(base.into()),
        (None, Some(own)) => std::path::absolute(own),
        (None, None) => std::env::current_dir(),
    };
    found.map_err(Error::cannot("find the working directory"))
}
