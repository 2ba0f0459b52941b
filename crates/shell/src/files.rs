//! Where our files are, and how any file is read and written.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::Result;

/// The installed copy of this program, as a shell spells it. It is the same on every computer, so it
/// can stand in settings that a team shares. That is why `XDG_DATA_HOME` does not move it.
pub const PROGRAM: &str = "~/.local/share/aioson-sandbox/aioson-shell";

/// The name of a link, beside the installed program, to the folder of the options.
pub const OPTIONS_LINK: &str = "options";

pub const PRIVATE: u32 = 0o600;
/// The bits of a mode that let a file be run.
const RUN_BITS: u32 = 0o111;

pub fn home() -> Result<PathBuf> {
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    home.ok_or_else(|| "cannot find the home folder: set HOME".into())
}

/// The folder that `variable` names, or else `in_home`.
pub fn folder_from(variable: &str, in_home: &str) -> Result<PathBuf> {
    match std::env::var_os(variable).map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => Ok(folder),
        _ => Ok(home()?.join(in_home)),
    }
}

pub fn installed_program() -> Result<PathBuf> {
    Ok(home()?.join(PROGRAM.trim_start_matches("~/")))
}

pub fn beside_program(name: &str) -> Result<PathBuf> {
    Ok(installed_program()?.with_file_name(name))
}

pub fn this_program() -> Result<PathBuf> {
    std::env::current_exe().map_err(|error| format!("cannot find this program's file: {error}"))
}

pub fn is_program(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|it| it.is_file() && it.permissions().mode() & RUN_BITS != 0)
}

/// For `map_err`.
pub fn cannot(action: &str, path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot {action} {}: {error}", path.display())
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(cannot("read", path)),
    }
}

/// Replaces a file in one step. An existing file keeps its mode, though a program gets its run bits back,
/// and a link to it stays a link.
pub fn replace(path: &Path, bytes: &[u8], mode_if_new: u32) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mode = fs::metadata(&target).map_or(mode_if_new, |file| file.permissions().mode());
    stage(&target, bytes, mode | (mode_if_new & RUN_BITS))
        .and_then(|staged| Ok(staged.persist(&target).map(drop)?))
        .map_err(cannot("write", path))
}

/// Makes a private file in one step. Of two processes that do so at once, the first wins.
pub fn create_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let created =
        stage(path, bytes, PRIVATE).and_then(|staged| Ok(staged.persist_noclobber(path)?));
    match created {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(cannot("write", path)(error)),
        _ => Ok(()),
    }
}

fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut staged = NamedTempFile::new_in(folder)?;
    staged.write_all(bytes)?;
    staged
        .as_file()
        .set_permissions(Permissions::from_mode(mode))?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
