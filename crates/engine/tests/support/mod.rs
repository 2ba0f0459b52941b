//! Runs the pipeline on a stream.

#[path = "../../../redact/tests/support/mod.rs"]
mod streams;

use aioson_engine::output::{Captured, Pipeline, PipelineSettings};
use aioson_engine::secrets::{CallSecrets, Secrets};
use aioson_summary::{Context, Settings, Status, Style};
pub use streams::{chunked, config, stream};

pub fn capture<'a>(
    chunks: impl IntoIterator<Item = &'a [u8]>,
    budget: usize,
    style: Style,
) -> Captured {
    let settings = Settings {
        style,
        ..Settings::new(budget)
    };
    let secrets = CallSecrets::new(Secrets::new(Default::default()).unwrap());
    let mut pipeline = Pipeline::new(secrets, PipelineSettings::new(settings));
    chunks
        .into_iter()
        .for_each(|chunk| _ = pipeline.push(chunk));
    pipeline.finish();
    pipeline.into_captured(Context {
        label: &|| "label".into(),
        ..Context::new(Status::Failed)
    })
}
