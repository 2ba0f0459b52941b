//! A confined command's private temporary folder.

use std::ffi::{CStr, CString};
use std::fs::{self, DirBuilder};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::Confine;
use rustix::fs::{AtFlags, CWD, Dir, Mode, OFlags, chmodat, fchmod, openat, unlinkat};
use rustix::io::{Errno, Result as SystemResult};

use crate::platform::FileIdentity;

/// Dropping it removes the folder.
pub struct Scratch(PathBuf);

impl Scratch {
    /// Its `TMPDIR`, and its `/tmp` if it has one of its own.
    pub fn for_confinement(confine: &Confine) -> Result<Vec<Self>, String> {
        let own_tmp = confine.view.own_tmp.iter().flat_map(|tmp| &tmp.folder);
        own_tmp
            .chain([&confine.scratch])
            .map(|folder| Self::create(folder.as_ref()))
            .collect()
    }

    fn create(path: &Path) -> Result<Self, String> {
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
        // Most commands leave it empty.
        if fs::remove_dir(&self.0).is_err() {
            let _ = empty(&self.0);
            let _ = fs::remove_dir(&self.0);
        }
    }
}

/// A folder on the way down to the one that is open.
struct Ancestor {
    identity: Option<FileIdentity>,
    entered: CString,
    still_to_enter: Vec<CString>,
}

/// Keeps one folder open at a time and never builds a path, so no depth is too great. The standard
/// library's removal takes a descriptor for each level, and gives up at a read-only folder.
fn empty(root: &Path) -> SystemResult<()> {
    let root = CString::new(root.as_os_str().as_bytes()).map_err(|_| Errno::INVAL)?;
    let mut folder = open_writable(CWD, &root)?;
    let mut subfolders = remove_files(&folder)?;
    let mut ancestors = Vec::new();
    loop {
        if let Some(name) = subfolders.pop() {
            let Ok(inner) = open_writable(folder.as_fd(), &name) else {
                continue;
            };
            ancestors.push(Ancestor {
                identity: FileIdentity::of(&folder),
                entered: name,
                still_to_enter: subfolders,
            });
            folder = inner;
            subfolders = remove_files(&folder)?;
        } else if let Some(parent) = ancestors.pop() {
            folder = open(folder.as_fd(), c"..")?;
            // If someone moved the folder meanwhile, its parent is not ours to empty.
            if FileIdentity::of(&folder) != parent.identity {
                return Err(Errno::STALE);
            }
            let _ = unlinkat(&folder, &parent.entered, AtFlags::REMOVEDIR);
            subfolders = parent.still_to_enter;
        } else {
            return Ok(());
        }
    }
}

/// Returns the names that are left.
fn remove_files(folder: &OwnedFd) -> SystemResult<Vec<CString>> {
    let entries = Dir::read_from(folder)?.map_while(Result::ok);
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_owned()).collect();
    names.retain(|name| !matches!(name.to_bytes(), b"." | b".."));
    names.retain(|name| unlinkat(folder, name, AtFlags::empty()).is_err());
    Ok(names)
}

/// Some tools, Go's module cache for one, leave folders that cannot be written to.
fn open_writable(parent: BorrowedFd, name: &CStr) -> SystemResult<OwnedFd> {
    let folder = match open(parent, name) {
        Err(Errno::ACCESS) => {
            chmodat(parent, name, Mode::RWXU, AtFlags::empty())?;
            open(parent, name)?
        }
        opened => opened?,
    };
    let _ = fchmod(&folder, Mode::RWXU);
    Ok(folder)
}

fn open(parent: BorrowedFd, name: &CStr) -> SystemResult<OwnedFd> {
    openat(
        parent,
        name,
        OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC,
        Mode::empty(),
    )
}
