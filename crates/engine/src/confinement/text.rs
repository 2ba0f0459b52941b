//! Reading the settings and the messages of other programs.

use std::path::Path;

use regex::Regex;

/// The text of a file of settings. Only a regular file is opened, since a pipe would block.
pub fn read_settings(path: &Path) -> Option<String> {
    const LONGEST: u64 = 1 << 20;
    path.metadata()
        .ok()
        .filter(|file| file.is_file() && file.len() <= LONGEST)?;
    let bytes = std::fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    Some(text.trim_start_matches('\u{feff}').to_owned())
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
