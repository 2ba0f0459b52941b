//! Finds the files that a command was denied.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::complaints::{Complaint, complaints, failed_logins, missing_in_tmp};
use super::evidence::Evidence;
use crate::confinement::paths::{Operation, Paths};
use crate::confinement::resolve::resolve_partly;
use crate::spec::Denial;

/// Each costs a few system calls.
const MOST_CHECKED: usize = 200;

pub fn infer(paths: &Paths, text: &str, evidence: &Evidence) -> Vec<Denial> {
    let mut found = Vec::new();
    for complaint in complaints(text).take(MOST_CHECKED) {
        // Of a source and a destination, it is more often the second.
        let named = complaint.paths.iter().rev();
        let mut named = named.filter_map(|path| locate(path, evidence.directories));
        let denial = named.find_map(|path| judge(paths, &path, &complaint));
        found.extend(denial.map(|denial| (complaint.line, denial)));
    }
    for (line, path) in missing_in_tmp(text).take(MOST_CHECKED) {
        if paths.is_hidden_by_own_tmp(path.as_ref()) {
            found.push((line, Denial::Read { path: path.into() }));
        }
    }
    // A registry refuses a tool whose settings were shown without the token.
    for denied in paths.denied.iter().filter(|denied| denied.text.is_some()) {
        let path = denied.path.to_string_lossy().into_owned();
        let lines = failed_logins(text, &denied.as_given).take(1);
        found.extend(lines.map(|line| (line, Denial::Read { path: path.clone() })));
    }
    found.retain(|(line, _)| evidence.is_own_message(line));
    found.into_iter().map(|(_, denial)| denial).collect()
}

fn judge(paths: &Paths, path: &Path, complaint: &Complaint) -> Option<Denial> {
    let shown = path.to_string_lossy().into_owned();
    if paths.is_denied(Operation::Read, path) && !complaint.is_about_writing {
        return Some(Denial::Read { path: shown });
    }
    let is_writable = paths.is_granted(path) || paths.is_in_own_tmp(path);
    // An allowed path cannot be removed or replaced unless its folder is allowed too.
    let is_fixed = || {
        let is_closed =
            |above| !paths.is_granted(above) || paths.is_denied(Operation::Write, above);
        (paths.is_granted(path) && path.parent().is_some_and(is_closed))
            || paths.ways_to_denied().iter().any(|way| way == path)
    };
    let is_denied =
        paths.is_denied(Operation::Write, path) || (complaint.is_about_moving && is_fixed());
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

/// A relative path starts from the first of `directories` in which its folder exists.
fn locate(path: &str, directories: &[PathBuf]) -> Option<PathBuf> {
    let place = if path.starts_with('/') {
        PathBuf::from(path)
    } else if path.starts_with(".git/") || path.contains("../") {
        // Git names its files from the top of the repository, and `git worktree add ../wt` fails on
        // `src/../../wt/.git`, whose folder does not exist.
        let (first, _) = path.split_once('/')?;
        let mut starts = directories.iter().flat_map(|start| start.ancestors());
        starts.find(|start| start.join(first).is_dir())?.join(path)
    } else {
        let mut places = directories.iter().map(|directory| directory.join(path));
        places.find(|place| place.parent().is_some_and(Path::is_dir))?
    };
    Some(resolve_partly(&place))
}
