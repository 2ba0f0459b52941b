//! Finds the submodules in git's index. `git status` enters each, whether or not `.gitmodules` lists it.
//! Asking git could run the very program that is looked for.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const HEADER_LENGTH: usize = 12;
/// An entry begins with ten numbers of four bytes, of which the seventh is its mode.
const NUMBERS_LENGTH: usize = 40;
const MODE_AT: usize = 24;
const KIND_OF_FILE: u32 = 0o170_000;
const SUBMODULE: u32 = 0o160_000;
/// In the first of an entry's two bytes of flags. It announces two more.
const HAS_MORE_FLAGS: u8 = 0x40;
/// No longer path can be opened.
const LONGEST_PATH: usize = 4096;

/// Their paths in the checkout. Of a split index, some may be other files.
pub fn submodules(git_folder: &Path, has_sha256: bool) -> Vec<PathBuf> {
    let hash_length = if has_sha256 { 32 } else { 20 };
    let mut names = Vec::new();
    add_names(&git_folder.join("index"), hash_length, false, &mut names);
    // A split index keeps most entries in another file, and gives no name to those that it changes.
    let takes_all = names.iter().any(|name| name.as_os_str().is_empty());
    for file in git_folder.read_dir().into_iter().flatten().flatten() {
        if file.file_name().as_bytes().starts_with(b"sharedindex.") {
            add_names(&file.path(), hash_length, takes_all, &mut names);
        }
    }
    names.retain(|name| name.file_name().is_some());
    names
}

/// It stops where the file ends too soon, and git then refuses it too.
fn add_names(
    file: &Path,
    hash_length: usize,
    takes_all: bool,
    names: &mut Vec<PathBuf>,
) -> Option<()> {
    // Only a regular file is opened, since a pipe would block.
    let index = file.is_file().then(|| std::fs::read(file).ok())??;
    let number_at = |at: usize| Some(u32::from_be_bytes(*index.get(at..)?.first_chunk()?));
    let (version, count) = (number_at(4)?, number_at(8)?);
    let (mut start, mut name) = (HEADER_LENGTH, Vec::new());
    for _ in 0..count {
        let is_submodule = number_at(start + MODE_AT)? & KIND_OF_FILE == SUBMODULE;
        let mut at = start + NUMBERS_LENGTH + hash_length;
        at += if index.get(at)? & HAS_MORE_FLAGS == 0 {
            2
        } else {
            4
        };
        // From version 4, a name is the one before it with another end.
        let dropped = match version {
            ..4 => name.len(),
            _ => take_number(&index, &mut at)?,
        };
        let end = at + memchr::memchr(0, index.get(at..)?)?;
        name.truncate(name.len().saturating_sub(dropped));
        name.extend_from_slice(&index[at..end]);
        if (is_submodule || takes_all) && name.len() <= LONGEST_PATH {
            names.push(OsStr::from_bytes(&name).into());
        }
        start += match version {
            ..4 => (end + 1 - start).next_multiple_of(8),
            _ => end + 1 - start,
        };
    }
    Some(())
}

/// Seven bits to a byte. The eighth says that more follow, and adds one to what came before them.
fn take_number(index: &[u8], at: &mut usize) -> Option<usize> {
    let mut number: usize = 0;
    loop {
        let byte = *index.get(*at)?;
        *at += 1;
        number += usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
