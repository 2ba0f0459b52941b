//! Finds the files that a command was denied. The kernel does not tell, so its error messages are
//! read, and a path counts only if the rules do close it.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use super::complaints::{Complaint, complaints};
use super::paths::{Access, Paths};
use super::tmp;
use crate::spec::{Both, Denial};

/// Each costs a few system calls.
const MOST_CHECKED: usize = 200;
const MOST_REPORTED: usize = 20;

/// A relative path starts from the first of `directories` in which its folder exists.
pub fn infer(paths: &Paths, output: &Both<String>, directories: &[PathBuf]) -> Vec<Denial> {
    let mut denials = Vec::new();
    for text in [&output.stderr, &output.stdout] {
        for complaint in complaints(text).take(MOST_CHECKED) {
            // Of a source and a destination, it is more often the second.
            let mut named = complaint
                .paths
                .iter()
                .rev()
                .filter_map(|path| locate(path, directories));
            let denial = named.find_map(|path| judge(paths, &path, &complaint));
            denials.extend(denial.filter(|denial| !denials.contains(denial)));
        }
    }
    denials.truncate(MOST_REPORTED);
    denials
}

fn judge(paths: &Paths, path: &Path, complaint: &Complaint) -> Option<Denial> {
    let shown = path.to_string_lossy().into_owned();
    let is_masked = paths.is_denied(Access::Read, path);
    if is_masked && !complaint.is_about_writing {
        return Some(Denial::Read { path: shown });
    }
    let is_writable = paths.is_granted(path) || tmp::is_own(paths, path);
    let is_denied = is_masked
        || paths.is_denied(Access::Write, path)
        || (complaint.is_about_moving && paths.ways_to_denied().iter().any(|way| way == path));
    let was_a_write = complaint.is_about_writing || !is_unreadable_anyway(path);
    ((is_denied || !is_writable) && was_a_write).then_some(Denial::Write { path: shown })
}

/// As `/etc/shadow` is to most users. Root is one of them, having no capabilities.
fn is_unreadable_anyway(path: &Path) -> bool {
    const OWNER_READS: u32 = 0o400;
    const OTHERS_READ: u32 = 0o004;
    match path.metadata() {
        Ok(file) if file.uid() == rustix::process::geteuid().as_raw() => {
            file.mode() & OWNER_READS == 0
        }
        Ok(file) => file.mode() & OTHERS_READ == 0,
        Err(error) => error.kind() == ErrorKind::PermissionDenied,
    }
}

/// The absolute path, with the links resolved in as much of it as exists.
fn locate(path: &str, directories: &[PathBuf]) -> Option<PathBuf> {
    let mut path = PathBuf::from(path);
    if path.is_relative() {
        let mut places = directories.iter().map(|directory| directory.join(&path));
        path = places.find(|place| place.parent().is_some_and(Path::is_dir))?;
    }
    path.ancestors().find_map(|above| {
        let mut resolved = above.canonicalize().ok()?;
        for part in path.strip_prefix(above).ok()?.components() {
            if part == Component::ParentDir {
                resolved.pop();
            } else {
                resolved.push(part);
            }
        }
        Some(resolved)
    })
}
