//! Tells which failures have the same cause, so that each cause is told once.

use std::collections::HashMap;

use super::counts::Counts;
use super::lines::{Line, Role};
use super::severity::Severity;
use super::template::{hash, mix};
use super::weights::after;

/// How many lines after a failed test its error is looked for. A traceback may lie between.
const ERROR_REACH: usize = 60;
/// How many lines after a failure may explain it.
const EXPLANATION_REACH: usize = 16;
/// How many of those that show values are compared.
const COMPARED: usize = 3;
/// How far before an error its place may stand, above the quoted code.
const PLACE_REACH: usize = 4;

/// A line that has a sign.
pub struct Failure {
    pub index: usize,
    pub severity: Severity,
    pub earlier: Earlier,
    /// The index of the last line with its cause. A cause that comes back at the end is not early.
    pub last_of_cause: usize,
}

/// What came before a failure.
#[derive(Clone, Copy)]
pub struct Earlier {
    /// Failures of its cause.
    pub same_cause: u32,
    /// Other causes of its family, before its cause first came.
    pub same_family: u32,
    /// Other causes whose line has its outline, likewise.
    pub same_outline: u32,
}

struct Cause {
    /// Equal for failures with the same message, raised at the same place.
    id: u32,
    /// Equal for causes whose messages share a template.
    family: u32,
}

pub fn failures(lines: &[Line]) -> Vec<Failure> {
    let with_cause = |(index, line): (usize, &Line)| {
        let severity = line.severity?;
        Some((index, severity, cause(lines, index, severity)))
    };
    let found: Vec<_> = lines.iter().enumerate().filter_map(with_cause).collect();
    let last_lines: HashMap<_, _> = found
        .iter()
        .map(|(index, _, cause)| (cause.id, *index))
        .collect();

    let mut told: HashMap<u32, Earlier> = HashMap::new();
    let (mut families, mut outlines) = (Counts::default(), Counts::default());
    let mut failures = Vec::new();
    for (index, severity, cause) in found {
        let earlier = told.entry(cause.id).or_insert_with(|| Earlier {
            same_cause: 0,
            same_family: families.add(cause.family),
            same_outline: outlines.add(lines[index].likeness.outline),
        });
        failures.push(Failure {
            index,
            severity,
            earlier: *earlier,
            last_of_cause: last_lines[&cause.id],
        });
        earlier.same_cause += 1;
    }
    failures
}

fn cause(lines: &[Line], index: usize, severity: Severity) -> Cause {
    let template = lines[index].likeness.template;
    match severity {
        Severity::Warning | Severity::Mention | Severity::Tally => Cause {
            id: template,
            family: template,
        },
        Severity::Diagnostic | Severity::Error | Severity::Crash => of_error(lines, index),
        Severity::FailedTest => of_failed_test(lines, index),
    }
}

fn of_error(lines: &[Line], index: usize) -> Cause {
    let error = &lines[index];
    let report = report(lines, index, EXPLANATION_REACH)
        .map(|(_, line)| line)
        .take_while(|line| !line.is_at_least(Severity::Diagnostic));
    let mut id = values(report.clone()).fold(error.likeness.wording, mix);
    // An error that names its own place is the same cause wherever it recurs.
    if error.role() != Role::OwnPlace {
        let above = lines[index.saturating_sub(PLACE_REACH)..index].iter().rev();
        id = mix(id, first_place(report.chain(above)));
    }
    Cause {
        id,
        family: error.likeness.template,
    }
}

/// A failed test's own line holds its name, which says nothing of the cause.
fn of_failed_test(lines: &[Line], index: usize) -> Cause {
    let own = lines[index].likeness;
    let is_error = |(_, line): &(usize, &Line)| {
        matches!(
            line.severity,
            Some(Severity::Diagnostic | Severity::Error | Severity::Crash)
        )
    };
    if let Some((at, _)) = report(lines, index, ERROR_REACH).find(is_error) {
        let error = of_error(lines, at);
        return Cause {
            id: mix(error.id, own.opening),
            family: mix(error.family, own.opening),
        };
    }
    let report = report(lines, index, EXPLANATION_REACH).map(|(_, line)| line);
    let id = match values(report.clone()).reduce(mix) {
        Some(values) => mix(values, first_place(report)),
        None => own.template,
    };
    Cause {
        id,
        family: own.opening,
    }
}

/// The lines after `index`, up to the next test.
fn report<'a>(
    lines: &'a [Line<'a>],
    index: usize,
    reach: usize,
) -> impl Iterator<Item = (usize, &'a Line<'a>)> + Clone {
    let opening = lines[index].likeness.opening;
    let following = (index + 1..).zip(&lines[index + 1..]).take(reach);
    following.take_while(move |&(at, line)| {
        let is_next_test = line.severity == Some(Severity::FailedTest)
            && (at - index > after::SAME_REPORT || line.likeness.opening == opening);
        !line.follows_gap() && !line.is_passing && !is_next_test
    })
}

fn values<'a>(report: impl Iterator<Item = &'a Line<'a>>) -> impl Iterator<Item = u32> {
    let values = report.filter(|line| line.role() == Role::Values);
    values.take(COMPARED).map(|line| line.likeness.wording)
}

/// A hash of the first file and line in the user's code, without the address that may precede them.
fn first_place<'a>(mut lines: impl Iterator<Item = &'a Line<'a>>) -> u32 {
    let place = lines.find(|line| line.role() == Role::OwnPlace);
    place
        .and_then(|line| line.message.rsplit(|&byte| byte == b'/').next())
        .map_or(0, hash)
}
