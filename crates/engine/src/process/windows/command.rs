//! Finds the program and writes its command line.

use std::os::windows::process::CommandExt;
use std::path::{Component, Path, PathBuf, Prefix};

use crate::error::Error;
use crate::process::launch::{Invocation, Launch};
use crate::spec::{Command, DEFAULT_SHELL, ShellFamily};

/// In UTF-16 units, less room for the shell's own name and flags.
const LONGEST_LINE: usize = 32_767 - 300;
const LONGEST_CMD_LINE: usize = 8191 - 64;
/// What can be started, in the order in which `cmd.exe` tries them.
const EXTENSIONS: [&str; 4] = ["com", "exe", "bat", "cmd"];
const BATCH_EXTENSIONS: [&str; 2] = ["bat", "cmd"];
/// What std adds to each `%` in a batch file's argument, so that cmd does not expand it.
const PERCENT_ESCAPE: usize = "%%cd:~,".len();
/// Git Bash splits its command line by rules of its own: it halves `\\`, and cuts an argument at 8,186
/// characters. So the line comes in a variable.
const LINE_VARIABLE: &str = "AIOSON_COMMAND";
const RUN_LINE_VARIABLE: &str =
    r#"__aioson_command=$AIOSON_COMMAND; unset AIOSON_COMMAND; eval "$__aioson_command""#;

pub fn prepare(launch: &Launch) -> Result<std::process::Command, Error> {
    match &launch.invocation {
        Invocation::Line { line, shell } => in_shell(line, *shell, launch),
        Invocation::Wrapped { line, shell } => in_shell(line, shell.as_deref(), launch),
        Invocation::Words(words) => {
            let words: Vec<_> = words
                .iter()
                .map(|word| word.to_string_lossy().into_owned())
                .collect();
            without_shell(&words, launch)
        }
    }
}

/// The program in its directory and with its variables, but with no arguments yet.
fn bare_command(program: &Path, launch: &Launch) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    command.current_dir(launch.cwd).env_clear();
    // Much of Windows, sockets and random numbers included, fails in a process that lacks this one.
    command.envs(
        launch
            .variable("SystemRoot")
            .map(|root| ("SystemRoot", root)),
    );
    command.envs(launch.env.iter().map(|(name, value)| (name, value)));
    command
}

fn in_shell(
    line: &str,
    shell: Option<&str>,
    launch: &Launch,
) -> Result<std::process::Command, Error> {
    let comspec = launch
        .variable("ComSpec")
        .unwrap_or_else(|| DEFAULT_SHELL.into());
    let shell = shell.unwrap_or(&comspec);
    let family = ShellFamily::of(Some(shell));
    let program = find(shell, launch)?;
    let mut command = bare_command(&program, launch);
    command.args(family.flags());
    match family {
        ShellFamily::Cmd => {
            command.current_dir(on_a_drive(launch.cwd)?);
            // With `/s`, cmd takes off the outer quotes and reads the rest as it was typed.
            command.raw_arg(format!("\"{}\"", only_line(line)?));
        }
        ShellFamily::Posix | ShellFamily::Bash | ShellFamily::Zsh if !starts_wsl(&program) => {
            command.arg(RUN_LINE_VARIABLE).env(LINE_VARIABLE, line);
        }
        _ => {
            command.arg(family.script_for(line));
        }
    }
    Ok(command)
}

/// cmd would drop any other lines, and report the first one's success.
fn only_line(text: &str) -> Result<&str, Error> {
    let line = text.trim_matches(['\r', '\n']);
    if line.trim_end().contains('\n') {
        return Err(Error::NotStarted(
            "cmd.exe runs only one line: join the lines with &&, or name another shell".into(),
        ));
    }
    Ok(line)
}

/// The directory as `C:\folder`. Given any other form, cmd would run the command in `C:\Windows`.
fn on_a_drive(cwd: &Path) -> Result<PathBuf, Error> {
    let mut components = cwd.components();
    if let Some(Component::Prefix(prefix)) = components.next()
        && let Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) = prefix.kind()
    {
        let drive = PathBuf::from(format!("{}:", char::from(letter)));
        return Ok(drive.join(components.collect::<PathBuf>()));
    }
    Err(Error::NotStarted(format!(
        "cmd.exe and batch files cannot run in the network directory {}: map it to a drive letter, or name another shell",
        cwd.display()
    )))
}

/// The `bash.exe` that Windows itself provides, which passes no variable on to Linux.
fn starts_wsl(shell: &Path) -> bool {
    let folder = shell.parent().and_then(Path::file_name).unwrap_or_default();
    ["System32", "Sysnative", "WindowsApps"]
        .iter()
        .any(|name| folder.eq_ignore_ascii_case(name))
}

fn without_shell(words: &[String], launch: &Launch) -> Result<std::process::Command, Error> {
    let program = find(words.first().map_or("", String::as_str), launch)?;
    let args = words.get(1..).unwrap_or_default();
    let mut command = bare_command(&program, launch);
    if has_extension(&program, &BATCH_EXTENSIONS) {
        check_batch_arguments(&program, args)?;
        command.current_dir(on_a_drive(launch.cwd)?);
    }
    // For a batch file, std escapes these by cmd's rules.
    command.args(args);
    Ok(command)
}

/// A batch file's arguments pass through `cmd.exe`, and so have its limits.
fn check_batch_arguments(program: &Path, args: &[String]) -> Result<(), Error> {
    if let Some(index) = args.iter().position(|arg| arg.contains(['\r', '\n'])) {
        return Err(Error::NotStarted(format!(
            "command[{}] has a line break, which cannot be passed to the batch file {}",
            index + 1,
            program.display()
        )));
    }
    // Here nearly any punctuation earns a word its quotes.
    let escaped = |arg: &String| quoted_length(arg) + 2 + arg.matches('%').count() * PERCENT_ESCAPE;
    within(
        LONGEST_CMD_LINE,
        program.as_os_str().len() + args.iter().map(escaped).sum::<usize>(),
    )
}

impl Launch<'_> {
    /// The command's value of a variable, or else the host's.
    pub fn variable(&self, wanted: &str) -> Option<String> {
        let own = self
            .env
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        own.map(|(_, value)| value.to_string_lossy().into_owned())
            .or_else(|| std::env::var(wanted).ok())
    }
}

/// A bare name is looked for on `PATH` alone: a file in the working directory must not pass for `git`.
fn find(program: &str, launch: &Launch) -> Result<PathBuf, Error> {
    let folders: Vec<PathBuf> = if program.contains(['/', '\\']) {
        vec![launch.cwd.to_owned()]
    } else {
        std::env::split_paths(&launch.variable("PATH").unwrap_or_default())
            .filter(|folder| folder.is_absolute())
            .collect()
    };
    let names = if has_extension(Path::new(program), &EXTENSIONS) {
        vec![program.to_owned()]
    } else {
        EXTENSIONS
            .iter()
            .map(|extension| format!("{program}.{extension}"))
            .collect()
    };
    let mut paths = folders
        .iter()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)));
    // Not `is_file`, which fails on the aliases that the Store installs programs under.
    let found = paths.find(|path| {
        path.symlink_metadata()
            .is_ok_and(|metadata| !metadata.is_dir())
    });
    found
        .and_then(|path| std::path::absolute(path).ok())
        .ok_or_else(|| {
            Error::Program(
                aioson_protocol::faults::ProgramFault::NotFound,
                format!("program not found: {program}"),
            )
        })
}

fn has_extension(program: &Path, extensions: &[&str]) -> bool {
    let extension = program.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Refuses a command that Windows or `cmd.exe` would.
pub fn check_length(command: &Command, shell: Option<&str>) -> Result<(), Error> {
    match command {
        Command::Line(line) if ShellFamily::of(shell) == ShellFamily::Cmd => {
            within(LONGEST_CMD_LINE, line.encode_utf16().count())
        }
        Command::Line(line) => within(LONGEST_LINE, quoted_length(line)),
        Command::Words(words) => within(
            LONGEST_LINE,
            words.iter().map(|word| quoted_length(word)).sum(),
        ),
    }
}

/// The room that a word takes on a command line: a space, its escaped text, and quotes if it has blanks.
fn quoted_length(word: &str) -> usize {
    let quotes = if word.is_empty() || word.contains([' ', '\t']) {
        2
    } else {
        0
    };
    // A quote gains a backslash, and the backslashes before it are doubled.
    let backslashes = |piece: &str| piece.len() - piece.trim_end_matches('\\').len();
    let escapes = word.matches('"').count() + word.split('"').map(backslashes).sum::<usize>();
    1 + quotes + word.encode_utf16().count() + escapes
}

fn within(limit: usize, length: usize) -> Result<(), Error> {
    if length > limit {
        Err(Error::too_long("command", length, limit, "characters"))
    } else {
        Ok(())
    }
}
