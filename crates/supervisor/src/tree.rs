//! The processes that descend from the shell: finding, signalling and reaping them.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, getpid, kill_process_group, wait};

use crate::messages::Process;
use crate::platform::{self, Entry};

/// A fork bomb must not flood the result.
const MOST_DESCRIBED: usize = 100;
/// How many milliseconds a running process gets to reach its `exec` before it is named.
const SETTLING_ROUNDS: usize = 20;
/// A process can fork between our look and our signal, so one sweep is not enough.
const SESSION_SWEEPS: usize = 200;

pub struct Tree {
    /// `None` once reaped: from then on its number may be someone else's.
    shell: Option<Pid>,
    /// With this every descendant ends as our child, and having no child means an empty tree.
    adopts_orphans: bool,
    /// Members at the last look, which stay members when their parent dies.
    seen: HashSet<(Pid, u64)>,
    outputs: [u64; 2],
}

impl Tree {
    pub fn new(shell: Pid, adopts_orphans: bool, outputs: [u64; 2]) -> Self {
        Self {
            shell: Some(shell),
            adopts_orphans,
            seen: HashSet::new(),
            outputs,
        }
    }

    /// Whether the tree can become empty with no SIGCHLD to tell us.
    pub fn needs_polling(&self) -> bool {
        !self.adopts_orphans && self.shell.is_none()
    }

    /// Collects dead children and says whether the tree is empty.
    pub fn reap(&mut self, mut on_shell_exit: impl FnMut(WaitStatus)) -> bool {
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if self.shell == Some(pid) => {
                    self.shell = None;
                    on_shell_exit(status);
                }
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Ok(None) => return false,
                Err(_) => {
                    return self.adopts_orphans || self.members().iter().all(|member| member.ended);
                }
            }
        }
    }

    /// Asks every process to end, once each, and wakes the stopped ones so that they can.
    pub fn terminate(&mut self) {
        let signals = [Signal::TERM, Signal::CONT];
        // Look first: without adoption, the shell's death would hide its descendants.
        let members = self.members();
        // The shell's group goes first and at once, or the shell would print "Terminated".
        signals
            .into_iter()
            .for_each(|signal| self.signal_shell_group(signal));
        for member in members.iter().filter(|member| member.group != self.shell) {
            signals
                .into_iter()
                .for_each(|signal| platform::signal(member, signal));
        }
    }

    pub fn kill(&mut self) {
        self.signal_shell_group(Signal::KILL);
        let us = Some(getpid());
        for member in self.members() {
            // An unreaped child keeps its group's number in use, and no fork outruns a signal to a group.
            if let Some(group) = member
                .group
                .filter(|_| member.parent == us && member.group != us)
            {
                let _ = kill_process_group(group, Signal::KILL);
            }
            platform::signal(&member, Signal::KILL);
        }
    }

    pub fn describe(&mut self) -> Vec<Process> {
        let mut members = self.members();
        // Between its fork and its exec, a process still carries the shell's command line.
        for _ in 0..SETTLING_ROUNDS {
            if members.len() > MOST_DESCRIBED || !members.iter().any(|member| member.may_exec) {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
            members = self.members();
        }
        let describe = |member: &Entry| Process {
            pid: member.pid.as_raw_nonzero().get().unsigned_abs(),
            command: platform::command_line(member.pid),
            holds_output: platform::holds_pipe(member.pid, &self.outputs),
        };
        members
            .iter()
            .filter(|member| !member.ended)
            .take(MOST_DESCRIBED)
            .map(describe)
            .collect()
    }

    fn signal_shell_group(&self, signal: Signal) {
        if let Some(shell) = self.shell {
            let _ = kill_process_group(shell, signal);
        }
    }

    fn members(&mut self) -> Vec<Entry> {
        let members = family(getpid(), &self.seen);
        self.seen = members
            .iter()
            .map(|member| (member.pid, member.started))
            .collect();
        members
    }
}

/// Kills what can still be traced to a supervisor that died. It must not have been reaped yet, so that
/// its number still names its session.
pub fn kill_session(supervisor: Pid) {
    for _ in 0..SESSION_SWEEPS {
        let members = family(supervisor, &HashSet::new());
        if members.iter().all(|member| member.ended) {
            return;
        }
        members
            .iter()
            .for_each(|member| platform::signal(member, Signal::KILL));
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The children of `leader`, the rest of its session, those `seen` before, and the descendants of them
/// all. Parents come before their children.
fn family(leader: Pid, seen: &HashSet<(Pid, u64)>) -> Vec<Entry> {
    let mut members = Vec::new();
    let mut others: HashMap<Option<Pid>, Vec<Entry>> = HashMap::new();
    for entry in platform::process_table()
        .into_iter()
        .filter(|entry| entry.pid != leader)
    {
        if [entry.parent, entry.session].contains(&Some(leader))
            || seen.contains(&(entry.pid, entry.started))
        {
            members.push(entry);
        } else {
            others.entry(entry.parent).or_default().push(entry);
        }
    }
    members.sort_by_key(|member| member.started);
    let mut next = 0;
    while let Some(member) = members.get(next) {
        members.extend(others.remove(&Some(member.pid)).unwrap_or_default());
        next += 1;
    }
    members
}
