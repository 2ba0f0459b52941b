//! A request, with all that is settled at the moment of the call.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use aioson_protocol::Goal;
use aioson_redact::Rules;
use aioson_text::decode::Legacy;
use tokio::sync::watch;
use tokio::time::Instant;

use super::typed_line::{LINE_TOO_LONG, line_length_after};
use crate::env_files;
use crate::error::Error;
use crate::output::{LogFolder, Pipeline};
use crate::process;
use crate::session::{self, Session, Snapshot};
use crate::spec::{Asker, Background, Request};

/// The JavaScript thread that jobs are started from: the main one, or a worker.
#[derive(Clone)]
pub struct Host {
    /// The supervisor's executable. Windows has none.
    pub supervisor: Arc<PathBuf>,
    /// Turns true when the thread is torn down. Nobody is then left to take output or a result.
    pub is_gone: watch::Receiver<bool>,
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
    /// Rules for the secrets that the shell turned out to have exported, if it did.
    pub(super) exported: OnceLock<Arc<Rules>>,
    /// The texts of the dotenv files, as they were before the command started.
    pub(super) env_files: Vec<String>,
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
        let check_length = if session.is_some() || request.terms.judge_only {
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
            // Only a command that is to run tells its caller of the move.
            if snapshot.missing.is_some() && !request.terms.redact_only && !request.terms.judge_only
            {
                session.return_to_first_directory();
            }
            session.learn_from_env(&options.env);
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
            env_files: Vec::new(),
            asker: None,
            exported: OnceLock::new(),
        })
    }

    pub(super) fn read_env_files(&mut self) {
        let Ok(cwd) = &self.cwd else {
            return;
        };
        let listed = self.request.options.redact.files.as_deref();
        self.env_files = match &self.session {
            Some((session, _)) => session.read_env_files(cwd, listed),
            None => env_files::read(cwd, listed),
        };
    }

    /// Lets the session's later jobs know what a stream has learned.
    pub(super) fn share_learned(&self, pipelines: &[Pipeline]) {
        if let Some((session, _)) = &self.session {
            session.remember_learned(pipelines.iter().flat_map(Pipeline::learned));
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

    /// When the job has its result.
    pub(super) fn span(&self) -> Span {
        if self.request.terms.readable {
            Span::WholeTree
        } else {
            Span::Call(self.request.options.background)
        }
    }

    /// What the command must have done by its deadline.
    pub(super) fn goal(&self) -> Goal {
        match self.span() {
            Span::Call(Background::Wait) => Goal::OutputClosed,
            Span::Call(Background::Release) => Goal::ShellExited,
            Span::WholeTree if self.request.terms.timeout_ends_with_shell => Goal::ShellExited,
            // Under `'kill'` the deadline stays, in case the host is not there to give the order.
            Span::Call(Background::Kill) | Span::WholeTree => Goal::TreeEmpty,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    /// Soon after the shell's exit, as `background` says.
    Call(Background),
    /// When the last process has gone.
    WholeTree,
}
