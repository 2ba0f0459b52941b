//! A job's side of `confine`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment;
use super::plan::Plan;
use crate::confinement::{Enclosure, Site, Stay};
use crate::error::Error;
use crate::process::Confined;

/// Finds the job's enclosure, which is its session's or one of its own, and readies it for the command.
pub fn enter(plan: &Plan, cwd: &Path) -> Result<(Option<Stay>, Confined), Error> {
    let Some(options) = &plan.request.options.confine else {
        return Ok((None, Confined::No));
    };
    let asker = plan.asker.clone().unwrap_or_else(|| Arc::new(drop));
    let supervisor = &plan.host.supervisor;
    if let Some(shared) = plan
        .session
        .as_ref()
        .and_then(|(session, _)| session.enclosure())
    {
        let stay = shared?.stay();
        let confined = stay.shared(asker, supervisor)?;
        return Ok((Some(stay), confined));
    }
    let env = plan
        .session
        .as_ref()
        .map(|(session, _)| session.first_env());
    let site = Site {
        cwd,
        host_env: &plan.request.host_env,
        env: env.unwrap_or(&plan.request.options.env),
        logs: plan.logs.as_ref(),
        supervisor,
        is_shared: false,
    };
    let stay = Enclosure::new(options, &site)?.stay();
    let confined = stay.alone(asker)?;
    Ok((Some(stay), confined))
}

pub fn variables(plan: &Plan, stay: Option<&Stay>) -> Vec<(&'static str, OsString)> {
    let inherited = |name: &str| environment::inherited_value(plan, name);
    stay.map(|stay| stay.variables(inherited))
        .unwrap_or_default()
}

/// Where a relative path in the command's errors may start: where its shell ended, or where it began.
pub fn directories(plan: &Plan) -> Vec<PathBuf> {
    let session = plan
        .session
        .iter()
        .filter(|_| plan.request.terms.carries_state);
    let ended = session.map(|(session, _)| session.cwd());
    ended.chain(plan.cwd.clone()).collect()
}
