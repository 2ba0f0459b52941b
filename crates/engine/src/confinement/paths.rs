//! Which paths a command may write to, and which are denied to it.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::{Closed, DEVICES, OwnTmp};

use super::resolve::{is_within, outermost, resolve};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Read,
    Write,
}

impl Operation {
    pub fn option(self) -> &'static str {
        match self {
            Self::Read => "denyRead",
            Self::Write => "denyWrite",
        }
    }
}

#[derive(Clone)]
pub struct Denied {
    /// What cannot be read cannot be written either.
    pub operation: Operation,
    pub path: PathBuf,
    /// With its links, which `path` has resolved.
    pub as_given: PathBuf,
    /// The caller listed it, so nothing may run without it and nothing can open it.
    pub is_required: bool,
    /// What has been opened inside it.
    pub except: Vec<PathBuf>,
    /// For a file of settings: what it reads as, without its credentials.
    pub text: Option<String>,
}

impl Denied {
    pub fn covers(&self, path: &Path) -> bool {
        is_within(path, &self.path) && !self.except.iter().any(|open| is_within(path, open))
    }

    /// Whether it forbids this operation, where it applies.
    pub fn forbids(&self, operation: Operation) -> bool {
        self.operation == Operation::Read || operation == Operation::Write
    }
}

/// All are absolute, with their links resolved.
#[derive(Clone, Default)]
pub struct Paths {
    pub writable: Vec<PathBuf>,
    pub denied: Vec<Denied>,
    /// What would be denied if it existed, or held a credential.
    pub not_yet_denied: Vec<PathBuf>,
    pub scratch: PathBuf,
    pub own_tmp: Option<OwnTmp>,
}

impl Paths {
    /// Returns the path with its links resolved.
    pub fn allow_write(&mut self, path: &Path) -> Result<PathBuf, String> {
        let resolved = resolve(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("allowWrite path does not exist: {}", path.display()),
            _ => format!("cannot use allowWrite path {}: {error}", path.display()),
        })?;
        if !self
            .writable
            .iter()
            .any(|earlier| earlier.as_os_str() == resolved)
        {
            self.writable.push(resolved.clone());
        }
        Ok(resolved)
    }

    /// For a path that the caller listed. One that is missing is noted in `gaps`.
    pub fn deny(
        &mut self,
        operation: Operation,
        path: &Path,
        gaps: &mut Vec<String>,
    ) -> Result<(), String> {
        match self.deny_if_there(operation, path)? {
            Some(denied) => denied.is_required = true,
            None if is_closed_by_another(path) => {}
            None => gaps.push(format!(
                "{} {}: it does not exist",
                operation.option(),
                path.display()
            )),
        }
        Ok(())
    }

    /// For a path of the preset. `None` if no command can find it.
    pub fn deny_if_there(
        &mut self,
        operation: Operation,
        given: &Path,
    ) -> Result<Option<&mut Denied>, String> {
        let path = match resolve(given) {
            Ok(path) => path,
            Err(error) if is_missing(&error) || is_closed_by_another(given) => {
                self.not_yet_denied.push(given.to_owned());
                return Ok(None);
            }
            Err(error) => {
                let (option, given) = (operation.option(), given.display());
                return Err(format!("cannot use {option} path {given}: {error}"));
            }
        };
        self.denied.push(Denied {
            operation,
            path,
            as_given: given.to_owned(),
            is_required: false,
            except: Vec::new(),
            text: None,
        });
        Ok(self.denied.last_mut())
    }

    /// Lifts the preset's denials of `path`. Those of what lies inside it remain: to allow `~/.config`
    /// is not to open the credentials in it.
    pub fn open(&mut self, operation: Operation, path: &Path) {
        if self.required_denial(operation, path).is_some() {
            return;
        }
        let is_in_the_way = |denied: &Denied| denied.forbids(operation) && denied.covers(path);
        let was_closed = self.denied.iter().any(is_in_the_way);
        self.denied
            .retain(|denied| !(is_in_the_way(denied) && denied.path == path));
        for denied in &mut self.denied {
            if is_in_the_way(denied) {
                denied.except.push(path.to_owned());
            }
        }
        if was_closed && operation == Operation::Read && self.is_granted(path) {
            let _ = self.deny_if_there(Operation::Write, path);
        }
    }

    /// The caller's own denial of this, if there is one.
    pub fn required_denial(&self, operation: Operation, path: &Path) -> Option<&Denied> {
        let mut required = self.denied.iter().filter(|denied| denied.is_required);
        required.find(|denied| denied.forbids(operation) && denied.covers(path))
    }

    /// An allowed path inside a denied one is not allowed.
    pub fn let_denials_win(&mut self) {
        let denied = &self.denied;
        self.writable
            .retain(|path| !denied.iter().any(|denied| denied.covers(path)));
    }

    /// Whether it is in a place that is writable but for the denied paths.
    pub fn is_granted(&self, path: &Path) -> bool {
        let places = self
            .writable
            .iter()
            .chain([&self.scratch])
            .map(PathBuf::as_path);
        places
            .chain(DEVICES.map(Path::new))
            .any(|place| is_within(path, place))
    }

    pub fn is_denied(&self, operation: Operation, path: &Path) -> bool {
        let mut denied = self.denied.iter();
        denied.any(|denied| denied.forbids(operation) && denied.covers(path))
    }

    /// The denials of one kind that no other makes needless. One that is inside another comes first.
    pub fn closed(&self, operation: Operation) -> Vec<Closed> {
        let mut all = Vec::from_iter(&self.denied);
        all.retain(|denied| denied.operation == operation);
        all.sort_by_key(|denied| (denied.path.as_os_str().len(), !denied.is_required));
        let mut needed: Vec<&Denied> = Vec::new();
        for denied in all {
            if !needed.iter().any(|outer| outer.covers(&denied.path)) {
                needed.push(denied);
            }
        }
        let for_supervisor = |denied: &Denied| Closed {
            path: denied.path.clone().into(),
            except: names(outermost(denied.except.clone())),
            text: denied.text.clone(),
        };
        needed.into_iter().rev().map(for_supervisor).collect()
    }

    /// Whether a path is in the command's own `/tmp`, and not in one of the host's folders that show there.
    pub fn is_in_own_tmp(&self, path: &Path) -> bool {
        self.own_tmp.as_ref().is_some_and(|tmp| {
            let mut hosts = tmp.shown.iter().chain(&tmp.writable);
            path.starts_with(OwnTmp::PATH) && !hosts.any(|kept| path.starts_with(kept))
        })
    }

    /// Whether the host has something at `path` that the command's own `/tmp` covers.
    pub fn is_hidden_by_own_tmp(&self, path: &Path) -> bool {
        self.is_in_own_tmp(path) && path != Path::new(OwnTmp::PATH) && path.exists()
    }

    /// Where a path in a session's own `/tmp` really is. `None` for any other.
    pub fn on_host(&self, path: &Path) -> Option<PathBuf> {
        let folder = self.own_tmp.as_ref()?.folder.as_ref()?;
        let inside = path.strip_prefix(OwnTmp::PATH).ok()?;
        self.is_in_own_tmp(path)
            .then(|| Path::new(folder).join(inside))
    }

    /// The folders and links that lead to a denied path, and that a command could otherwise replace:
    /// `.git`, for `.git/hooks`.
    pub fn ways_to_denied(&self) -> Vec<PathBuf> {
        let mut ways = Vec::new();
        for denied in &self.denied {
            let mut ends = vec![denied.path.clone()];
            if denied.as_given != denied.path {
                ends.extend(denied.as_given.ancestors().filter_map(with_parent_resolved));
            }
            let steps = ends.iter().flat_map(|end| end.ancestors());
            let can_be_replaced =
                |step: &&Path| step.parent().is_some_and(|parent| self.is_granted(parent));
            ways.extend(
                steps
                    .filter(can_be_replaced)
                    .filter(|step| *step != denied.path)
                    .map(Path::to_owned),
            );
        }
        ways.sort();
        ways.dedup();
        ways
    }
}

/// Paths as the supervisor takes them.
pub fn names(paths: Vec<PathBuf>) -> Vec<OsString> {
    paths.into_iter().map(OsString::from).collect()
}

pub fn with_parent_resolved(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Then no command can reach it. A closed folder of our own user's is one that a command can open again.
fn is_closed_by_another(path: &Path) -> bool {
    let is_closed = resolve(path).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied);
    let deepest = path
        .ancestors()
        .find_map(|above| above.symlink_metadata().ok());
    is_closed
        && deepest.is_some_and(|folder| {
            folder.is_dir() && folder.uid() != rustix::process::geteuid().as_raw()
        })
}
