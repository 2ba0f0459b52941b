//! Where logs go, and which of them are removed again.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::lock::lock;
use crate::unique::unique_name;

#[derive(Clone)]
pub enum LogFolder {
    /// The caller's. The logs in it are the caller's too, unless somebody owns them.
    Given(PathBuf, Option<Arc<OwnedLogs>>),
    /// One of our own inside this folder, made at the first need.
    PrivateIn(PathBuf, Arc<OwnedLogs>),
}

impl LogFolder {
    /// For a message.
    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Given(folder, _) | Self::PrivateIn(folder, _) => folder,
        }
    }

    /// Makes the folder before there is a log for it, and says where it is.
    #[cfg(unix)]
    pub fn prepare(&self) -> io::Result<PathBuf> {
        match self {
            Self::Given(folder, _) => fs::create_dir_all(folder).map(|()| folder.clone()),
            Self::PrivateIn(parent, owner) => owner.private_folder(parent),
        }
    }

    pub(super) fn create(&self, stream: &str) -> io::Result<(PathBuf, File)> {
        match self {
            Self::Given(folder, owner) => {
                fs::create_dir_all(folder)?;
                let (path, file) = create_in(folder, stream)?;
                if let Some(owner) = owner {
                    owner.made().files.push(path.clone());
                }
                Ok((path, file))
            }
            Self::PrivateIn(parent, owner) => create_in(&owner.private_folder(parent)?, stream),
        }
    }
}

/// The logs that go when their session does.
#[derive(Default)]
pub struct OwnedLogs(Mutex<Made>);

#[derive(Default)]
struct Made {
    /// The one in use is last.
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl OwnedLogs {
    pub fn remove(&self) {
        let Made { folders, files } = std::mem::take(&mut *self.made());
        for folder in folders {
            let _ = fs::remove_dir_all(folder);
        }
        for file in files {
            let _ = fs::remove_file(file);
        }
    }

    fn private_folder(&self, parent: &Path) -> io::Result<PathBuf> {
        let mut made = self.made();
        if let Some(folder) = made
            .folders
            .last()
            .filter(|folder| is_still_private(folder))
        {
            return Ok(folder.clone());
        }
        let folder = parent.join(format!("aioson-logs-{}", unique_name()?));
        let builder = &mut DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&folder)?;
        made.folders.push(folder.clone());
        Ok(folder)
    }

    fn made(&self) -> MutexGuard<'_, Made> {
        lock(&self.0)
    }
}

impl Drop for OwnedLogs {
    fn drop(&mut self) {
        self.remove();
    }
}

/// A command or a cleaner may have removed it, and whatever took its place is open to others.
fn is_still_private(folder: &Path) -> bool {
    let Ok(metadata) = folder.symlink_metadata() else {
        return false;
    };
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & 0o077 != 0 {
            return false;
        }
    }
    metadata.is_dir()
}

fn create_in(folder: &Path, stream: &str) -> io::Result<(PathBuf, File)> {
    let path = folder.join(format!("{}.{stream}.log", unique_name()?));
    let mut options = OpenOptions::new();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(&path)?;
    Ok((path, file))
}
