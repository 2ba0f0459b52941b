//! Finds the files through which a command could make the user's own git run a program. Editors run
//! `git status` unasked, and that runs `core.fsmonitor` of the repository and of each submodule.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::git::{own_git_folder, shared_git_folder, submodule_checkout, worktree_pointer};
use super::git_config::{self, Setting};
use super::git_index;
use super::places::Places;
use crate::confinement::inputs::Inputs;
use crate::confinement::resolve::resolve_partly;

const USER_SETTINGS: [&str; 4] = [
    "~/.gitconfig",
    "$XDG_CONFIG_HOME/git/config",
    "$GIT_CONFIG_GLOBAL",
    "$GIT_CONFIG_SYSTEM",
];
const SYSTEM_SETTINGS: &str = "/etc/gitconfig";
/// Settings of these names hold a command line, which may name a script in the project.
const COMMAND_SETTINGS: [&str; 14] = [
    "fsmonitor",
    "clean",
    "smudge",
    "process",
    "textconv",
    "command",
    "cmd",
    "external",
    "driver",
    "helper",
    "program",
    "sshcommand",
    "editor",
    "pager",
];
/// Git follows no more includes than this. It also bounds submodules inside submodules.
const DEEPEST: usize = 10;
/// Other repositories in the project are looked for so many levels down, in so many folders at most.
const LEVELS_SEARCHED: usize = 2;
const MOST_SEARCHED: usize = 200;

#[derive(Default)]
pub struct GitPrograms {
    /// These and the folders are to be read-only. Git would use them even if they are missing now.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    /// Those of the repositories that were found.
    pub git_folders: BTreeSet<PathBuf>,
}

pub fn find(top: &Path, inputs: &Inputs) -> GitPrograms {
    let mut search = Search {
        places: Places::of(inputs),
        user_settings: Vec::new(),
        visited: BTreeSet::new(),
        found: GitPrograms::default(),
    };
    let mut files = vec![PathBuf::from(SYSTEM_SETTINGS)];
    files.extend(
        USER_SETTINGS
            .iter()
            .filter_map(|entry| search.places.find(entry)),
    );
    files.extend(inputs.homes().iter().map(|home| home.join(".gitconfig")));
    for file in files.iter().filter(|file| file.is_file()) {
        let settings = search.read_with_includes(file, 0);
        search.user_settings.extend(settings);
    }
    for checkout in top_and_below(top) {
        search.visit_checkout(&checkout, 0);
    }
    search.found
}

struct Search<'a> {
    places: Places<'a>,
    user_settings: Vec<Setting>,
    /// Git folders, each with the checkout that its relative paths were taken from.
    visited: BTreeSet<(PathBuf, Option<PathBuf>)>,
    found: GitPrograms,
}

impl Search<'_> {
    fn visit_checkout(&mut self, top: &Path, depth: usize) {
        let dot_git = top.join(".git");
        let (own, shared) = match dot_git.metadata() {
            Ok(kind) if kind.is_dir() => (dot_git, None),
            Ok(_) => {
                self.found.files.insert(dot_git);
                let Some(own) = own_git_folder(top) else {
                    return;
                };
                (own.clone(), shared_git_folder(&own))
            }
            Err(_) => return,
        };
        let folder = shared.as_ref().unwrap_or(&own);
        if depth > DEEPEST || !self.visit_git_folder(folder, Some(top), depth) {
            return;
        }
        let has_sha256 = git_config::read(&folder.join("config"))
            .iter()
            .any(|setting| setting.is("extensions", "objectformat") && setting.value == "sha256");
        // A submodule may keep its git folder in its checkout, and not under `modules`.
        for submodule in git_index::submodules(&own, has_sha256) {
            self.visit_checkout(&top.join(submodule), depth + 1);
        }
    }

    /// False if it is none, or has been visited.
    fn visit_git_folder(&mut self, folder: &Path, top: Option<&Path>, depth: usize) -> bool {
        let visit = (folder.to_owned(), top.map(Path::to_owned));
        if !is_git_folder(folder) || !self.visited.insert(visit) {
            return false;
        }
        self.found.folders.insert(folder.join("hooks"));
        self.found.git_folders.insert(resolve_partly(folder));
        let mut settings = self.read_with_includes(&folder.join("config"), 0);
        let has_more = |setting: &Setting| setting.is("extensions", "worktreeconfig");
        let has_worktree_settings = settings.iter().any(has_more);

        let worktrees = subfolders(&folder.join("worktrees"));
        for worktree in &worktrees {
            let own = ["commondir", "gitdir"].map(|name| worktree.join(name));
            let pointers = own.into_iter().chain(worktree_pointer(worktree));
            self.found
                .files
                .extend(pointers.filter(|file| file.is_file()));
        }
        for own in worktrees.iter().map(PathBuf::as_path).chain([folder]) {
            if has_worktree_settings {
                settings.extend(self.read_with_includes(&own.join("config.worktree"), 0));
            }
            self.visit_modules(&own.join("modules"), depth + 1);
        }
        settings.extend(self.user_settings.clone());
        for setting in &settings {
            self.note_programs(setting, top.unwrap_or(folder));
        }
        true
    }

    /// A submodule's name can have slashes, so its git folder may lie some levels down.
    fn visit_modules(&mut self, modules: &Path, depth: usize) {
        for folder in subfolders(modules).iter().filter(|_| depth <= DEEPEST) {
            if !is_git_folder(folder) {
                self.visit_modules(folder, depth + 1);
            } else if let Some(checkout) = submodule_checkout(folder) {
                self.visit_checkout(&checkout, depth);
            } else {
                self.visit_git_folder(folder, None, depth);
            }
        }
    }

    /// A conditional include counts whether or not its condition holds now.
    fn read_with_includes(&mut self, file: &Path, depth: usize) -> Vec<Setting> {
        self.found.files.insert(file.to_owned());
        let mut settings = Vec::new();
        for setting in git_config::read(file) {
            let is_include = setting.is("include", "path") || setting.is("includeif", "path");
            if !is_include {
                settings.push(setting);
            } else if let Some(included) =
                self.locate(&setting.value, file.parent().unwrap_or(file))
                && depth < DEEPEST
                && !self.found.files.contains(&included)
            {
                settings.extend(self.read_with_includes(&included, depth + 1));
            }
        }
        settings
    }

    fn note_programs(&mut self, setting: &Setting, top: &Path) {
        if setting.is("core", "hookspath") {
            let hooks = self.locate(&setting.value, top);
            // Hooks in a folder named `_`, as husky's are, only call those in the folder above.
            let above = hooks.as_ref().filter(|hooks| hooks.ends_with("_"));
            let above = above.and_then(|hooks| hooks.parent()).map(Path::to_owned);
            self.found.folders.extend(above.or(hooks));
        } else if COMMAND_SETTINGS.contains(&setting.name.as_str()) {
            let words = setting.value.split([' ', '!', '"', '\'']);
            let files = Vec::from_iter(words.filter_map(|word| self.locate(word, top)));
            self.found
                .files
                .extend(files.into_iter().filter(|file| file.is_file()));
        }
    }

    fn locate(&self, path: &str, base: &Path) -> Option<PathBuf> {
        if path.starts_with("~/") {
            return self.places.find(path);
        }
        (!path.is_empty()).then(|| base.join(path).components().collect())
    }
}

/// A command can take `HEAD` away and put it back later, but not `config`.
fn is_git_folder(folder: &Path) -> bool {
    ["config", "HEAD"]
        .iter()
        .any(|name| folder.join(name).is_file())
}

/// The nearest come first. A folder of packages holds no repository of the user's.
fn top_and_below(top: &Path) -> Vec<PathBuf> {
    let (mut folders, mut searched) = (vec![top.to_owned()], 0);
    for _ in 0..LEVELS_SEARCHED {
        let below = folders[searched..]
            .iter()
            .flat_map(|folder| subfolders(folder));
        let below =
            below.filter(|folder| !folder.ends_with(".git") && !folder.ends_with("node_modules"));
        let below = Vec::from_iter(below.take(MOST_SEARCHED - folders.len()));
        searched = folders.len();
        folders.extend(below);
    }
    folders
}

/// No link is followed.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.map(|entry| entry.path()).collect()
}
