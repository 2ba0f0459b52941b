//! The lists of `confine: 'project'`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::git::Repository;
use super::inputs::Inputs;
use super::paths::{Access, Paths};
use super::resolve::{is_within, outermost, resolve};

/// Where toolchains keep what they download or build, and not the programs that they put on `PATH`.
/// A variable in front names the place if it is set, and otherwise stands for its usual value.
const CACHES: [&str; 22] = [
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
    "$GRADLE_USER_HOME/caches",
    "$GRADLE_USER_HOME/daemon",
    "$GRADLE_USER_HOME/native",
    "$GRADLE_USER_HOME/wrapper",
];

const USUAL_VALUES: [(&str, &str); 13] = [
    ("XDG_CACHE_HOME", "~/.cache"),
    ("XDG_CONFIG_HOME", "~/.config"),
    ("XDG_DATA_HOME", "~/.local/share"),
    ("npm_config_cache", "~/.npm"),
    ("YARN_CACHE_FOLDER", "$XDG_CACHE_HOME/yarn"),
    ("DENO_DIR", "$XDG_CACHE_HOME/deno"),
    ("PIP_CACHE_DIR", "$XDG_CACHE_HOME/pip"),
    ("UV_CACHE_DIR", "$XDG_CACHE_HOME/uv"),
    ("CARGO_HOME", "~/.cargo"),
    ("GOCACHE", "$XDG_CACHE_HOME/go-build"),
    ("GOMODCACHE", "$GOPATH/pkg/mod"),
    ("GOPATH", "~/go"),
    ("GRADLE_USER_HOME", "~/.gradle"),
];

const CREDENTIALS: [&str; 26] = [
    "~/.ssh",
    "~/.gnupg",
    "~/.netrc",
    "~/.git-credentials",
    "$XDG_CONFIG_HOME/git/credentials",
    "$XDG_CONFIG_HOME/gh",
    "$XDG_CONFIG_HOME/glab-cli",
    "~/.aws",
    "~/.azure",
    "$XDG_CONFIG_HOME/gcloud",
    "~/.kube",
    "~/.docker/config.json",
    "~/.terraform.d/credentials.tfrc.json",
    "~/.vault-token",
    "~/.pypirc",
    "$CARGO_HOME/credentials",
    "$CARGO_HOME/credentials.toml",
    "~/.gem/credentials",
    "~/.pgpass",
    "~/.my.cnf",
    "~/.password-store",
    "$XDG_DATA_HOME/keyrings",
    "~/.mozilla",
    "$XDG_CONFIG_HOME/google-chrome",
    "~/.claude/.credentials.json",
    "~/.codex/auth.json",
];

/// Settings that tools need, such as a mirror. Each is closed only if it holds one of its words.
const SETTINGS_WITH_CREDENTIALS: [(&str, &[&str]); 2] = [
    ("~/.npmrc", &["_auth", "_password"]),
    ("~/.yarnrc.yml", &["npmAuth"]),
];

pub fn add_project(
    paths: &mut Paths,
    inputs: &Inputs,
    gaps: &mut Vec<String>,
) -> Result<(), String> {
    let home = inputs.home().and_then(|home| home.canonicalize().ok());
    if let Some(repository) = Repository::around(inputs.cwd, home.as_deref()) {
        if !paths.is_granted(&repository.folder) {
            paths.allow_write(&repository.folder)?;
        }
        let hooks = repository.folder.join("hooks");
        if !paths.deny_if_possible(Access::Write, &hooks)? {
            gaps.push(format!("denyWrite {}: it does not exist", hooks.display()));
        }
        // It says where the git folder is, and so the hooks.
        if let Some(pointer) = &repository.pointer {
            paths.deny_if_possible(Access::Write, pointer)?;
        }
    }

    let own = Places {
        home: home.as_deref(),
        variable: &|name| {
            inputs
                .path_in(name)
                .or_else(|| inputs.path_in(&name.to_uppercase()))
        },
    };
    for cache in CACHES.iter().filter_map(|cache| own.find(cache)) {
        // One inside the project could be a link that a command has put there.
        if paths.is_granted(&cache) {
            continue;
        }
        // A home may be read-only, and a cache that cannot be had must not stop the command.
        if paths.allow_write(&cache).is_err() && fs::create_dir_all(&cache).is_ok() {
            paths.allow_write(&cache)?;
        }
    }

    for store in credential_stores(&own, inputs) {
        paths.deny_if_possible(Access::Read, store.as_ref())?;
    }
    Ok(())
}

/// Giving the command another home, or moving a tool's folder, does not open the usual places.
fn credential_stores(own: &Places, inputs: &Inputs) -> BTreeSet<OsString> {
    let hosts_home = inputs
        .host_env
        .get("HOME")
        .map(PathBuf::from)
        .or_else(std::env::home_dir);
    let mut stores = own.credentials();
    for home in BTreeSet::from([own.home, hosts_home.as_deref()]) {
        let variable = &|_: &str| None;
        stores.extend(Places { home, variable }.credentials());
    }
    stores.into_iter().map(OsString::from).collect()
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

struct Places<'a> {
    home: Option<&'a Path>,
    variable: &'a dyn Fn(&str) -> Option<PathBuf>,
}

impl Places<'_> {
    /// The path for an entry of the lists.
    fn find(&self, entry: &str) -> Option<PathBuf> {
        let (start, rest) = entry.split_once('/').unwrap_or((entry, ""));
        let start = match start.strip_prefix('$') {
            None => self.home?.to_owned(),
            Some(name) => (self.variable)(name).or_else(|| {
                let (_, usual) = USUAL_VALUES.iter().find(|(known, _)| *known == name)?;
                self.find(usual)
            })?,
        };
        Some(if rest.is_empty() {
            start
        } else {
            start.join(rest)
        })
    }

    fn credentials(&self) -> Vec<PathBuf> {
        let settings = SETTINGS_WITH_CREDENTIALS
            .iter()
            .filter_map(|(entry, words)| self.find(entry).filter(|file| may_hold(file, words)));
        CREDENTIALS
            .iter()
            .filter_map(|entry| self.find(entry))
            .chain(settings)
            .collect()
    }
}

/// One that we cannot read may: a command could have changed its mode, and could change it back.
fn may_hold(file: &Path, words: &[&str]) -> bool {
    let holds = |text: String| words.iter().any(|word| text.contains(word));
    !file.is_file() || fs::read_to_string(file).map_or(true, holds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_docs_show_every_list() {
        let docs = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/confinement.md"))
            .unwrap();
        let settings = SETTINGS_WITH_CREDENTIALS.map(|(entry, _)| entry);
        let usual = USUAL_VALUES.map(|(_, value)| value);
        for entry in [&CACHES[..], &CREDENTIALS, &settings, &usual].concat() {
            assert!(docs.contains(&format!("`{entry}`")), "{entry}");
        }
    }

    #[test]
    fn every_entry_has_a_place_and_a_variable_moves_those_below_it() {
        let places = Places {
            home: Some("/home/me".as_ref()),
            variable: &|name| (name == "GOPATH").then(|| "/go".into()),
        };
        assert!(
            CACHES
                .iter()
                .chain(&CREDENTIALS)
                .all(|entry| places.find(entry).is_some())
        );
        assert_eq!(
            places.find("$GOMODCACHE").unwrap(),
            Path::new("/go/pkg/mod")
        );
        assert_eq!(
            places.find("$GOCACHE").unwrap(),
            Path::new("/home/me/.cache/go-build")
        );
    }
}
