//! The supervisor's life: start the shell, watch, and stop whatever is left.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::control::Control;
use crate::messages::{Order, Report, Start};
use crate::platform::{self, Signals};
use crate::scratch::Scratch;
use crate::shell;
use crate::tree::Tree;

/// How often the tree is looked at when no signal would announce a change in it.
const RECHECK: Duration = Duration::from_millis(20);

enum Ending {
    Emptied,
    Detached,
    HostClosed,
    Signalled,
}

pub fn supervise() -> io::Result<()> {
    // Out of reach of the terminal's Ctrl-C, which is the host's to handle.
    rustix::process::setsid()?;
    platform::close_inherited_descriptors();
    let mut control = Control::from_stdin()?;
    match Supervisor::start(&mut control) {
        Ok(supervisor) => supervisor.run(),
        Err(reason) => control.report(&Report::NotStarted(reason)),
    }
    Ok(())
}

struct Supervisor<'a> {
    control: &'a mut Control,
    signals: Signals,
    tree: Tree,
    grace: Duration,
    scratch: Option<Scratch>,
}

impl<'a> Supervisor<'a> {
    fn start(control: &'a mut Control) -> Result<Self, String> {
        let cannot = |error: io::Error| format!("cannot supervise the command: {error}");
        let signals = Signals::install().map_err(cannot)?;
        let pipes = control.receive_pipes().map_err(cannot)?;
        let start: Start = control
            .receive()
            .ok_or("the supervisor does not match the addon: rebuild both")?;
        let adopts_orphans = !start.without_adoption && platform::adopt_orphans();
        let outputs = [&pipes.stdout, &pipes.stderr].map(platform::pipe_identity);
        let scratch = start
            .confine
            .as_ref()
            .map(|confine| Scratch::create(&confine.scratch))
            .transpose()?;
        let tree = Tree::new(shell::start(&start, pipes)?, adopts_orphans, outputs);
        Ok(Self {
            control,
            signals,
            tree,
            grace: start.grace,
            scratch,
        })
    }

    fn run(mut self) {
        let mut ending = self.watch(true);
        if matches!(ending, Ending::Detached) && self.scratch.is_some() {
            // Daemons keep their temporary folder for as long as they run.
            ending = self.watch(false);
        }
        if matches!(ending, Ending::HostClosed | Ending::Signalled) {
            self.stop();
        }
        self.scratch = None;
        // Without this last word, the host reports that supervision failed.
        if matches!(ending, Ending::Emptied | Ending::HostClosed) {
            self.control.report(&Report::Empty);
        }
    }

    fn watch(&mut self, takes_orders: bool) -> Ending {
        while !self.reap() {
            self.control.flush();
            let patience = self.tree.needs_polling().then_some(RECHECK * 5);
            let ordered = self.control.has_buffered() || self.wait(takes_orders, patience);
            if self.signals.take_stop_request() {
                return Ending::Signalled;
            }
            if ordered {
                match self.control.receive() {
                    Some(Order::List) => self
                        .control
                        .report(&Report::Processes(self.tree.describe())),
                    Some(Order::Detach) => return Ending::Detached,
                    None => return Ending::HostClosed,
                }
            }
        }
        Ending::Emptied
    }

    fn stop(&mut self) {
        let began = Instant::now();
        self.tree.terminate();
        while !self.reap() {
            let grace_left = self.grace.saturating_sub(began.elapsed());
            if grace_left.is_zero() {
                self.tree.kill();
            }
            self.wait(
                false,
                Some(if grace_left.is_zero() {
                    RECHECK
                } else {
                    grace_left.min(RECHECK)
                }),
            );
            self.signals.take_stop_request();
        }
    }

    /// Collects the dead and says whether the tree is empty.
    fn reap(&mut self) -> bool {
        self.tree.reap(|status| {
            let (code, signal) = (status.exit_status(), status.terminating_signal());
            self.control.report(&Report::Exited { code, signal });
        })
    }

    /// Sleeps until a signal, an order if `for_orders`, or the end of `patience`. True for an order.
    fn wait(&self, for_orders: bool, patience: Option<Duration>) -> bool {
        let mut sources = [
            PollFd::new(&self.signals, PollFlags::IN),
            PollFd::new(&self.control, PollFlags::IN),
        ];
        let timeout = patience.and_then(|patience| Timespec::try_from(patience).ok());
        let watched = if for_orders {
            &mut sources[..]
        } else {
            &mut sources[..1]
        };
        poll(watched, timeout.as_ref()).is_ok() && !sources[1].revents().is_empty()
    }
}
