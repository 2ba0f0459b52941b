//! Reads a file for its secrets, and again only when it has changed.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use aioson_redact::{Known, known_in_dotenv, known_in_file};
use aioson_text::decode::{Decoder, Legacy};
use aioson_text::{into_string, line_start};

use crate::lock::lock;

/// Of a longer dotenv or credential file, only the lines within this many bytes count.
const MOST_BYTES: usize = 1024 * 1024;
/// The same for any other file. Settings are short, and a long file is mostly data or a log.
const MOST_BYTES_OF_OTHERS: usize = 256 * 1024;
const MOST_FILES_KEPT: usize = 256;
/// A file system's clock may tick this slowly, so a file this new could change again unnoticed.
const SLOWEST_TICK: Duration = Duration::from_secs(2);

type Values = Arc<[Arc<Known>]>;

static KEPT: Mutex<BTreeMap<(PathBuf, FileKind), (Stamp, Values)>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Dotenv,
    /// A tool's own store of logins, such as `~/.netrc`.
    Credentials,
    Other,
}

/// What changes when a file does.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change, which no program can set back.
    #[cfg(unix)]
    identity: (u64, i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    fn is_settled(&self) -> bool {
        let age = self.modified.map(|modified| modified.elapsed());
        !matches!(age, Some(Ok(age)) if age < SLOWEST_TICK)
    }
}

/// What is absent, forbidden or not a regular file has none. The error is that of [`unless_exhausted`].
pub fn secrets_in(path: &Path, kind: FileKind) -> io::Result<Values> {
    // Merely opening the pipe that a password manager mounts would make it ask its user. The kernel's
    // files, which may block or forget what is read from them, have no length.
    let metadata = unless_exhausted(fs::metadata(path))?;
    let Some(metadata) = metadata.filter(|metadata| metadata.is_file() && metadata.len() > 0)
    else {
        return Ok(Values::default());
    };
    let (key, stamp) = ((path.to_owned(), kind), Stamp::of(&metadata));
    if let Some((_, values)) = lock(&KEPT).get(&key).filter(|(kept, _)| *kept == stamp) {
        return Ok(Arc::clone(values));
    }

    let is_settled = stamp.is_settled();
    let most = if kind == FileKind::Other {
        MOST_BYTES_OF_OTHERS
    } else {
        MOST_BYTES
    };
    let Some(bytes) = unless_exhausted(read_start(path, most))? else {
        return Ok(Values::default());
    };
    let text = decoded(&bytes);
    let values: Values = match kind {
        FileKind::Dotenv => known_in_dotenv(path, &text).into(),
        _ if text.contains('\0') => Values::default(),
        _ => known_in_file(path, &text, kind == FileKind::Credentials).into(),
    };
    if is_settled {
        let mut kept = lock(&KEPT);
        if kept.len() >= MOST_FILES_KEPT {
            kept.clear();
        }
        kept.insert(key, (stamp, Arc::clone(&values)));
    }
    Ok(values)
}

/// Only running out of descriptors or memory is an error. What else fails would fail for the command too.
pub fn unless_exhausted<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    #[cfg(unix)]
    const OUT_OF_DESCRIPTORS: [i32; 2] = [libc::EMFILE, libc::ENFILE];
    #[cfg(windows)]
    const OUT_OF_DESCRIPTORS: [i32; 1] =
        [windows_sys::Win32::Foundation::ERROR_TOO_MANY_OPEN_FILES as i32];

    let is_exhausted = |error: &io::Error| {
        error.kind() == io::ErrorKind::OutOfMemory
            || error
                .raw_os_error()
                .is_some_and(|code| OUT_OF_DESCRIPTORS.contains(&code))
    };
    match outcome {
        Err(error) if is_exhausted(&error) => Err(error),
        outcome => Ok(outcome.ok()),
    }
}

fn read_start(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut options = File::options();
    // It does not wait, should the path have become a pipe since it was looked at.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    let file = options.read(true).open(path)?;
    let mut bytes = Vec::new();
    if file.metadata()?.is_file() {
        file.take(most as u64 + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() > most {
        bytes.truncate(line_start(&bytes, most));
    }
    Ok(bytes)
}

/// Editors on Windows also save UTF-16 and Latin-1.
fn decoded(bytes: &[u8]) -> String {
    let mut decoder = Decoder::new(Legacy::for_label("windows-1252"));
    let mut text = decoder.push(bytes, &mut Vec::new()).to_vec();
    text.extend(decoder.finish());
    into_string(text)
}
