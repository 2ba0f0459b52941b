//! Notices when the files that a session's rules rest on have changed. A mount protects a file and not
//! its name, and the user's own `git config` puts a new file in place of the old.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::paths::Paths;

#[derive(Default)]
pub struct WatchedFiles {
    denied: Vec<(PathBuf, Version)>,
    /// These are denied if they come to exist, or to hold a credential.
    others: Vec<(PathBuf, Version)>,
}

impl WatchedFiles {
    pub fn new(paths: &Paths) -> Self {
        let watch = |path: &PathBuf| (path.clone(), Version::of(path));
        let denied = paths.denied.iter().map(|denied| &denied.as_given);
        Self {
            denied: denied.map(watch).collect(),
            others: paths.not_yet_denied.iter().map(watch).collect(),
        }
    }

    pub fn have_changed(&self) -> bool {
        let mut all = self.denied.iter().chain(&self.others);
        all.any(|(path, seen)| Version::of(path) != *seen)
    }

    /// Then it needs a new mount, even if the rules are the same.
    pub fn is_denied_file_replaced(&self) -> bool {
        let mut denied = self.denied.iter();
        denied.any(|(path, seen)| Version::of(path).identity != seen.identity)
    }
}

#[derive(Default, PartialEq)]
pub struct Version {
    /// With the time of birth, since a new file often gets the number of one that was just removed.
    identity: Option<(u64, Option<SystemTime>)>,
    /// Not for a folder, where it tells only of the names inside.
    modified: Option<SystemTime>,
}

impl Version {
    pub fn of(path: &Path) -> Self {
        let version = path.metadata().map(|file| Self {
            identity: Some((file.ino(), file.created().ok())),
            modified: file.modified().ok().filter(|_| file.is_file()),
        });
        version.unwrap_or_default()
    }
}
