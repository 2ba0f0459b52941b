//! The processes that descend from the shell: signalling, reaping and describing them.

use std::collections::HashSet;
use std::time::Duration;

use aioson_protocol::{Exit, MOST_PROCESSES_LISTED, Process};
use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitId, WaitOptions, getpgid, getpid, kill_process, kill_process_group, wait,
};

use crate::family::{self, Identity};
use crate::hidden::{HiddenChildren, has_child};
use crate::platform::{self, Entry, FileIdentity};
use crate::signal_names::signal_name;

/// How many milliseconds a running process gets to reach its `exec` before it is named.
const SETTLING_ROUNDS: usize = 20;
/// CONT wakes a stopped process, so that it can act on TERM.
const REQUEST_TO_END: [Signal; 2] = [Signal::TERM, Signal::CONT];

pub struct Tree {
    /// Its number is also its process group's.
    shell: Pid,
    shell_has_exited: bool,
    /// With this every descendant ends as our child, and having no child means an empty tree.
    adopts_orphans: bool,
    /// Members at the last look, which stay members when their parent dies.
    seen: HashSet<Identity>,
    hidden: HiddenChildren,
    /// The command's stdout and stderr.
    streams: Vec<FileIdentity>,
}

impl Tree {
    pub fn new(shell: Pid, adopts_orphans: bool, streams: Vec<FileIdentity>) -> Self {
        Self {
            shell,
            shell_has_exited: false,
            adopts_orphans,
            seen: HashSet::new(),
            hidden: HiddenChildren::default(),
            streams,
        }
    }

    /// For a tree whose first process may have been reaped already, and its number given to another.
    #[cfg(target_os = "linux")]
    pub fn without_shell(mut self) -> Self {
        self.shell_has_exited = true;
        self
    }

    pub fn shell_has_exited(&self) -> bool {
        self.shell_has_exited
    }

    /// Whether the tree can become empty with no SIGCHLD to tell us.
    pub fn can_empty_unannounced(&self) -> bool {
        !self.adopts_orphans && self.shell_has_exited
    }

    /// Collects dead children and says whether the tree is empty.
    pub fn reap(&mut self, mut on_shell_exit: impl FnMut(Exit)) -> bool {
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.shell && !self.shell_has_exited => {
                    self.shell_has_exited = true;
                    on_shell_exit(Exit {
                        code: status.exit_status().map(i64::from),
                        signal: status.terminating_signal().map(signal_name),
                    });
                }
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Ok(None) => return false,
                Err(_) => return self.adopts_orphans || self.is_seen_empty_twice(),
            }
        }
    }

    /// One look can miss a process that forks and exits meanwhile: its child was not listed yet, and it
    /// has ended by the time that it is read.
    fn is_seen_empty_twice(&mut self) -> bool {
        (0..2).all(|_| self.members().iter().all(|member| member.is_zombie))
    }

    /// Asks every process to end, once each.
    pub fn terminate(&mut self) {
        // Look first: without adoption, the shell's death would hide its descendants.
        let members = self.living();
        // The shell's group goes first and at once, or the shell would print "Terminated".
        let signalled_group = self.shell_group();
        for signal in REQUEST_TO_END {
            self.signal_shell_group(signal);
        }
        let is_unsignalled =
            |group: Option<Pid>| signalled_group.is_none() || group != signalled_group;
        for member in members.iter().filter(|member| is_unsignalled(member.group)) {
            for signal in REQUEST_TO_END {
                platform::signal(member, signal);
            }
        }
        if members.is_empty() && self.adopts_orphans {
            let children = HiddenChildren::nearby().into_iter();
            for child in children.filter(|&child| is_unsignalled(getpgid(Some(child)).ok())) {
                for signal in REQUEST_TO_END {
                    let _ = kill_process(child, signal);
                }
            }
        }
    }

    pub fn kill(&mut self) {
        let members = self.living();
        self.signal_shell_group(Signal::KILL);
        for member in &members {
            if member.parent == Some(getpid()) {
                kill_child(member.pid);
            } else {
                platform::signal(member, Signal::KILL);
            }
        }
        // The caller could not reap everyone, and yet nobody is to be seen.
        if members.is_empty() && self.adopts_orphans {
            self.hidden.search().into_iter().for_each(kill_child);
        }
    }

    /// Between its fork and its exec, a process still carries the shell's command line.
    pub fn describe_once_settled(&mut self) -> Vec<Process> {
        for _ in 0..SETTLING_ROUNDS {
            let members = self.living();
            if members.len() > MOST_PROCESSES_LISTED
                || !members.iter().any(|member| member.may_exec)
            {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.describe()
    }

    pub fn describe(&mut self) -> Vec<Process> {
        let members = self.living();
        let describe = |member: &Entry| Process {
            pid: member.pid.as_raw_pid().unsigned_abs(),
            command: platform::command_line(member.pid),
            holds_output: platform::has_open(member.pid, &self.streams),
        };
        members
            .iter()
            .take(MOST_PROCESSES_LISTED)
            .map(describe)
            .collect()
    }

    /// Whether a process is seen to have the command's stdout or stderr open.
    pub fn holds_output(&mut self) -> bool {
        (self.living().iter()).any(|member| platform::has_open(member.pid, &self.streams))
    }

    /// Whether a process is blocked reading the command's terminal.
    pub fn waits_for_input(&mut self) -> bool {
        let members = self.living();
        members
            .iter()
            .any(|member| platform::is_reading(member.pid, &self.streams))
    }

    /// Signals the processes that Ctrl-C would reach: the terminal's foreground group, or else the
    /// shell's group. A number that is no signal's is ignored.
    pub fn signal_foreground(&mut self, number: i32) {
        let group = platform::foreground_group().unwrap_or(self.shell);
        // While a member is in the group, its number cannot be a stranger's.
        let is_ours = self.shell_group() == Some(group)
            || (self.living().iter()).any(|member| member.group == Some(group));
        if let Some(signal) = Signal::from_named_raw(number).filter(|_| is_ours) {
            let _ = kill_process_group(group, signal);
        }
    }

    /// `None` once its number may be someone else's: when no child of ours is left in it.
    fn shell_group(&self) -> Option<Pid> {
        (!self.shell_has_exited || has_child(WaitId::Pgid(Some(self.shell)))).then_some(self.shell)
    }

    fn signal_shell_group(&self, signal: Signal) {
        if let Some(group) = self.shell_group() {
            let _ = kill_process_group(group, signal);
        }
    }

    pub fn living(&mut self) -> Vec<Entry> {
        let mut members = self.members();
        members.retain(|member| !member.ended);
        members
    }

    fn members(&mut self) -> Vec<Entry> {
        // Orphans that we cannot adopt are nobody's descendants, and only the table shows them.
        let descendants = self
            .adopts_orphans
            .then(|| family::descendants(getpid()))
            .flatten();
        let members = descendants.unwrap_or_else(|| self.traced());
        self.seen = members
            .iter()
            .map(|member| (member.pid, member.started))
            .collect();
        members
    }

    fn traced(&self) -> Vec<Entry> {
        let numbers: HashSet<Pid> = self.seen.iter().map(|&(pid, _)| pid).collect();
        let table = platform::process_table_near(|pid| numbers.contains(&pid));
        let was_seen = |entry: &Entry| self.seen.contains(&(entry.pid, entry.started));
        family::traced_to(getpid(), table, was_seen)
    }
}

/// Its group goes too, since no fork outruns a signal to a group. An unreaped child keeps both
/// numbers in use.
pub fn kill_child(child: Pid) {
    if let Some(group) = getpgid(Some(child)).ok().filter(|&group| group != getpid()) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    let _ = kill_process(child, Signal::KILL);
}
