//! Holds a tree to its limits by looking at it often. The kernel's own limits would not do: they count
//! address space, which V8, Java and Go reserve by the gigabyte, or all the processes of a user.

use std::time::{Duration, Instant};

use aioson_protocol::limits::{Limit, Limits};

use crate::platform;
use crate::tree::Tree;

pub struct LimitWatch {
    limits: Limits,
    /// `None` if there are no limits.
    next_look: Option<Instant>,
}

impl LimitWatch {
    pub fn new(limits: Limits) -> Result<Self, String> {
        if limits.are_set() && !platform::can_measure() {
            return Err(
                "limits work only on Linux and Windows, and on Linux they need /proc".into(),
            );
        }
        let first_look = || Instant::now() + Limits::pause_after(Duration::ZERO);
        Ok(Self {
            limits,
            next_look: limits.are_set().then(first_look),
        })
    }

    pub fn time_to_next_look(&self) -> Option<Duration> {
        self.next_look
            .map(|next| next.saturating_duration_since(Instant::now()))
    }

    /// The limit that the tree has passed, if it is time to look.
    pub fn look(&mut self, tree: &mut Tree) -> Option<Limit> {
        if !self.time_to_next_look()?.is_zero() {
            return None;
        }
        let began = Instant::now();
        let members = tree.living();
        let Limits { memory, processes } = self.limits;
        if processes.is_some_and(|most| members.len() as u64 > most) {
            return Some(Limit::Processes);
        }
        if memory.is_some_and(|most| platform::use_more_than(&members, most)) {
            return Some(Limit::Memory);
        }
        self.next_look = Some(Instant::now() + Limits::pause_after(began.elapsed()));
        None
    }
}
