//! Gives the command its own view of the file system, with mounts that only it sees. Landlock cannot
//! take a right away inside a folder where it has granted one, and a mount can.

use std::ffi::{CString, OsString};
use std::fs::{self, DirBuilder, OpenOptions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use aioson_protocol::confinement::{OwnTmp, View};
use rustix::fs::{CWD, FileType, fstat};
use rustix::mount::{MountFlags, MoveMountFlags, OpenTreeFlags, mount, move_mount, open_tree};
use rustix::process::Pid;

use crate::platform::{self, Namespace};

/// `scratch` is a folder of ours, on which things are mounted for a moment and then covered. Returns the
/// new mounts that the command is to write in.
pub fn enter<'a>(view: &'a View, scratch: &Path) -> Result<Vec<&'a Path>, String> {
    platform::enter_new(Namespace::Mount).map_err(refused)?;
    let mut made = Vec::new();
    if let Some(tmp) = &view.own_tmp {
        made.push(Path::new(OwnTmp::PATH));
        replace_tmp(tmp).map_err(|error| format!("cannot give it a /tmp of its own: {error}"))?;
    }
    protect_each(&view.read_only, |path| {
        Mount::copy_of(path)?.read_only()?.attach(path)
    })?;
    if view.masked.is_empty() && view.pinned.is_empty() && view.disposable.is_empty() {
        return Ok(made);
    }

    let cover = Mount::copy_of(scratch).map_err(refused)?;
    mount_blanks(scratch).map_err(refused)?;
    for (number, folder) in view.disposable.iter().map(Path::new).enumerate() {
        if overlay(folder, scratch, number).is_ok() {
            made.push(folder);
        }
    }
    protect_each(&view.masked, |path| {
        let blank = if path.is_dir() { "folder" } else { "file" };
        Mount::copy_of(&scratch.join(blank))?
            .read_only()?
            .attach(path)
    })?;
    protect_each(&view.pinned, |path| pin(path, scratch))?;
    cover.attach(scratch).map_err(refused)?;
    Ok(made)
}

/// Uses each kind of call that a view needs, for a process that is of no other use afterwards.
pub fn try_mounting() -> io::Result<()> {
    let place = Path::new("/proc");
    platform::enter_new(Namespace::Mount)?;
    let cover = Mount::copy_of(place)?.read_only()?;
    mount_blanks(place)?;
    cover.attach(place)
}

/// Taking a view apart is slow, and would delay the shell's exit. This leaves it until our own.
pub fn outlive(shell: Pid) {
    if let Ok(namespace) = fs::File::open(format!("/proc/{}/ns/mnt", shell.as_raw_pid())) {
        std::mem::forget(namespace);
    }
}

pub fn refused(error: io::Error) -> String {
    format!("denied paths need user and mount namespaces, which this system refuses: {error}")
}

fn protect_each(
    paths: &[OsString],
    protect: impl Fn(&Path) -> io::Result<()>,
) -> Result<(), String> {
    paths.iter().map(Path::new).try_for_each(|path| {
        protect(path).map_err(|error| format!("cannot protect {}: {error}", path.display()))
    })
}

fn replace_tmp(tmp: &OwnTmp) -> io::Result<()> {
    // All are copied first, since the new `/tmp` covers them.
    let mut kept = Vec::new();
    for path in tmp.shown.iter().map(Path::new) {
        kept.push((path, Mount::copy_of(path)?.read_only()?));
    }
    for path in tmp.writable.iter().map(Path::new) {
        kept.push((path, Mount::copy_of(path)?));
    }
    match &tmp.folder {
        Some(folder) => Mount::copy_of(folder.as_ref())?.attach(OwnTmp::PATH.as_ref())?,
        None => mount_memory(OwnTmp::PATH.as_ref())?,
    }
    for (path, copy) in kept {
        let is_entry = path.parent() == Some(OwnTmp::PATH.as_ref());
        if is_entry && copy.is_folder()? {
            fs::create_dir(path)?;
        } else if is_entry {
            fs::write(path, "")?;
        }
        copy.attach(path)?;
    }
    Ok(())
}

fn mount_memory(place: &Path) -> io::Result<()> {
    Ok(mount("tmpfs", place, "tmpfs", MountFlags::empty(), None)?)
}

/// Sends the changes to `folder` into a numbered folder in `store`.
fn overlay(folder: &Path, store: &Path, number: usize) -> io::Result<()> {
    // Named through these, no path needs escaping in the options.
    let lower = fs::File::open(folder)?;
    std::env::set_current_dir(store)?;
    fs::create_dir(format!("changes{number}"))?;
    fs::create_dir(format!("work{number}"))?;
    let lower = lower.as_raw_fd();
    let options = CString::new(format!(
        "lowerdir=/proc/self/fd/{lower},upperdir=changes{number},workdir=work{number},userxattr"
    ))?;
    Ok(mount(
        "overlay",
        folder,
        "overlay",
        MountFlags::empty(),
        options.as_c_str(),
    )?)
}

/// A file and a folder that nobody may open. A mask that read as empty would be committed by
/// git as the file's new content.
fn mount_blanks(place: &Path) -> io::Result<()> {
    mount_memory(place)?;
    DirBuilder::new().mode(0o000).create(place.join("folder"))?;
    OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(0o000)
        .open(place.join("file"))?;
    Ok(())
}

/// The kernel does not let go of a name that has a mount on it, even in a covered copy. So a folder is
/// copied to `pile`, where the next mount lands on it. Mounting on it in place would make every move
/// into it or out of it cross a file system, which `git mv` cannot do.
fn pin(path: &Path, pile: &Path) -> io::Result<()> {
    let copy = Mount::copy_of(path)?;
    if copy.is_folder()? {
        copy.attach(pile)
    } else {
        copy.attach(path)
    }
}

/// A file, a link or a folder with all the mounts inside it, not yet attached anywhere.
struct Mount(OwnedFd);

impl Mount {
    fn copy_of(path: &Path) -> io::Result<Self> {
        let flags = OpenTreeFlags::OPEN_TREE_CLONE
            | OpenTreeFlags::OPEN_TREE_CLOEXEC
            | OpenTreeFlags::AT_RECURSIVE
            | OpenTreeFlags::AT_SYMLINK_NOFOLLOW;
        Ok(Self(open_tree(CWD, path, flags)?))
    }

    fn read_only(self) -> io::Result<Self> {
        platform::make_read_only(&self.0)?;
        Ok(self)
    }

    fn is_folder(&self) -> io::Result<bool> {
        Ok(FileType::from_raw_mode(fstat(&self.0)?.st_mode) == FileType::Directory)
    }

    fn attach(self, place: &Path) -> io::Result<()> {
        let flags = MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH;
        Ok(move_mount(&self.0, "", CWD, place, flags)?)
    }
}
