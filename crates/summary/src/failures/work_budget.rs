//! Bounds the work that a flood can cause. It counts steps and not time, so that the same bytes
//! always give the same summary.

/// What a step costs, in units of about 10 ns.
#[derive(Clone, Copy)]
pub enum Step {
    TakeAFingerprint = 1,
    SeeAPass = 4,
    JudgeATrigger = 15,
    ReadALine = 60,
}

/// Some 40 ms: four million routine lines, 60,000 varied ones, or 250,000 that report a failure.
const AT_FIRST: usize = 4_000_000;
/// After that, the start of each block is still looked at.
const PER_BLOCK: usize = 300;

#[derive(Clone)]
pub struct WorkBudget(usize);

impl WorkBudget {
    pub fn new() -> Self {
        Self(AT_FIRST)
    }

    pub fn renew(&mut self) {
        self.0 += PER_BLOCK;
    }

    pub fn spend(&mut self, step: Step) {
        self.0 = self.0.saturating_sub(step as usize);
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}
