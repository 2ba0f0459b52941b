//! Why a command did not start, in the same words whichever side finds out.

use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// What was wrong with the program that a command names. A shell would exit with 127 and 126.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ProgramFault {
    NotFound,
    CannotRun,
}

impl ProgramFault {
    /// For an error of `exec`.
    pub fn of(error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::NotFound,
            _ => Self::CannotRun,
        }
    }
}

pub fn directory(cwd: &Path, error: &io::Error) -> String {
    let cwd = cwd.display();
    match error.kind() {
        ErrorKind::NotFound => format!("working directory does not exist: {cwd}"),
        ErrorKind::NotADirectory => format!("working directory is not a directory: {cwd}"),
        _ => format!("cannot enter working directory {cwd}: {error}"),
    }
}

/// Fails unless `cwd` is a directory.
pub fn check_directory(cwd: &Path) -> Result<(), String> {
    match cwd.metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(()),
        Ok(_) => Err(directory(cwd, &ErrorKind::NotADirectory.into())),
        Err(error) => Err(directory(cwd, &error)),
    }
}

pub fn program(program: &Path, error: &io::Error) -> String {
    let program = program.display();
    match error.kind() {
        ErrorKind::NotFound => format!("program not found: {program}"),
        ErrorKind::WouldBlock => format!("cannot start {program}: too many processes"),
        _ => format!("cannot start {program}: {error}"),
    }
}
