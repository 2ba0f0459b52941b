//! The copy of this program that clients run. npx's cache and a version manager's folders come and go,
//! so no setting may point into the package.

use std::fs;
use std::path::{Path, PathBuf};

use super::action::Action;
use crate::clients::{self, Client};
use crate::error::Result;
use crate::files::{self, OPTIONS_LINK, cannot};
use crate::options;

const EXECUTABLE: u32 = 0o755;

/// What is missing or out of date, of all that `client` needs beside its settings.
pub fn to_install(client: &Client) -> Result<Vec<Action>> {
    let (this, installed) = (files::this_program()?, files::installed_program()?);
    let mut actions = Vec::new();
    let bytes = fs::read(&this).map_err(cannot("read", &this))?;
    if !files::is_program(&installed) || fs::read(&installed).ok().as_ref() != Some(&bytes) {
        actions.push(Action::Write(installed.clone(), bytes, EXECUTABLE));
    }
    let mut links = vec![(OPTIONS_LINK, options::folder()?)];
    links.extend(client.links.iter().map(|name| (*name, installed.clone())));
    for (name, target) in links {
        let link = files::beside_program(name)?;
        if fs::read_link(&link).ok().as_ref() != Some(&target) {
            actions.push(Action::Link(link, target));
        }
    }
    for (file, text) in options::new_files()? {
        if !file.exists() {
            actions.push(Action::Write(file, text.into(), files::PRIVATE));
        }
    }
    Ok(actions)
}

/// For when the last install has gone. Options that the user has changed are the user's, and stay.
pub fn to_uninstall() -> Result<Vec<Action>> {
    let links = clients::ALL.iter().flat_map(|client| client.links);
    let mut paths = vec![files::installed_program()?];
    for name in links.chain([&OPTIONS_LINK]) {
        paths.push(files::beside_program(name)?);
    }
    let [(options, defaults), (key, _)] = options::new_files()?;
    if files::read(&options)? == Some(defaults) {
        paths.extend([options, key]);
    }
    let remove = |path: PathBuf| {
        let folder = path.parent().map(Path::to_owned);
        Action::Remove(path, folder)
    };
    let present = paths.into_iter().filter(|it| it.symlink_metadata().is_ok());
    Ok(present.map(remove).collect())
}
