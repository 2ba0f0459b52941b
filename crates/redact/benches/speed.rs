//! A stream of logs through decoding and redaction.

#[path = "../../text/benches/support/mod.rs"]
mod support;

use std::sync::Arc;

use aioson_redact::{Filter, RedactOptions, Rules};
use support::{chunks, logs, measure};

fn main() {
    let text = logs();
    let secret = |number: u64| format!("{:x}Q", (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    for (name, count) in [("redact", 0), ("redact, with 20 known values", 20)] {
        let options = RedactOptions {
            secrets: (0..count).map(secret).collect(),
            ..RedactOptions::default()
        };
        let rules = Arc::new(Rules::new(&options).unwrap());
        measure(name, text.len(), || {
            let (mut filter, mut out) = (Filter::new(Arc::clone(&rules)), Vec::new());
            for chunk in chunks(&text) {
                out.clear();
                filter.push(chunk, &mut out);
            }
            filter.finish(&mut out);
        });
    }
}
