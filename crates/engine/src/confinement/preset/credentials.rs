//! The files and folders in which tools keep the user's credentials.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::places::Places;
use super::settings::{self, Format};
use crate::confinement::inputs::Inputs;
use crate::confinement::paths::{Operation, Paths};
use crate::confinement::resolve::{is_within, resolve};
use crate::confinement::text::read_settings;

pub const CREDENTIALS: [&str; 29] = [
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
    "$DOCKER_CONFIG/config.json",
    "~/.terraform.d/credentials.tfrc.json",
    "~/.vault-token",
    "~/.pypirc",
    "$CARGO_HOME/credentials",
    "$CARGO_HOME/credentials.toml",
    "~/.gem/credentials",
    "~/.m2/settings-security.xml",
    "$HF_HOME/token",
    "$HF_HOME/stored_tokens",
    "~/.pgpass",
    "~/.my.cnf",
    "~/.password-store",
    "$XDG_DATA_HOME/keyrings",
    "~/.mozilla",
    "$XDG_CONFIG_HOME/google-chrome",
    "~/.claude/.credentials.json",
    "~/.codex/auth.json",
];

/// Each names a store, or a list of them as `KUBECONFIG` does, in place of the usual one.
pub const NAMING_CREDENTIALS: [&str; 9] = [
    "GNUPGHOME",
    "GH_CONFIG_DIR",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AZURE_CONFIG_DIR",
    "CLOUDSDK_CONFIG",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "KUBECONFIG",
    "HF_TOKEN_PATH",
    "PGPASSFILE",
];

/// Settings that tools need, such as a mirror. They are shown without their credentials.
pub const SETTINGS: [(&str, Format); 6] = [
    ("$npm_config_userconfig", Format::Lines),
    ("$XDG_CONFIG_HOME/pnpm/rc", Format::Lines),
    ("~/.yarnrc", Format::Lines),
    ("~/.yarnrc.yml", Format::Yaml),
    ("~/.m2/settings.xml", Format::Xml),
    ("$GRADLE_USER_HOME/gradle.properties", Format::Lines),
];

pub fn close(paths: &mut Paths, inputs: &Inputs) -> Result<(), String> {
    // Giving the command another home, or moving a tool's folder, does not open the usual places.
    let mut all_places = vec![Places::of(inputs)];
    all_places.extend(inputs.homes().into_iter().map(|home| Places {
        home: Some(home),
        variables: None,
    }));
    let find = |entry| BTreeSet::from_iter(all_places.iter().filter_map(|own| own.find(entry)));

    for store in CREDENTIALS.into_iter().flat_map(find) {
        if let Some(denied) = paths.deny_if_there(Operation::Read, &store)?
            && store.ends_with(".ssh")
        {
            denied.except = public_keys(&denied.path);
        }
    }
    for store in named_stores(inputs) {
        paths.deny_if_there(Operation::Read, &store)?;
    }
    for (entry, format) in SETTINGS {
        for file in find(entry) {
            close_settings(paths, &file, format)?;
        }
    }
    Ok(())
}

fn named_stores(inputs: &Inputs) -> BTreeSet<PathBuf> {
    let lists = NAMING_CREDENTIALS
        .into_iter()
        .flat_map(|name| [inputs.variable(name), inputs.host_env.get(name)]);
    let mut stores = BTreeSet::from_iter(lists.flatten().flat_map(std::env::split_paths));
    // `KUBECONFIG=/dev/null` names no store, and nor does a folder that holds the whole project.
    stores.retain(|store| {
        store.is_absolute() && !store.starts_with("/dev") && !is_within(&inputs.cwd, store)
    });
    stores
}

fn public_keys(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut keys = Vec::from_iter(entries.map(|entry| entry.path()));
    keys.retain(|key| key.extension().is_some_and(|end| end == "pub") && key.is_file());
    keys.sort();
    keys
}

fn close_settings(paths: &mut Paths, file: &Path, format: Format) -> Result<(), String> {
    // One that we cannot read is closed: a command could have changed its mode, and could change it back.
    let text = read_settings(file);
    let shown = text.as_ref().map(|text| settings::clean(text, format));
    let is_device = file.starts_with("/dev");
    if is_device || (text.is_some() && shown == text) {
        paths.not_yet_denied.push(file.to_owned());
        return Ok(());
    }
    // In a repository of dotfiles, git would commit the copy.
    let is_in_project = resolve(file).is_ok_and(|file| paths.is_granted(&file));
    if let Some(denied) = paths.deny_if_there(Operation::Read, file)? {
        denied.text = shown.filter(|_| !is_in_project);
    }
    Ok(())
}
