//! Adds our entries to the text of a client's settings, and takes them out again. All else stays as it is.

pub mod json;
pub mod toml;

use std::path::PathBuf;

use crate::error::Result;

const BOM: &str = "\u{feff}";

/// What a client needs in one file.
pub struct Edit {
    pub file: PathBuf,
    pub change: Change,
    /// Whether `install` makes it on this computer. `uninstall` looks for it either way.
    pub is_needed: bool,
}

impl Edit {
    pub fn new(file: PathBuf, change: Change) -> Self {
        Self {
            file,
            change,
            is_needed: true,
        }
    }

    pub fn only_if(self, is_needed: bool) -> Self {
        Self { is_needed, ..self }
    }
}

pub enum Change {
    Json(Vec<json::Entry>),
    Toml(Vec<toml::Entry>),
    /// One line at the end, under a comment that says whose it is.
    Line(&'static str),
    /// The whole file is ours.
    File(String),
}

impl Change {
    /// A missing file is an empty text. A text that has the change already comes back as it is.
    pub fn add_to(&self, text: &str) -> Result<String> {
        keeping_form(text, |text| match self {
            Self::Json(entries) => json::add(text, entries),
            Self::Toml(entries) => toml::add(text, entries),
            Self::Line(line) if text.contains(&signed(line)) => Ok(text.into()),
            Self::Line(line) if text.is_empty() || text.ends_with('\n') => {
                Ok(format!("{text}{}", signed(line)))
            }
            Self::Line(line) => Ok(format!("{text}\n{}", signed(line))),
            Self::File(ours) if text.is_empty() || is_our_file(text) => Ok(ours.clone()),
            Self::File(_) => Err("it is not a file that aioson-sandbox wrote".into()),
        })
    }

    pub fn is_partly_in(&self, text: &str) -> bool {
        self.remove_from(text).is_ok_and(|left| left != text)
    }

    pub fn remove_from(&self, text: &str) -> Result<String> {
        keeping_form(text, |text| match self {
            Self::Json(entries) => json::remove(text, entries),
            Self::Toml(entries) => toml::remove(text, entries),
            Self::Line(line) => Ok(text.replace(&signed(line), "")),
            Self::File(_) if is_our_file(text) => Ok(String::new()),
            Self::File(_) => Ok(text.into()),
        })
    }
}

/// Whether a file with this text says nothing.
pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty() || json::is_empty(text)
}

/// Every file of ours says so near its start, in a comment or a description.
const SIGNATURE: &str = "Added by `aioson-sandbox install`";

fn signed(line: &str) -> String {
    format!("# {SIGNATURE}.\n{line}\n")
}

fn is_our_file(text: &str) -> bool {
    text.contains(SIGNATURE)
}

/// Lets `edit` work without a BOM and CRLF, and puts them back.
fn keeping_form(text: &str, edit: impl FnOnce(&str) -> Result<String>) -> Result<String> {
    let (bom, body) = text.split_at(if text.starts_with(BOM) { BOM.len() } else { 0 });
    let plain = body.replace("\r\n", "\n");
    let edited = edit(&plain)?;
    Ok(if edited == plain {
        text.into()
    } else if body.contains("\r\n") {
        format!("{bom}{}", edited.replace('\n', "\r\n"))
    } else {
        format!("{bom}{edited}")
    })
}
