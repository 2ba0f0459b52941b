//! Which paths a command may write to, and which are denied to it.

use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::{DEVICES, OwnTmp};

use super::resolve::{is_within, outermost, resolve};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    pub fn option(self) -> &'static str {
        match self {
            Self::Read => "denyRead",
            Self::Write => "denyWrite",
        }
    }
}

pub struct Denied {
    /// What cannot be read cannot be written either.
    pub access: Access,
    pub path: PathBuf,
    /// With its links, which `path` has resolved.
    pub as_given: PathBuf,
    /// The caller listed it, so nothing may run without it.
    pub is_required: bool,
}

/// All are absolute, with their links resolved.
pub struct Paths {
    pub writable: Vec<PathBuf>,
    pub denied: Vec<Denied>,
    pub scratch: PathBuf,
    pub own_tmp: Option<OwnTmp>,
}

impl Paths {
    pub fn new(scratch: PathBuf) -> Self {
        Self {
            writable: Vec::new(),
            denied: Vec::new(),
            scratch,
            own_tmp: None,
        }
    }

    pub fn allow_write(&mut self, path: &Path) -> Result<(), String> {
        let resolved = resolve(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("allowWrite path does not exist: {}", path.display()),
            _ => format!("cannot use allowWrite path {}: {error}", path.display()),
        })?;
        if !self
            .writable
            .iter()
            .any(|earlier| earlier.as_os_str() == resolved)
        {
            self.writable.push(resolved);
        }
        Ok(())
    }

    /// For a path that the caller listed. One that is missing is noted in `gaps`.
    pub fn deny(
        &mut self,
        access: Access,
        path: &Path,
        gaps: &mut Vec<String>,
    ) -> Result<(), String> {
        if !self.add_denied(access, path, true)? {
            gaps.push(format!(
                "{} {}: it does not exist",
                access.option(),
                path.display()
            ));
        }
        Ok(())
    }

    /// For a path of the preset. False if it does not exist.
    pub fn deny_if_possible(&mut self, access: Access, path: &Path) -> Result<bool, String> {
        self.add_denied(access, path, false)
    }

    fn add_denied(
        &mut self,
        access: Access,
        given: &Path,
        is_required: bool,
    ) -> Result<bool, String> {
        match resolve(given) {
            Ok(path) => self.denied.push(Denied {
                access,
                path,
                as_given: given.to_owned(),
                is_required,
            }),
            Err(error) if is_missing(&error) => return Ok(false),
            Err(error)
                if error.kind() == ErrorKind::PermissionDenied && is_closed_by_another(given) => {}
            Err(error) => {
                return Err(format!(
                    "cannot use {} path {}: {error}",
                    access.option(),
                    given.display()
                ));
            }
        }
        Ok(true)
    }

    /// An allowed path inside a denied one is not allowed.
    pub fn let_denials_win(&mut self) {
        let denied = &self.denied;
        self.writable
            .retain(|path| !denied.iter().any(|denied| is_within(path, &denied.path)));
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

    pub fn is_denied(&self, access: Access, path: &Path) -> bool {
        let mut denied = self.denied.iter().filter(|denied| denied.access == access);
        denied.any(|denied| is_within(path, &denied.path))
    }

    pub fn outermost_denied(&self, access: Access) -> Vec<PathBuf> {
        let denied = self.denied.iter().filter(|denied| denied.access == access);
        outermost(denied.map(|denied| denied.path.clone()).collect())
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

fn with_parent_resolved(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Then no command can reach it. A closed folder of our own user's is one that a command can open again.
fn is_closed_by_another(path: &Path) -> bool {
    let deepest = path
        .ancestors()
        .find_map(|above| above.symlink_metadata().ok());
    deepest.is_some_and(|folder| {
        folder.is_dir() && folder.uid() != rustix::process::geteuid().as_raw()
    })
}
