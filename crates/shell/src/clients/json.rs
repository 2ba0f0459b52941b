//! For the JSON of clients' settings, events and replies.

use std::path::Path;

use serde_json::Value;

use crate::error::Result;
use crate::files;
use crate::settings::json;

/// Settings that we only look at. A file that is missing or cannot be parsed sets nothing.
pub fn settings_in(file: &Path) -> Value {
    let text = files::read(file).ok().flatten().unwrap_or_default();
    json::value_of(&text).unwrap_or_default()
}

/// The string that a JSON pointer leads to in a hook's event.
pub fn text_at<'a>(event: &'a Value, pointer: &str) -> Result<&'a str> {
    let text = event.pointer(pointer).and_then(Value::as_str);
    text.ok_or_else(|| format!("the client sent no {pointer}. Run `aioson-sandbox doctor`"))
}

/// Every string of a JSON value, at any depth.
pub fn strings_in(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

/// The reply with which both Claude Code and Codex refuse a call.
pub fn deny_before_use(reason: &str) -> Value {
    serde_json::json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }})
}
