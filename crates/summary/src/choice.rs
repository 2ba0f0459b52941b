//! Decides, once a stream has ended, how much of it comes back and which parts.

use std::cell::LazyCell;

use crate::failures::{self, genre};
use crate::purpose::Purpose;
use crate::render::{LastLines, Markers, Origin, Summary};
use crate::retained::Retained;
use crate::run_budgets::is_run;
use crate::settings::{Context, Settings, Status, Style};
use crate::{binary, ends};

/// `verbatim` is the text before it was cleaned, if it may come back so. With an `origin`, markers
/// say where their gaps are.
pub fn summary(
    text: &Retained,
    verbatim: Option<Vec<u8>>,
    settings: Settings,
    context: Context,
    origin: Option<Origin>,
) -> Summary {
    let for_agent = settings.run_budgets.is_some();
    if for_agent && let Some(summary) = without_binary(text, settings.budget) {
        return summary;
    }

    // Most texts are short, and need none of these.
    let purpose = LazyCell::new(context.purpose);
    let has_failed = context.status == Status::Failed;
    let shows_failure = LazyCell::new(|| {
        *purpose != Purpose::Lookup && (has_failed || failures::are_reported(text))
    });
    let length = verbatim.as_ref().map_or(text.length, |it| it.len() as u64);
    let run_budgets = settings.run_budgets.filter(|budgets| {
        length > budgets.passed.min(settings.budget) as u64 && is_run(text, *purpose, has_failed)
    });
    let budget = match run_budgets {
        None => settings.budget,
        Some(budgets) if *shows_failure => budgets.failed,
        Some(budgets) if context.status == Status::Running => budgets.succeeded,
        Some(budgets) if genre::ends_with_passes(text) => budgets.passed,
        Some(budgets) => budgets.succeeded,
    };
    if text.length <= budget as u64 {
        let verbatim = verbatim.filter(|verbatim| verbatim.len() <= budget);
        return Summary::whole(verbatim.unwrap_or_else(|| text.get(0..text.length).to_vec()));
    }

    let markers = Markers {
        label: &(context.label)(),
        origin,
    };
    let room = budget.saturating_sub(markers.first_cost(text));
    let is_searched = match settings.style {
        Style::Failures => true,
        Style::Ends => false,
        // A run that succeeded has warnings and counts between its ends.
        Style::Auto if run_budgets.is_some() => true,
        Style::Auto if context.status == Status::Running => *purpose != Purpose::Lookup,
        Style::Auto => *shows_failure,
    };
    let is_success = run_budgets.is_some() && !*shows_failure;
    let excerpts = is_searched
        .then(|| failures::choose(text, room, markers.further_cost(text), is_success))
        .flatten();
    let kept = excerpts.unwrap_or_else(|| ends::choose(text, room));
    Summary {
        last_lines: for_agent.then(|| LastLines::of(text, ends::tail(text, settings.budget))),
        ..markers.render(text, &kept)
    }
}

fn without_binary(text: &Retained, budget: usize) -> Option<Summary> {
    const MARKER: &[u8] =
        b"[... binary output omitted: to see it, pipe it to file, xxd or strings ...]\n";
    let gap = binary::stretch(text, budget.checked_sub(MARKER.len())? / 2)?;
    let pieces = [
        text.get(0..gap.start),
        MARKER,
        text.get(gap.end..text.length),
    ];
    Some(Summary {
        omitted: gap.end - gap.start,
        ..Summary::whole(pieces.concat())
    })
}
