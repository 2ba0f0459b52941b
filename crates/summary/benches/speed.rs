//! A stream of logs through cleaning and summarizing.

#[path = "../../text/benches/support/mod.rs"]
mod support;

use aioson_summary::{Context, Settings, Status, Style, Summarizer};
use support::{chunks, logs, measure};

fn main() {
    let text = logs();
    for (name, style) in [
        ("summary of the ends", Style::Ends),
        ("summary of the failures", Style::Failures),
    ] {
        measure(name, text.len(), || {
            let mut summarizer = Summarizer::new(Settings {
                style,
                ..Settings::new(5120)
            });
            for chunk in chunks(&text) {
                summarizer.push(chunk);
            }
            summarizer.finish();
            summarizer.into_summary(Context::new(Status::Failed)).text
        });
    }
}
