//! Has a session's shell leave its last directory in a file. No variables come back on Windows.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::line::Line;
use super::state::{Definitions, ShellState};
use super::{cmd, powershell};
pub use crate::process::check_length;
use crate::process::{Invocation, Launch};
use crate::spec::ShellFamily;
use crate::unique::unique_name;

const FILE_VARIABLE: &str = "AIOSON_DIRECTORY_FILE";
/// `pwd -W` gives Git Bash's directory as Windows writes it.
const BASH_TRAP: &str = r#"trap '{ pwd -W >"$AIOSON_DIRECTORY_FILE" || :; } 2>/dev/null' EXIT"#;

/// Dropping it removes the file.
pub struct Wrapper {
    file: PathBuf,
    family: ShellFamily,
}

impl Wrapper {
    /// Rewrites `launch` to run its line in the shell at `path`, and to tell. `None` if it will not tell.
    pub fn wrap(
        launch: &mut Launch,
        path: PathBuf,
        _: &Line,
        _: &Definitions,
        private_variables: &[(String, Vec<u8>)],
    ) -> io::Result<Option<Self>> {
        let Invocation::Line { line, shell } = launch.invocation else {
            return Ok(None);
        };
        // Without a name, the shell is whichever `ComSpec` names.
        let shell = shell.map(|_| path.to_string_lossy().into_owned());
        let comspec = launch.variable("ComSpec");
        let family = ShellFamily::of(shell.as_deref().or(comspec.as_deref()));
        let file = env::temp_dir().join(format!("aioson-sandbox-{}.cwd", unique_name()?));
        let line = match family {
            ShellFamily::Cmd => cmd::telling_after_moves(line, &cmd_tell(launch, &file)),
            ShellFamily::PowerShell => {
                let command = family.script_for(line);
                launch.env.push(("AIOSON_COMMAND".into(), command.into()));
                powershell::compose()
            }
            ShellFamily::Posix | ShellFamily::Bash => {
                // They come in the environment, since other programs can read a command line.
                let mut unexport = String::new();
                for (name, value) in private_variables {
                    let value = String::from_utf8_lossy(value).into_owned();
                    launch.env.push((name.into(), value.into()));
                    unexport += &format!("export -n {name}; ");
                }
                format!(
                    "{unexport}{BASH_TRAP}; eval '{}'",
                    line.replace('\'', r"'\''")
                )
            }
            ShellFamily::Zsh | ShellFamily::Other => line.to_owned(),
        };
        launch.invocation = Invocation::Wrapped { line, shell };
        launch.env.push((FILE_VARIABLE.into(), file.clone().into()));
        Ok(Some(Self { file, family }))
    }

    /// A file needs no tending. It never resolves.
    pub async fn attend(&self, _hear: impl Fn()) {
        std::future::pending().await
    }

    /// No variables are reported.
    pub fn hear(&self) -> Vec<(OsString, OsString)> {
        Vec::new()
    }

    /// For a shell that has exited: the last directory that it reported. cmd reports only when it
    /// moves, and the empty path stands for no move.
    pub fn take_last_state(&self) -> Option<ShellState> {
        let bytes = fs::read(&self.file).unwrap_or_default();
        let text = if self.family == ShellFamily::Cmd {
            let pairs = bytes.as_chunks().0.iter();
            let units: Vec<u16> = pairs.map(|&pair| u16::from_le_bytes(pair)).collect();
            String::from_utf16(&units).ok()?
        } else {
            String::from_utf8(bytes).ok()?
        };
        // Git Bash writes forward slashes.
        let cwd = text.trim_end_matches(['\r', '\n']).replace('/', r"\");
        Some(ShellState {
            cwd: cwd.into(),
            ..ShellState::default()
        })
    }
}

impl Drop for Wrapper {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.file);
    }
}

/// A second cmd writes UTF-16, where the first would lose the letters that its code page lacks.
fn cmd_tell(launch: &Launch, file: &Path) -> String {
    let windows = launch.variable("SystemRoot").unwrap_or_default();
    let file = file.display();
    format!(r#""{windows}\System32\cmd.exe" /d /u /c cd>"{file}""#)
}
