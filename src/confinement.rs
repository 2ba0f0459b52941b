//! The host's side of `confine`: what to ask the supervisor for, and what to tell the caller.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::{Confine, Support};
use aioson_protocol::{MISMATCH, faults, frame};

use crate::error::Error;
use crate::spec::{ConfineOptions, Confinement};
use crate::unique::unique_name;

const ONLY_ON_LINUX: &str = "confine works only on Linux";

/// Fails unless the command can be confined as asked. `host_tmpdir` is the host's variable.
pub fn plan(
    options: &ConfineOptions,
    cwd: &Path,
    host_tmpdir: Option<&String>,
) -> Result<Confine, Error> {
    if !cfg!(target_os = "linux") {
        return Err(Error::NotStarted(ONLY_ON_LINUX.into()));
    }
    faults::check_directory(cwd).map_err(Error::NotStarted)?;
    let resolve = |path: &PathBuf| {
        let path = cwd.join(path);
        path.canonicalize()
            .map(PathBuf::into_os_string)
            .map_err(|error| {
                Error::NotStarted(match error.kind() {
                    ErrorKind::NotFound => {
                        format!("allowWrite path does not exist: {}", path.display())
                    }
                    _ => format!("cannot use allowWrite path {}: {error}", path.display()),
                })
            })
    };
    let only_cwd = [cwd.to_owned()];
    let allowed = options.allow_write.as_deref().unwrap_or(&only_cwd);
    let writable = allowed.iter().map(resolve).collect::<Result<_, _>>()?;

    let temporary = host_tmpdir
        .map(Path::new)
        .filter(|folder| folder.is_absolute());
    let name = unique_name().map_err(Error::cannot("name a temporary folder"))?;
    let scratch = temporary
        .unwrap_or(Path::new("/tmp"))
        .join(format!("aioson-{name}"));
    Ok(Confine {
        writable,
        scratch: scratch.into(),
        network: options.network,
    })
}

pub fn describe(confine: &Confine) -> Confinement {
    Confinement {
        writable: confine
            .writable
            .iter()
            .map(|path| path.to_string_lossy().into_owned())
            .collect(),
        network: confine.network,
        #[cfg(unix)]
        not_enforced: aioson_supervisor::not_enforced(),
        #[cfg(windows)]
        not_enforced: Vec::new(),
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
    let support = answer.and_then(|mut answer| {
        frame::take(&mut answer.stdout).unwrap_or_else(|| Err(std::io::Error::other(MISMATCH)))
    });
    support
        .unwrap_or_else(|error| Support::unavailable(format!("cannot ask the supervisor: {error}")))
}
