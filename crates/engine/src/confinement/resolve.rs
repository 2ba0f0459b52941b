//! Resolves and compares paths. The preset has some eighty, and std's ways would take a millisecond.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// As `canonicalize`, which asks of each part in turn whether it is a link.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    #[cfg(target_os = "linux")]
    if !path.iter().any(|part| part == "..") {
        use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        match openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
            Ok(_) => return Ok(path.components().collect()),
            Err(rustix::io::Errno::NOENT) => return Err(io::ErrorKind::NotFound.into()),
            Err(_) => {}
        }
    }
    path.canonicalize()
}

/// For an absolute path that need not exist: the links are resolved in as much of it as does.
pub fn resolve_partly(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|above| {
        let mut resolved = resolve(above).ok()?;
        for part in path.strip_prefix(above).ok()?.components() {
            if part == Component::ParentDir {
                resolved.pop();
            } else {
                resolved.push(part);
            }
        }
        Some(resolved)
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// Whether `path` is `folder` or inside it. Both are absolute, and spelt in the shortest way.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (path.as_os_str().as_bytes(), folder.as_os_str().as_bytes());
    path.strip_prefix(folder)
        .is_some_and(|rest| matches!(rest.first(), None | Some(b'/')) || folder == b"/")
}

/// Those that are inside no other.
pub fn outermost(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort_by_key(|path| path.as_os_str().len());
    let mut kept: Vec<PathBuf> = Vec::new();
    for path in paths {
        if !kept.iter().any(|folder| is_within(&path, folder)) {
            kept.push(path);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_name_is_not_inside() {
        let paths = ["/a/b/c", "/a/bc", "/a/b", "/a/b"].map(PathBuf::from);
        assert_eq!(
            outermost(paths.into()),
            ["/a/b", "/a/bc"].map(PathBuf::from)
        );
        assert!(is_within("/a".as_ref(), "/".as_ref()));
    }
}
