//! Asks the policy whether a command may run.

use std::path::{Path, PathBuf};

use aioson_policy::{Cancelled, Policy, Refusal, Syntax};
use aioson_summary::{Program, shorten};

use crate::error::Error;
use crate::secrets::{CallSecrets, Secrets};
use crate::session::Session;
use crate::spec::{Command, Fact, LONGEST_MESSAGE, Request, ShellFamily};
use crate::workers;

/// The refusal of the request's policy, if there is one, redacted as the command's output would be.
pub fn verdict(request: &Request, session: Option<&Session>) -> Result<Option<Fact>, Error> {
    let Request {
        command, options, ..
    } = request;
    let checked = (options.policy.as_ref())
        .map(|policy| check(policy, command, options.shell.as_deref(), &|| false));
    let Some(Ok(Some(refusal))) = checked else {
        return Ok(None);
    };
    let secrets = match session {
        Some(session) => session.secrets_around(&command.text()),
        None => CallSecrets::here(Secrets::new(options.redact.clone())?, &request.host_env)?,
    };
    secrets.store().add_variables(request.variables());
    let reason = secrets.rules().redact(&refusal.reason);
    Ok(Some(Fact::Refused {
        list: refusal.kind,
        reason: shorten(&reason, LONGEST_MESSAGE).to_owned(),
    }))
}

/// Why `command` must not run, if it must not. It can take a while, and asks `is_cancelled` often.
fn check(
    policy: &Policy,
    command: &Command,
    shell: Option<&str>,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Option<Refusal>, Cancelled> {
    let command = match command {
        Command::Line(line) => aioson_policy::Command::Line(line, syntax_of(shell)),
        Command::Words(words) => aioson_policy::Command::Words(words),
    };
    policy.refusal(command, is_cancelled)
}

/// As [`check`], on a thread of its own, so that the job still hears an order to stop. Dropping the
/// future ends that thread's work.
pub(crate) async fn refusal(
    policy: &Policy,
    command: &Command,
    shell: Option<&str>,
) -> Result<Option<Refusal>, Error> {
    let (policy, command, shell) = (policy.clone(), command.clone(), shell.map(str::to_owned));
    let (sender, verdict) = tokio::sync::oneshot::channel();
    workers::start(move |_| {
        if let Ok(refusal) = check(&policy, &command, shell.as_deref(), &|| sender.is_closed()) {
            // Nobody may be waiting any more.
            let _ = sender.send(refusal);
        }
    })?;
    verdict.await.map_err(|_| Error::Panicked)
}

/// The programs whose output `command` shows, by pipeline.
pub(crate) fn printers(command: &Command) -> Vec<Vec<Program>> {
    aioson_policy::printers(match command {
        Command::Line(line) => aioson_policy::Command::Line(line, Syntax::Bash),
        Command::Words(words) => aioson_policy::Command::Words(words),
    })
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
