//! A running command, as whatever holds its tree reports it.

use std::time::Duration;

use aioson_protocol::{Deadline, Exit, Order, Process, Report, Stop};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::system::Link;
use crate::error::Error;

/// An overdue supervisor gets five seconds before the host takes over. They are counted in steps, so
/// that time in which the host itself was suspended or starved does not count.
const PATIENCE_STEP: Duration = Duration::from_millis(100);
const PATIENCE_STEPS: usize = 50;
/// A read must not hang on a supervisor that the command has stopped.
const PROMPT_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Status {
    /// How the shell ended, if it has.
    pub exit: Option<Exit>,
    /// The command did in time what its deadline asked of it.
    pub goal_reached: bool,
    /// Why the tree is being stopped, if it is.
    pub stop: Option<Stop>,
    /// A daemon could escape unseen.
    pub cannot_adopt: bool,
    /// No process is left.
    pub is_empty: bool,
    /// Nothing more will be reported.
    pub is_over: bool,
    pub failure: Option<Error>,
    stop_requested: bool,
    list_requested: bool,
    listed: Option<Vec<Process>>,
    waits_for_input: Option<bool>,
}

/// Dropping it stops the tree. Its status changes only while [`Tree::follow`] is being awaited.
pub struct Tree {
    link: Link,
    deadline: Option<Instant>,
    grace: Duration,
    status: watch::Sender<Status>,
}

impl Tree {
    pub(super) fn new(link: Link, deadline: Deadline, grace: Duration) -> Self {
        let deadline = deadline.after.map(|after| Instant::now() + after);
        Self {
            link,
            deadline,
            grace,
            status: watch::Sender::default(),
        }
    }

    pub fn status(&self) -> watch::Ref<'_, Status> {
        self.status.borrow()
    }

    /// Resolves when `condition` holds, or when nothing more will be reported.
    pub async fn until(&self, condition: impl Fn(&Status) -> bool) {
        let _ = self
            .status
            .subscribe()
            .wait_for(|status| status.is_over || condition(status))
            .await;
    }

    /// Resolves when nothing more will be reported.
    pub async fn over(&self) {
        self.until(|_| false).await;
    }

    /// Begins to stop every process.
    pub fn stop(&self) {
        self.link.order(Order::Stop);
        self.status
            .send_modify(|status| status.stop_requested = true);
    }

    /// Sends a signal to the processes that Ctrl-C would reach. Windows has no signals, and stops the tree.
    pub fn signal(&self, number: i32) {
        self.link.order(Order::Signal(number));
    }

    /// The processes that are alive now.
    pub async fn processes(&self) -> Vec<Process> {
        self.link.order(Order::List);
        self.status
            .send_modify(|status| status.list_requested = true);
        self.until(|status| status.listed.is_some()).await;
        self.status().listed.clone().unwrap_or_default()
    }

    /// For a tree in which nobody was listed: whether it really is on its way to being empty.
    pub async fn empties_promptly(&self) -> bool {
        timeout(PATIENCE_STEP, self.until(|status| status.is_empty))
            .await
            .is_ok()
    }

    /// Whether a process is blocked reading the command's terminal.
    pub async fn waits_for_input(&self) -> bool {
        self.status
            .send_modify(|status| status.waits_for_input = None);
        self.link.order(Order::LookForPrompt);
        let _ = timeout(
            PROMPT_PATIENCE,
            self.until(|status| status.waits_for_input.is_some()),
        )
        .await;
        self.status().waits_for_input == Some(true)
    }

    /// Leaves what still runs to itself: it will outlive the host.
    pub fn detach(&self) {
        self.link.order(Order::Detach);
    }

    /// Takes in reports until there are no more.
    pub async fn follow(&self) {
        let failure = tokio::select! {
            biased;
            followed = self.take_reports() => followed.err(),
            cause = self.lose_patience() => Some(self.take_over(cause)),
        };
        self.status.send_modify(|status| {
            status.failure = failure;
            status.is_over = true;
        });
    }

    /// Resolves when nothing of the system's is left to collect.
    pub async fn clear_away(&self) {
        self.link.clear_away().await;
    }

    async fn take_reports(&self) -> Result<(), Error> {
        loop {
            match self.link.next_report().await {
                Some(Report::Done) => return Ok(()),
                Some(Report::NotStarted(reason)) => return Err(Error::NotStarted(reason)),
                Some(Report::ProgramFailed(fault, reason)) => {
                    return Err(Error::Program(fault, reason));
                }
                Some(report) => self.status.send_modify(|status| status.note(report)),
                None => return Err(self.take_over("the command's supervisor was killed")),
            }
        }
    }

    /// Resolves, with the reason, if the supervisor fails to do what is due.
    async fn lose_patience(&self) -> &'static str {
        let awaits_list = |status: &Status| status.list_requested && status.listed.is_none();
        loop {
            tokio::select! {
                () = self.stop_is_due() => break,
                () = self.until(awaits_list) => {}
            }
            if !self.insist(|status| !awaits_list(status)).await {
                return "the supervisor did not answer";
            }
        }
        // The grace runs from when the supervisor has begun.
        let has_begun = |status: &Status| {
            status.stop.is_some() || (status.goal_reached && !status.stop_requested)
        };
        if !self.insist(has_begun).await {
            return "the supervisor did not answer";
        }
        // It may turn out that the command beat its deadline, and then only a later stop counts.
        self.until(|status| status.stop.is_some() || status.stop_requested)
            .await;
        self.link.wake();
        sleep(self.grace).await;
        if self.insist(|_| false).await {
            return std::future::pending().await;
        }
        "some processes could not be stopped"
    }

    async fn stop_is_due(&self) {
        let deadline_passes = async {
            match self.deadline {
                Some(deadline) => sleep_until(deadline).await,
                None => std::future::pending().await,
            }
            if self.status().goal_reached {
                std::future::pending().await
            }
        };
        tokio::select! {
            () = deadline_passes => {}
            () = self.until(|status| status.stop_requested) => {}
        }
    }

    /// Whether `condition` comes to hold, or the tree empties, before our patience ends.
    async fn insist(&self, condition: impl Fn(&Status) -> bool) -> bool {
        for _ in 0..PATIENCE_STEPS {
            self.link.wake();
            let done = self.until(|status| status.is_empty || condition(status));
            if timeout(PATIENCE_STEP, done).await.is_ok() {
                return true;
            }
        }
        false
    }

    fn take_over(&self, cause: &'static str) -> Error {
        self.link.kill_all();
        Error::Supervision(cause)
    }
}

impl Status {
    /// How the shell ended, unless that was our doing.
    pub fn own_exit(&self) -> Option<&Exit> {
        let was_stopped = self
            .stop
            .as_ref()
            .is_some_and(|stop| stop.leftovers.is_none());
        self.exit.as_ref().filter(|_| !was_stopped)
    }

    /// Some process is left, and nobody is stopping it.
    pub fn is_running_freely(&self) -> bool {
        !self.is_over && !self.is_empty && self.stop.is_none()
    }

    fn note(&mut self, report: Report) {
        match report {
            Report::CannotAdopt => self.cannot_adopt = true,
            Report::Exited(exit) => self.exit = Some(exit),
            Report::GoalReached => self.goal_reached = true,
            Report::Processes(processes) => self.listed = Some(processes),
            Report::WaitsForInput(waits) => self.waits_for_input = Some(waits),
            Report::Stopping(stop) => self.stop = Some(stop),
            Report::Empty => {
                self.is_empty = true;
                self.listed.get_or_insert_default();
            }
            Report::NotStarted(_)
            | Report::ProgramFailed(..)
            | Report::Ready
            | Report::Accepted
            | Report::Done => {}
        }
    }
}
