//! Asks the policy whether a command may run.

use std::sync::Arc;

use aioson_policy::{Policy, Refusal, Syntax};
use aioson_summary::{Program, shorten};

use crate::error::Error;
use crate::masks::{self, Restored};
use crate::secrets::{CallSecrets, Secrets};
use crate::session::Session;
use crate::spec::{Command, Fact, LONGEST_MESSAGE, Request};
use crate::syntax::as_read_by;
use crate::workers;

pub(crate) enum Admission {
    /// With its masks' values, if it has any.
    Runs(Option<Restored>),
    Refused(Refusal),
}

/// The refusal of the request's policy, if there is one, redacted as the command's output would be.
pub fn verdict(request: &Request, session: Option<&Session>) -> Result<Option<Fact>, Error> {
    let Request {
        command, options, ..
    } = request;
    let store = session.map(Session::secrets);
    let (policy, shell) = (options.policy.as_ref(), options.shell.as_deref());
    let Admission::Refused(refusal) = check(policy, command, shell, store.as_deref(), &|| false)?
    else {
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

/// Masks have values only in a session, whose `store` this is. It can take a while, and asks
/// `is_cancelled` often.
fn check(
    policy: Option<&Policy>,
    command: &Command,
    shell: Option<&str>,
    store: Option<&Secrets>,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Admission, Error> {
    let restored = store.map_or(Ok(None), |store| masks::restore(command, shell, store))?;
    let Some(policy) = policy else {
        return Ok(Admission::Runs(restored));
    };
    let with_values = restored.as_ref().map(Restored::judged);
    let judged = as_read_by(with_values.as_ref().unwrap_or(command), shell);
    let checked = policy.refusal(judged, is_cancelled);
    let Some(mut refusal) =
        checked.map_err(|_| Error::NotStarted("its check was cancelled".into()))?
    else {
        return Ok(Admission::Runs(restored));
    };
    if let Some(restored) = restored {
        refusal.reason = restored.conceal(&refusal.reason, command);
    }
    Ok(Admission::Refused(refusal))
}

/// As [`check`], on a thread of its own, so that the job still hears an order to stop. Dropping the
/// future ends the policy's work.
pub(crate) async fn admit(
    request: &Request,
    store: Option<Arc<Secrets>>,
) -> Result<Admission, Error> {
    let Request {
        command, options, ..
    } = request;
    let store = store.filter(|store| masks::are_in(command, store));
    if options.policy.is_none() && store.is_none() {
        return Ok(Admission::Runs(None));
    }
    let (policy, command, shell) = (
        options.policy.clone(),
        command.clone(),
        options.shell.clone(),
    );
    let (sender, admission) = tokio::sync::oneshot::channel();
    workers::start(move |_| {
        let checked = check(
            policy.as_ref(),
            &command,
            shell.as_deref(),
            store.as_deref(),
            &|| sender.is_closed(),
        );
        // Nobody may be waiting any more.
        let _ = sender.send(checked);
    })?;
    admission.await.map_err(|_| Error::Panicked)?
}

/// The programs whose output `command` shows, by pipeline.
pub fn printers(command: &Command) -> Vec<Vec<Program>> {
    aioson_policy::printers(match command {
        Command::Line(line) => aioson_policy::Command::Line(line, Syntax::Bash),
        Command::Words(words) => aioson_policy::Command::Words(words),
    })
}
