//! Codex. It has no setting for its shell, so `BASH_ENV` names a script that hands each command to the
//! stand-in. It reads files with commands. A hook keeps masks out of its patches.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item};

use super::client::{Client, Note, Scope};
use super::json::{deny_before_use, strings_in};
use crate::error::Result;
use crate::files::{self, PROGRAM};
use crate::guard::Guard;
use crate::settings::{Change, Edit, json, toml};
use crate::stand_in::{Call, INSIDE, WrappedLine, users_shell};
use crate::trial::{PRINT_SECRET, Probe, Trial, UNKNOWN_MASK};

pub const CLIENT: Client = Client {
    name: "codex",
    title: "Codex",
    tested_version: "0.177.4",
    not_covered: &[
        "Results of MCP tools and of the web, images, and what you type.",
        "A call in which the model chooses both another shell, such as /bin/sh, and no login.",
        "A patch that holds a mask is refused. A command gets the value back.",
    ],
    edits,
    links: &["codex-shell"],
    notes,
    probes,
    read_call: Some(read_call),
    answer,
    refuse: |_, reason| deny_before_use(reason),
};

/// Bash expands the `~`, and says nothing to a teammate who has no such file.
const BASH_ENV: &str = "~/.local/share/aioson-sandbox/codex.sh";

/// Codex never gives a command a file as its output, so a shell that has one is not Codex's own.
const SCRIPT: &str = r#"# Added by `aioson-sandbox install`. It hands a command of Codex's to the stand-in.
if [ -z "${AIOSON_SHELL-}" ] && [ ! -f /dev/stdout ]; then
  if [ -n "${ZSH_VERSION-}" ] && [ -n "${ZSH_EXECUTION_STRING-}" ]; then
    [[ -o login ]] && set -- -lc || set -- -c
    exec ~/.local/share/aioson-sandbox/codex-shell "${ZSH_ARGZERO:-zsh}" "$1" "$ZSH_EXECUTION_STRING"
  elif [ -n "${BASH_EXECUTION_STRING-}" ]; then
    shopt -q login_shell && set -- -lc "$@" || set -- -c "$@"
    exec ~/.local/share/aioson-sandbox/codex-shell "$BASH" "$1" "$BASH_EXECUTION_STRING" "$0" "${@:2}"
  fi
fi
"#;

/// Zsh has no such variable of its own.
const FOR_ZSH: &str = r#"[[ ${BASH_ENV-} != */aioson-sandbox/codex.sh ]] || . ~/.local/share/aioson-sandbox/codex.sh"#;

const POLICY: &str = "shell_environment_policy";

fn hook() -> String {
    format!("test ! -e {PROGRAM} || {PROGRAM} --aioson hook codex")
}

fn users_folder() -> Result<PathBuf> {
    files::folder_from("CODEX_HOME", ".codex")
}

fn login_shell() -> String {
    let shell = PathBuf::from(std::env::var_os("SHELL").unwrap_or_else(|| "bash".into()));
    (shell.file_name().unwrap_or_default().to_string_lossy()).into_owned()
}

fn edits(scope: &Scope) -> Result<Vec<Edit>> {
    let folder = scope.folder(".codex", users_folder)?;
    let set = |key, value: &str| toml::Entry {
        tables: &[POLICY, "set"],
        key,
        value: value.into(),
    };
    // The second is for a Codex that another agent's command has started.
    let variables = vec![set("BASH_ENV", BASH_ENV), set(INSIDE, "")];
    let hook = json::Entry::hook("PreToolUse", "apply_patch|Bash", hook());
    let zshenv = files::folder_from("ZDOTDIR", "")?.join(".zshenv");
    Ok(vec![
        Edit::new(folder.join("config.toml"), Change::Toml(variables)),
        Edit::new(folder.join("hooks.json"), Change::Json(vec![hook])),
        Edit::new(
            files::beside_program("codex.sh")?,
            Change::File(SCRIPT.into()),
        ),
        Edit::new(zshenv, Change::Line(FOR_ZSH)).only_if(login_shell() == "zsh"),
    ])
}

fn notes(scope: &Scope) -> Result<Vec<Note>> {
    let folder = scope.folder(".codex", users_folder)?;
    let users = config_in(&users_folder()?);
    let mut notes = Vec::new();
    for config in [&users, &config_in(&folder)] {
        let only = at(config, &[POLICY, "include_only"]).and_then(Item::as_array);
        let lets_through = |name| matches!(name, Some("BASH_ENV" | "*"));
        if only.is_some_and(|it| !it.is_empty() && !it.iter().any(|it| lets_through(it.as_str()))) {
            let cause = format!("Codex's {POLICY}.include_only lacks BASH_ENV: add it");
            notes.push(Note::Obstacle(cause));
        }
        let theirs = at(config, &[POLICY, "set", "BASH_ENV"]).and_then(Item::as_str);
        if theirs.is_some_and(|it| it != BASH_ENV) {
            let cause = "Codex's settings have another BASH_ENV, and bash takes only one";
            notes.push(Note::Obstacle(cause.into()));
        }
    }
    if !matches!(&*login_shell(), "bash" | "zsh") {
        notes.push(Note::Step(format!(
            "Check with `echo ${INSIDE}` in Codex, which must print 1: commands are masked only if it runs them in bash or zsh."
        )));
    }
    let is_trusted = |folder: &Path| {
        let level = at(
            &users,
            &["projects", &folder.to_string_lossy(), "trust_level"],
        );
        level.and_then(Item::as_str) == Some("trusted")
    };
    if scope
        .project()
        .is_some_and(|it| !it.ancestors().any(is_trusted))
    {
        let step = "Trust this folder in Codex. Until then it ignores these settings, and NOTHING is masked.";
        notes.push(Note::Step(step.into()));
    }
    let ours = format!("{}:pre_tool_use:", folder.join("hooks.json").display());
    let reviewed = at(&users, &["hooks", "state"]).and_then(Item::as_table_like);
    if !reviewed.is_some_and(|hooks| hooks.iter().any(|(key, _)| key.starts_with(&ours))) {
        let step = "Trust the hook, with /hooks in Codex. Until then a patch can write a mask into a file.";
        notes.push(Note::Step(step.into()));
    }
    Ok(notes)
}

fn config_in(folder: &Path) -> DocumentMut {
    let text = files::read(&folder.join("config.toml")).ok().flatten();
    toml::parse(&text.unwrap_or_default()).unwrap_or_default()
}

fn at<'a>(config: &'a DocumentMut, path: &[&str]) -> Option<&'a Item> {
    (path.iter()).try_fold(config.as_item(), |item, name| item.get(name))
}

fn probes(_: &Scope, _: &Trial) -> Result<Vec<Probe>> {
    let mut shell = Command::new(users_shell());
    shell.args(["-c", PRINT_SECRET]).env("BASH_ENV", BASH_ENV);
    let patch = json!({ "tool_input": { "command": format!("{PATCH}\n+{UNKNOWN_MASK}") } });
    Ok(vec![
        Probe::new("Commands", shell),
        Probe::of_hook("Patches", &hook(), patch),
    ])
}

/// [`SCRIPT`] passes the shell, and then its arguments.
fn read_call(arguments: Vec<OsString>) -> Result<Call> {
    let [shell, _, script, ..] = &arguments[..] else {
        return Err("codex-shell takes a shell and its arguments".into());
    };
    Ok(Call {
        wrapped: find_line(&script.to_string_lossy()),
        ..Call::filtered(shell.clone(), arguments[1..].to_vec())
    })
}

/// A script that restores the user's login shell ends in `exec '/bin/bash' -c 'the line'`.
fn find_line(script: &str) -> Option<WrappedLine> {
    let is_codexs = script.starts_with("__CODEX_") || script.starts_with("if . '");
    WrappedLine::with_line_after(script, "' -c ", script.len()).filter(|_| is_codexs)
}

const PATCH: &str = "*** Begin Patch";

/// Codex applies a patch by itself, even one in a command. It would take changed arguments only with
/// our approval of the call, which is not ours to give.
fn answer(event: &Value, guard: &Guard) -> Result<Option<Value>> {
    let mut input = event["tool_input"].clone();
    for command in strings_in(&mut input)
        .iter()
        .filter(|it| it.contains(PATCH))
    {
        let headers = ["*** Update File: ", "*** Add File: "];
        let files = (command.lines())
            .filter_map(|line| headers.iter().find_map(|it| line.strip_prefix(it)));
        let advice = "Keep that line out of the patch, or write the file with a here-document, where a mask gets its value back.";
        guard.forbid_masks(command, files, advice)?;
    }
    Ok(None)
}
