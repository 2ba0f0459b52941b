//! Asks the policy whether a command may run.

use aioson_policy::{PARSER_STACK, Policy, Syntax};

use crate::error::Error;
use crate::spec::{Command, ShellFamily};

/// Why `command` must not run, if it must not. It is read on a thread of its own, where neither its
/// depth nor its length can hurt other runs.
pub async fn refusal(
    policy: &Policy,
    command: &Command,
    shell: Option<&str>,
) -> Result<Option<String>, Error> {
    let syntax = match (command, ShellFamily::of(shell)) {
        (Command::Words(_), _) => Syntax::Words,
        (_, ShellFamily::Posix) => Syntax::Posix,
        (_, ShellFamily::Bash) => Syntax::Bash,
        _ => Syntax::Unknown,
    };
    let (policy, command) = (policy.clone(), command.text());
    let (sender, verdict) = tokio::sync::oneshot::channel();
    std::thread::Builder::new()
        .stack_size(PARSER_STACK)
        .spawn(move || sender.send(policy.refusal(&command, syntax)))
        .map_err(Error::cannot("start a thread"))?;
    verdict.await.map_err(|_| Error::Panicked)
}
