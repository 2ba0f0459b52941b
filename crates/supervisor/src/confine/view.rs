//! Gives the command its own view of the file system, with mounts that only it sees. Landlock cannot
//! take a right away inside a folder where it has granted one, and a mount can.

use std::ffi::{CString, OsString};
use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use aioson_protocol::confinement::{Closed, OwnTmp, View};
use rustix::mount::{MountFlags, mount};
use rustix::process::{Pid, geteuid};

use super::mount::{Mount, mount_memory};
use crate::platform::{self, Namespace};

/// `scratch` is a folder of ours, on which things are mounted for a moment and then covered. Returns the
/// new mounts that the command is to write in.
pub fn enter<'a>(view: &'a View, scratch: &Path) -> Result<Vec<&'a Path>, String> {
    platform::enter_new(Namespace::Mount).map_err(refused)?;
    if let Some(file) = &view.hosts_file {
        show_hosts(file.as_ref()).map_err(cannot_protect(View::HOSTS.as_ref()))?;
    }
    if view.opens_proc {
        close_kernel_settings().map_err(cannot_protect("/proc".as_ref()))?;
    }
    let mut made = Vec::new();
    if let Some(tmp) = &view.own_tmp {
        made.push(Path::new(OwnTmp::PATH));
        replace_tmp(tmp).map_err(|error| format!("cannot give it a /tmp of its own: {error}"))?;
    }
    for closed in &view.read_only {
        cover(closed, closed.path.as_ref()).map_err(cannot_protect(closed.path.as_ref()))?;
    }
    if view.masked.is_empty() && view.pinned.is_empty() && view.disposable.is_empty() {
        return Ok(made);
    }

    let real_scratch = Mount::copy_of(scratch).map_err(refused)?;
    mount_memory(scratch).map_err(refused)?;
    for (number, folder) in view.disposable.iter().map(Path::new).enumerate() {
        if overlay(folder, scratch, number).is_ok() {
            made.push(folder);
        }
    }
    for (number, closed) in view.masked.iter().enumerate() {
        mask(closed, &scratch.join(format!("mask{number}")))
            .map_err(cannot_protect(closed.path.as_ref()))?;
    }
    for path in view.pinned.iter().map(Path::new) {
        pin(path, scratch).map_err(cannot_protect(path))?;
    }
    real_scratch.attach(scratch).map_err(refused)?;
    Ok(made)
}

/// Uses each kind of call that a view needs, for a process that is of no other use afterwards.
pub fn try_mounting() -> io::Result<()> {
    let place = Path::new("/proc");
    platform::enter_new(Namespace::Mount)?;
    let cover = Mount::copy_of(place)?.read_only()?;
    mount_memory(place)?;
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

fn cannot_protect(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot protect {}: {error}", path.display())
}

fn show_hosts(file: &Path) -> io::Result<()> {
    let place = fs::canonicalize(View::HOSTS)?;
    Mount::copy_of(file)?.read_only()?.attach(&place)
}

/// Landlock can open `/proc` only as a whole. The kernel's own files there, such as `sys` and
/// `sysrq-trigger`, let root write to them even with no capability.
fn close_kernel_settings() -> io::Result<()> {
    const ANYONE_WRITES: u32 = 0o222;
    if !geteuid().is_root() {
        return Ok(());
    }
    for entry in fs::read_dir("/proc")? {
        let entry = entry?;
        let is_process = entry.file_name().as_encoded_bytes()[0].is_ascii_digit();
        if is_process || entry.file_type()?.is_symlink() {
            continue;
        }
        if entry.file_type()?.is_dir() || entry.metadata()?.mode() & ANYONE_WRITES != 0 {
            let path = entry.path();
            Mount::copy_of(&path)?.read_only()?.attach(&path)?;
        }
    }
    Ok(())
}

/// Shows `source`, read-only, in place of all but the exceptions.
fn cover(closed: &Closed, source: &Path) -> io::Result<()> {
    let kept = copies_of(&closed.except)?;
    let place = closed.path.as_ref();
    Mount::copy_of(source)?.read_only()?.attach(place)?;
    kept.into_iter()
        .try_for_each(|(path, copy)| copy.attach(path))
}

fn copies_of(paths: &[OsString]) -> io::Result<Vec<(&Path, Mount)>> {
    let paths = paths.iter().map(Path::new);
    paths
        .map(|path| Ok((path, Mount::copy_of(path)?)))
        .collect()
}

fn mask(closed: &Closed, blank: &Path) -> io::Result<()> {
    match &closed.text {
        Some(text) => fs::write(blank, text)?,
        None => make_blank(closed.path.as_ref(), blank, &closed.except)?,
    }
    cover(closed, blank)
}

/// Makes a file or a folder at `blank` that nobody may open. One that read as empty would be committed
/// by git as the file's new content. A folder that leads to an exception is open, and has a blank for
/// each entry: `~/.ssh/id.pub` is mounted on its own, and `~/.ssh/id` says "Permission denied".
fn make_blank(real: &Path, blank: &Path, except: &[OsString]) -> io::Result<()> {
    if !real.symlink_metadata()?.is_dir() {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(0o000);
        return options.open(blank).map(drop);
    }
    let mut excepted = except.iter().map(Path::new);
    if !excepted.any(|path| path != real && path.starts_with(real)) {
        return DirBuilder::new().mode(0o000).create(blank);
    }
    fs::create_dir(blank)?;
    fs::read_dir(real)?.try_for_each(|entry| {
        let name = entry?.file_name();
        make_blank(&real.join(&name), &blank.join(&name), except)
    })
}

fn replace_tmp(tmp: &OwnTmp) -> io::Result<()> {
    // All are copied first, since the new `/tmp` covers them.
    let mut kept = Vec::new();
    for (path, copy) in copies_of(&tmp.shown)? {
        kept.push((path, copy.read_only()?));
    }
    kept.extend(copies_of(&tmp.writable)?);
    match &tmp.folder {
        Some(folder) => Mount::copy_of(folder.as_ref())?.attach(OwnTmp::PATH.as_ref())?,
        None => mount_memory(OwnTmp::PATH.as_ref())?,
    }
    for (path, copy) in kept {
        if path.parent() == Some(OwnTmp::PATH.as_ref()) {
            make_mount_point(path, copy.is_folder()?)?;
        }
        copy.attach(path)?;
    }
    Ok(())
}

/// An earlier view of a session's `/tmp` may have left one. No link is followed.
fn make_mount_point(path: &Path, is_folder: bool) -> io::Result<()> {
    let made = if is_folder {
        fs::create_dir(path)
    } else {
        fs::File::create_new(path).map(drop)
    };
    match made {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        made => made,
    }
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
