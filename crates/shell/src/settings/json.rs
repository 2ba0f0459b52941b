//! Settings in JSON, with or without comments.

use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use serde_json::Value;

use crate::error::Result;

pub enum Entry {
    /// `"env": { name: value }`
    Variable { name: &'static str, value: String },
    /// `"hooks": { event: [{ matcher, "hooks": [{ "type": "command", command }] }] }`, a shape that
    /// Claude Code, Codex and Gemini CLI share.
    Hook {
        event: &'static str,
        matcher: &'static str,
        command: String,
    },
}

impl Entry {
    pub fn hook(event: &'static str, matcher: &'static str, command: String) -> Self {
        Self::Hook {
            event,
            matcher,
            command,
        }
    }
}

/// An empty text is `null`.
pub fn value_of(text: &str) -> Result<Value> {
    Ok(parse(text)?.to_serde_value().unwrap_or_default())
}

/// The library would also take missing commas and other mistakes that no client does.
fn parse(text: &str) -> Result<CstRootNode> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options).map_err(|error| format!("it is not valid JSON: {error}"))
}

pub fn add(text: &str, entries: &[Entry]) -> Result<String> {
    let document = parse(text)?;
    let root = (document.object_value_or_create()).ok_or("it does not hold an object")?;
    let section = |name: &str| {
        (root.object_value_or_create(name)).ok_or_else(|| format!("its `{name}` is not an object"))
    };
    for entry in entries {
        match entry {
            Entry::Variable { name, value } => {
                let variables = section("env")?;
                match (variables.get(name), string_at(&variables, name)) {
                    (None, _) => drop(variables.append(name, value.as_str().into())),
                    (_, Some(present)) if present == *value => {}
                    _ => return Err(format!("its `env.{name}` already has another value")),
                }
            }
            Entry::Hook {
                event,
                matcher,
                command,
            } => {
                let groups = (section("hooks")?.array_value_or_create(event))
                    .ok_or_else(|| format!("its `hooks.{event}` is not an array"))?;
                if handlers_running(&groups, command).is_empty() {
                    let (matcher, command) = (*matcher, command.as_str());
                    let handler = json!({ "type": "command", "command": command });
                    groups.append(json!({ "matcher": matcher, "hooks": [handler] }));
                }
            }
        }
    }
    Ok(document.to_string())
}

pub fn remove(text: &str, entries: &[Entry]) -> Result<String> {
    let document = parse(text)?;
    let Some(root) = document.object_value() else {
        return Ok(text.into());
    };
    for entry in entries {
        match entry {
            Entry::Variable { name, value } => {
                let ours = (root.object_value("env"))
                    .filter(|variables| string_at(variables, name).as_ref() == Some(value));
                if let Some(variables) = ours {
                    variables.get(name).into_iter().for_each(|it| it.remove());
                    remove_if_empty(&root, "env");
                }
            }
            Entry::Hook { event, command, .. } => remove_hook(&root, event, command),
        }
    }
    Ok(document.to_string())
}

fn remove_hook(root: &CstObject, event: &str, command: &str) {
    let Some(events) = root.object_value("hooks") else {
        return;
    };
    let ours = (events.array_value(event)).map(|groups| handlers_running(&groups, command));
    for (group, handler) in ours.unwrap_or_default() {
        handler.remove();
        if (group.array_value("hooks")).is_some_and(|handlers| is_empty(&handlers.to_string())) {
            group.remove();
        }
        remove_if_empty(&events, event);
        remove_if_empty(root, "hooks");
    }
}

/// Each handler with the group that it is in.
fn handlers_running(groups: &CstArray, command: &str) -> Vec<(CstObject, CstObject)> {
    let objects_in = |array: &CstArray| -> Vec<CstObject> {
        (array.elements().iter().filter_map(CstNode::as_object)).collect()
    };
    let mut found = Vec::new();
    for group in objects_in(groups) {
        for handler in group.array_value("hooks").iter().flat_map(objects_in) {
            if string_at(&handler, "command").as_deref() == Some(command) {
                found.push((group.clone(), handler));
            }
        }
    }
    found
}

fn string_at(object: &CstObject, name: &str) -> Option<String> {
    let literal = object.get(name)?.value()?.as_string_lit()?;
    literal.decoded_value().ok()
}

fn remove_if_empty(object: &CstObject, name: &str) {
    if let Some(property) = object.get(name)
        && property.value().is_some_and(|it| is_empty(&it.to_string()))
    {
        property.remove();
    }
}

/// An object or an array that still holds a comment is not empty.
pub fn is_empty(source: &str) -> bool {
    matches!(&*source.replace(char::is_whitespace, ""), "{}" | "[]")
}
