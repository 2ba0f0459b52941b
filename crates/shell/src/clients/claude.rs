//! Claude Code. Its shell prefix is the stand-in, hooks guard its file tools, and a plugin masks what it
//! attaches to the prompt: an `@file`, or the lines of a file that has changed on disk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::client::{Client, Note, Scope};
use super::json::{deny_before_use, settings_in, strings_in, text_at};
use crate::error::Result;
use crate::files::{self, PROGRAM};
use crate::guard::{ABOUT_MASKS, Guard};
use crate::options::ClientLimits;
use crate::settings::json::Entry;
use crate::settings::{Change, Edit};
use crate::stand_in::{Call, WrappedLine, users_shell};
use crate::trial::{PRINT_SECRET, Probe, Trial, UNKNOWN_MASK};

pub const CLIENT: Client = Client {
    name: "claude",
    title: "Claude Code",
    tested_version: "2.1.358",
    not_covered: &[
        "Results of MCP tools and of the web, images, PDFs, and what you type.",
        "An Edit whose old text holds a mask fails. A Write gets the value back.",
    ],
    edits,
    links: &[PREFIX],
    notes,
    probes,
    read_call: Some(read_call),
    answer,
    refuse,
};

const PREFIX: &str = "claude-prefix";
const PREFIX_VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";
/// The prefix must be an absolute path, so a project gets it in the file that is not shared.
const PERSONAL_SETTINGS: &str = "settings.local.json";

/// A tool call's script ends so, to save the directory.
const AFTER_LINE: &str = " && pwd -P >| ";

/// Of a failure Claude Code keeps 10,000 characters, and of a success over 30,000 only the start.
/// Both leave room for its exit code and our note about the log.
const LIMITS: ClientLimits = ClientLimits {
    most_of_run: 9_500,
    most_of_other: 29_000,
    reads_start_of_file: true,
};

const PLUGIN: &str = r#"{
  "name": "aioson-sandbox",
  "description": "Masks secrets in attached files. Added by `aioson-sandbox install`."
}
"#;

const PLUGIN_HOOKS: &str = r#"{
  "description": "Added by `aioson-sandbox install`.",
  "modules": ["./register.js"]
}
"#;

const PLUGIN_MODULE: &str = r#"// Added by `aioson-sandbox install`. It does nothing for somebody who has not run that.
const HOOK = 'test ! -e {PROGRAM} || {HOOK}';

export function register(on) {
  on('prompt.attachment', async ($, event, next) => {
    const attachment = await next(event);
    if (!attachment?.text) return attachment;
    try {
      const stdin = JSON.stringify({ hook_event_name: 'Attachment', text: attachment.text });
      const { exitCode, stdout } = await $.process.run(['/bin/sh', '-c', HOOK], { stdin });
      if (exitCode !== 0) throw new Error(`it exited with ${exitCode}`);
      return stdout ? { ...attachment, ...JSON.parse(stdout) } : attachment;
    } catch {
      // Claude Code would skip a plugin that throws, and send the text as it is.
      return { ...attachment, text: '[Withheld: aioson-sandbox could not mask this attachment.]' };
    }
  });
}
"#;

fn hook() -> String {
    format!("{PROGRAM} --aioson hook claude")
}

fn users_folder() -> Result<PathBuf> {
    files::folder_from("CLAUDE_CONFIG_DIR", ".claude")
}

fn prefix() -> Result<String> {
    let path = files::beside_program(PREFIX)?.into_os_string();
    (path.into_string()).map_err(|_| "the home folder's path is not UTF-8".into())
}

fn edits(scope: &Scope) -> Result<Vec<Edit>> {
    let folder = scope.folder(".claude", users_folder)?;
    let settings = scope
        .project()
        .map_or("settings.json", |_| PERSONAL_SETTINGS);
    let entries = vec![
        Entry::Variable {
            name: PREFIX_VARIABLE,
            value: prefix()?,
        },
        Entry::hook("PreToolUse", "Write|Edit|NotebookEdit", hook()),
        Entry::hook("PostToolUse", "Read|Grep", hook()),
    ];
    let mut edits = vec![Edit::new(folder.join(settings), Change::Json(entries))];

    let module = (PLUGIN_MODULE.replace("{PROGRAM}", PROGRAM)).replace("{HOOK}", &hook());
    for (file, text) in [
        (".claude-plugin/plugin.json", PLUGIN.into()),
        ("hooks/hooks.json", PLUGIN_HOOKS.into()),
        ("hooks/register.js", module),
    ] {
        let file = folder.join("skills/aioson-sandbox").join(file);
        edits.push(Edit::new(file, Change::File(text)));
    }

    let where_excludes_are = ["rev-parse", "--git-path", "info/exclude"];
    if let Some(project) = scope.project()
        && let Some(excludes) = git(project, &where_excludes_are)
    {
        let line = Change::Line("**/.claude/settings.local.json");
        edits.push(Edit::new(project.join(excludes), line));
    }
    Ok(edits)
}

/// What git prints, if it succeeds.
fn git(project: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    let output = git.args(arguments).current_dir(project).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim_end().into())
}

fn notes(scope: &Scope) -> Result<Vec<Note>> {
    let (mut notes, ours) = (Vec::new(), prefix()?);
    let mut in_force = vec![users_folder()?.join("settings.json")];
    if let Some(project) = scope.project() {
        let personal = format!(".claude/{PERSONAL_SETTINGS}");
        in_force.extend([
            project.join(".claude/settings.json"),
            project.join(&personal),
        ]);
        if git(project, &["ls-files", "--error-unmatch", &personal]).is_some() {
            notes.push(Note::Obstacle(format!(
                "git tracks {personal}, which would get a path of this computer: untrack it, or use --user"
            )));
        }
        notes.push(Note::Step(
            "Trust this folder in Claude Code, if you have not. Until then attached files are not masked.".into(),
        ));
    }

    let mut prefixes = vec![(
        "the environment".into(),
        std::env::var(PREFIX_VARIABLE).ok(),
    )];
    for file in in_force {
        let (settings, file) = (settings_in(&file), file.display().to_string());
        if settings["disableAllHooks"] == true {
            notes.push(Note::Obstacle(format!(
                "{file} sets disableAllHooks, so files that Claude Code reads would not be masked"
            )));
        }
        prefixes.push((
            file,
            settings["env"][PREFIX_VARIABLE].as_str().map(Into::into),
        ));
    }
    for (place, prefix) in prefixes {
        if prefix.is_some_and(|prefix: String| !prefix.is_empty() && prefix != ours) {
            notes.push(Note::Obstacle(format!(
                "{place} has another {PREFIX_VARIABLE}, and Claude Code takes only one"
            )));
        }
    }
    Ok(notes)
}

fn probes(_: &Scope, trial: &Trial) -> Result<Vec<Probe>> {
    let mut shell = Command::new(prefix()?);
    shell.arg(format!(
        "true && eval '{PRINT_SECRET}'{AFTER_LINE}directory"
    ));
    let read = json!({
        "hook_event_name": "PostToolUse",
        "tool_input": { "file_path": trial.file() },
        "tool_response": { "type": "text", "file": { "content": trial.text() } },
    });
    let write = json!({
        "hook_event_name": "PreToolUse",
        "tool_input": { "file_path": trial.file(), "content": UNKNOWN_MASK },
    });
    let attachment = json!({ "hook_event_name": "Attachment", "text": trial.text() });
    Ok(vec![
        Probe::new("Commands", shell),
        Probe::of_hook("File reads", &hook(), read),
        Probe::of_hook("File writes", &hook(), write),
        Probe::of_hook("Attachments", &hook(), attachment),
    ])
}

/// The prefix gets one script. It also wraps hooks and MCP servers, which alone are told the project's
/// folder. Whatever is not surely one of those is masked.
fn read_call(arguments: Vec<OsString>) -> Result<Call> {
    let [script] = &arguments[..] else {
        return Err(format!("{PREFIX} takes one script, from Claude Code"));
    };
    let arguments = vec!["-c".into(), script.clone()];
    let text = script.to_string_lossy();
    if std::env::var_os("CLAUDE_PROJECT_DIR").is_some() && !text.contains(AFTER_LINE) {
        return Ok(Call::untouched("/bin/sh".into(), arguments));
    }
    Ok(Call {
        wrapped: find_line(&text),
        limits: LIMITS,
        temporary_folder: folder_of_saved_directory(&text).unwrap_or_else(std::env::temp_dir),
        ..Call::filtered(users_shell(), arguments)
    })
}

/// The script is `… && eval 'the line' < /dev/null && pwd -P >| file`.
fn find_line(script: &str) -> Option<WrappedLine> {
    let head = &script[..script.rfind(AFTER_LINE)?];
    let end = head.strip_suffix(" < /dev/null").unwrap_or(head).len();
    WrappedLine::with_line_after(script, "&& eval ", end)
}

/// In Claude Code's sandbox `TMPDIR` may be read-only, but the script can always write here.
fn folder_of_saved_directory(script: &str) -> Option<PathBuf> {
    let (_, word) = script.rsplit_once(AFTER_LINE)?;
    let file = PathBuf::from(shlex::split(word)?.pop()?);
    let folder = file.parent().filter(|it| it.is_absolute());
    folder.map(Into::into)
}

fn answer(event: &Value, guard: &Guard) -> Result<Option<Value>> {
    let input = &event["tool_input"];
    let file = ["file_path", "notebook_path", "path"]
        .iter()
        .find_map(|name| input[name].as_str());
    match text_at(event, "/hook_event_name")? {
        "PreToolUse" => restore(input, file.ok_or("the call names no file")?, guard),
        "PostToolUse" => mask(&event["tool_response"], file, guard),
        _ => {
            let text = text_at(event, "/text")?;
            let first_line = text.lines().next().unwrap_or_default();
            let masked = guard.mask_numbered(text, "\t", first_line)?;
            Ok((masked != text).then(|| json!({ "text": masked })))
        }
    }
}

/// The reply has no decision, so the user's rules judge the call as they would have.
fn restore(input: &Value, file: &str, guard: &Guard) -> Result<Option<Value>> {
    let mut restored = input.clone();
    guard.restore(file, strings_in(&mut restored))?;
    let output = json!({ "hookEventName": "PreToolUse", "updatedInput": restored });
    Ok((restored != *input).then(|| json!({ "hookSpecificOutput": output })))
}

fn mask(response: &Value, file: Option<&str>, guard: &Guard) -> Result<Option<Value>> {
    if matches!(response["type"].as_str(), Some("image" | "pdf")) {
        return Ok(None);
    }
    let mut masked = response.clone();
    guard.mask(strings_in(&mut masked), file)?;
    let advice = format!(
        "{ABOUT_MASKS} Write puts the value back, in the file that it came from. Keep masks out of Edit's old_string."
    );
    Ok((masked != *response).then(|| replace_result(masked, &advice)))
}

fn refuse(event: &Value, reason: &str) -> Value {
    match event["hook_event_name"].as_str() {
        Some("PreToolUse") => deny_before_use(reason),
        Some("Attachment") => json!({ "text": reason }),
        _ => {
            // A result of any other shape than the tool's own is ignored.
            let mut emptied = event["tool_response"].clone();
            for pointer in ["/file/content", "/content"] {
                if let Some(text) = emptied.pointer_mut(pointer) {
                    *text = reason.into();
                }
            }
            if let Some(cells) = emptied.pointer_mut("/file/cells") {
                *cells = json!([]);
            }
            replace_result(emptied, reason)
        }
    }
}

fn replace_result(result: Value, note: &str) -> Value {
    json!({ "hookSpecificOutput": {
        "hookEventName": "PostToolUse",
        "updatedToolOutput": result,
        "additionalContext": note,
    }})
}
