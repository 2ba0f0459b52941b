//! Scores each line by how much a reader who must fix a failure needs it.

use super::causes::{self, Failure};
use super::counts::Counts;
use super::lines::{Line, Role};
use super::severity::Severity;
use super::{context, line_kind, template, weights};

struct Ranking<'a> {
    lines: &'a [Line<'a>],
    scores: Vec<f32>,
    /// How many bytes follow each line. Routine ones after the last failure do not count, so that no
    /// flood of passes makes it early.
    distances: Vec<usize>,
    /// Whether each line is an error that was told before.
    is_retold: Vec<bool>,
    /// Whether some line reports a failure in so many words.
    has_plain_failure: bool,
}

/// The indices of the lines that are worth keeping, or nothing if no line stands out.
pub fn best_first(lines: &[Line], is_success: bool) -> Option<Vec<usize>> {
    let failures = causes::failures(lines);
    let mut ranking = Ranking {
        lines,
        scores: vec![0.0; lines.len()],
        distances: distances(lines),
        is_retold: retold(lines, &failures),
        has_plain_failure: lines.iter().any(|line| line.is_at_least(Severity::Error)),
    };
    ranking.score_failures(&failures);
    ranking.score_odd_lines();
    drop(failures);
    if ranking
        .scores
        .iter()
        .all(|&score| score < weights::WORTH_KEEPING)
    {
        return None;
    }
    ranking.score_tallies();
    // A run that succeeded did not give up, so its late lines must not crowd out its warnings.
    if !is_success {
        ranking.score_the_end();
    }
    ranking.discount_duplicates();
    ranking.bind_to_previous();
    Some(ranking.sorted())
}

fn retold(lines: &[Line], failures: &[Failure]) -> Vec<bool> {
    let mut is_retold = vec![false; lines.len()];
    for failure in failures {
        let is_error = matches!(failure.severity, Severity::Diagnostic | Severity::Error);
        is_retold[failure.index] = is_error && failure.earlier.same_cause > 0;
    }
    is_retold
}

fn distances(lines: &[Line]) -> Vec<usize> {
    let mut distances = vec![0; lines.len()];
    let last_failure = lines
        .iter()
        .rposition(|line| line.is_at_least(Severity::Error));
    for (index, line) in lines.iter().enumerate().skip(1).rev() {
        let counts = !line.is_routine() || Some(index) < last_failure;
        distances[index - 1] = distances[index] + if counts { line.length.into() } else { 0 };
    }
    distances
}

impl Ranking<'_> {
    /// The first failure of each cause is told with its context, and the others are only named.
    /// Beside a plain failure, so are warnings and mentions.
    fn score_failures(&mut self, failures: &[Failure]) {
        for failure in failures {
            let distance = self.distances[failure.last_of_cause];
            let earliness = match failure.severity {
                Severity::Error => weights::earliness_of_error(distance),
                _ => weights::earliness(distance),
            };
            let score = weights::of(failure.severity)
                * earliness
                * weights::told_before(failure.earlier.same_cause)
                * weights::family_told_before(failure.earlier.same_family)
                * weights::outline_told_before(failure.earlier.same_outline);
            if self.has_plain_failure && failure.severity <= Severity::Mention {
                self.raise(failure.index, score);
            } else {
                self.raise_with_context(failure.index, score);
            }
            if self.is_worth_naming(failure) {
                let earliness = weights::earliness(self.distances[failure.index]);
                self.raise(failure.index, weights::FURTHER_FAILED_TEST * earliness);
            }
        }
    }

    /// A failed test, a faulty place or a new message, as opposed to one more `ERROR retrying`.
    fn is_worth_naming(&self, failure: &Failure) -> bool {
        match failure.severity {
            Severity::Warning | Severity::Mention => false,
            Severity::FailedTest => true,
            _ => {
                failure.earlier.same_cause == 0
                    || self.lines[failure.index].role() == Role::OwnPlace
            }
        }
    }

    fn score_odd_lines(&mut self) {
        let lines = self.lines;
        let is_rare = |line: &Line| line.repeats <= weights::RARE_REPEATS && !line.is_passing;
        let is_odd = |&index: &usize| {
            let first = index.saturating_sub(weights::ODD_REACH);
            let around = lines[first..].iter().take(2 * weights::ODD_REACH + 1);
            is_rare(&lines[index])
                && !lines[index].is_listed()
                && around.filter(|line| is_rare(line)).count() <= weights::ODD_COMPANY
        };
        let odd: Vec<_> = (0..lines.len()).filter(is_odd).collect();
        let crowding = if self.has_plain_failure {
            weights::odd_among(odd.len())
        } else {
            1.0
        };
        for index in odd {
            let earliness = weights::earliness(self.distances[index]);
            self.raise_with_context(index, weights::ODD_ONE_OUT * crowding * earliness);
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
                let earliness = weights::earliness(self.distances[index]);
                self.raise(index, weights::of(Severity::Tally) * earliness);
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
            let mut next = self.lines[index..].iter().take(weights::AMID_PASSES);
            if line.is_routine() || line.is_listed() || next.any(|line| line.is_passing) {
                continue;
            }
            let mut score = match distance.checked_sub(gave_up) {
                Some(distance) => weights::near_the_end(distance),
                None => weights::near_the_end(distance) * weights::AFTERMATH,
            };
            if line.repeats > weights::ROUTINE_REPEATS {
                score *= weights::COMMON_FAILURE;
            }
            self.raise(index, score);
        }
    }

    fn discount_duplicates(&mut self) {
        let mut kept = Counts::default();
        for index in self.sorted() {
            let copies = kept.add(template::hash(self.lines[index].message.trim_ascii()));
            self.scores[index] *= weights::DUPLICATE.at(copies as usize);
        }
    }

    /// Some lines mean nothing without the one above, and a frame little without the code below.
    fn bind_to_previous(&mut self) {
        for index in 1..self.lines.len() {
            let (previous, line) = (&self.lines[index - 1], &self.lines[index]);
            let ceiling = self.scores[index - 1];
            let is_remnant = line.continues() && line.severity.is_none();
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
        // A stable sort would need room for a copy.
        indices.sort_unstable_by(|&one, &other| {
            let by_score = self.scores[other].total_cmp(&self.scores[one]);
            by_score.then(one.cmp(&other))
        });
        indices
    }

    fn raise_with_context(&mut self, index: usize, score: f32) {
        if score < weights::WORTH_KEEPING {
            return;
        }
        let lines = self.lines;
        self.raise(index, score);
        let mut give = |near: usize, share: f32| {
            let share = if self.is_retold[near] {
                share.min(weights::RETOLD)
            } else {
                share
            };
            self.raise(near, score * share);
        };
        context::following(lines, index, &mut give);
        context::preceding(lines, index, &mut give);
    }

    fn raise(&mut self, index: usize, score: f32) {
        self.scores[index] = self.scores[index].max(score);
    }
}
