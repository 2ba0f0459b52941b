//! Finds the files through which a command could make the user's own git run a program. Editors run
//! `git status` unasked, and that runs `core.fsmonitor` of the repository and of each submodule.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::git::{own_git_folder, shared_git_folder, submodule_checkout, worktree_pointer};
use super::git_config::{self, Setting};
use super::git_index;
use super::places::Places;
use crate::confinement::inputs::Inputs;
use crate::confinement::paths::Paths;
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
/// Of submodules inside submodules.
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
    /// Those of `files` that other settings include.
    pub included: BTreeSet<PathBuf>,
    /// The `.git` of each checkout, and the git folders of submodules and worktrees.
    pub entered: BTreeSet<PathBuf>,
    /// While none of these and of `files` changes, a new search would find the same repositories.
    pub looked_at: BTreeSet<PathBuf>,
}

/// With `only`, it enters nothing else.
pub fn find(
    top: &Path,
    inputs: &Inputs,
    paths: &Paths,
    only: Option<&BTreeSet<PathBuf>>,
) -> GitPrograms {
    let mut search = Search {
        only,
        places: Places::of(inputs),
        user_settings: Vec::new(),
        checkouts: top_and_below(top),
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
        let settings = search.read_with_includes(file);
        search.user_settings.extend(settings);
    }
    let mut searched = BTreeSet::new();
    while let Some(checkout) = search.checkouts.pop() {
        if paths.is_granted(&checkout) && searched.insert(checkout.clone()) {
            search.visit_checkout(&checkout, 0);
        }
    }
    search.found
}

struct Search<'a> {
    only: Option<&'a BTreeSet<PathBuf>>,
    places: Places<'a>,
    user_settings: Vec<Setting>,
    /// Folders that may be one, and are yet to be visited.
    checkouts: Vec<PathBuf>,
    /// Git folders, each with the checkout that its relative paths were taken from.
    visited: BTreeSet<(PathBuf, Option<PathBuf>)>,
    found: GitPrograms,
}

impl Search<'_> {
    fn enters(&mut self, place: &Path) -> bool {
        self.found.entered.insert(place.to_owned());
        self.only.is_none_or(|only| only.contains(place))
    }

    fn visit_checkout(&mut self, top: &Path, depth: usize) {
        self.found.looked_at.insert(top.to_owned());
        let dot_git = top.join(".git");
        let (own, shared) = match dot_git.metadata() {
            Ok(_) if !self.enters(&dot_git) => return,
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
        let read = [own.join("index"), own.clone()];
        self.found.looked_at.extend(read);
        let folder = shared.as_ref().unwrap_or(&own);
        if depth > DEEPEST || !self.visit_git_folder(folder, Some(top), depth) {
            return;
        }
        let has_sha256 = git_config::read(&folder.join("config"))
            .iter()
            .any(|setting| setting.is("extensions", "objectformat") && setting.value == "sha256");
        // A submodule may keep its git folder in its checkout, and not under `modules`.
        for submodule in git_index::submodules(&own, has_sha256) {
            let way = submodule.ancestors().map(|step| top.join(step));
            self.found.looked_at.extend(way);
            self.visit_checkout(&top.join(submodule), depth + 1);
        }
    }

    /// False if it is none, or has been visited.
    fn visit_git_folder(&mut self, folder: &Path, top: Option<&Path>, depth: usize) -> bool {
        self.found.looked_at.insert(folder.to_owned());
        let visit = (folder.to_owned(), top.map(Path::to_owned));
        if !is_git_folder(folder) || !self.visited.insert(visit) {
            return false;
        }
        self.found.folders.insert(folder.join("hooks"));
        self.found.git_folders.insert(resolve_partly(folder));
        let mut settings = self.read_with_includes(&folder.join("config"));
        let has_more = |setting: &Setting| setting.is("extensions", "worktreeconfig");
        let has_worktree_settings = settings.iter().any(has_more);

        let mut worktrees = self.subfolders(&folder.join("worktrees"));
        worktrees.retain(|worktree| self.enters(worktree));
        for worktree in &worktrees {
            let pointers = ["commondir", "gitdir"].map(|name| worktree.join(name));
            let pointers = pointers.into_iter().filter(|file| file.is_file());
            self.found.files.extend(pointers);
            let pointer = worktree_pointer(worktree);
            let checkout = pointer.as_deref().and_then(Path::parent);
            self.checkouts.extend(checkout.map(Path::to_owned));
        }
        for own in worktrees.iter().map(PathBuf::as_path).chain([folder]) {
            if has_worktree_settings {
                settings.extend(self.read_with_includes(&own.join("config.worktree")));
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
        for folder in self.subfolders(modules).iter().filter(|_| depth <= DEEPEST) {
            if !is_git_folder(folder) {
                self.visit_modules(folder, depth + 1);
            } else if let Some(checkout) = submodule_checkout(folder) {
                self.visit_checkout(&checkout, depth);
            } else if self.enters(folder) {
                self.visit_git_folder(folder, None, depth);
            }
        }
    }

    fn subfolders(&mut self, folder: &Path) -> Vec<PathBuf> {
        let below = subfolders(folder);
        self.found.looked_at.insert(folder.to_owned());
        self.found.looked_at.extend(below.clone());
        below
    }

    /// A conditional include counts whether or not its condition holds now.
    fn read_with_includes(&mut self, file: &Path) -> Vec<Setting> {
        let (mut settings, mut read) = (Vec::new(), BTreeSet::new());
        let mut files = vec![file.to_owned()];
        while let Some(file) = files.pop() {
            if !read.insert(resolve_partly(&file)) {
                continue;
            }
            for setting in git_config::read(&file) {
                if setting.is("include", "path") || setting.is("includeif", "path") {
                    let included = self.locate(&setting.value, file.parent().unwrap_or(&file));
                    self.found.included.extend(included.clone());
                    files.extend(included);
                } else {
                    settings.push(setting);
                }
            }
            self.found.files.insert(file);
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
