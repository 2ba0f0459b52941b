//! One change to the disk. All are planned before the first is made, so a mistake in one file changes none.

use std::fs;
use std::path::PathBuf;

use crate::error::Result;
use crate::files::{self, cannot};

pub enum Action {
    /// With the mode for a new file.
    Write(PathBuf, Vec<u8>, u32),
    /// The link, and its target.
    Link(PathBuf, PathBuf),
    /// Also removes the folders that this leaves empty, up to and including the second path.
    Remove(PathBuf, Option<PathBuf>),
}

impl Action {
    /// A line for the user. To be asked before the action is taken.
    pub fn describe(&self) -> String {
        let (verb, path) = match self {
            Self::Write(path, ..) | Self::Link(path, _) if path.exists() => ("change", path),
            Self::Write(path, ..) | Self::Link(path, _) => ("create", path),
            Self::Remove(path, _) => ("remove", path),
        };
        format!("{verb} {}", path.display())
    }

    pub fn take(&self) -> Result<()> {
        match self {
            Self::Write(path, bytes, mode) => files::replace(path, bytes, *mode),
            Self::Link(link, target) => {
                let _ = fs::remove_file(link);
                std::os::unix::fs::symlink(target, link).map_err(cannot("create", link))
            }
            Self::Remove(path, outermost) => {
                fs::remove_file(path).map_err(cannot("remove", path))?;
                let outermost = outermost.as_ref().unwrap_or(path);
                for folder in path.ancestors().filter(|it| it.starts_with(outermost)) {
                    let _ = fs::remove_dir(folder);
                }
                Ok(())
            }
        }
    }
}
