//! The circumstances in which the paths of `confine` are resolved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::output::LogFolder;
use crate::spec::EnvChanges;

pub const ONLY_ON_LINUX: &str = "confine works only on Linux";

pub struct Inputs<'a> {
    /// Absolute.
    pub cwd: &'a Path,
    pub host_env: &'a BTreeMap<String, String>,
    /// The caller's changes to it, and never what a command exported.
    pub env: &'a EnvChanges,
    pub logs: Option<&'a LogFolder>,
    pub supervisor: &'a Path,
    /// Whether it is for all the calls of a session.
    pub is_shared: bool,
}

impl Inputs<'_> {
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

    /// `None` for a path that starts with `~/` where there is no home.
    pub(super) fn expand(&self, path: &Path) -> Option<PathBuf> {
        let whole = match path.strip_prefix("~") {
            Ok(rest) => self.home()?.join(rest),
            Err(_) => self.cwd.join(path),
        };
        // Without `.` and a final slash.
        Some(whole.components().collect())
    }
}
