//! A running command, as its job reports it.

use std::io;
use std::process::{Child, ExitStatus};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::job::{Job, Member};
use crate::error::Error;
use crate::process::{Exit, Process, poll_until};

/// How long terminated processes may take to go.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
const MOST_DESCRIBED: usize = 100;

/// Dropping it stops the tree.
pub struct Tree {
    job: Job,
    shell_status: oneshot::Receiver<io::Result<ExitStatus>>,
    feeding: Option<JoinHandle<()>>,
    exit: Option<Exit>,
}

impl Tree {
    pub(super) fn new(
        job: Job,
        mut shell: Child,
        feeding: Option<JoinHandle<()>>,
    ) -> io::Result<Self> {
        let (sender, shell_status) = oneshot::channel();
        std::thread::Builder::new()
            .stack_size(64 * 1024)
            .spawn(move || sender.send(shell.wait()))?;
        Ok(Self {
            job,
            shell_status,
            feeding,
            exit: None,
        })
    }

    /// How the shell ended, if it has.
    pub fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    /// Whether every process is known to be gone.
    pub fn is_empty(&self) -> bool {
        self.job.members().is_empty()
    }

    /// Safe to cancel.
    pub async fn shell_exited(&mut self) -> Result<(), Error> {
        if self.exit.is_none() {
            let status = (&mut self.shell_status).await.ok().and_then(Result::ok);
            let code = status
                .and_then(|status| status.code())
                .map(|code| code.cast_unsigned().into());
            self.exit = Some(Exit { code, signal: None });
        }
        Ok(())
    }

    /// Resolves when no process is left. Safe to cancel.
    pub async fn emptied(&mut self) -> Result<(), Error> {
        // A job's notifications are not guaranteed to arrive, so it is asked.
        poll_until(LONGEST_PAUSE, || self.is_empty()).await;
        Ok(())
    }

    /// The processes that are alive now.
    pub async fn processes(&mut self) -> Result<Vec<Process>, Error> {
        let describe = |member: &Member| {
            // The hidden console's host joins the job too, and leaves with its last client.
            let command = member
                .program()
                .filter(|path| !path.to_lowercase().ends_with(r"\conhost.exe"))?;
            (!member.has_ended()).then_some(Process {
                pid: member.pid,
                command,
                holds_output: false,
            })
        };
        Ok(self
            .job
            .members()
            .iter()
            .filter_map(describe)
            .take(MOST_DESCRIBED)
            .collect())
    }

    /// Resolves when every process is gone. Windows has no way to ask a process to end, so there is no grace.
    pub async fn stop(&mut self) -> Result<(), Error> {
        let members = self.job.members();
        self.job
            .terminate()
            .map_err(Error::cannot("stop the command"))?;
        self.exit.get_or_insert_with(|| Exit {
            code: None,
            signal: Some("SIGKILL".into()),
        });
        let gone = poll_until(LONGEST_PAUSE, || {
            self.is_empty() && members.iter().all(Member::has_ended)
        });
        timeout(PATIENCE, gone)
            .await
            .map_err(|_| Error::Supervision("some processes could not be stopped"))
    }

    /// Leaves what still runs to itself: it will outlive the host.
    pub async fn detach(&mut self) {
        // If this fails they are stopped, which is the safer way to be wrong.
        let _ = self.job.let_go();
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if let Some(feeding) = &self.feeding {
            feeding.abort();
        }
    }
}
