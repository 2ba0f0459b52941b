//! Holds a Job Object's processes to their limits by looking at them often. The job's own limits would
//! only make an allocation or a start fail, and stop nothing.

use std::time::{Duration, Instant};

use aioson_protocol::limits::{Limit, Limits};

use super::job_object::{JobObject, Member};

pub struct LimitWatch {
    limits: Limits,
    /// `None` if there are no limits.
    next_look: Option<Instant>,
}

impl LimitWatch {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            next_look: limits.are_set().then(Instant::now),
        }
    }

    pub fn time_to_next_look(&self) -> Option<Duration> {
        self.next_look
            .map(|next| next.saturating_duration_since(Instant::now()))
    }

    /// The limit that the job has passed, if it is time to look.
    pub fn look(&mut self, job: &JobObject) -> Option<Limit> {
        if !self.time_to_next_look()?.is_zero() {
            return None;
        }
        let began = Instant::now();
        let mut members = job.members();
        members.retain(|member| !member.is_console_host());
        let Limits { memory, processes } = self.limits;
        if processes.is_some_and(|most| members.len() as u64 > most) {
            return Some(Limit::Processes);
        }
        if memory
            .is_some_and(|most| members.iter().map(Member::committed_bytes).sum::<u64>() > most)
        {
            return Some(Limit::Memory);
        }
        self.next_look = Some(Instant::now() + Limits::pause_after(began.elapsed()));
        None
    }
}
