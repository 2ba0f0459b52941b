//! Works out what a request for access would add to a confinement, or why it cannot be granted.

use std::fs;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::{Network, OwnTmp};

use super::paths::{Operation, Paths};
use super::preset::may_plant;
use super::resolve::resolve_partly;
use super::setup::Setup;
use crate::proxy::Entry;
use crate::spec::Access;

/// What `asked` would add, with the paths resolved. A folder that has to be made ends in a slash.
pub fn missing(setup: &Setup, asked: &Access, directory: &Path) -> Result<Access, String> {
    let (paths, mut missing) = (&setup.paths, Access::default());
    let locate =
        |path| Ok::<_, String>(resolve_partly(&setup.basis.inputs.expand(path, directory)?));
    for path in &asked.write {
        let place = for_writing(setup, locate(path)?, ends_in_slash(path))?;
        // What is opened for writing can be read too, and whoever approves must know that.
        let is_closed = |place: &PathBuf| paths.is_denied(Operation::Read, place) && place.exists();
        add_new(&mut missing.read, place.clone().filter(is_closed));
        add_new(&mut missing.write, place);
    }
    for path in &asked.read {
        add_new(&mut missing.read, for_reading(paths, locate(path)?)?);
    }
    if setup.confine.network == Network::All {
        return Ok(missing);
    }
    for host in &asked.hosts {
        check_host(host)?;
        let is_new = !setup.allowed.hosts.contains(host);
        add_new(&mut missing.hosts, is_new.then(|| host.clone()));
    }
    for port in &asked.publish {
        let is_new = !setup.allowed.publish.contains(port);
        add_new(&mut missing.publish, is_new.then_some(*port));
    }
    Ok(missing)
}

/// Readies for [`Setup::widened`] what [`missing`] returned earlier. Meanwhile the user may have been
/// asked, and a running command may have put a link in a path's place.
pub fn prepare(setup: &Setup, granted: &Access) -> Result<Access, String> {
    let mut access = missing(setup, granted, Path::new("/"))?;
    let changed =
        |now: &[PathBuf], before: &[PathBuf]| now.iter().any(|path| !before.contains(path));
    if changed(&access.write, &granted.write) || changed(&access.read, &granted.read) {
        return Err("cannot allow a path that has become a link since it was asked for".into());
    }
    for folder in access.write.iter_mut().filter(|path| ends_in_slash(path)) {
        *folder = folder.components().collect();
        fs::create_dir_all(&folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    Ok(access)
}

fn for_writing(setup: &Setup, path: PathBuf, is_folder: bool) -> Result<Option<PathBuf>, String> {
    let paths = &setup.paths;
    check_not_final(paths, Operation::Write, &path)?;
    let is_own = paths.is_in_own_tmp(&path) && !paths.is_hidden_by_own_tmp(&path);
    let is_open = paths.is_granted(&path) && !paths.is_denied(Operation::Write, &path);
    if is_own || (is_open && !frees_git_files(setup, &path)) {
        return Ok(None);
    }
    match (path.exists(), is_folder) {
        (true, _) => Ok(Some(path)),
        (false, true) => Ok(Some(path.join(""))),
        (false, false) => Err(format!(
            "cannot allow writing {}: it does not exist. End it with a slash to have it made as a folder, or name the folder that it is in",
            path.display()
        )),
    }
}

/// Those inside it that are read-only, or itself, where changes would be taken back.
fn frees_git_files(setup: &Setup, path: &Path) -> bool {
    let denied = setup.paths.denied.iter().map(|denied| &*denied.path);
    let mut files = denied.chain([path]);
    let project = setup.basis.project.as_ref();
    project.is_some_and(|project| files.any(|file| project.frees(path, file)))
        && !may_plant(&setup.allowed.write, path)
}

fn for_reading(paths: &Paths, path: PathBuf) -> Result<Option<PathBuf>, String> {
    check_not_final(paths, Operation::Read, &path)?;
    if !paths.is_denied(Operation::Read, &path) && !paths.is_hidden_by_own_tmp(&path) {
        return Ok(None);
    }
    match path.exists() {
        true => Ok(Some(path)),
        false => Err(format!(
            "cannot allow reading {}: it does not exist",
            path.display()
        )),
    }
}

fn check_not_final(paths: &Paths, operation: Operation, path: &Path) -> Result<(), String> {
    let shown = path.display();
    if let Some(denied) = paths.required_denial(operation, path) {
        let option = denied.operation.option();
        return Err(format!(
            "cannot allow {shown}: it is in {option}, which is final"
        ));
    }
    if paths.own_tmp.is_some() && Path::new(OwnTmp::PATH).starts_with(path) {
        return Err(format!(
            "cannot allow all of {shown}, since the sandbox has a /tmp of its own: name a path inside it"
        ));
    }
    Ok(())
}

fn check_host(text: &str) -> Result<(), String> {
    match Entry::parse(text) {
        None => Err("a host is written as example.com, *.example.com or localhost:5432".into()),
        Some(entry) if entry.host.is_this_machine() && entry.port.is_none() => Err(format!(
            "cannot allow {text} without a port: name one, as in {text}:5432"
        )),
        Some(_) => Ok(()),
    }
}

fn ends_in_slash(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"/")
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, item: Option<T>) {
    list.extend(item.filter(|item| !list.contains(item)));
}
