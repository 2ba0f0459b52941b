//! The file that holds all of a summarized stream.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::unique::unique_name;
use aioson_text::floor_char;

/// A command that prints without end must not fill the disk.
const CAP: usize = 256 * 1024 * 1024;

pub struct Log {
    folder: PathBuf,
    stream: &'static str,
    state: State,
}

enum State {
    /// The text may still come back whole, and then needs no file.
    Waiting(Vec<u8>),
    Writing {
        path: PathBuf,
        file: File,
        room: usize,
    },
    Capped(PathBuf),
    Failed(io::Error),
}

impl Log {
    pub fn new(folder: PathBuf, stream: &'static str) -> Self {
        Self {
            folder,
            stream,
            state: State::Waiting(Vec::new()),
        }
    }

    /// The file is made once the stream `overflows` its budget.
    pub fn push(&mut self, text: &[u8], overflows: bool) {
        match &mut self.state {
            State::Waiting(waiting) if overflows => {
                let waiting = std::mem::take(waiting);
                self.state = create(&self.folder, self.stream).unwrap_or_else(State::Failed);
                self.push(&waiting, true);
                self.push(text, true);
            }
            State::Waiting(waiting) => waiting.extend_from_slice(text),
            State::Writing { path, file, room } => {
                let fitting = floor_char(text, text.len().min(*room));
                *room -= fitting;
                if let Err(error) = file.write_all(&text[..fitting]) {
                    // Part of a log would mislead, and it holds on to space that has run out.
                    let path = std::mem::take(path);
                    self.state = State::Failed(error);
                    let _ = fs::remove_file(path);
                } else if fitting < text.len() {
                    self.state = State::Capped(std::mem::take(path));
                }
            }
            State::Capped(_) | State::Failed(_) => {}
        }
    }

    /// The file's path if there is one, and what went wrong if anything did.
    pub fn finish(self) -> (Option<String>, Option<String>) {
        let show = |path: PathBuf| Some(path.to_string_lossy().into_owned());
        match self.state {
            State::Waiting(_) => (None, None),
            State::Writing { path, .. } => (show(path), None),
            State::Capped(path) => (
                show(path),
                Some(format!("the log holds only the first {} MiB", CAP >> 20)),
            ),
            State::Failed(error) => (
                None,
                Some(format!(
                    "cannot write a log in {}: {error}",
                    self.folder.display()
                )),
            ),
        }
    }
}

fn create(folder: &Path, stream: &str) -> io::Result<State> {
    fs::create_dir_all(folder)?;
    let path = folder.join(format!("{}.{stream}.log", unique_name()));
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    Ok(State::Writing {
        file: options.open(&path)?,
        path,
        room: CAP,
    })
}
