//! OpenCode. One plugin makes the stand-in its shell, and passes its tools' calls and results to the hook.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::client::{Client, Scope};
use super::json::{strings_in, text_at};
use crate::error::Result;
use crate::files::{self, PROGRAM};
use crate::guard::Guard;
use crate::settings::{Change, Edit};
use crate::stand_in::{INSIDE, REAL_SHELL};
use crate::trial::{PRINT_SECRET, Probe, Trial, UNKNOWN_MASK};

pub const CLIENT: Client = Client {
    name: "opencode",
    title: "OpenCode",
    tested_version: "1.19.5",
    not_covered: &[
        "OpenCode 2, which does not load the plugin.",
        "@file in a prompt, results of MCP tools and of the web, images, and what you type.",
        "A write or an edit that holds a mask is refused. A command gets the value back.",
    ],
    edits,
    links: &["bash", "zsh"],
    notes: |_| Ok(Vec::new()),
    probes,
    read_call: None,
    answer,
    refuse: |_, reason| json!({ "refusal": reason }),
};

const PLUGIN: &str = r#"// Added by `aioson-sandbox install`. It does nothing for somebody who has not run that.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';

const program = join(homedir(), '{PROGRAM}');

/** Throws the reason if the call is refused, or if the hook fails. */
function ask(event) {
  const options = { input: JSON.stringify(event), encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { status, stdout } = spawnSync(program, ['--aioson', 'hook', 'opencode'], options);
  if (status !== 0) throw new Error('aioson-sandbox failed: run aioson-sandbox doctor');
  const answer = JSON.parse(stdout || '{}');
  if (answer.refusal) throw new Error(answer.refusal);
  return answer;
}

export const AiosonSandbox = async ({ directory: cwd }) => {
  if (!existsSync(program)) return {};
  // Another agent's command may have started this OpenCode.
  delete process.env.{INSIDE};
  return {
    async config(config) {
      if (config.shell?.startsWith(dirname(program))) return;
      // The user's choice of shell may be a sandbox of its own, so it still runs each command.
      if (config.shell) process.env.{REAL_SHELL} = config.shell;
      const isZsh = basename(config.shell ?? process.env.SHELL ?? '') === 'zsh';
      config.shell = join(dirname(program), isZsh ? 'zsh' : 'bash');
    },
    async 'tool.execute.before'({ tool }, { args }) {
      if (/^(write|edit|multiedit|patch|apply_patch)$/.test(tool)) ask({ cwd, args });
    },
    // A command's output is masked again, in case another plugin has changed the shell.
    async 'tool.execute.after'({ tool, args }, result) {
      if (!/^(bash|read|grep)$/.test(tool)) return;
      result.output = ask({ cwd, args, output: result.output }).output ?? result.output;
    },
  };
};
"#;

fn users_folder() -> Result<PathBuf> {
    Ok(files::folder_from("XDG_CONFIG_HOME", ".config")?.join("opencode"))
}

fn plugin_file(scope: &Scope) -> Result<PathBuf> {
    let folder = scope.folder(".opencode", users_folder)?;
    Ok(folder.join("plugins/aioson-sandbox.js"))
}

fn edits(scope: &Scope) -> Result<Vec<Edit>> {
    let in_home = PROGRAM.trim_start_matches("~/");
    let plugin = (PLUGIN.replace("{PROGRAM}", in_home)).replace("{INSIDE}", INSIDE);
    let plugin = plugin.replace("{REAL_SHELL}", REAL_SHELL);
    Ok(vec![Edit::new(plugin_file(scope)?, Change::File(plugin))])
}

/// Node takes OpenCode's place, and calls the plugin as it is on disk.
fn probes(scope: &Scope, trial: &Trial) -> Result<Vec<Probe>> {
    let plugin = files::read(&plugin_file(scope)?)?.unwrap_or_default();
    let probe = |what, steps: String| {
        let mut node = Command::new("node");
        node.arg("--input-type=module");
        let load = "const hooks = await AiosonSandbox({ directory: process.cwd() });";
        Probe {
            input: format!("{plugin}\n{load}\n{steps}"),
            ..Probe::new(what, node)
        }
    };
    let text = json!(trial.text());
    let command = format!(
        "const config = {{}}; await hooks.config(config);
         spawnSync(config.shell, ['-c', '{PRINT_SECRET}'], {{ stdio: 'inherit' }});"
    );
    let read = format!(
        "const result = {{ output: {text} }};
         await hooks['tool.execute.after']({{ tool: 'read', args: {{}} }}, result);
         console.log(result.output);"
    );
    let write = format!(
        "await hooks['tool.execute.before']({{ tool: 'write' }}, {{ args: {{ content: '{UNKNOWN_MASK}' }} }})
           .catch((error) => console.log(error.message));"
    );
    Ok(vec![
        probe("Commands", command),
        probe("File reads", read),
        probe("File writes", write),
    ])
}

fn answer(event: &Value, guard: &Guard) -> Result<Option<Value>> {
    let file = event["args"]["filePath"].as_str();
    if event.get("output").is_some() {
        let output = text_at(event, "/output")?;
        let masked = guard.mask_numbered(output, ": ", &event["args"].to_string())?;
        return Ok((masked != output).then(|| json!({ "output": masked })));
    }
    // OpenCode sends changed arguments back to the model, so no value may be put into them.
    let advice = "Edit only the text around it, or write the file with a here-document in bash, where a mask gets its value back.";
    for text in strings_in(&mut event["args"].clone()) {
        guard.forbid_masks(text, file, advice)?;
    }
    Ok(None)
}
