//! Writes the types and defaults for JavaScript, and fails when the committed copies are stale.

use std::path::Path;

use ts_rs::{Config, TS};

use super::*;

const HEADER: &str =
    "// Generated from crates/engine/src/spec by `npm run generate`. Do not edit.\n";

macro_rules! declarations {
    ($($type:ty),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("\nexport {}\n", <$type as TS>::decl(&config))),*].concat()
    }};
}

fn assert_current(file: &str, body: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../js/core")
        .join(file);
    let lines: Vec<_> = body.lines().map(str::trim_end).collect();
    let text = format!("{HEADER}{}\n", lines.join("\n"));
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(
        committed.replace('\r', "") == text,
        "js/core/{file} is stale: run `npm run generate`"
    );
}

#[test]
fn the_generated_types_are_current() {
    let types = declarations![
        Request,
        Command,
        Terms,
        SessionRequest,
        Options,
        Millis,
        Background,
        Inherit,
        Selection,
        TerminalSize,
        ConfineOptions,
        Preset,
        Reach,
        aioson_policy::Policy,
        aioson_policy::RefusalKind,
        aioson_protocol::confinement::Network,
        aioson_protocol::confinement::Support,
        aioson_redact::Decision,
        aioson_protocol::limits::Limit,
        aioson_protocol::limits::Limits,
        aioson_redact::Pattern,
        aioson_redact::RedactOptions,
        aioson_summary::Style,
        Outcome,
        Notice,
        Truncated,
        Truncation,
        Leftover,
        ConfinementReport,
        Denial,
        Reading,
        Glimpse,
        Seen,
    ];
    assert_current("wire.d.ts", &types);
}

#[test]
fn the_generated_defaults_are_current() {
    let Options {
        timeout,
        max_output,
        ..
    } = Options::default();
    let defaults = format!(
        "\nmodule.exports = {{ timeout: {}, maxOutput: {max_output} }};",
        timeout.0
    );
    assert_current("defaults.js", &defaults);
}
