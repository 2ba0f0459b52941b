//! How much a whole tree may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// In bytes.
    pub memory: Option<u64>,
    pub processes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Memory,
    Processes,
}

impl Limits {
    pub fn are_set(&self) -> bool {
        *self != Self::default()
    }

    pub fn of(&self, limit: Limit) -> Option<u64> {
        match limit {
            Limit::Memory => self.memory,
            Limit::Processes => self.processes,
        }
    }

    /// How long to wait after a look at the tree that took this long. A large tree is looked at less
    /// often, so that watching takes a tenth of a core at most, until the pause is at its longest.
    pub fn pause_after(look: Duration) -> Duration {
        (look * 10).clamp(Duration::from_millis(10), Duration::from_millis(200))
    }
}
