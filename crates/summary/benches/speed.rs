//! A stream of logs through cleaning and summarizing.

#[path = "../../text/benches/support/mod.rs"]
mod support;

use aioson_summary::{Settings, Style, Summarizer};
use support::{chunks, logs, measure};

fn main() {
    let text = logs();
    for (name, style) in [
        ("summary of the ends", Style::Ends),
        ("summary of the failures", Style::Failures),
    ] {
        measure(name, text.len(), || {
            let mut summarizer = Summarizer::new(Settings {
                budget: 5120,
                style,
                plain: false,
                line_numbers: false,
            });
            for chunk in chunks(&text) {
                summarizer.push(chunk);
            }
            summarizer.finish();
            summarizer.into_summary(true, || "label".into()).text
        });
    }
}
