//! The confined process from which a session's supervisors are forked. Commands can signal those, so
//! it wakes one that is suspended, and kills the tree of one that is killed.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;

use aioson_protocol::{Report, descriptors, frame};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{
    DumpableBehavior, Pid, Signal, WaitOptions, getpid, kill_process, set_dumpable_behavior, wait,
    waitpid,
};

use crate::platform::{self, Signals};
use crate::sleep::sleep_on;
use crate::tree::kill_child;

/// Each with a copy of its control socket, so that the host sees its end only when its tree has gone.
type Supervisors = HashMap<Pid, OwnedFd>;

/// Returns when the host has closed `calls` and every supervisor has ended.
pub fn serve(calls: &OwnedFd, supervise: fn() -> io::Result<()>) -> io::Result<()> {
    // Without this, a command could trace its supervisor and take over its socket to the host.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    platform::keep_only_as_stdin(calls)?;
    platform::adopt_orphans();
    let mut signals = Signals::install()?;
    let mut calls = Some(io::stdin());
    let mut supervisors = Supervisors::new();
    while calls.is_some() || !supervisors.is_empty() {
        let mut sources = vec![PollFd::new(&signals, PollFlags::IN)];
        sources.extend(calls.iter().map(|calls| PollFd::new(calls, PollFlags::IN)));
        sleep_on(&mut sources, None);
        if sources
            .get(1)
            .is_some_and(|call| !call.revents().is_empty())
        {
            match descriptors::receive(io::stdin()) {
                Ok(controls) => supervisors.extend(
                    controls
                        .into_iter()
                        .filter_map(|control| start(control, supervise)),
                ),
                Err(_) => calls = None,
            }
        }
        // Only the host and the cleanup process may end us, and not a command's `pkill`.
        signals.take_stop_request();
        tend(&mut supervisors);
    }
    Ok(())
}

fn start(control: OwnedFd, supervise: fn() -> io::Result<()>) -> Option<(Pid, OwnedFd)> {
    let forked = platform::fork(|| {
        platform::keep_only_as_stdin(&control)?;
        supervise()
    });
    match forked {
        Ok(supervisor) => Some((supervisor, control)),
        Err(error) => {
            let report = Report::NotStarted(format!("cannot start the command: {error}"));
            let _ = rustix::io::write(&control, &frame::encode(&report).ok()?);
            None
        }
    }
}

fn tend(supervisors: &mut Supervisors) {
    while let Ok(Some((child, status))) = wait(WaitOptions::NOHANG | WaitOptions::UNTRACED) {
        if status.stopped() {
            let _ = kill_process(child, Signal::CONT);
        } else if let Some(_control) = supervisors.remove(&child)
            && status.exit_status() != Some(0)
        {
            kill_orphans(supervisors);
        }
    }
}

/// Each one killed leaves its own children to us.
fn kill_orphans(supervisors: &Supervisors) {
    loop {
        let mut orphans = platform::process_table();
        orphans.retain(|entry| {
            entry.parent == Some(getpid()) && !supervisors.contains_key(&entry.pid)
        });
        if orphans.is_empty() {
            return;
        }
        for orphan in &orphans {
            kill_child(orphan.pid);
        }
        for orphan in &orphans {
            let _ = waitpid(Some(orphan.pid), WaitOptions::empty());
        }
    }
}
