//! Writes the types and defaults for JavaScript, and fails when the committed copies are stale.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;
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
        Mode,
        Until,
        Stdin,
        StreamLayout,
        OutputUse,
        StateUse,
        SessionRequest,
        Options,
        RunOutput,
        Millis,
        Inherit,
        Selection,
        TerminalSize,
        ConfineOptions,
        Preset,
        Reach,
        Access,
        aioson_policy::Policy,
        aioson_policy::RefusalKind,
        aioson_protocol::confinement::Network,
        aioson_protocol::confinement::Support,
        aioson_redact::Decision,
        aioson_protocol::limits::Limit,
        aioson_protocol::limits::Limits,
        aioson_redact::Pattern,
        aioson_redact::RedactOptions,
        aioson_summary::LastLines,
        aioson_summary::Style,
        Outcome,
        Notice,
        Fact,
        Loss,
        aioson_protocol::faults::ProgramFault,
        Truncated,
        Truncation,
        Leftover,
        ConfinementReport,
        Denial,
        Reading,
        Peek,
        Seen,
    ];
    assert_current("wire.d.ts", &types);
}

#[test]
fn the_generated_defaults_are_current() {
    let variables =
        |list: &[(&str, Option<&str>)]| json!(BTreeMap::from_iter(list.iter().copied()));
    let options = Options::default();
    let defaults = json!({
        "timeout": options.timeout.0 as u64,
        "maxOutput": options.max_output,
        "ranges": {
            "mostBytes": ranges::MOST_BYTES,
            "fewestCells": ranges::FEWEST_CELLS,
            "mostCells": ranges::MOST_CELLS,
            "shortestSecret": ranges::SHORTEST_SECRET,
            "mostSecrets": ranges::MOST_SECRETS,
            "mostPatterns": ranges::MOST_PATTERNS,
            "mostFiles": ranges::MOST_FILES,
            "mostHosts": ranges::MOST_HOSTS,
        },
        "agents": {
            "maxOutput": agents::MAX_OUTPUT,
            "runOutput": aioson_summary::RunBudgets::USUAL.failed,
            "maxTimeout": agents::MAX_TIMEOUT,
            "unattended": variables(agents::UNATTENDED),
            "unattendedOnWindows": variables(agents::UNATTENDED_ON_WINDOWS),
            "noPrompts": variables(agents::NO_PROMPTS),
        },
    });
    assert_current("defaults.js", &format!("\nmodule.exports = {defaults:#};"));
}
