//! Copies of parts of the file system, and new ones in memory.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{CWD, FileType, fstat};
use rustix::mount::{MountFlags, MoveMountFlags, OpenTreeFlags, mount, move_mount, open_tree};

use crate::platform;

pub fn mount_memory(place: &Path) -> io::Result<()> {
    Ok(mount("tmpfs", place, "tmpfs", MountFlags::empty(), None)?)
}

/// A file, a link or a folder with all the mounts inside it, not yet attached anywhere.
pub struct Mount(OwnedFd);

impl Mount {
    pub fn copy_of(path: &Path) -> io::Result<Self> {
        let flags = OpenTreeFlags::OPEN_TREE_CLONE
            | OpenTreeFlags::OPEN_TREE_CLOEXEC
            | OpenTreeFlags::AT_RECURSIVE
            | OpenTreeFlags::AT_SYMLINK_NOFOLLOW;
        Ok(Self(open_tree(CWD, path, flags)?))
    }

    pub fn read_only(self) -> io::Result<Self> {
        platform::make_read_only(&self.0)?;
        Ok(self)
    }

    pub fn is_folder(&self) -> io::Result<bool> {
        Ok(FileType::from_raw_mode(fstat(&self.0)?.st_mode) == FileType::Directory)
    }

    pub fn attach(self, place: &Path) -> io::Result<()> {
        let flags = MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH;
        Ok(move_mount(&self.0, "", CWD, place, flags)?)
    }
}
