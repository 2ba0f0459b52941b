//! Finds the program and writes its command line.

use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::options::Command;
use crate::process::{Launch, ShellFamily};

/// In UTF-16 units, less room for the shell's own name and flags.
const LONGEST_LINE: usize = 32_767 - 300;
const LONGEST_CMD_LINE: usize = 8191 - 64;
/// What can be started, in the order in which `cmd.exe` tries them.
const EXTENSIONS: [&str; 4] = ["com", "exe", "bat", "cmd"];

pub fn prepare(launch: &Launch) -> Result<std::process::Command, Error> {
    let mut command = match launch.command {
        Command::Line(line) => {
            let comspec = variable(launch, "ComSpec").unwrap_or_else(|| "cmd.exe".into());
            let shell = launch.shell.unwrap_or(&comspec);
            let mut command = std::process::Command::new(find(shell, launch)?);
            let family = ShellFamily::of(Some(shell));
            command.args(family.flags());
            // With `/s`, cmd takes off the outer quotes and reads the rest as it was typed.
            if family == ShellFamily::Cmd {
                command.raw_arg(format!("\"{line}\""))
            } else {
                command.arg(line)
            };
            command
        }
        Command::Words(words) => {
            let mut command =
                std::process::Command::new(find(words.first().map_or("", String::as_str), launch)?);
            // For a batch file, std escapes these by cmd's rules, and refuses what it cannot keep as text.
            command.args(words.iter().skip(1));
            command
        }
    };
    command.current_dir(launch.cwd).env_clear();
    // Much of Windows, sockets and random numbers included, fails in a process that lacks this one.
    command.envs(variable(launch, "SystemRoot").map(|root| ("SystemRoot", root)));
    command.envs(launch.env.iter().map(|(name, value)| (name, value)));
    Ok(command)
}

/// The command's value of a variable, or else the host's.
fn variable(launch: &Launch, wanted: &str) -> Option<String> {
    let own = launch.env.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    own.map(|(_, value)| value.clone()).or_else(|| std::env::var(wanted).ok())
}

/// A bare name is looked for on `PATH` alone: a file in the working directory must not pass for `git`.
fn find(program: &str, launch: &Launch) -> Result<PathBuf, Error> {
    let folders: Vec<PathBuf> = if program.contains(['/', '\\']) {
        vec![launch.cwd.to_owned()]
    } else {
        std::env::split_paths(&variable(launch, "PATH").unwrap_or_default())
            .filter(|folder| folder.is_absolute())
            .collect()
    };
    let extension = Path::new(program).extension().unwrap_or_default();
    let names = if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        vec![program.to_owned()]
    } else {
        EXTENSIONS.iter().map(|extension| format!("{program}.{extension}")).collect()
    };
    let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    // Not `is_file`, which fails on the aliases that the Store installs programs under.
    let found = paths.find(|path| path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()));
    found
        .and_then(|path| std::path::absolute(path).ok())
        .ok_or_else(|| Error::NotStarted(format!("program not found: {program}")))
}

/// Refuses a command that Windows or `cmd.exe` would.
pub fn check_length(command: &Command, shell: Option<&str>) -> Result<(), Error> {
    let is_for_cmd = matches!(command, Command::Line(_)) && ShellFamily::of(shell) == ShellFamily::Cmd;
    let limit = if is_for_cmd { LONGEST_CMD_LINE } else { LONGEST_LINE };
    let length = command.text().encode_utf16().count();
    if length > limit { Err(Error::too_long("command", length, limit, "characters")) } else { Ok(()) }
}
