//! Asks the policy whether a command may run.

use std::path::{Path, PathBuf};

use aioson_policy::{Policy, Refusal, Syntax};

use crate::error::Error;
use crate::spec::{Command, ShellFamily};
use crate::workers;

/// Why `command` must not run, if it must not. It is read on a thread of its own, where its length
/// cannot hurt other runs. Dropping the future ends that thread's work.
pub async fn refusal(
    policy: &Policy,
    command: &Command,
    shell: Option<&str>,
) -> Result<Option<Refusal>, Error> {
    let (policy, command, syntax) = (policy.clone(), command.clone(), syntax_of(shell));
    let (sender, verdict) = tokio::sync::oneshot::channel();
    workers::start(move |_| {
        let command = match &command {
            Command::Line(line) => aioson_policy::Command::Line(line, syntax),
            Command::Words(words) => aioson_policy::Command::Words(words),
        };
        if let Ok(refusal) = policy.refusal(command, &|| sender.is_closed()) {
            // Nobody may be waiting any more.
            let _ = sender.send(refusal);
        }
    })?;
    verdict.await.map_err(|_| Error::Panicked)
}

fn syntax_of(shell: Option<&str>) -> Syntax {
    match ShellFamily::of(shell) {
        ShellFamily::Bash => Syntax::Bash,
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
