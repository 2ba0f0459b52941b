//! Chooses the excerpts that a reader needs in order to fix what failed. No tool is known by name.
//!
//! `sign_table` lists what announces a failure. `lines` reads the retained text, `causes` groups its
//! failures, `ranking` and `context` score the lines by `weights`, and `selection` spends the budget
//! on the best. Before all that, `sampler` saves them from the middle of a long stream.

mod causes;
mod context;
mod counts;
mod fingerprints;
pub mod genre;
mod judges;
mod line_kind;
mod lines;
mod phrases;
mod ranking;
mod sampler;
mod selection;
mod severity;
mod sign_table;
mod signs;
mod tally;
mod template;
mod verdict;
mod weights;
mod work_budget;

use std::ops::Range;

pub use sampler::Sampler;
pub use verdict::{are_reported, first_failure};

use self::lines::Line;
use self::selection::Selection;
use crate::ends;
use crate::retained::{Retained, count_line_ends};

/// Ranking takes about 100 bytes of memory for a line. Only a budget of megabytes retains so many.
const MOST_LINES: u64 = 2_000_000;

/// The ranges to keep, or nothing if no line stands out. `room` is the budget less the first marker.
/// With `is_success`, the run's first and last words and its counts of passes come before all else.
pub fn choose(
    text: &Retained,
    room: usize,
    marker_cost: usize,
    is_success: bool,
) -> Option<Vec<Range<u64>>> {
    let line_counts = text
        .segments
        .iter()
        .map(|segment| count_line_ends(segment.text));
    if line_counts.sum::<u64>() > MOST_LINES {
        return None;
    }
    let lines = lines::read(text, room);
    let best_first = ranking::best_first(&lines, is_success)?;

    let mut kept = Selection::new(text, room, marker_cost);
    kept.add(ends::head(text, weights::START.of(room)));
    kept.add(ends::tail(text, weights::END.of(room)));
    if is_success {
        kept.add(ends::head(text, weights::START_OF_SUCCESS.of(room)));
        kept.add(ends::tail(text, weights::END_OF_SUCCESS.of(room)));
        let counts_passes = |line: &&Line| genre::passes_counted(line.message) > Some(0);
        let tallies = lines.iter().rev().filter(counts_passes);
        for line in tallies.take(weights::TALLIES_OF_SUCCESS) {
            kept.add(line.range());
        }
    }
    for index in best_first {
        kept.add(lines[index].range());
    }
    kept.close_gaps(weights::SMALL_GAP);
    Some(kept.into_ranges())
}
