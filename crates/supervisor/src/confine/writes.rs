//! The Landlock rules.

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};

/// Before this version, Landlock cannot stop a file from being truncated.
const OLDEST_ABI: i32 = 3;
/// Rights that later versions add are not known to be harmless to ordinary work.
const NEWEST_ABI: i32 = 9;
/// What ordinary programs write to. A system need not have them all.
const DEVICES: [&str; 9] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/shm",
];

pub fn limit_to<'a>(
    writable: impl Iterator<Item = &'a OsString>,
    abi: i32,
) -> Result<RulesetCreated, String> {
    match abi {
        ..=0 => Err("this kernel has no Landlock, or has it switched off".into()),
        1..OLDEST_ABI => Err(format!(
            "this kernel has Landlock ABI {abi}, and ABI {OLDEST_ABI} (Linux 6.2) is needed"
        )),
        _ => rules(writable, ABI::from(abi.min(NEWEST_ABI))).map_err(|error| error.to_string()),
    }
}

fn rules<'a>(
    writable: impl Iterator<Item = &'a OsString>,
    abi: ABI,
) -> Result<RulesetCreated, Box<dyn Error>> {
    // Asking a device about itself is a read, as far as programs are concerned.
    let handled = AccessFs::from_write(abi) & !AccessFs::IoctlDev;
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(handled)?;
    if !Scope::from_all(abi).is_empty() {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut ruleset = ruleset.create()?;
    let devices = DEVICES
        .iter()
        .map(Path::new)
        .filter(|device| device.exists());
    for path in writable.map(Path::new).chain(devices) {
        let possible = if path.is_dir() {
            BitFlags::all()
        } else {
            AccessFs::from_file(abi)
        };
        ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, handled & possible))?;
    }
    Ok(ruleset)
}
