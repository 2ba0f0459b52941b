//! The Landlock rules.

use std::collections::BTreeSet;
use std::error::Error;
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use aioson_protocol::confinement::{Confine, DEVICES};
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

pub fn rules(confine: &Confine, abi: i32) -> Result<RulesetCreated, String> {
    match abi {
        ..=0 => Err("this kernel has no Landlock, or has it switched off".into()),
        1..OLDEST_ABI => Err(format!(
            "this kernel has Landlock ABI {abi}, and ABI {OLDEST_ABI} (Linux 5.19) is needed"
        )),
        _ => build(confine, ABI::from(abi.min(NEWEST_ABI))).map_err(|error| error.to_string()),
    }
}

fn build(confine: &Confine, abi: ABI) -> Result<RulesetCreated, Box<dyn Error>> {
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
    let mut ruleset = ruleset.create()?;
    let mut grant = |place: OwnedFd, mut rights: BitFlags<AccessFs>| {
        if FileType::from_raw_mode(fstat(&place)?.st_mode) != FileType::Directory {
            rights &= AccessFs::from_file(abi);
        }
        (&mut ruleset).add_rule(PathBeneath::new(place, rights))?;
        Ok::<_, Box<dyn Error>>(())
    };

    for path in confine.writable.iter().chain([&confine.scratch]) {
        grant(open_exactly(path.as_ref())?, handled)?;
    }
    if let Some(tmp) = &confine.view.own_tmp {
        // A right in it extends to the host's folders that show in it. Their mounts stop writes, and
        // would not stop a connection to a socket.
        let rights = handled & !AccessFs::ResolveUnix;
        grant(open_exactly(tmp.folder.as_ref())?, rights)?;
    }
    for device in DEVICES {
        if let Ok(device) = open(device, ONLY_TO_NAME, Mode::empty()) {
            grant(device, handled)?;
        }
    }
    for path in all_but(&confine.unreadable) {
        if let Ok(place) = open_exactly(&path) {
            grant(place, AccessFs::ReadFile.into())?;
        }
    }
    Ok(ruleset)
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
fn all_but(denied: &[OsString]) -> Vec<PathBuf> {
    let paths = denied.iter().map(Path::new);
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
