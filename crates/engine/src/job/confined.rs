//! A job's side of `confine`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment;
use super::plan::Plan;
use crate::confinement::{ConfinedRun, Confinement, Inputs};
use crate::error::Error;
use crate::process::Confined;

/// Finds the job's confinement, which is its session's or one of its own, and readies it for the command.
pub fn enter(plan: &Plan, cwd: &Path) -> Result<(Option<ConfinedRun>, Confined), Error> {
    let Some(options) = &plan.request.options.confine else {
        return Ok((None, Confined::No));
    };
    let asker = plan.asker.clone().unwrap_or_else(|| Arc::new(drop));
    let session = plan.session.as_ref();
    let shared = session.and_then(|(session, _)| session.confinement());
    let confinement = shared.unwrap_or_else(|| {
        let inputs = Inputs {
            cwd: cwd.to_owned(),
            host_env: plan.request.host_env.clone(),
            env: plan.request.options.env.clone(),
            shell: plan.request.options.shell.clone(),
            supervisor: plan.host.supervisor.to_path_buf(),
            is_shared: false,
        };
        Confinement::new(options, inputs, plan.logs.as_ref())
    })?;
    let (run, confined) = confinement.start_run(&plan.request.command.text(), asker)?;
    Ok((Some(run), confined))
}

pub fn variables(plan: &Plan, confined_run: Option<&ConfinedRun>) -> Vec<(&'static str, OsString)> {
    let inherited = |name: &str| environment::inherited_value(plan, name);
    confined_run
        .map(|confined_run| confined_run.variables(inherited))
        .unwrap_or_default()
}

/// Where a relative path in the command's errors may start: where its shell ended, or where it began.
pub fn directories(plan: &Plan) -> Vec<PathBuf> {
    let ended = plan.carry.as_ref().and_then(|carry| carry.new_directory());
    ended.into_iter().chain(plan.cwd.clone()).collect()
}
