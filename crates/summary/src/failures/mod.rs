//! Chooses the excerpts that a reader needs in order to fix what failed.
//!
//! `severity` finds the lines that announce a failure, `ranking` scores them and the lines around them,
//! and this file spends the budget on the best. No tool is known by name.

mod line_kind;
mod ranking;
mod severity;
mod sieve;

use std::collections::BTreeMap;
use std::ops::Range;

pub use sieve::Sieve;

use super::ends;
use super::render::marker;
use super::retained::Retained;

/// The shares of the budget, in percent, that the true start and the true end always have.
const HEAD_SHARE: usize = 7;
const TAIL_SHARE: usize = 14;

/// For a text that is longer than `budget`.
pub fn choose(text: &Retained, budget: usize, label: &str) -> Vec<Range<u64>> {
    let plain = ends::choose(text, budget, label);
    let marker_cost = marker(text.length, "").len();
    let room = budget.saturating_sub(marker(text.length, label).len());
    let mut kept = Selection {
        text,
        ranges: BTreeMap::new(),
        marker_cost,
        room,
    };
    kept.ranges.insert(0, 0);
    kept.ranges.insert(text.length, text.length);
    kept.add(ends::head(text, room * HEAD_SHARE / 100));
    kept.add(ends::tail(text, room * TAIL_SHARE / 100));

    let mut rescues = false;
    for line in ranking::best_first(text, budget) {
        let is_in_middle = plain[0].end < line.end && line.start < plain[1].start;
        rescues |= kept.add(line) && is_in_middle;
    }
    if !rescues {
        return plain;
    }
    kept.widen_ends();
    kept.ranges
        .into_iter()
        .map(|(start, end)| start..end)
        .collect()
}

struct Selection<'a> {
    text: &'a Retained,
    /// Starts and ends. The first begins the text, the last ends it, and none touch.
    ranges: BTreeMap<u64, u64>,
    marker_cost: usize,
    /// What is left of the budget.
    room: usize,
}

impl Selection<'_> {
    /// Keeps `range` if there is room for it, and says whether there was.
    fn add(&mut self, range: Range<u64>) -> bool {
        // A gap no longer than its marker is better filled.
        let slack = self.marker_cost as u64;
        let is_retained = |gap: Range<u64>| {
            gap.is_empty() || self.text.get(gap.clone()).len() as u64 == gap.end - gap.start
        };
        let near = self
            .ranges
            .range(..=range.end + slack)
            .rev()
            .take_while(|&(_, &end)| end + slack >= range.start);
        let joined: Vec<_> = near
            .map(|(&start, &end)| start..end)
            .filter(|other| {
                is_retained(other.end..range.start) && is_retained(range.end..other.start)
            })
            .collect();
        let merged = joined.iter().fold(range, |all, other| {
            all.start.min(other.start)..all.end.max(other.end)
        });
        let cost = |range: &Range<u64>| (range.end - range.start) as usize + self.marker_cost;
        let Some(room) =
            (self.room + joined.iter().map(cost).sum::<usize>()).checked_sub(cost(&merged))
        else {
            return false;
        };
        joined
            .iter()
            .for_each(|other| _ = self.ranges.remove(&other.start));
        self.ranges.insert(merged.start, merged.end);
        self.room = room;
        true
    }

    /// Gives the room that no failure needs to the start and the end.
    fn widen_ends(&mut self) {
        let head = self
            .ranges
            .first_key_value()
            .map_or(0, |(_, &end)| end as usize);
        self.add(ends::head(self.text, head + self.room / 3));
        let tail = self
            .ranges
            .last_key_value()
            .map_or(0, |(start, end)| (end - start) as usize);
        self.add(ends::tail(self.text, tail + self.room));
    }
}
