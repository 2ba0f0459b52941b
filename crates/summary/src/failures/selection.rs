//! The ranges that a summary keeps, and what they and their markers have left of the budget.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::retained::Retained;

pub struct Selection<'a> {
    text: &'a Retained<'a>,
    /// Starts and ends. The first begins the text, the last ends it, and none touch.
    ranges: BTreeMap<u64, u64>,
    marker_cost: usize,
    room: usize,
}

impl<'a> Selection<'a> {
    /// Nothing but one gap, whose marker `room` need not pay for.
    pub fn new(text: &'a Retained<'a>, room: usize, marker_cost: usize) -> Self {
        Self {
            text,
            ranges: BTreeMap::from([(0, 0), (text.length, text.length)]),
            marker_cost,
            room,
        }
    }

    /// Keeps `range` if there is room for it.
    pub fn add(&mut self, range: Range<u64>) {
        let neighbours = self.neighbours(&range);
        let merged = neighbours.iter().fold(range, |all, other| {
            all.start.min(other.start)..all.end.max(other.end)
        });
        let cost = |range: &Range<u64>| (range.end - range.start) as usize + self.marker_cost;
        let refund: usize = neighbours.iter().map(cost).sum();
        let Some(room) = (self.room + refund).checked_sub(cost(&merged)) else {
            return;
        };
        for neighbour in neighbours {
            self.ranges.remove(&neighbour.start);
        }
        self.ranges.insert(merged.start, merged.end);
        self.room = room;
    }

    /// The kept ranges that `range` would join: a gap no longer than its marker is better filled.
    fn neighbours(&self, range: &Range<u64>) -> Vec<Range<u64>> {
        let slack = self.marker_cost as u64;
        self.ranges
            .range(..=range.end + slack)
            .rev()
            .map(|(&start, &end)| start..end)
            .take_while(|other| other.end + slack >= range.start)
            .filter(|other| self.text.has_all_of(other.end..range.start))
            .filter(|other| self.text.has_all_of(range.end..other.start))
            .collect()
    }

    /// Fills each gap of at most `longest` bytes, while there is room.
    pub fn close_gaps(&mut self, longest: u64) {
        let ends = self.ranges.values().copied();
        let next_starts = self.ranges.keys().copied().skip(1);
        let gaps: Vec<_> = ends
            .zip(next_starts)
            .map(|(start, end)| start..end)
            .collect();
        for gap in gaps {
            if gap.end - gap.start <= longest && self.text.has_all_of(gap.clone()) {
                self.add(gap);
            }
        }
    }

    pub fn into_ranges(self) -> Vec<Range<u64>> {
        self.ranges
            .into_iter()
            .map(|(start, end)| start..end)
            .collect()
    }
}
