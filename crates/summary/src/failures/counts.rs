//! How often each of some keys has been met.

use std::collections::HashMap;
use std::hash::Hash;

#[derive(Clone, Default)]
pub struct Counts<Key>(HashMap<Key, u32>);

impl<Key: Hash + Eq> Counts<Key> {
    /// Counts `key`, and returns how often it was met before.
    pub fn add(&mut self, key: Key) -> u32 {
        let count = self.0.entry(key).or_default();
        std::mem::replace(count, count.saturating_add(1))
    }

    pub fn of(&self, key: &Key) -> u32 {
        self.0.get(key).copied().unwrap_or(0)
    }

    pub fn distinct(&self) -> usize {
        self.0.len()
    }
}
