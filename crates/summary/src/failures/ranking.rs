//! Scores each line by how much a reader who must fix a failure needs it.

use std::collections::HashMap;

use super::causes::{self, Cause, History};
use super::counts::Counts;
use super::lines::{Line, Role};
use super::severity::Severity;
use super::{context, line_kind, weights};

struct Ranking<'a> {
    lines: &'a [Line<'a>],
    scores: Vec<f32>,
    /// How many bytes follow each line. Routine ones after the last failure do not count, so that no
    /// flood of passes makes it early.
    distances: Vec<usize>,
}

/// The indices of the lines that are worth keeping, or nothing if no line stands out.
pub fn best_first(lines: &[Line]) -> Option<Vec<usize>> {
    let mut ranking = Ranking {
        lines,
        scores: vec![0.0; lines.len()],
        distances: distances(lines),
    };
    ranking.score_failures();
    ranking.score_odd_lines();
    if ranking.sorted().is_empty() {
        return None;
    }
    ranking.score_tallies();
    ranking.score_the_end();
    ranking.discount_duplicates();
    ranking.bind_to_previous();
    Some(ranking.sorted())
}

fn distances(lines: &[Line]) -> Vec<usize> {
    let mut distances = vec![0; lines.len()];
    let last_failure = lines
        .iter()
        .rposition(|line| line.is_at_least(Severity::Error));
    for (index, line) in lines.iter().enumerate().skip(1).rev() {
        let counts = !line.is_routine() || Some(index) < last_failure;
        distances[index - 1] = distances[index] + if counts { line.length } else { 0 };
    }
    distances
}

impl Ranking<'_> {
    /// The first failure of each cause is told with its context, and the others are only named.
    fn score_failures(&mut self) {
        let failure = |(index, line): (usize, &Line)| {
            let severity = line.severity?;
            Some((index, severity, causes::cause(self.lines, index, severity)))
        };
        let failures: Vec<(usize, Severity, Cause)> =
            self.lines.iter().enumerate().filter_map(failure).collect();
        // A cause that comes back at the end is not early.
        let last_of_cause: HashMap<u32, usize> = failures
            .iter()
            .map(|&(index, _, cause)| (cause.id, index))
            .collect();

        let mut history = History::default();
        for (index, severity, cause) in failures {
            let earlier = history.record(cause, self.lines[index].likeness.outline);
            let score = weights::of(severity)
                * weights::earliness(self.distances[last_of_cause[&cause.id]])
                * weights::told_before(earlier.same_cause)
                * weights::family_told_before(earlier.same_family)
                * weights::outline_told_before(earlier.same_outline);
            self.raise_with_context(index, score);

            let is_placed =
                severity >= Severity::Diagnostic && self.lines[index].role() == Role::OwnPlace;
            let is_new_error = severity >= Severity::Error && earlier.same_cause == 0;
            if severity == Severity::Victim || is_placed || is_new_error {
                self.raise(
                    index,
                    weights::FURTHER_VICTIM * weights::earliness(self.distances[index]),
                );
            }
        }
    }

    fn score_odd_lines(&mut self) {
        let is_rare = |line: &Line| line.repeats <= weights::RARE_REPEATS && !line.is_passing;
        for (index, line) in self.lines.iter().enumerate() {
            let first = index.saturating_sub(weights::ODD_REACH);
            let around = self.lines[first..].iter().take(2 * weights::ODD_REACH + 1);
            if is_rare(line) && around.filter(|line| is_rare(line)).count() <= weights::ODD_COMPANY
            {
                let score = weights::ODD_ONE_OUT * weights::earliness(self.distances[index]);
                self.raise_with_context(index, score);
            }
        }
    }

    /// Of tallies that are alike the last is the total.
    fn score_tallies(&mut self) {
        let mut templates = Counts::default();
        for (index, line) in self.lines.iter().enumerate().rev() {
            if line.severity != Some(Severity::Tally) {
                continue;
            }
            if templates.distinct() == 0 {
                self.raise(index, weights::LAST_TALLY);
            }
            if templates.add(line.likeness.template) == 0 {
                self.raise(
                    index,
                    weights::of(Severity::Tally) * weights::earliness(self.distances[index]),
                );
            }
        }
    }

    /// What a run printed just before it gave up matters, even if it has no sign.
    fn score_the_end(&mut self) {
        let first = self
            .distances
            .partition_point(|&distance| distance > weights::END_REACH);
        let end = first..self.lines.len();
        let last_failure = end
            .clone()
            .rfind(|&index| self.lines[index].is_at_least(Severity::Error));
        let gave_up = last_failure.map_or(0, |index| self.distances[index]);
        for index in end {
            let (line, distance) = (&self.lines[index], self.distances[index]);
            if line.is_routine() || line.is_listed() {
                continue;
            }
            let score = match distance.checked_sub(gave_up) {
                Some(distance) => weights::near_the_end(distance),
                None => weights::near_the_end(distance) * weights::AFTERMATH,
            };
            let is_common = line.repeats > weights::ROUTINE_REPEATS;
            self.raise(
                index,
                if is_common {
                    score * weights::COMMON_FAILURE
                } else {
                    score
                },
            );
        }
    }

    fn discount_duplicates(&mut self) {
        let mut kept = Counts::default();
        for index in self.sorted() {
            let copies = kept.add(self.lines[index].message.trim_ascii());
            self.scores[index] *= weights::DUPLICATE.at(copies as usize);
        }
    }

    /// Some lines mean nothing without the one above, and a frame little without the code below.
    fn bind_to_previous(&mut self) {
        for index in 1..self.lines.len() {
            let (previous, line) = (&self.lines[index - 1], &self.lines[index]);
            let ceiling = self.scores[index - 1];
            let is_remnant = line.continues && line.severity.is_none();
            if is_remnant || line_kind::is_underline(line.message) {
                self.scores[index] = self.scores[index].min(ceiling);
            } else if ceiling >= weights::WORTH_KEEPING
                && previous.role() == Role::OwnPlace
                && previous.severity.is_none()
                && line_kind::indent(line.message) > line_kind::indent(previous.message)
            {
                self.raise(index, ceiling * weights::CODE_OF_FRAME);
            }
        }
    }

    /// The lines worth keeping, best first. Of equals, the earlier.
    fn sorted(&self) -> Vec<usize> {
        let mut indices: Vec<_> = (0..self.lines.len())
            .filter(|&index| self.scores[index] >= weights::WORTH_KEEPING)
            .collect();
        indices.sort_by(|&one, &other| self.scores[other].total_cmp(&self.scores[one]));
        indices
    }

    fn raise_with_context(&mut self, index: usize, score: f32) {
        if score < weights::WORTH_KEEPING {
            return;
        }
        let lines = self.lines;
        self.raise(index, score);
        context::following(lines, index, |near, share| self.raise(near, score * share));
        context::preceding(lines, index, |near, share| self.raise(near, score * share));
    }

    fn raise(&mut self, index: usize, score: f32) {
        self.scores[index] = self.scores[index].max(score);
    }
}
