//! The host's side of `confine`: what to ask the supervisor for, and what to tell the caller.

use std::path::{Path, PathBuf};

use aioson_supervisor::confinement::{Confine, Network, Support};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::options::Request;
use crate::unique::unique_name;

const ONLY_ON_LINUX: &str = "confine works only on Linux";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConfineOptions {
    /// `None` is the working directory.
    allow_write: Option<Vec<PathBuf>>,
    #[serde(default)]
    network: Network,
}

/// What a result says of its confinement.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Confinement {
    writable: Vec<String>,
    network: Network,
    not_enforced: Vec<String>,
}

/// Fails unless the command can be confined as asked.
pub fn plan(options: &ConfineOptions, request: &Request, cwd: &Path) -> Result<Confine, Error> {
    if !cfg!(target_os = "linux") {
        return Err(Error::NotStarted(ONLY_ON_LINUX.into()));
    }
    let resolve = |path: &PathBuf| {
        let path = cwd.join(path);
        path.canonicalize().map_err(|error| {
            Error::NotStarted(match error.kind() {
                _ if !cwd.exists() => {
                    format!("working directory does not exist: {}", cwd.display())
                }
                std::io::ErrorKind::NotFound => {
                    format!("allowWrite path does not exist: {}", path.display())
                }
                _ => format!("cannot use allowWrite path {}: {error}", path.display()),
            })
        })
    };
    let writable = options
        .allow_write
        .as_deref()
        .unwrap_or(&[cwd.to_owned()])
        .iter()
        .map(resolve)
        .collect::<Result<_, _>>()?;
    let temporary = request
        .host_env
        .get("TMPDIR")
        .map(Path::new)
        .filter(|folder| folder.is_absolute());
    let scratch = temporary
        .unwrap_or(Path::new("/tmp"))
        .join(format!("aioson-{}", unique_name()));
    Ok(Confine {
        writable,
        scratch,
        network: options.network,
        abi_limit: None,
    })
}

impl Confinement {
    pub fn of(confine: &Confine) -> Self {
        let writable = confine
            .writable
            .iter()
            .map(|path| path.to_string_lossy().into_owned())
            .collect();
        Self {
            writable,
            network: confine.network,
            not_enforced: aioson_supervisor::confinement::not_enforced(),
        }
    }
}

/// Has a supervisor try it all, since the host itself must never be confined.
pub fn support(supervisor: &Path) -> Support {
    if !cfg!(target_os = "linux") {
        return Support::unavailable(ONLY_ON_LINUX.into());
    }
    let answer = std::process::Command::new(supervisor)
        .arg(Support::FLAG)
        .env_clear()
        .output();
    let support = answer.and_then(|answer| Ok(serde_json::from_slice(&answer.stdout)?));
    support
        .unwrap_or_else(|error| Support::unavailable(format!("cannot ask the supervisor: {error}")))
}
