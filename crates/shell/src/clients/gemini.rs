//! Gemini CLI. It has no setting for its shell, so hooks do it all: they mask and summarize each result.

use std::path::PathBuf;

use aioson_summary::Status;
use serde_json::{Value, json};

use super::client::{Client, Note, Scope};
use super::json::{settings_in, strings_in, text_at};
use crate::error::Result;
use crate::files::{self, PROGRAM};
use crate::guard::{ABOUT_MASKS, Guard};
use crate::settings::json::Entry;
use crate::settings::{Change, Edit};
use crate::trial::{PRINT_SECRET, Probe, Trial, UNKNOWN_MASK};

pub const CLIENT: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    tested_version: "0.72.0",
    not_covered: &[
        "@file and !command in a prompt, results of MCP tools and of the web, images, and what you type.",
        "A sandbox that is a container, where the hook's program is missing.",
        "Commands run in Gemini CLI's own shell, so its timeout and its way of stopping them apply.",
        "A masked or summarized result is shown as blocked, though the model gets it.",
        "A command that holds a mask is refused. A write or an edit gets the value back.",
    ],
    edits,
    links: &[],
    notes,
    probes,
    read_call: None,
    answer,
    refuse: |_, reason| replace_result(reason),
};

const WRITERS: &str = "^(run_shell_command|write_file|replace)$";
const READERS: &str = "^(run_shell_command|write_file|replace|read_.*|grep_search|search_file_content|list_background_processes)$";

/// Status 1 only warns a teammate who has not installed. Status 2 withholds the result after a crash.
fn hook() -> String {
    format!(
        "test -e {PROGRAM} || {{ echo 'Secrets are not masked: run aioson-sandbox install gemini' >&2; exit 1; }}; \
         {PROGRAM} --aioson hook gemini || {{ echo 'aioson-sandbox failed: run aioson-sandbox doctor' >&2; exit 2; }}"
    )
}

fn users_folder() -> Result<PathBuf> {
    Ok(files::folder_from("GEMINI_CLI_HOME", "")?.join(".gemini"))
}

fn settings_file(scope: &Scope) -> Result<PathBuf> {
    Ok(scope.folder(".gemini", users_folder)?.join("settings.json"))
}

fn edits(scope: &Scope) -> Result<Vec<Edit>> {
    let hooks = vec![
        Entry::hook("BeforeTool", WRITERS, hook()),
        Entry::hook("AfterTool", READERS, hook()),
    ];
    Ok(vec![Edit::new(settings_file(scope)?, Change::Json(hooks))])
}

fn notes(scope: &Scope) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for file in [settings_file(scope)?, settings_file(&Scope::User)?] {
        let config = &settings_in(&file)["hooksConfig"];
        let disabled = config["disabled"].as_array();
        if config["enabled"] == false || disabled.is_some_and(|it| it.contains(&hook().into())) {
            let file = file.display();
            notes.push(Note::Obstacle(format!(
                "{file} turns hooks off, in hooksConfig"
            )));
            break;
        }
    }
    notes.push(Note::Step(
        "Trust each project's folder in Gemini CLI, if you have not. In others it runs no hooks, and NOTHING is masked.".into(),
    ));
    Ok(notes)
}

fn probes(_: &Scope, trial: &Trial) -> Result<Vec<Probe>> {
    let after = |tool, input| {
        let response = json!({ "llmContent": trial.text() });
        json!({ "hook_event_name": "AfterTool", "tool_name": tool, "tool_input": input, "tool_response": response })
    };
    let command = after("run_shell_command", json!({ "command": PRINT_SECRET }));
    let read = after("read_file", json!({ "file_path": trial.file() }));
    let write = json!({
        "hook_event_name": "BeforeTool",
        "tool_name": "write_file",
        "tool_input": { "file_path": trial.file(), "content": UNKNOWN_MASK },
    });
    Ok(vec![
        Probe::of_hook("Commands", &hook(), command),
        Probe::of_hook("File reads", &hook(), read),
        Probe::of_hook("File writes", &hook(), write),
    ])
}

fn answer(event: &Value, guard: &Guard) -> Result<Option<Value>> {
    let is_command = event["tool_name"] == "run_shell_command";
    match text_at(event, "/hook_event_name")? {
        "BeforeTool" if is_command => {
            // Putting the value in would change the line that the user's rules judge.
            let advice = "Take the value from its variable or its file, as in `. ./.env && tool \"$TOKEN\"`.";
            guard.forbid_masks(text_at(event, "/tool_input/command")?, [], advice)?;
            Ok(None)
        }
        "BeforeTool" => restore(event, guard),
        _ => mask(event, is_command, guard),
    }
}

fn restore(event: &Value, guard: &Guard) -> Result<Option<Value>> {
    let (input, file) = (
        &event["tool_input"],
        text_at(event, "/tool_input/file_path")?,
    );
    let mut restored = input.clone();
    let fields = restored.as_object_mut().into_iter().flatten();
    let texts =
        fields.filter(|(name, _)| matches!(&***name, "content" | "old_string" | "new_string"));
    guard.restore(file, texts.flat_map(|(_, text)| strings_in(text)).collect())?;

    // To mend an edit that does not match, Gemini CLI would send the whole file to the model.
    if let Some(old) = restored["old_string"].as_str()
        && let Some(text) = guard.text_with_secrets(file)?
    {
        let matches = text.matches(&old.replace("\r\n", "\n")).count();
        if matches == 0 || (matches > 1 && restored["allow_multiple"] != true) {
            return Err(format!(
                "old_string occurs {matches} times in the file. Read it again, and give text that occurs once"
            ));
        }
    }
    Ok((restored != *input).then(|| json!({ "hookSpecificOutput": { "tool_input": restored } })))
}

fn mask(event: &Value, is_command: bool, guard: &Guard) -> Result<Option<Value>> {
    let (input, response) = (&event["tool_input"], &event["tool_response"]);
    // The model gets an error's message in place of the content.
    let content = response["error"]
        .get("message")
        .unwrap_or(&response["llmContent"]);
    let text = text_of(content);
    let mut shown = text.clone();
    if is_command {
        let command = text_at(event, "/tool_input/command")?;
        let has_failed = text.contains("\nExit Code: ") || text.contains("\nSignal: ");
        let status = if has_failed {
            Status::Failed
        } else {
            Status::Succeeded
        };
        shown = guard.summarize(command, input["dir_path"].as_str(), &text, status)?;
    } else {
        guard.mask(vec![&mut shown], input["file_path"].as_str())?;
    }
    let preface = format!("(Not an error: the tool ran, and this is its result. {ABOUT_MASKS})");
    Ok((shown != text).then(|| replace_result(&format!("{preface}\n{shown}"))))
}

/// The content is a string, a part or a list of both. Images and other data have no text.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        part => part["text"].as_str().unwrap_or_default().into(),
    }
}

/// A denial is the only reply that replaces a result.
fn replace_result(text: &str) -> Value {
    json!({ "decision": "deny", "reason": text })
}
