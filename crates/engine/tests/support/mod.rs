//! Runs the pipeline on a stream.

#[path = "../../../redact/tests/support/mod.rs"]
mod streams;

use std::sync::Arc;

use aioson_engine::output::{Captured, Pipeline};
use aioson_redact::Rules;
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
        line_numbers: false,
    };
    let mut pipeline = Pipeline::new(Arc::new(Rules::default()), settings, None);
    chunks
        .into_iter()
        .for_each(|chunk| _ = pipeline.push(chunk));
    pipeline.finish();
    pipeline.into_captured(true, || "label".into())
}
