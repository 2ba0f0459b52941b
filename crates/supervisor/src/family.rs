//! Finds the processes that descend from a supervisor.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use crate::platform::{self, Entry};

/// A process can fork between our look and our signal, so one sweep is not enough.
const MOST_SWEEPS: usize = 200;

/// A process's number and its start time, which together are never reused.
pub type Identity = (Pid, u64);

/// The descendants of `ancestor`, parents before their children, at a cost that grows with their
/// number alone. `None` where the system does not list a process's children.
pub fn descendants(ancestor: Pid) -> Option<Vec<Entry>> {
    let mut members = platform::children(ancestor)?;
    let mut next = 0;
    while let Some(member) = members.get(next) {
        members.extend(platform::children(member.pid).unwrap_or_default());
        next += 1;
    }
    Some(members)
}

/// From a `table` of processes: the children of `leader`, the rest of its session, those that
/// are `known` to belong, and the descendants of them all. Parents come before their children.
pub fn traced_to(leader: Pid, table: Vec<Entry>, known: impl Fn(&Entry) -> bool) -> Vec<Entry> {
    let mut members = Vec::new();
    let mut others: HashMap<Option<Pid>, Vec<Entry>> = HashMap::new();
    for entry in table.into_iter().filter(|entry| entry.pid != leader) {
        let is_led = [entry.parent, entry.session].contains(&Some(leader));
        if is_led || known(&entry) {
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

/// Kills what can still be traced to a supervisor that died. It must not have been reaped yet, so
/// that its number still names its session.
pub fn kill_orphans(supervisor: Pid, mark: u64) {
    for _ in 0..MOST_SWEEPS {
        let table = platform::process_table();
        let members = traced_to(supervisor, table, |entry| {
            platform::has_mark(entry.pid, mark)
        });
        if members.iter().all(|member| member.is_zombie) {
            return;
        }
        for member in &members {
            platform::signal(member, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
