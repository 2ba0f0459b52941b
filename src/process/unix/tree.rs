//! A running command, as its supervisor reports it.

use std::process::Child;
use std::time::Duration;

use aioson_supervisor::kill_session;
use aioson_supervisor::messages::{Order, Report, encode};
use rustix::process::{Pid, Signal, kill_process};
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::signal_names::signal_name;
use crate::error::Error;
use crate::process::{Exit, Process, poll_until};

/// How long the supervisor may take to answer, beyond any grace, before the host takes over.
const PATIENCE: Duration = Duration::from_secs(5);

/// Dropping it stops the tree.
pub struct Tree {
    /// `None` once reaped.
    supervisor: Option<Child>,
    control: Lines<BufReader<UnixStream>>,
    grace: Duration,
    feeding: Option<JoinHandle<()>>,
    exit: Option<Exit>,
    listed: Option<Vec<Process>>,
}

impl Tree {
    pub(super) fn new(
        supervisor: Child,
        control: UnixStream,
        grace: Duration,
        feeding: Option<JoinHandle<()>>,
    ) -> Self {
        let control = BufReader::new(control).lines();
        Self {
            supervisor: Some(supervisor),
            control,
            grace,
            feeding,
            exit: None,
            listed: None,
        }
    }

    /// How the shell ended, if it has.
    pub fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    /// Whether every process is known to be gone.
    pub fn is_empty(&self) -> bool {
        self.supervisor.is_none()
    }

    /// Safe to cancel.
    pub async fn shell_exited(&mut self) -> Result<(), Error> {
        self.listen_until(|tree| tree.exit.is_some()).await
    }

    /// Resolves when no process is left. Safe to cancel.
    pub async fn emptied(&mut self) -> Result<(), Error> {
        self.listen_until(|_| false).await
    }

    /// The processes that are alive now.
    pub async fn processes(&mut self) -> Result<Vec<Process>, Error> {
        self.wake_supervisor();
        self.send(&Order::List).await;
        let answer = timeout(PATIENCE, self.listen_until(|tree| tree.listed.is_some())).await;
        answer.unwrap_or_else(|_| Err(self.take_over("the supervisor did not answer")))?;
        Ok(self.listed.take().unwrap_or_default())
    }

    /// Resolves when every process is gone.
    pub async fn stop(&mut self) -> Result<(), Error> {
        self.wake_supervisor();
        let _ = self.control.get_mut().get_mut().shutdown().await;
        let stopped = timeout(self.grace + PATIENCE, self.emptied()).await;
        stopped.unwrap_or_else(|_| Err(self.take_over("some processes could not be stopped")))
    }

    /// Leaves what still runs to itself: it will outlive the host.
    pub async fn detach(&mut self) {
        self.send(&Order::Detach).await;
    }

    pub(super) async fn send(&mut self, message: &impl Serialize) {
        if self.supervisor.is_some() {
            // A supervisor that is gone is noticed on the reading side.
            let _ = self
                .control
                .get_mut()
                .get_mut()
                .write_all(&encode(message).unwrap_or_default())
                .await;
        }
    }

    /// Takes in reports until `done` or until the tree is empty.
    async fn listen_until(&mut self, done: impl Fn(&Self) -> bool) -> Result<(), Error> {
        while self.supervisor.is_some() && !done(self) {
            let line = self.control.next_line().await.ok().flatten();
            match line.and_then(|line| serde_json::from_str(&line).ok()) {
                Some(Report::Exited { code, signal }) => {
                    self.exit = Some(Exit {
                        code: code.map(i64::from),
                        signal: signal.map(signal_name),
                    });
                }
                Some(Report::Processes(all)) => {
                    let all = all.into_iter();
                    let all = all.map(|it| Process {
                        pid: it.pid,
                        command: it.command,
                        holds_output: it.holds_output,
                    });
                    self.listed = Some(all.collect());
                }
                Some(Report::Empty) => self.reap(),
                Some(Report::NotStarted(reason)) => {
                    self.reap();
                    return Err(Error::NotStarted(reason));
                }
                None => return Err(self.take_over("the command's supervisor was killed")),
            }
        }
        Ok(())
    }

    /// The command may have sent it SIGSTOP.
    fn wake_supervisor(&self) {
        if let Some(supervisor) = &self.supervisor {
            let _ = kill_process(Pid::from_child(supervisor), Signal::CONT);
        }
    }

    /// Kills what can be found without the supervisor's help.
    fn take_over(&mut self, cause: &'static str) -> Error {
        if let Some(supervisor) = &self.supervisor {
            kill_session(Pid::from_child(supervisor));
        }
        self.reap();
        Error::Supervision(cause)
    }

    /// Called when the supervisor has nothing left to do. The kill makes sure that the wait is short.
    fn reap(&mut self) {
        if let Some(mut supervisor) = self.supervisor.take() {
            let _ = supervisor.kill();
            let _ = supervisor.wait();
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if let Some(feeding) = &self.feeding {
            feeding.abort();
        }
        // The socket closes with us, and a supervisor that is still there ends in its own time.
        if let Some(mut supervisor) = self.supervisor.take() {
            tokio::spawn(poll_until(Duration::from_secs(1), move || {
                !matches!(supervisor.try_wait(), Ok(None))
            }));
        }
    }
}
