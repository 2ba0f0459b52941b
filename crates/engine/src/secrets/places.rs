//! Which files are read for the secrets that a command may print.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use super::files::{FileKind, unless_exhausted};
use super::line::paths_in;

/// The stores of logins in a home, each with the variable that can name another.
const CREDENTIAL_FILES: [(&str, Option<&str>); 18] = [
    (".aws/credentials", Some("AWS_SHARED_CREDENTIALS_FILE")),
    (".cache/huggingface/token", Some("HF_TOKEN_PATH")),
    (".cargo/credentials.toml", None),
    (
        ".config/gcloud/application_default_credentials.json",
        Some("GOOGLE_APPLICATION_CREDENTIALS"),
    ),
    (".config/gh/hosts.yml", None),
    (".docker/config.json", None),
    (".gem/credentials", None),
    (".git-credentials", None),
    (".gradle/gradle.properties", None),
    (".kube/config", Some("KUBECONFIG")),
    (".m2/settings.xml", None),
    (".my.cnf", None),
    (".netrc", Some("NETRC")),
    (".npmrc", Some("NPM_CONFIG_USERCONFIG")),
    (".pgpass", Some("PGPASSFILE")),
    (".pypirc", None),
    (".vault-token", None),
    (".yarnrc.yml", None),
];
/// In a folder that is too large to list, only these are tried.
const USUAL_DOTENV_FILES: [&str; 12] = [
    ".env",
    ".env.local",
    ".env.development",
    ".env.development.local",
    ".env.dev",
    ".env.test",
    ".env.test.local",
    ".env.staging",
    ".env.production",
    ".env.production.local",
    ".env.prod",
    ".envrc",
];
/// A dotenv file with one of these in its name shows the form of the real one, and is committed.
const TEMPLATE_WORDS: [&str; 8] = [
    "example", "exemplo", "sample", "template", "tpl", "dist", "defaults", "schema",
];
const MOST_ENTRIES_LISTED: usize = 4096;
const MOST_FILES: usize = 256;
/// A line's relative paths start from its directory, and from the first few that it names.
const MOST_STARTING_FOLDERS: usize = 4;
/// A session looks so far into its project for dotenv files, as in `apps/web/.env`.
const DEEPEST_IN_PROJECT: usize = 3;
const MOST_FOLDERS_SEARCHED: usize = 400;
/// What they hold is not the project's own.
const FOREIGN_FOLDERS: [&str; 7] = [
    "node_modules",
    "vendor",
    "target",
    "dist",
    "build",
    "venv",
    "__pycache__",
];

/// Where a command runs.
pub struct Whereabouts<'a> {
    pub cwd: &'a Path,
    /// Where its session began, or else `cwd`.
    pub first_directory: &'a Path,
    /// The command's text, which may name files. It may be empty.
    pub line: &'a str,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    All,
    /// Without the home's files and those further down in the project.
    Nearby,
}

/// The paths to look at. Any of them may come into being while the command runs.
#[derive(Default)]
pub struct Places {
    listed: Vec<(PathBuf, FileKind)>,
    /// The home's, and those further down in the project.
    distant: Vec<(PathBuf, FileKind)>,
    /// Their dotenv files count.
    folders: BTreeSet<PathBuf>,
    cwd: PathBuf,
    /// The words of the command line.
    words: Vec<PathBuf>,
    /// Whether a folder that a word names has its dotenv files read. Listed files take their place.
    reads_named_folders: bool,
}

impl Places {
    /// Relative paths start from `folder`.
    pub fn listed(files: &[PathBuf], folder: &Path) -> Self {
        Self {
            listed: files
                .iter()
                .map(|file| (folder.join(file), FileKind::Dotenv))
                .collect(),
            ..Self::default()
        }
    }

    /// `project_files` is a session's memory of its project.
    pub fn around(
        whereabouts: &Whereabouts,
        listed: Option<&[PathBuf]>,
        project_files: Option<&OnceLock<Vec<PathBuf>>>,
    ) -> Self {
        let Whereabouts {
            cwd,
            first_directory,
            line,
            variable,
        } = *whereabouts;
        let mut places = Self::listed(listed.unwrap_or_default(), first_directory);
        if listed.is_some_and(<[_]>::is_empty) {
            return places;
        }
        let home = variable("HOME")
            .map(PathBuf::from)
            .or_else(std::env::home_dir);
        for (in_home, name) in CREDENTIAL_FILES {
            let elsewhere = name
                .and_then(variable)
                .filter(|path| !path.is_empty())
                .map(|path| cwd.join(path));
            let paths = home.iter().map(|home| home.join(in_home)).chain(elsewhere);
            places
                .distant
                .extend(paths.map(|path| (path, FileKind::Credentials)));
        }
        (places.cwd, places.words) = (cwd.to_owned(), paths_in(line, variable));
        places.reads_named_folders = listed.is_none();
        if listed.is_none() {
            places.folders.extend(up_to_repository(cwd));
            if first_directory != cwd {
                places.folders.extend(up_to_repository(first_directory));
            }
            let found = project_files.map(|found| {
                found.get_or_init(|| search_project(first_directory, home.as_deref()))
            });
            (places.distant).extend(found.into_iter().flatten().cloned().map(with_kind));
        }
        places
    }

    /// The files to read now. The error is that of [`unless_exhausted`].
    pub fn files(&self, extent: Extent) -> io::Result<Vec<(PathBuf, FileKind)>> {
        let (named_files, named_folders) = self.named()?;
        let mut files = self.listed.clone();
        let named_folders = named_folders
            .iter()
            .filter(|folder| self.reads_named_folders && !self.folders.contains(*folder));
        for folder in self.folders.iter().chain(named_folders) {
            files.extend(secret_files_in(folder)?.into_iter().map(with_kind));
        }
        if extent == Extent::All {
            let nearby: BTreeSet<_> = files.iter().cloned().collect();
            files.extend(
                self.distant
                    .iter()
                    .filter(|file| !nearby.contains(file))
                    .cloned(),
            );
        }
        for path in named_files {
            if !files.iter().any(|(file, _)| *file == path) {
                files.push(with_kind(path));
            }
        }
        files.truncate(MOST_FILES);
        Ok(files)
    }

    /// The files that the line names, and the folders that it names or that hold those files.
    pub fn named(&self) -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        let mut starts = vec![self.cwd.clone()];
        for word in &self.words {
            let candidates: BTreeSet<_> =
                starts.iter().map(|start| tidy(&start.join(word))).collect();
            for candidate in candidates.iter().filter(|path| !path.starts_with("/sys")) {
                for path in matches_of(candidate)? {
                    let Some(metadata) = unless_exhausted(fs::metadata(&path))? else {
                        continue;
                    };
                    if metadata.is_dir()
                        && starts.len() < MOST_STARTING_FOLDERS
                        && !starts.contains(&path)
                    {
                        starts.push(path.clone());
                    }
                    let folder = if metadata.is_dir() {
                        Some(&*path)
                    } else {
                        path.parent()
                    };
                    folders.extend(
                        folder
                            .map(Path::to_owned)
                            .filter(|folder| !folders.contains(folder)),
                    );
                    files.extend(metadata.is_file().then_some(path));
                }
            }
        }
        Ok((files, folders))
    }
}

/// Without `.`, and with `..` taken as a shell's `cd` takes it.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !tidy.pop() {
            tidy.push(part);
        }
    }
    tidy
}

/// The path itself, or for one that ends as `config/*.json` does, the first few that it stands for.
fn matches_of(path: &Path) -> io::Result<Vec<PathBuf>> {
    const MOST_MATCHES: usize = 16;
    let pattern = path
        .file_name()
        .and_then(|name| name.to_str()?.split_once('*'));
    let (Some((start, end)), Some(folder)) = (pattern, path.parent()) else {
        return Ok(vec![path.to_owned()]);
    };
    let (matching, _) = list(folder, |name, _| {
        name.starts_with(start) && name.ends_with(end)
    })?;
    Ok(matching.into_iter().take(MOST_MATCHES).collect())
}

/// A folder's entries that are `wanted`, by their name and whether they are folders, in order. Also says
/// whether it had too many to look at all.
fn list(
    folder: &Path,
    wanted: impl Fn(&str, bool) -> bool,
) -> io::Result<(BTreeSet<PathBuf>, bool)> {
    let mut entries = unless_exhausted(fs::read_dir(folder))?
        .into_iter()
        .flatten()
        .flatten();
    let is_wanted = |entry: &fs::DirEntry| {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        wanted(&entry.file_name().to_string_lossy(), is_folder)
    };
    let first = entries.by_ref().take(MOST_ENTRIES_LISTED).filter(is_wanted);
    Ok((
        first.map(|entry| entry.path()).collect(),
        entries.next().is_some(),
    ))
}

fn with_kind(path: PathBuf) -> (PathBuf, FileKind) {
    let kind = kind_of(&path.file_name().unwrap_or_default().to_string_lossy());
    (path, kind)
}

/// A project may have a `.npmrc` or the like of its own.
fn kind_of(name: &str) -> FileKind {
    if is_dotenv(name) {
        FileKind::Dotenv
    } else if CREDENTIAL_FILES.iter().any(|(path, _)| *path == name) {
        FileKind::Credentials
    } else {
        FileKind::Other
    }
}

/// Its dotenv and credential files.
fn secret_files_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let is_wanted = |name: &str, is_folder: bool| !is_folder && kind_of(name) != FileKind::Other;
    let (mut files, has_more) = list(folder, is_wanted)?;
    if has_more {
        files.extend(USUAL_DOTENV_FILES.map(|name| folder.join(name)));
    }
    Ok(files)
}

/// As `.env`, `.env.qa`, `prod.env`, `.envrc` and `.dev.vars` are, and `.env.example` is not.
fn is_dotenv(name: &str) -> bool {
    let looks_like_one = name.starts_with(".env.")
        || name.ends_with(".env")
        || [".envrc", ".flaskenv", ".dev.vars"].contains(&name);
    looks_like_one
        && !name
            .split(['.', '-', '_'])
            .any(|word| TEMPLATE_WORDS.contains(&word))
}

/// The folder and its parents up to its repository's root, or the folder alone if it is in none.
fn up_to_repository(folder: &Path) -> Vec<PathBuf> {
    let root = folder
        .ancestors()
        .position(|parent| parent.join(".git").exists());
    folder
        .ancestors()
        .take(root.unwrap_or(0) + 1)
        .map(Path::to_owned)
        .collect()
}

/// The dotenv files near the top of the project. A home or anything above is no project.
fn search_project(first_directory: &Path, home: Option<&Path>) -> Vec<PathBuf> {
    let is_a_project = |root: &PathBuf| {
        !home.is_some_and(|home| home.starts_with(root)) && *root != std::env::temp_dir()
    };
    let root = up_to_repository(first_directory)
        .into_iter()
        .rfind(is_a_project);
    let mut waiting = VecDeque::from_iter(root.map(|root| (root, 0)));
    let mut found = Vec::new();
    for _ in 0..MOST_FOLDERS_SEARCHED {
        let Some((folder, depth)) = waiting.pop_front() else {
            break;
        };
        let is_searched = |name: &str| !name.starts_with('.') && !FOREIGN_FOLDERS.contains(&name);
        if depth < DEEPEST_IN_PROJECT {
            let (inner, _) =
                list(&folder, |name, is_folder| is_folder && is_searched(name)).unwrap_or_default();
            waiting.extend(inner.into_iter().map(|inner| (inner, depth + 1)));
        }
        found.extend(secret_files_in(&folder).unwrap_or_default());
    }
    found.truncate(MOST_FILES / 2);
    found
}
