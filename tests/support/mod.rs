//! Runs the pipeline on a stream, and reads its summary back.

#[path = "../../crates/redact/tests/support/mod.rs"]
mod streams;

use std::sync::Arc;

use aioson_redact::Rules;
use aioson_sandbox::output::{Captured, Pipeline};
use aioson_summary::{Settings, Style};
pub use streams::{chunked, config, stream};

pub fn capture<'a>(
    chunks: impl IntoIterator<Item = &'a [u8]>,
    budget: usize,
    style: Style,
) -> Captured {
    let settings = Settings {
        budget,
        style,
        plain: false,
    };
    let mut pipeline = Pipeline::new(Arc::new(Rules::default()), settings, None);
    chunks
        .into_iter()
        .for_each(|chunk| _ = pipeline.push(chunk));
    pipeline.finish();
    pipeline.into_captured(true, || "label".into())
}

/// A summary, taken apart at its markers.
pub struct Marked<'a> {
    kept: Vec<&'a str>,
    gaps: Vec<u64>,
}

impl<'a> Marked<'a> {
    pub fn parse(summary: &'a str) -> Self {
        let mut pieces = summary.split("\n\n[... ");
        let (mut kept, mut gaps) = (Vec::from_iter(pieces.next()), Vec::new());
        for piece in pieces {
            gaps.push(piece.split_once(' ').unwrap().0.parse().unwrap());
            kept.push(piece.split_once(" ...]\n\n").unwrap().1);
        }
        Self { kept, gaps }
    }

    pub fn omitted(&self) -> u64 {
        self.gaps.iter().sum()
    }

    /// Whether the kept parts are verbatim and in order, with just the counted bytes between them.
    pub fn is_drawn_from(&self, text: &str) -> bool {
        let gaps = self.gaps.iter().chain(&[0]);
        let rest = self
            .kept
            .iter()
            .zip(gaps)
            .try_fold(text, |rest, (kept, &gap)| {
                rest.strip_prefix(kept)?.get(gap as usize..)
            });
        rest == Some("")
    }
}
