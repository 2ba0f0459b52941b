//! The Landlock rules.

use std::collections::BTreeSet;
use std::error::Error;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::{Closed, Confine, DEVICES};
use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, Scope,
};
use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fstat, open, openat2};

/// Before this version, Landlock stops every move of a file from one folder to another.
const OLDEST_ABI: i32 = 2;
/// Rights that later versions add are not known to be harmless to ordinary work.
const NEWEST_ABI: i32 = 9;
const ONLY_TO_NAME: OFlags = OFlags::PATH.union(OFlags::CLOEXEC);

pub struct FileRules {
    ruleset: RulesetCreated,
    abi: ABI,
    /// All the rights that a path lacks unless it is granted them.
    handled: BitFlags<AccessFs>,
}

type Fallible<T> = Result<T, Box<dyn Error>>;

impl FileRules {
    pub fn new(confine: &Confine, abi: i32) -> Result<Self, String> {
        match abi {
            ..=0 => Err("this kernel has no Landlock, or has it switched off".into()),
            1..OLDEST_ABI => Err(format!(
                "this kernel has Landlock ABI {abi}, and ABI {OLDEST_ABI} (Linux 5.19) is needed"
            )),
            _ => Self::build(confine, ABI::from(abi.min(NEWEST_ABI)))
                .map_err(|error| error.to_string()),
        }
    }

    fn build(confine: &Confine, abi: ABI) -> Fallible<Self> {
        // Asking a device about itself is a read, as far as programs are concerned.
        let mut handled = AccessFs::from_write(abi) & !AccessFs::IoctlDev;
        if !confine.unreadable.is_empty() {
            handled |= AccessFs::ReadFile;
        }
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(handled)?;
        if !Scope::from_all(abi).is_empty() {
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        let ruleset = ruleset.create()?;
        let mut rules = Self {
            ruleset,
            abi,
            handled,
        };

        for path in confine.writable.iter().chain([&confine.scratch]) {
            rules.grant(open_exactly(path.as_ref())?, handled)?;
        }
        for device in DEVICES {
            if let Ok(device) = open(device, ONLY_TO_NAME, Mode::empty()) {
                rules.grant(device, handled)?;
            }
        }
        if confine.view.opens_proc {
            let rights = AccessFs::WriteFile | AccessFs::Truncate;
            rules.grant(open_exactly("/proc".as_ref())?, rights & handled)?;
        }
        let excepted = confine.unreadable.iter().flat_map(|closed| &closed.except);
        let mut readable = all_but(&confine.unreadable);
        readable.extend(excepted.map(PathBuf::from));
        for path in readable {
            if let Ok(place) = open_exactly(&path) {
                rules.grant(place, AccessFs::ReadFile.into())?;
            }
        }
        Ok(rules)
    }

    /// Holds this process to the rules. `own_mounts` did not exist when those were made, and are writable.
    pub fn enforce(&mut self, own_mounts: &[&Path]) -> Fallible<()> {
        for mount in own_mounts {
            // A right in `/tmp` extends to the host's folders that show in it. Their mounts stop writes,
            // and would not stop a connection to a socket.
            self.grant(open_exactly(mount)?, self.handled & !AccessFs::ResolveUnix)?;
        }
        // A copy, since the supervisor shares this memory and must still close its own.
        self.ruleset.try_clone()?.restrict_self()?;
        Ok(())
    }

    fn grant(&mut self, place: OwnedFd, mut rights: BitFlags<AccessFs>) -> Fallible<()> {
        if FileType::from_raw_mode(fstat(&place)?.st_mode) != FileType::Directory {
            rights &= AccessFs::from_file(self.abi);
        }
        (&mut self.ruleset).add_rule(PathBeneath::new(place, rights))?;
        Ok(())
    }
}

/// Follows no link, since a command may have put one there after the path was resolved.
fn open_exactly(path: &Path) -> Result<OwnedFd, String> {
    openat2(
        CWD,
        path,
        ONLY_TO_NAME,
        Mode::empty(),
        ResolveFlags::NO_SYMLINKS,
    )
    .map_err(|error| format!("cannot open {}: {error}", path.display()))
}

/// Landlock only grants, so to deny `/home/me/.ssh` is to grant all else in `/`, `/home` and `/home/me`.
fn all_but(denied: &[Closed]) -> Vec<PathBuf> {
    let paths = denied.iter().map(|closed| Path::new(&closed.path));
    let above: BTreeSet<&Path> = paths
        .clone()
        .flat_map(|path| path.ancestors().skip(1))
        .collect();
    let entries = above.iter().flat_map(|folder| folder.read_dir()).flatten();
    entries
        .flatten()
        // A right belongs to a file under all of its names, and another may be a denied one.
        .filter(|entry| {
            entry
                .metadata()
                .is_ok_and(|file| file.is_dir() || file.nlink() == 1)
        })
        .map(|entry| entry.path())
        .filter(|entry| !paths.clone().any(|path| path.starts_with(entry)))
        .collect()
}
