//! What `confine: 'project'` opens and closes.

mod credentials;
mod git;
mod git_config;
mod git_index;
mod git_planted;
mod git_programs;
mod git_search;
mod places;
mod settings;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use self::git_planted::{Risk, set_aside};
pub use self::git_search::LastSearch;

use self::git::Repository;
use self::places::Places;
use super::inputs::Inputs;
use super::paths::{Operation, Paths, with_parent_resolved};
use super::resolve::{is_within, outermost, resolve, resolve_partly};

/// Where toolchains keep what they download or build, and not the programs that they put on `PATH`.
const CACHES: [&str; 23] = [
    "$npm_config_cache",
    "$XDG_CACHE_HOME/node",
    "$XDG_CACHE_HOME/node-gyp",
    "$XDG_CACHE_HOME/pnpm",
    "$XDG_DATA_HOME/pnpm/store",
    "$YARN_CACHE_FOLDER",
    "~/.yarn/berry",
    "~/.bun/install/cache",
    "$DENO_DIR",
    "$PIP_CACHE_DIR",
    "$UV_CACHE_DIR",
    "$XDG_CACHE_HOME/pypoetry",
    "$CARGO_HOME/registry",
    "$CARGO_HOME/git",
    "$GOCACHE",
    "$GOMODCACHE",
    "$GOPATH/pkg/sumdb",
    "~/.m2/repository",
    "~/.m2/wrapper",
    "$GRADLE_USER_HOME/caches",
    "$GRADLE_USER_HOME/daemon",
    "$GRADLE_USER_HOME/native",
    "$GRADLE_USER_HOME/wrapper",
];

/// The user's own folders for these hold programs that later run unconfined, such as git's hooks. So
/// each variable is pointed at a folder of this name in [`OWN_FOLDER`], which only sandboxes use.
const MOVED_FOLDERS: [(&str, &str); 6] = [
    ("PREK_HOME", "prek"),
    ("PRE_COMMIT_HOME", "pre-commit"),
    ("UV_TOOL_DIR", "uv-tools"),
    ("UV_TOOL_BIN_DIR", "bin"),
    ("UV_PYTHON_INSTALL_DIR", "uv-python"),
    ("UV_PYTHON_BIN_DIR", "bin"),
];
/// It outlasts the sandbox, as a project's virtual environment links to the Python in it.
const OWN_FOLDER: &str = "$XDG_CACHE_HOME/aioson-sandbox-tools";

pub struct Project {
    /// The top of the repository, or else the working directory.
    top: PathBuf,
    git_folder: PathBuf,
    own_folder: PathBuf,
    /// Only these get read-only files, so that a command can always remove a clone that another made.
    first_repositories: OnceLock<BTreeSet<PathBuf>>,
}

impl Project {
    /// Makes the project and the caches writable. This is done once, so no command can move them.
    pub fn open(paths: &mut Paths, inputs: &Inputs) -> Result<Self, String> {
        let repository = Repository::around(&inputs.cwd, &inputs.homes());
        let top = paths.allow_write(repository.as_ref().map_or(&inputs.cwd, |found| &found.top))?;
        let git_folder = repository.map_or_else(|| top.join(".git"), |found| found.folder);
        if !paths.is_granted(&git_folder) {
            paths.allow_write(&git_folder)?;
        }

        let places = Places::of(inputs);
        for cache in CACHES.iter().filter_map(|cache| places.find(cache)) {
            open_cache(paths, &cache);
        }
        let own_folder = places.find(OWN_FOLDER);
        let own_folder = own_folder.filter(|folder| open_cache(paths, folder));
        let own_folder = own_folder.unwrap_or_else(|| paths.scratch.clone());
        Ok(Self {
            top,
            git_folder,
            own_folder,
            first_repositories: OnceLock::new(),
        })
    }

    /// Denies the credentials and what git runs, as they are now. Returns the files that no command may
    /// create, and that the kernel cannot protect as they do not exist.
    pub fn close(
        &self,
        paths: &mut Paths,
        inputs: &Inputs,
        allowed: &[PathBuf],
        gaps: &mut Vec<String>,
    ) -> Result<Vec<PathBuf>, String> {
        credentials::close(paths, inputs)?;
        if inputs.homes().iter().any(|home| is_within(home, &self.top)) {
            gaps.push(format!(
                "denyWrite {}: the working directory holds your home, so your shell's startup files can be changed",
                self.top.display()
            ));
        }
        let found = git_programs::find(&self.top, inputs, paths, self.first_repositories.get());
        self.first_repositories.get_or_init(|| {
            let entered = found.entered.iter().cloned();
            entered.chain([self.top.join(".git")]).collect()
        });
        if !self.top.join(".git").exists() {
            paths.not_yet_denied.push(self.top.join(".git/config"));
        }
        let files = found.files.iter().map(|file| (file, false));
        for (path, is_folder) in files.chain(found.folders.iter().map(|folder| (folder, true))) {
            let real = resolve_partly(path);
            // Where hooks lie loose in the project's top folder, closing that would stop all work.
            if real == self.top {
                gaps.push(format!(
                    "denyWrite {}: git's hooks are in the project's top folder",
                    real.display()
                ));
            } else if (paths.is_granted(&real) || paths.is_granted(path))
                && !real.starts_with("/dev")
                && !allowed.iter().any(|folder| self.frees(folder, &real))
            {
                // In a working tree git would see even an empty file, but it sees no empty folder.
                let is_unseen =
                    is_folder || found.git_folders.iter().any(|own| is_within(&real, own));
                if is_unseen && paths.is_granted(&real) {
                    make_if_missing(&real, is_folder);
                }
                paths.deny_if_there(Operation::Write, path)?;
            }
        }
        // It would name another folder to take the settings and the hooks from, and even an empty one would
        // break the repository. One that is there already is the user's.
        let forbidden = found.git_folders.iter().map(|own| own.join("commondir"));
        Ok(Vec::from_iter(
            forbidden.filter(|file| !file.exists() && paths.is_granted(file)),
        ))
    }

    /// What git would run from the files that `paths` leave open.
    pub fn risks(&self, paths: &Paths, inputs: &Inputs, last: &mut LastSearch) -> Vec<Risk> {
        let is_open =
            |file: &Path| paths.is_granted(file) && !paths.is_denied(Operation::Write, file);
        let found = last.up_to_date(|| git_programs::find(&self.top, inputs, paths, None));
        // Only those that were missing, and no link's target: a command must not choose what is set aside.
        let included = found
            .included
            .iter()
            .filter(|file| paths.not_yet_denied.contains(file));
        let included = included.filter_map(|file| with_parent_resolved(file));
        git_planted::find(&found.git_folders, included, is_open)
    }

    /// Whether to allow `folder` lets a command change one of git's own files. To allow `vendor` frees
    /// `vendor/lib/.git/config`, so that the folder can be removed. To allow the whole project frees nothing.
    pub fn frees(&self, folder: &Path, file: &Path) -> bool {
        is_within(file, folder)
            && is_in_dot_git(file)
            && !is_within(&self.top, folder)
            && !is_within(&self.git_folder, folder)
    }

    pub fn variables(&self) -> impl Iterator<Item = (&'static str, PathBuf)> {
        let moved = MOVED_FOLDERS.into_iter();
        moved.map(|(variable, name)| (variable, self.own_folder.join(name)))
    }
}

/// Whether a command may leave something in `file` for git to run. To allow `app/.git/hooks` is to allow
/// hooks, but to allow `app` is not.
pub fn may_plant(allowed: &[PathBuf], file: &Path) -> bool {
    let mut allowed = allowed.iter();
    allowed.any(|path| path == file || (is_within(file, path) && is_in_dot_git(path)))
}

fn is_in_dot_git(path: &Path) -> bool {
    path.iter().any(|part| part == ".git")
}

/// False if it cannot be had: a home may be read-only, and that must not stop the command.
fn open_cache(paths: &mut Paths, cache: &Path) -> bool {
    // One inside the project could be a link that a command has put there.
    paths.is_granted(cache)
        || paths.allow_write(cache).is_ok()
        || (fs::create_dir_all(cache).is_ok() && paths.allow_write(cache).is_ok())
}

/// Only what exists can be made read-only. To git, an empty file or folder is the same as none.
fn make_if_missing(path: &Path, is_folder: bool) {
    if !path.exists() {
        let _ = fs::create_dir_all(path.parent().filter(|_| !is_folder).unwrap_or(path));
        let _ = fs::File::create_new(path);
    }
}

/// Version managers such as pyenv and rbenv rewrite their folder on `PATH` after any install, and fail
/// the install if they cannot. What a command put there would run in your own shell later.
pub fn shim_folders(paths: &Paths, inputs: &Inputs) -> Vec<PathBuf> {
    let search_path = inputs
        .variable("PATH")
        .into_iter()
        .flat_map(std::env::split_paths);
    let shims = search_path.filter(|folder| folder.is_absolute() && folder.ends_with("shims"));
    let mut shims = outermost(shims.filter_map(|folder| resolve(&folder).ok()).collect());
    let overlap = |one: &Path, other: &Path| is_within(one, other) || is_within(other, one);
    shims.retain(|folder| {
        !paths.is_granted(folder)
            && !paths
                .denied
                .iter()
                .any(|denied| overlap(folder, &denied.path))
    });
    shims
}

#[cfg(test)]
mod tests {
    use super::credentials::{CREDENTIALS, NAMING_CREDENTIALS, SETTINGS};
    use super::places::USUAL_VALUES;
    use super::*;

    #[test]
    fn the_docs_show_every_list() {
        let docs = include_str!("../../../../../docs/confinement.md");
        let settings = SETTINGS.map(|(entry, _)| entry);
        let usual = USUAL_VALUES.map(|(_, value)| value);
        let moved = MOVED_FOLDERS.map(|(variable, _)| variable);
        let lists = [
            &CACHES[..],
            &CREDENTIALS,
            &NAMING_CREDENTIALS,
            &settings,
            &usual,
            &moved,
            &[OWN_FOLDER],
        ];
        for entry in lists.concat() {
            assert!(docs.contains(&format!("`{entry}`")), "{entry}");
        }
    }

    #[test]
    fn every_entry_has_a_place_and_a_variable_moves_those_below_it() {
        let inputs = Inputs {
            host_env: [("GOPATH".into(), "/go".into())].into(),
            ..Inputs::default()
        };
        let places = Places {
            home: Some("/home/me".into()),
            variables: Some(&inputs),
        };
        let mut entries = CACHES.iter().chain(&CREDENTIALS);
        assert!(entries.all(|entry| places.find(entry).is_some()));
        assert_eq!(places.find("$GOMODCACHE"), Some("/go/pkg/mod".into()));
        assert_eq!(
            places.find("$GOCACHE"),
            Some("/home/me/.cache/go-build".into())
        );
    }
}
