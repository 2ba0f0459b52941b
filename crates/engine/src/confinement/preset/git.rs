//! Finds the repository that a directory belongs to.
//!
//! An earlier command may have written the project's `.git`. So a folder elsewhere counts only if it
//! points back at the project, which no confined command could have made it do.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::git_config;
use crate::confinement::text::read_settings;

pub struct Repository {
    /// The folder that holds `.git`.
    pub top: PathBuf,
    /// The git folder. For a worktree, the one that it shares with the main checkout.
    pub folder: PathBuf,
}

impl Repository {
    /// A repository that holds a whole home, as one of dotfiles does, is not that of the projects in it.
    pub fn around(directory: &Path, homes: &BTreeSet<PathBuf>) -> Option<Self> {
        let directory = directory.canonicalize().ok()?;
        let holds_home = |folder: &Path| {
            folder.parent().is_none() || homes.iter().any(|home| home.starts_with(folder))
        };
        let top = directory
            .ancestors()
            .take_while(|&folder| folder == directory || !holds_home(folder))
            .find(|folder| folder.join(".git").symlink_metadata().is_ok())?;
        Self::at(top)
    }

    fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let folder = if dot_git.symlink_metadata().ok()?.is_dir() {
            dot_git
        } else {
            let own = own_git_folder(top)?;
            shared_by_worktree(&own, &dot_git).or_else(|| {
                let is_submodule = submodule_checkout(&own).as_deref() == Some(top);
                is_submodule.then_some(own)
            })?
        };
        let top = top.to_owned();
        Some(Self { top, folder })
    }
}

/// Where git itself would look, from a `.git` that is a folder, a link or a file with `gitdir: …`.
pub fn own_git_folder(top: &Path) -> Option<PathBuf> {
    match read_settings(&top.join(".git")) {
        Some(pointer) => follow(top, pointer.strip_prefix("gitdir:")?),
        None => follow(top, ".git"),
    }
}

/// Where git itself takes a worktree's settings and hooks from.
pub fn shared_git_folder(own: &Path) -> Option<PathBuf> {
    follow(own, &read_settings(&own.join("commondir"))?)
}

/// A worktree's own folder is `worktrees/NAME` in the shared one.
fn shared_by_worktree(own: &Path, dot_git: &Path) -> Option<PathBuf> {
    let worktrees = own
        .parent()
        .filter(|parent| parent.ends_with("worktrees"))?;
    let shared = worktrees
        .parent()
        .filter(|shared| shared.join("HEAD").is_file())?;
    (worktree_pointer(own)? == dot_git).then(|| shared.to_owned())
}

/// A worktree's own folder names its `.git` file.
pub fn worktree_pointer(own: &Path) -> Option<PathBuf> {
    follow(own, &read_settings(&own.join("gitdir"))?)
}

/// A submodule's folder names its checkout in its settings.
pub fn submodule_checkout(own: &Path) -> Option<PathBuf> {
    let mut settings = git_config::read(&own.join("config")).into_iter();
    follow(
        own,
        &settings
            .rfind(|setting| setting.is("core", "worktree"))?
            .value,
    )
}

fn follow(base: &Path, path: &str) -> Option<PathBuf> {
    base.join(path.trim()).canonicalize().ok()
}
