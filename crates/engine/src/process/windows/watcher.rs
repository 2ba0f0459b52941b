//! The thread that does a supervisor's work on Windows: it holds the deadline and reports on the tree.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use aioson_protocol::limits::{Limit, Limits};
use aioson_protocol::{Deadline, Exit, Goal, MOST_PROCESSES_LISTED, Order, Process, Report, Stop};
use tokio::sync::mpsc::UnboundedSender;

use super::job_object::{JobObject, Member};
use super::limits::LimitWatch;

/// A Job Object's notifications are not guaranteed to arrive, so it is asked, at pauses that double.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub enum News {
    Order(Order),
    ShellExited(Exit),
    /// One of the output streams has been read to its end.
    StreamClosed,
}

pub struct Watcher {
    job: Arc<JobObject>,
    reports: UnboundedSender<Report>,
    /// `None` once it has been reached.
    goal: Option<Goal>,
    deadline: Option<Instant>,
    limits: LimitWatch,
    open_streams: usize,
    shell_has_exited: bool,
}

impl Watcher {
    pub fn new(
        job: Arc<JobObject>,
        reports: UnboundedSender<Report>,
        deadline: Deadline,
        limits: Limits,
        open_streams: usize,
    ) -> Self {
        Self {
            job,
            reports,
            goal: Some(deadline.goal),
            deadline: deadline.after.map(|after| Instant::now() + after),
            limits: LimitWatch::new(limits),
            open_streams,
            shell_has_exited: false,
        }
    }

    pub fn run(mut self, news: &Receiver<News>) {
        let mut pause = SHORTEST_PAUSE;
        while !(self.shell_has_exited && self.job.members().is_empty()) {
            self.lift_deadline_at_goal();
            if let Some(limit) = self.limits.look(&self.job) {
                return self.stop(false, Some(limit));
            }
            let time_left = self
                .deadline
                .map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let recheck = self.shell_has_exited.then_some(pause);
            let patience = time_left
                .into_iter()
                .chain(recheck)
                .chain(self.limits.time_to_next_look())
                .min();
            match news.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                Ok(News::ShellExited(exit)) => {
                    self.shell_has_exited = true;
                    self.report(Report::Exited(exit));
                }
                Ok(News::StreamClosed) => self.open_streams -= 1,
                Ok(News::Order(Order::List)) => self.report(Report::Processes(self.describe())),
                Ok(News::Order(Order::LookForPrompt)) => self.report(Report::WaitsForInput(false)),
                Ok(News::Order(Order::Detach)) => {
                    // If this fails they are stopped, which is the safer way to be wrong.
                    let _ = self.job.let_go();
                    return;
                }
                Ok(News::Order(Order::Stop | Order::Signal(_)))
                | Err(RecvTimeoutError::Disconnected) => {
                    return self.stop(false, None);
                }
                Err(RecvTimeoutError::Timeout) if time_left == Some(Duration::ZERO) => {
                    return self.stop(true, None);
                }
                Err(RecvTimeoutError::Timeout) => pause = LONGEST_PAUSE.min(pause * 2),
            }
        }
        self.report_the_end();
    }

    fn lift_deadline_at_goal(&mut self) {
        let is_reached = match self.goal {
            Some(Goal::ShellExited) => self.shell_has_exited,
            Some(Goal::OutputClosed) => self.shell_has_exited && self.open_streams == 0,
            Some(Goal::TreeEmpty) | None => false,
        };
        if is_reached {
            self.goal = None;
            self.deadline = None;
            self.report(Report::GoalReached);
        }
    }

    /// Windows has no way to ask a process to end, so there is no grace.
    fn stop(&self, timed_out: bool, limit_exceeded: Option<Limit>) {
        let leftovers = self.shell_has_exited.then(|| self.describe());
        let members = self.job.members();
        // If this fails the tree does not empty, and the host says so.
        let _ = self.job.terminate();
        self.report(Report::Stopping(Stop {
            timed_out,
            limit_exceeded,
            leftovers,
        }));
        if !self.shell_has_exited {
            self.report(Report::Exited(Exit {
                code: None,
                signal: Some("SIGKILL".into()),
            }));
        }
        let is_gone = || self.job.members().is_empty() && members.iter().all(Member::has_ended);
        let mut pause = SHORTEST_PAUSE;
        while !is_gone() && !self.reports.is_closed() {
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        self.report_the_end();
    }

    fn describe(&self) -> Vec<Process> {
        let describe = |member: &Member| {
            let command = member.program().filter(|_| !member.is_console_host())?;
            (!member.has_ended()).then_some(Process {
                pid: member.pid,
                command,
                holds_output: false,
            })
        };
        self.job
            .members()
            .iter()
            .filter_map(describe)
            .take(MOST_PROCESSES_LISTED)
            .collect()
    }

    fn report_the_end(&self) {
        self.report(Report::Empty);
        self.report(Report::Done);
    }

    fn report(&self, report: Report) {
        let _ = self.reports.send(report);
    }
}
