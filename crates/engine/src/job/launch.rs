//! From a plan to a running tree.

use std::ffi::OsString;

use aioson_protocol::Deadline;
use tokio::time::{Instant, sleep_until};

use super::ending::Cause;
use super::plan::Plan;
use super::reported_secrets::ReportedSecrets;
use super::{confined, environment};
use crate::confinement::ConfinedRun;
use crate::error::Error;
use crate::masks::Restored;
use crate::policy::{self, Admission};
use crate::process::{self, Invocation, Launch, Pipes, Tree};
use crate::secrets::with_reports;
use crate::session::Shell;
use crate::spec::{Command, DEFAULT_SHELL, Request, ShellFamily, Stdin, StreamLayout};

pub struct Launched {
    pub tree: Tree,
    pub pipes: Pipes,
    pub confined_run: Option<ConfinedRun>,
    /// For a line in a session.
    pub shell: Option<Shell>,
    /// For a line that assigns a substitution to a secret's name.
    pub reported: Option<ReportedSecrets>,
}

/// Starts the command, unless it is refused, stopped or out of time first.
pub async fn launch(
    plan: &Plan,
    has_input: bool,
    stop: impl Future<Output = ()>,
) -> Result<Launched, Cause> {
    let restored = tokio::select! {
        biased;
        () = stop => return Err(Cause::Aborted),
        admitted = admit(plan) => admitted?,
        () = sleep_until(plan.deadline) => return Err(Cause::TimedOut),
    };
    start(plan, restored, has_input)
        .await
        .map_err(Cause::Failed)
}

async fn admit(plan: &Plan) -> Result<Option<Restored>, Cause> {
    let admission = policy::admit(&plan.request, plan.store_for_masks()).await;
    match admission.map_err(Cause::Failed)? {
        Admission::Runs(restored) => Ok(restored),
        Admission::Refused(refusal) => Err(Cause::Refused(refusal)),
    }
}

async fn start(
    plan: &Plan,
    restored: Option<Restored>,
    has_input: bool,
) -> Result<Launched, Error> {
    plan.check_session()?;
    let (request, cwd) = (&plan.request, plan.cwd.as_ref().map_err(Error::clone)?);
    let options = &request.options;
    let (confined_run, confined) = confined::enter(plan, cwd)?;

    let for_confinement = confined::variables(plan, confined_run.as_ref());
    let mut own_variables: Vec<_> = for_confinement
        .iter()
        .map(|(name, value)| (*name, Some(value.as_os_str())))
        .collect();
    if plan.session.is_some() && cfg!(unix) {
        // Without it, a shell would resolve the links in the path that the last one ended in.
        own_variables.push(("PWD", Some(cwd.as_os_str())));
    }
    if options.tty.is_some() {
        // The host's describe its own terminal.
        own_variables.extend([
            ("TERM", Some("xterm-256color".as_ref())),
            ("COLUMNS", None),
            ("LINES", None),
        ]);
    }
    let (mut invocation, private_variables) = invocation(request, restored.as_ref());
    let family = ShellFamily::of(options.shell.as_deref());
    let reporting_line = match &request.command {
        Command::Line(line) if cfg!(unix) => with_reports(line, family),
        _ => None,
    };
    // A session rewrites its line as it wraps it, and so does a front end that has its own words.
    if let (Invocation::Line { line, .. }, Some(reporting), None) =
        (&mut invocation, &reporting_line, &plan.session)
    {
        *line = reporting;
    }
    let mut launch = Launch {
        invocation,
        cwd,
        env: environment::for_command(plan, &own_variables),
        umask: plan.snapshot().and_then(|state| state.umask),
        stdin: if has_input {
            Stdin::Open
        } else {
            request.mode.stdin
        },
        terminal: options.tty,
        merged: request.mode.streams == StreamLayout::Merged,
        #[cfg(unix)]
        side_channels: Vec::new(),
        deadline: Deadline {
            after: Some(plan.deadline.saturating_duration_since(Instant::now())),
            goal: request.mode.until.goal(),
        },
        grace: options.kill_grace.duration(),
        supervisor: &plan.host.supervisor,
        standby: match &plan.session {
            Some((session, _)) => Some(session.standby()),
            None => plan.host.standby.as_ref(),
        },
        confined,
        limits: options.limits,
    };
    let shell = match &plan.session {
        Some((session, state)) => {
            let name = options.shell.as_deref().unwrap_or(DEFAULT_SHELL);
            session.prepare_shell(&mut launch, name, state, private_variables)?
        }
        None => None,
    };
    #[cfg(unix)]
    let reported = (reporting_line.as_ref())
        .map(|_| ReportedSecrets::open(&mut launch))
        .transpose()
        .map_err(Error::cannot("open the command's pipes"))?;
    #[cfg(windows)]
    let reported = None;
    let (tree, pipes) = process::start(launch).await?;
    Ok(Launched {
        tree,
        pipes,
        confined_run,
        shell,
        reported,
    })
}

/// What to start, and the variables that its line needs.
fn invocation<'a>(
    request: &'a Request,
    restored: Option<&'a Restored>,
) -> (Invocation<'a>, &'a [(String, Vec<u8>)]) {
    let shell = request.options.shell.as_deref();
    match (&request.run_by, restored, &request.command) {
        (Some(words), ..) | (_, Some(Restored::Words(words)), _) => {
            (Invocation::Words(words.clone()), &[])
        }
        (_, Some(Restored::Line(restored)), _) => {
            let line = &restored.0.script;
            (Invocation::Line { line, shell }, &restored.0.variables)
        }
        (.., Command::Line(line)) => (Invocation::Line { line, shell }, &[]),
        (.., Command::Words(words)) => (
            Invocation::Words(words.iter().map(OsString::from).collect()),
            &[],
        ),
    }
}
