//! The logs of summarized output. They are in the temporary folder, which a client's sandbox leaves writable.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use aioson_engine::spec::Truncation;

const MOST_LOGS: usize = 50;
const MOST_BYTES: u64 = 512 << 20;

/// `None` if somebody else has taken its name. One that cannot be made is the engine's to report.
pub fn folder_in(temporary: &Path) -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = temporary.join(format!("aioson-shell-{user}"));
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let is_foreign = (folder.symlink_metadata())
        .is_ok_and(|it| !it.is_dir() || it.uid() != user || it.mode() & 0o077 != 0);
    (!is_foreign).then_some(folder)
}

/// `text`, and if it is a summary, a last line that says where the rest is.
pub fn with_note(mut text: String, truncation: Option<&Truncation>) -> String {
    let Some(truncation) = truncation else {
        return text;
    };
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text + &match (&truncation.log_file, &truncation.log_error) {
        (Some(file), None) => format!("[Full output: {file}]\n"),
        (Some(file), Some(error)) => format!("[Output: {file}, but {error}]\n"),
        (None, Some(error)) => format!("[No log: {error}]\n"),
        (None, None) => "[No log: its folder in the temporary folder is not private]\n".into(),
    }
}

/// Removes the oldest logs beside this one, down to the limits.
pub fn prune(truncation: &Truncation) {
    let folder = (truncation.log_file.as_ref()).and_then(|file| Path::new(file).parent());
    let entries = folder
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    let mut logs: Vec<_> = entries
        .filter_map(|entry| {
            let file = entry.metadata().ok()?;
            Some((file.modified().ok()?, file.len(), entry.path()))
        })
        .collect();
    logs.sort_unstable();
    let mut bytes = 0;
    for (count, (_, size, path)) in logs.into_iter().rev().enumerate() {
        bytes += size;
        if count >= MOST_LOGS || bytes > MOST_BYTES {
            let _ = fs::remove_file(path);
        }
    }
}
