//! A request, with all that is settled at the moment of the call.

use std::path::PathBuf;
use std::sync::Arc;

use aioson_text::decode::Legacy;
use tokio::sync::watch;
use tokio::time::Instant;

use super::typed_line::{LINE_TOO_LONG, line_length_after};
use crate::error::Error;
use crate::output::LogFolder;
use crate::process::{self, Standby};
use crate::secrets::CallSecrets;
use crate::session::{self, Session, Snapshot};
use crate::spec::{Asker, Request};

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
    pub(super) session: Option<(Arc<Session>, Snapshot)>,
    /// The host may change its own directory at any time after the call.
    pub(super) cwd: Result<PathBuf, Error>,
    pub(super) logs: Option<LogFolder>,
    pub(super) deadline: Instant,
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
        let session = session.map(|session| {
            let snapshot = session.snapshot();
            if snapshot.missing.is_some() {
                session.return_to_first_directory();
            }
            (session, snapshot)
        });
        let cwd = match (&session, &options.cwd) {
            (Some((_, snapshot)), Some(cwd)) => std::path::absolute(snapshot.cwd.join(cwd)),
            (Some((_, snapshot)), None) => Ok(snapshot.cwd.clone()),
            (None, Some(cwd)) => std::path::absolute(cwd),
            (None, None) => std::env::current_dir(),
        };
        Ok(Self {
            cwd: cwd.map_err(Error::cannot("find the working directory")),
            deadline: Instant::now() + options.timeout.duration(),
            request,
            input,
            host,
            session,
            logs,
            asker: None,
        })
    }

    /// Before the command starts, since it may change or remove them.
    pub(super) fn read_secret_files(&self, secrets: &CallSecrets) {
        if let Ok(cwd) = &self.cwd {
            let first = self
                .session
                .as_ref()
                .map(|(session, _)| session.first_directory());
            secrets.read_files(first.unwrap_or(cwd), cwd);
        }
    }

    /// The encoding of lines that are not UTF-8.
    pub(super) fn fallback_encoding(&self) -> Option<Legacy> {
        let label = self.request.options.encoding.as_deref();
        label.map_or_else(process::console_encoding, Legacy::for_label)
    }

    pub(super) fn snapshot(&self) -> Option<&Snapshot> {
        self.session.as_ref().map(|(_, snapshot)| snapshot)
    }
}
