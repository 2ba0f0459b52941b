//! What `install` did, so that `uninstall` can give back the same bytes and knows what others still need.
//! It keeps no copy of the settings, which may hold secrets.

use std::fs::File;
use std::path::{Path, PathBuf};

use dissimilar::Chunk;
use rustix::fs::{FlockOperation, flock};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files;
use crate::settings::Change;

const FILE: &str = "installs.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Records {
    version: u32,
    pub installs: Vec<Install>,
    /// Makes a second `install` wait until this one has saved.
    #[serde(skip)]
    _lock: Option<File>,
}

#[derive(Serialize, Deserialize)]
pub struct Install {
    /// The client's main file of settings, which tells one install from another.
    pub settings: PathBuf,
    pub files: Vec<EditedFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EditedFile {
    pub path: PathBuf,
    /// If the file was new: itself, or the outermost of its folders that was new too.
    pub created: Option<PathBuf>,
    undo: Vec<Step>,
}

/// A step from the edited text back to the original. The numbers are bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Keep(usize),
    Skip(usize),
    Insert(String),
}

impl Records {
    pub fn load() -> Result<Self> {
        // The home is locked because our own folder may not exist yet. Some file systems have no locks.
        let home = File::open(files::home()?).ok();
        let _lock = home.filter(|home| flock(home, FlockOperation::LockExclusive).is_ok());
        let path = files::beside_program(FILE)?;
        let records = match files::read(&path)? {
            Some(text) => serde_json::from_str(&text).ok(),
            None => Some(Self {
                version: VERSION,
                installs: Vec::new(),
                _lock: None,
            }),
        };
        let records = records.filter(|it| it.version == VERSION).ok_or_else(|| {
            let path = path.display();
            format!("{path} is damaged or from a newer release: upgrade, or remove that file")
        })?;
        Ok(Self { _lock, ..records })
    }

    pub fn save(&self) -> Result<()> {
        let path = files::beside_program(FILE)?;
        if self.installs.is_empty() {
            return std::fs::remove_file(&path).map_err(files::cannot("remove", &path));
        }
        let json = serde_json::to_string(self)
            .map_err(|error| format!("cannot record the install: {error}"))?;
        if files::read(&path)?.as_ref() == Some(&json) {
            return Ok(());
        }
        files::replace(&path, json.as_bytes(), files::PRIVATE)
    }

    pub fn take(&mut self, settings: &Path) -> Option<Install> {
        let position = self.position(settings)?;
        Some(self.installs.remove(position))
    }

    pub fn put(&mut self, install: Install) {
        match self.position(&install.settings) {
            Some(position) => self.installs[position] = install,
            None => self.installs.push(install),
        }
    }

    pub fn position(&self, settings: &Path) -> Option<usize> {
        self.installs.iter().position(|it| it.settings == settings)
    }

    /// Several installs can need one file, such as `~/.zshenv`. Each then has the same record of it.
    pub fn of_file(&self, path: &Path) -> Option<&EditedFile> {
        self.installs.iter().find_map(|it| it.of_file(path))
    }
}

impl Install {
    pub fn of_file(&self, path: &Path) -> Option<&EditedFile> {
        self.files.iter().find(|file| file.path == path)
    }
}

impl EditedFile {
    /// To be called before the file is written.
    pub fn new(path: &Path, original: &str, edited: &str) -> Self {
        let missing = path.ancestors().take_while(|path| !path.exists());
        let undo = dissimilar::diff(edited, original).into_iter();
        Self {
            path: path.to_owned(),
            created: missing.last().map(Path::to_owned),
            undo: undo
                .map(|chunk| match chunk {
                    Chunk::Equal(text) => Step::Keep(text.len()),
                    Chunk::Delete(text) => Step::Skip(text.len()),
                    Chunk::Insert(text) => Step::Insert(text.into()),
                })
                .collect(),
        }
    }

    /// The text as it was before the install, unless it has been changed since.
    pub fn original(&self, text: &str, change: &Change) -> Option<String> {
        let (mut original, mut rest) = (String::new(), text);
        for step in &self.undo {
            match step {
                Step::Keep(bytes) => {
                    original.push_str(rest.get(..*bytes)?);
                    rest = &rest[*bytes..];
                }
                Step::Skip(bytes) => rest = rest.get(*bytes..)?,
                Step::Insert(text) => original.push_str(text),
            }
        }
        let leads_to_text = change.add_to(&original).ok()? == text;
        let has_none_of_ours = change.remove_from(&original).ok()? == original;
        (leads_to_text && has_none_of_ours).then_some(original)
    }
}
