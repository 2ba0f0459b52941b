//! Gives the lines around a failure a share of its score. Each walk has a fixed reach, so the time is
//! linear in the lines.

use super::line_kind::indent;
use super::lines::{Line, Role};
use super::severity::Severity;
use super::weights::{self, after, before};

/// The share of each line that follows the failure at `index`: its message, values and frames.
pub fn following(lines: &[Line], index: usize, mut give: impl FnMut(usize, f32)) {
    let (mut rest_of_line, mut places, mut values) =
        (after::REST_OF_LINE, after::OWN_PLACE, after::VALUES);
    let (mut top_frames, mut has_own_place) = (after::TOP_FRAME, false);
    let mut nearness = after::NEARNESS;
    let (mut routine_run, mut share) = (0, 1.0);
    for (distance, line) in lines[index + 1..].iter().take(after::REACH).enumerate() {
        let is_next_test =
            line.severity == Some(Severity::FailedTest) && distance >= after::SAME_REPORT;
        if line.follows_gap() || line.is_passing {
            return;
        }
        if is_next_test {
            if lines[index].severity == Some(Severity::Diagnostic) {
                give(index + 1 + distance, after::VERDICT);
            }
            return;
        }
        let role = line.role();
        // The line after `Expected:` is the value.
        let previous = &lines[index + distance];
        let is_announced = previous.role() == Role::Values && previous.message.ends_with(b":");
        let is_noise = role == Role::Other && line.is_routine() && !line.continues();
        routine_run = if is_noise { routine_run + 1 } else { 0 };
        if routine_run > after::ROUTINE_RUN {
            return;
        }
        share = match role {
            _ if line.continues() => share * rest_of_line.take(),
            _ if line.severity == Some(Severity::Warning) => weights::ROUTINE.at(distance),
            Role::LibraryPlace if !has_own_place => top_frames.take().max(weights::LIBRARY_PLACE),
            Role::LibraryPlace => weights::LIBRARY_PLACE,
            Role::OwnPlace => places.take().max(after::DEEP_PLACE),
            Role::PointedAt => after::POINTED_AT,
            Role::SourceExcerpt => after::SOURCE_EXCERPT,
            Role::Values => values.take(),
            _ if is_announced => values.take(),
            _ if is_noise => weights::ROUTINE.at(routine_run - 1),
            _ if distance < weights::ADJACENT => after::MESSAGE,
            _ => after::OTHER,
        };
        has_own_place |= role == Role::OwnPlace;
        give(index + 1 + distance, share * nearness.take());
    }
}

/// The share of each line that precedes the failure at `index`: its heading, and what led up to it.
pub fn preceding(lines: &[Line], index: usize, mut give: impl FnMut(usize, f32)) {
    let mut depth = indent(lines[index].message);
    let (mut places, mut has_heading) = (before::OWN_PLACE, false);
    for (distance, at) in (0..index).rev().take(before::HEADING_REACH).enumerate() {
        let line = &lines[at];
        let is_near = distance < before::REACH;
        if lines[at + 1].follows_gap() || line.is_passing || (has_heading && !is_near) {
            return;
        }
        let role = line.role();
        let is_heading = role == Role::Heading && !has_heading;
        // A linter's file, or a test's suite.
        let encloses =
            indent(line.message) < depth && role != Role::SourceExcerpt && !line.continues();
        let share = match role {
            _ if is_heading && is_near => before::HEADING,
            _ if is_heading => before::FAR_HEADING,
            _ if encloses => before::ENCLOSING,
            _ if !is_near => 0.0,
            Role::LibraryPlace => weights::LIBRARY_PLACE,
            Role::OwnPlace if !line.is_routine() || distance < weights::ADJACENT => places.take(),
            Role::PointedAt => before::VALUES.at(distance),
            _ if line.is_routine() => weights::ROUTINE.at(distance),
            Role::Values => before::VALUES.at(distance),
            _ => before::OTHER.at(distance),
        };
        has_heading |= is_heading;
        if encloses {
            depth = indent(line.message);
        }
        give(at, share);
    }
}
