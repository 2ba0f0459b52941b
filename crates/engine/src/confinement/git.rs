//! Finds the git folder that a commit in a directory writes to.
//!
//! An earlier command may have written the project's `.git`. So a folder elsewhere counts only if it
//! points back at the project, which no confined command could have made it do.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const MOST_READ: u64 = 64 * 1024;

pub struct Repository {
    /// For a worktree, the one that it shares with the main checkout.
    pub folder: PathBuf,
    /// The `.git` file of a worktree or a submodule.
    pub pointer: Option<PathBuf>,
}

impl Repository {
    /// A repository that is the whole of `home`, as for dotfiles, is not that of the projects in it.
    pub fn around(directory: &Path, home: Option<&Path>) -> Option<Self> {
        let directory = directory.canonicalize().ok()?;
        let (top, kind) = directory
            .ancestors()
            .take_while(|&folder| folder == directory || Some(folder) != home)
            .find_map(|folder| Some((folder, folder.join(".git").symlink_metadata().ok()?)))?;
        let dot_git = top.join(".git");
        if kind.is_dir() {
            return Some(Self {
                folder: dot_git,
                pointer: None,
            });
        }
        let own = follow(top, read(&dot_git)?.strip_prefix("gitdir:")?)?;
        Some(Self {
            folder: shared_by_worktree(&own, &dot_git)
                .or_else(|| is_submodule_at(&own, top).then_some(own))?,
            pointer: Some(dot_git),
        })
    }
}

/// A worktree's own folder is `worktrees/NAME` in the shared one, and its `gitdir` names the `.git` file.
fn shared_by_worktree(own: &Path, dot_git: &Path) -> Option<PathBuf> {
    let worktrees = own
        .parent()
        .filter(|parent| parent.ends_with("worktrees"))?;
    let shared = worktrees
        .parent()
        .filter(|shared| shared.join("HEAD").is_file())?;
    (follow(own, &read(&own.join("gitdir"))?)? == dot_git).then(|| shared.to_owned())
}

/// A submodule's folder names its checkout in its settings.
fn is_submodule_at(own: &Path, top: &Path) -> bool {
    let settings = read(&own.join("config")).unwrap_or_default();
    let mut checkouts = settings
        .lines()
        .filter_map(|line| line.trim().strip_prefix("worktree ="));
    checkouts.any(|checkout| follow(own, checkout).as_deref() == Some(top))
}

fn follow(base: &Path, path: &str) -> Option<PathBuf> {
    base.join(path.trim()).canonicalize().ok()
}

/// Only a regular file, since opening a pipe would block.
fn read(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(|kind| kind.is_file())?;
    let mut text = String::new();
    File::open(path)
        .ok()?
        .take(MOST_READ)
        .read_to_string(&mut text)
        .ok()?;
    Some(text)
}
