//! Reads the dotenv files whose secrets become known values.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aioson_text::decode::{Decoder, Legacy};
use aioson_text::{into_string, line_start};

/// What a run reads from its directory unless `redact.files` says otherwise. Examples and templates
/// hold no secrets, so they are not among them.
const USUAL_NAMES: [&str; 11] = [
    ".env",
    ".env.local",
    ".env.development",
    ".env.development.local",
    ".env.dev",
    ".env.test",
    ".env.test.local",
    ".env.staging",
    ".env.production",
    ".env.production.local",
    ".env.prod",
];
/// Of a longer file, only the lines within this many bytes count.
const MOST_BYTES: usize = 1024 * 1024;

/// The texts of the `listed` files, or else of the usual ones. What is absent, unreadable or not a
/// regular file is left out.
pub fn read(directory: &Path, listed: Option<&[PathBuf]>) -> Vec<String> {
    let paths: Vec<_> = match listed {
        Some(paths) => paths.iter().map(|path| directory.join(path)).collect(),
        None => USUAL_NAMES
            .iter()
            .map(|name| directory.join(name))
            .collect(),
    };
    let contents = paths.iter().filter_map(|path| read_regular(path).ok());
    contents.map(|bytes| decoded(&bytes)).collect()
}

fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    // Merely opening the pipe that a password manager mounts would make it ask its user.
    let is_regular = fs::metadata(path)?.is_file();
    let file = is_regular
        .then(|| open(path))
        .ok_or(io::ErrorKind::InvalidInput)??;
    let mut bytes = Vec::new();
    if file.metadata()?.is_file() {
        file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() > MOST_BYTES {
        bytes.truncate(line_start(&bytes, MOST_BYTES));
    }
    Ok(bytes)
}

/// It does not wait, should the path have become a pipe since it was looked at.
fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    options.read(true).open(path)
}

/// Editors on Windows also save UTF-16 and Latin-1.
fn decoded(bytes: &[u8]) -> String {
    let mut decoder = Decoder::new(Legacy::for_label("windows-1252"));
    let mut text = decoder.push(bytes, &mut Vec::new()).to_vec();
    text.extend(decoder.finish());
    into_string(text)
}
