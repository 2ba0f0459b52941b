//! A confined command's private temporary folder.

use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Dropping it removes the folder.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn create(path: &Path) -> Result<Self, String> {
        match DirBuilder::new().mode(0o700).create(path) {
            Ok(()) => Ok(Self(path.to_owned())),
            Err(error) => Err(format!(
                "cannot create the temporary folder {}: {error}",
                path.display()
            )),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_ok() {
            return;
        }
        // Some tools, Go's module cache for one, leave folders that cannot be written to.
        let mut folders = vec![self.0.clone()];
        while let Some(folder) = folders.pop() {
            let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            folders.extend(
                entries
                    .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
                    .map(|entry| entry.path()),
            );
        }
        let _ = fs::remove_dir_all(&self.0);
    }
}
