//! Keeps one confinement for all the calls of a session.
//!
//! Landlock lets processes signal each other only if they descend from the one that was confined:
//!
//! ```text
//! host ─ cleanup process ─┬ fork server ─ a supervisor for each call ─ its shell
//!              unconfined │ confined
//! ```
//!
//! So a command can also kill the fork server. The cleanup process is out of its reach, and then
//! kills all the rest.

use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use aioson_protocol::Report;
use aioson_protocol::confinement::Confine;
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, kill_process};

use super::{Restrictions, fork_server};
use crate::control::Control;
use crate::platform::{self, Signals};
use crate::scratch::Scratch;
use crate::sleep::sleep_on;
use crate::tree::Tree;

/// How long the supervisors have to stop their trees gently, once the host has gone.
const LAST_GRACE: Duration = Duration::from_secs(5);
const RECHECK_KILLED: Duration = Duration::from_millis(20);

/// Returns when the confinement has ended and nothing is left in it. `supervise` is run for each
/// control socket that comes through `calls`.
pub fn keep_for_session(
    confine: &Confine,
    (calls, proxy): (OwnedFd, Option<&OwnedFd>),
    control: &mut Control,
    signals: &mut Signals,
    supervise: fn() -> std::io::Result<()>,
) -> Result<(), String> {
    let adopts_orphans = platform::adopt_orphans();
    let _folders = Scratch::for_confinement(confine)?;
    let mut restrictions = Restrictions::prepare(confine, proxy)?;
    let fork_server = platform::fork(|| {
        platform::volunteer_for_oom_kill();
        let confined = restrictions.apply("/".as_ref());
        let is_ready = confined.is_ok();
        control.report(&confined.map_or_else(Report::NotStarted, |()| Report::Ready));
        control.flush();
        if is_ready {
            fork_server::serve(&calls, supervise)?;
        }
        Ok(())
    });
    let fork_server = fork_server.map_err(|error| format!("cannot start the command: {error}"))?;
    // The host learns that the fork server has gone when nobody has this open.
    drop(calls);

    let mut tree = Tree::new(fork_server, adopts_orphans, Vec::new());
    outlast(fork_server, &mut tree, control, signals);
    while !tree.reap(drop) {
        tree.kill();
        sleep_on(
            &mut [PollFd::new(signals, PollFlags::IN)],
            Some(RECHECK_KILLED),
        );
        signals.take_stop_request();
    }
    Ok(())
}

/// Returns when the fork server has ended, or should have.
fn outlast(fork_server: Pid, tree: &mut Tree, control: &Control, signals: &mut Signals) {
    let mut host_left: Option<Instant> = None;
    while !signals.take_stop_request() {
        tree.reap(drop);
        let time_left = host_left.map(|left| LAST_GRACE.saturating_sub(left.elapsed()));
        if tree.shell_has_exited() || time_left == Some(Duration::ZERO) {
            return;
        }
        // We may have been woken because a command suspended it.
        let _ = kill_process(fork_server, Signal::CONT);
        let mut sources = vec![PollFd::new(signals, PollFlags::IN)];
        if host_left.is_none() {
            sources.push(PollFd::new(control, PollFlags::IN));
        }
        sleep_on(&mut sources, time_left);
        if sources
            .get(1)
            .is_some_and(|host| !host.revents().is_empty())
        {
            host_left = Some(Instant::now());
        }
    }
}
