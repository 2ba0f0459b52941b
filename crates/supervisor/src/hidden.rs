//! Finds our own children where `/proc` is missing, is another namespace's, or hides them. `waitid`
//! says of any number whether it is a child's, so the numbers are tried in turn.

use rustix::process::{Pid, WaitId, WaitIdOptions, getpid, waitid};

/// The most that Linux allows.
const PID_LIMIT: i32 = 1 << 22;
/// Numbers are given out in order, so a descendant's is usually just above ours.
const NEARBY: i32 = 4096;
/// How many other numbers one search tries: about 20 ms of work, and every number in 32 searches.
const SLICE: i32 = PID_LIMIT / 32;

#[derive(Default)]
pub struct HiddenChildren {
    /// Where the next slice begins, as a distance above our own number.
    next_slice: i32,
}

impl HiddenChildren {
    pub fn nearby() -> Vec<Pid> {
        children_among(0..NEARBY)
    }

    /// Some of them. Repeated calls find them all.
    pub fn search(&mut self) -> Vec<Pid> {
        let nearby = Self::nearby();
        if !nearby.is_empty() {
            return nearby;
        }
        let found = children_among(self.next_slice..self.next_slice + SLICE);
        // The children of those found are probably in the same slice.
        if found.is_empty() {
            self.next_slice = (self.next_slice + SLICE) % PID_LIMIT;
        }
        found
    }
}

fn children_among(distances: std::ops::Range<i32>) -> Vec<Pid> {
    let us = getpid().as_raw_pid();
    let numbers = distances.filter_map(|distance| Pid::from_raw((us + distance) % PID_LIMIT));
    numbers.filter(|&pid| has_child(WaitId::Pid(pid))).collect()
}

/// Whether an unreaped child fits `id`. While one does, the number cannot pass to anyone else.
pub fn has_child(id: WaitId) -> bool {
    waitid(
        id,
        WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT,
    )
    .is_ok()
}
