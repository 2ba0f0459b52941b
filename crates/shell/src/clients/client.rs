//! What we need to know of a client.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::Result;
use crate::guard::Guard;
use crate::settings::Edit;
use crate::stand_in::Call;
use crate::trial::{Probe, Trial};

pub struct Client {
    /// On our command line. It is also the name of its program.
    pub name: &'static str,
    pub title: &'static str,
    /// The one in `__test__/clients/real/package.json`.
    pub tested_version: &'static str,
    pub not_covered: &'static [&'static str],

    /// What `install` adds. The first is in the main file of settings.
    pub edits: fn(&Scope) -> Result<Vec<Edit>>,
    /// Further names for the installed program, where the client can only be given a path.
    pub links: &'static [&'static str],
    /// What else in the user's set-up keeps an install from working.
    pub notes: fn(&Scope) -> Result<Vec<Note>>,
    /// What `doctor` runs.
    pub probes: fn(&Scope, &Trial) -> Result<Vec<Probe>>,

    /// Reads the arguments that one of the `links` was started with. Without it they are bash's.
    pub read_call: Option<fn(Vec<OsString>) -> Result<Call>>,
    /// The reply to a hook's event, or `None` to let the client go on. An error refuses the call.
    pub answer: fn(&Value, &Guard) -> Result<Option<Value>>,
    /// The reply that refuses a call or withholds its result, for this reason.
    pub refuse: fn(&Value, &str) -> Value,
}

pub enum Note {
    /// `install` stops, and for `doctor` the install is broken.
    Obstacle(String),
    /// Something that only the user may do.
    Step(String),
}

pub enum Scope {
    Project(PathBuf),
    User,
}

impl Scope {
    pub fn this_project() -> Result<Self> {
        let folder = std::env::current_dir();
        folder
            .map(Self::Project)
            .map_err(|error| format!("cannot find the working directory: {error}"))
    }

    pub fn project(&self) -> Option<&Path> {
        match self {
            Self::Project(folder) => Some(folder),
            Self::User => None,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Project(folder) => format!("for {}", folder.display()),
            Self::User => "for all your projects".into(),
        }
    }

    /// The folder of a client's settings: `in_project`, or else the user's.
    pub fn folder(&self, in_project: &str, users: fn() -> Result<PathBuf>) -> Result<PathBuf> {
        (self.project()).map_or_else(users, |project| Ok(project.join(in_project)))
    }
}
