//! The circumstances in which the paths of `confine` are resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::spec::EnvChanges;

pub const ONLY_ON_LINUX: &str = "confine works only on Linux";

#[derive(Default)]
pub struct Inputs {
    /// Absolute.
    pub cwd: PathBuf,
    pub host_env: BTreeMap<String, String>,
    /// The caller's changes to it, and never what a command exported.
    pub env: EnvChanges,
    /// As the caller gave it: a name or a path.
    pub shell: Option<String>,
    pub supervisor: PathBuf,
    /// Whether it is for all the calls of a session.
    pub is_shared: bool,
}

impl Inputs {
    /// The command's, or else the host's.
    pub(super) fn variable(&self, name: &str) -> Option<&String> {
        let own = self.env.get(name).and_then(Option::as_ref);
        own.or(self.host_env.get(name))
    }

    /// The absolute path that a variable holds.
    pub(super) fn path_in(&self, name: &str) -> Option<PathBuf> {
        self.variable(name)
            .map(|path| Path::new(path).components().collect::<PathBuf>())
            .filter(|path| path.is_absolute())
    }

    pub(super) fn home(&self) -> Option<PathBuf> {
        self.path_in("HOME").or_else(std::env::home_dir)
    }

    /// The command's and the host's, which differ if the caller has set `HOME`.
    pub(super) fn homes(&self) -> BTreeSet<PathBuf> {
        let hosts = self.host_env.get("HOME").map(PathBuf::from);
        let homes = [self.home(), hosts.or_else(std::env::home_dir)];
        let homes = homes.into_iter().flatten();
        homes.filter_map(|home| home.canonicalize().ok()).collect()
    }

    /// The absolute form of a path that may start with `~/`, or from `directory`.
    pub(super) fn expand(&self, path: &Path, directory: &Path) -> Result<PathBuf, String> {
        let no_home = || format!("cannot find {}: there is no home folder", path.display());
        let whole = match path.strip_prefix("~") {
            Ok(rest) => self.home().ok_or_else(no_home)?.join(rest),
            Err(_) => directory.join(path),
        };
        // Without `.` and a final slash.
        Ok(whole.components().collect())
    }
}
