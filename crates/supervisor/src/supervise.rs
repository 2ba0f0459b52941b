//! The supervisor's life: start the shell, watch it against its deadline, and stop what is left.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use aioson_protocol::limits::Limit;
use aioson_protocol::{Goal, Order, Report, Start, Stop, clock};
use rustix::event::{PollFd, PollFlags};

use crate::confine::keep_for_session;
use crate::control::Control;
use crate::host_terminal::leave_the_host;
use crate::limit_watch::LimitWatch;
use crate::outputs::Outputs;
use crate::platform::{self, Signals};
use crate::scratch::Scratch;
use crate::shell::{self, Descriptors, OwnDescriptors, StartError};
use crate::sleep::sleep_on;
use crate::tree::Tree;

/// How often a tree that is being stopped is looked at, since only a child's end sends a signal.
const RECHECK_STOPPING: Duration = Duration::from_millis(20);
/// How often orphans are looked at where they cannot be adopted.
const RECHECK_ORPHANS: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
enum EndCause {
    Emptied,
    Detached,
    TimedOut,
    Exceeded(Limit),
    /// The host ordered a stop, or has gone.
    Stopped,
    /// Somebody asked the supervisor itself to end.
    Signalled,
}

/// The whole program: [`serve`] for the host at the other end of stdin.
pub fn supervise() -> io::Result<()> {
    platform::close_inherited_descriptors();
    // The command may be long in coming, and meanwhile the host's directory must be free to unmount.
    let _ = std::env::set_current_dir("/");
    serve(io::stdin().as_fd().try_clone_to_owned()?);
    Ok(())
}

/// Waits for one command on `socket`, and sees it through. It takes over this process's signals and
/// children, and needs it to have no other thread.
pub fn serve(socket: OwnedFd) {
    let mut control = Control::new(socket);
    if let Err(error) = take_command(&mut control) {
        control.report(&error.into());
    }
}

fn take_command(control: &mut Control) -> Result<(), StartError> {
    platform::reset_signals();
    let adopts_orphans = platform::adopt_orphans();
    let (start, received) = control.receive_start().map_err(cannot_supervise)?;
    // Until here a signal simply ends the process, which has nothing to answer for yet.
    let signals = &mut Signals::install().map_err(cannot_supervise)?;
    leave_the_host(&start, adopts_orphans).map_err(cannot_supervise)?;
    let (descriptors, mut own) = Descriptors::sort(&start.descriptors, received);
    if let (Some(confine), Some(calls)) = (&start.confine, own.calls.take()) {
        let sockets = (calls, own.proxy);
        return Ok(keep_for_session(
            confine, sockets, control, signals, supervise,
        )?);
    }
    control.report(&Report::Accepted);
    control.flush();
    Supervision::start(control, signals, start, descriptors, own, adopts_orphans)?.run();
    Ok(())
}

fn cannot_supervise(error: io::Error) -> String {
    format!("cannot supervise the command: {error}")
}

struct Supervision<'a> {
    control: &'a mut Control,
    signals: &'a mut Signals,
    tree: Tree,
    outputs: Outputs,
    has_terminal: bool,
    /// `None` once it has been reached.
    goal: Option<Goal>,
    deadline: Option<Instant>,
    grace: Duration,
    limits: LimitWatch,
    scratch: Option<Vec<Scratch>>,
    /// The host's proxy serves the command for as long as this is open.
    _proxy: Option<OwnedFd>,
}

impl<'a> Supervision<'a> {
    fn start(
        control: &'a mut Control,
        signals: &'a mut Signals,
        start: Start,
        descriptors: Descriptors,
        own: OwnDescriptors,
        adopts_orphans: bool,
    ) -> Result<Self, StartError> {
        let used = clock::now().saturating_sub(start.sent_at);
        let deadline = start
            .deadline
            .after
            .map(|after| Instant::now() + after.saturating_sub(used));
        let limits = LimitWatch::new(start.limits)?;
        if !adopts_orphans && platform::USUALLY_ADOPTS {
            control.report(&Report::CannotAdopt);
        }
        let scratch = start.confine.as_ref().map(Scratch::for_confinement);
        let scratch = scratch.transpose()?;
        let streams = descriptors.output_identities();
        let shell = shell::start(&start, descriptors, own.proxy.as_ref())?;
        Ok(Self {
            control,
            signals,
            tree: Tree::new(shell, adopts_orphans, streams),
            outputs: Outputs::new(own.reading_ends),
            has_terminal: start.has_terminal(),
            goal: Some(start.deadline.goal),
            deadline,
            grace: start.grace,
            limits,
            scratch,
            _proxy: own.proxy,
        })
    }

    fn run(mut self) {
        let mut ending = self.watch();
        if ending == EndCause::Detached {
            if self.scratch.is_none() && self.limits.time_to_next_look().is_none() {
                return;
            }
            // Daemons keep their temporary folder and their limits for as long as they run.
            ending = self.outlast_daemons();
        }
        match ending {
            EndCause::Emptied | EndCause::Detached => {}
            EndCause::TimedOut | EndCause::Stopped => {
                self.announce_stop(ending == EndCause::TimedOut);
                self.stop();
            }
            EndCause::Exceeded(limit) => self.kill_for(limit),
            EndCause::Signalled => {
                // With no last word, the host reports that supervision failed.
                self.stop();
                return;
            }
        }
        self.control.report(&Report::Empty);
        if let Some(scratch) = self.scratch.take() {
            // The verdict goes first: removing a large folder is not the command's time.
            self.control.flush();
            drop(scratch);
        }
        self.control.report(&Report::Done);
    }

    /// What the command did is always looked at before the clock and the host, so that it wins a tie.
    fn watch(&mut self) -> EndCause {
        let mut host_is_there = true;
        loop {
            if self.signals.take_stop_request() {
                return EndCause::Signalled;
            }
            if self.reap() {
                return EndCause::Emptied;
            }
            self.lift_deadline_at_goal();
            while let Some(order) = self.control.next_order() {
                match order {
                    Order::List => {
                        let processes = self.tree.describe_once_settled();
                        self.control.report(&Report::Processes(processes));
                    }
                    Order::LookForPrompt => {
                        let waits = self.tree.waits_for_input();
                        self.control.report(&Report::WaitsForInput(waits));
                    }
                    Order::Signal(number) => self.tree.signal_foreground(number),
                    Order::Detach => return EndCause::Detached,
                    Order::Stop => return EndCause::Stopped,
                }
            }
            if !host_is_there {
                return EndCause::Stopped;
            }
            let time_left = self
                .deadline
                .map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if time_left == Some(Duration::ZERO) {
                return EndCause::TimedOut;
            }
            if let Some(limit) = self.limits.look(&mut self.tree) {
                return EndCause::Exceeded(limit);
            }
            self.control.flush();
            let patience = time_left.into_iter().chain(self.recheck_interval()).min();
            if self.wait_for_news(patience) {
                host_is_there = self.control.receive();
            }
        }
    }

    fn lift_deadline_at_goal(&mut self) {
        let is_reached = match self.goal {
            Some(Goal::ShellExited) => self.tree.shell_has_exited(),
            Some(Goal::OutputClosed) => self.tree.shell_has_exited() && self.output_is_closed(),
            Some(Goal::TreeEmpty) | None => false,
        };
        if is_reached {
            self.goal = None;
            self.deadline = None;
            self.control.report(&Report::GoalReached);
        }
    }

    fn output_is_closed(&mut self) -> bool {
        if self.has_terminal && !platform::TERMINAL_HANGS_UP {
            return !self.tree.holds_output();
        }
        self.outputs.are_closed()
    }

    fn outlast_daemons(&mut self) -> EndCause {
        self.outputs.release();
        while !self.reap() {
            self.wait_for_signal(self.recheck_interval());
            if self.signals.take_stop_request() {
                return EndCause::Signalled;
            }
            if let Some(limit) = self.limits.look(&mut self.tree) {
                return EndCause::Exceeded(limit);
            }
        }
        EndCause::Emptied
    }

    fn announce_stop(&mut self, timed_out: bool) {
        let leftovers = self.tree.shell_has_exited().then(|| {
            if timed_out {
                self.tree.describe()
            } else {
                self.tree.describe_once_settled()
            }
        });
        self.control.report(&Report::Stopping(Stop {
            timed_out,
            limit_exceeded: None,
            leftovers,
        }));
    }

    /// There is no grace, in which the tree would go on growing.
    fn kill_for(&mut self, limit: Limit) {
        self.control.report(&Report::Stopping(Stop {
            timed_out: false,
            limit_exceeded: Some(limit),
            leftovers: self.tree.shell_has_exited().then(|| self.tree.describe()),
        }));
        self.grace = Duration::ZERO;
        self.tree.kill();
        self.stop();
    }

    fn stop(&mut self) {
        let began = Instant::now();
        self.tree.terminate();
        self.outputs.release();
        self.control.flush();
        while !self.reap() {
            let mut patience = self.grace.saturating_sub(began.elapsed());
            if patience.is_zero() {
                self.tree.kill();
                patience = RECHECK_STOPPING;
            }
            self.wait_for_signal(Some(patience.min(RECHECK_STOPPING)));
            self.signals.take_stop_request();
        }
    }

    /// Collects the dead and says whether the tree is empty.
    fn reap(&mut self) -> bool {
        self.tree
            .reap(|exit| self.control.report(&Report::Exited(exit)))
    }

    fn recheck_interval(&self) -> Option<Duration> {
        let orphans = self.tree.can_empty_unannounced().then_some(RECHECK_ORPHANS);
        orphans
            .into_iter()
            .chain(self.limits.time_to_next_look())
            .min()
    }

    /// Sleeps until anything happens that `watch` looks at. True if the host has sent something.
    fn wait_for_news(&self, patience: Option<Duration>) -> bool {
        let mut from_host = PollFlags::IN;
        from_host.set(PollFlags::OUT, self.control.has_unsent());
        let mut sources = vec![
            PollFd::new(&self.control, from_host),
            PollFd::new(&self.signals, PollFlags::IN),
        ];
        if self.goal == Some(Goal::OutputClosed) && self.tree.shell_has_exited() {
            sources.extend(self.outputs.hang_ups());
        }
        sleep_on(&mut sources, patience);
        !(sources[0].revents() - PollFlags::OUT).is_empty()
    }

    fn wait_for_signal(&self, patience: Option<Duration>) {
        sleep_on(&mut [PollFd::new(&self.signals, PollFlags::IN)], patience);
    }
}
