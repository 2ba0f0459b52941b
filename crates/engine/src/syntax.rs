//! Which syntax a shell reads, for the policy and for masks.

use std::path::{Path, PathBuf};

use aioson_policy::Syntax;

use crate::spec::{Command, ShellFamily};

pub fn as_read_by<'a>(command: &'a Command, shell: Option<&str>) -> aioson_policy::Command<'a> {
    match command {
        Command::Line(line) => aioson_policy::Command::Line(line, syntax_of(shell)),
        Command::Words(words) => aioson_policy::Command::Words(words),
    }
}

pub fn syntax_of(shell: Option<&str>) -> Syntax {
    match ShellFamily::of(shell) {
        ShellFamily::Bash => Syntax::Bash,
        ShellFamily::Zsh => Syntax::Zsh,
        ShellFamily::Posix if is_dash(Path::new(shell.unwrap_or("/bin/sh"))) => Syntax::Dash,
        ShellFamily::Posix => Syntax::Posix,
        _ => Syntax::Unknown,
    }
}

/// `sh` is a link to dash on Debian, to BusyBox on Alpine, and to bash on Fedora.
fn is_dash(shell: &Path) -> bool {
    let target = shell.is_absolute().then(|| shell.canonicalize().ok());
    let file = target.flatten().unwrap_or_else(|| PathBuf::from(shell));
    file.file_name()
        .is_some_and(|name| name == "dash" || name == "ash" || name == "busybox")
}
