//! A confined command's temporary folders: its `TMPDIR`, and under the preset a `/tmp` of its own.

use std::path::{Path, PathBuf};

use aioson_protocol::confinement::OwnTmp;

use super::inputs::Inputs;
use super::paths::{Operation, Paths, names};
use super::resolve::{is_within, outermost, resolve};
use crate::unique::unique_name;

/// A new name in the host's temporary folder.
pub fn name_scratch(inputs: &Inputs) -> Result<PathBuf, String> {
    let named = inputs.host_env.get("TMPDIR").map(Path::new);
    let parent = named
        .filter(|folder| folder.is_absolute())
        .unwrap_or(OwnTmp::PATH.as_ref());
    // If it is missing, the supervisor says so.
    let parent = parent.canonicalize().unwrap_or_else(|_| parent.to_owned());
    let name = unique_name().map_err(|error| format!("cannot name a temporary folder: {error}"))?;
    Ok(parent.join(format!("aioson-{name}")))
}

/// `None` if the caller has said what is to become of the host's `/tmp`. `readable` stays in sight.
pub fn own(paths: &Paths, inputs: &Inputs, readable: &[PathBuf]) -> Option<OwnTmp> {
    let tmp = Path::new(OwnTmp::PATH);
    let is_denied = paths.is_denied(Operation::Write, tmp);
    if is_denied || paths.is_granted(tmp) || !tmp.symlink_metadata().ok()?.is_dir() {
        return None;
    }
    let mut writable = paths.writable.clone();
    writable.push(paths.scratch.clone());
    writable.retain(|path| is_within(path, tmp));

    let mut shown = needed(paths, inputs);
    shown.extend(writable.iter().chain(readable).cloned());
    let mut shown = outermost(shown.iter().filter_map(|path| entry_of_tmp(path)).collect());
    shown.retain(|entry| !writable.contains(entry) && entry.symlink_metadata().is_ok());

    Some(OwnTmp {
        folder: inputs
            .is_shared
            .then(|| paths.scratch.with_extension("tmp").into()),
        shown: names(shown),
        writable: names(outermost(writable)),
    })
}

/// What must not vanish from the command's sight, should it lie in the host's `/tmp`.
fn needed(paths: &Paths, inputs: &Inputs) -> Vec<PathBuf> {
    let mut needed = vec![inputs.cwd.clone()];
    needed.extend(inputs.home());
    needed.extend(inputs.shell.iter().map(|shell| inputs.cwd.join(shell)));
    let resolved: Vec<_> = needed
        .iter()
        .filter_map(|path| resolve(path).ok())
        .collect();
    needed.extend(resolved);
    needed.extend(
        inputs
            .variable("PATH")
            .into_iter()
            .flat_map(std::env::split_paths),
    );
    needed.extend(
        paths
            .denied
            .iter()
            .flat_map(|denied| [denied.path.clone(), denied.as_given.clone()]),
    );
    needed
}

/// `/tmp/a`, for `/tmp/a/b/c`.
fn entry_of_tmp(path: &Path) -> Option<PathBuf> {
    let name = path.strip_prefix(OwnTmp::PATH).ok()?.iter().next()?;
    (name != "..").then(|| Path::new(OwnTmp::PATH).join(name))
}
