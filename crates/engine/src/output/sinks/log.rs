//! The file that holds all of a summarized stream.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;

use aioson_text::floor_char;

use super::log_folder::LogFolder;

/// A command that prints without end must not fill the disk.
const CAP: usize = 256 * 1024 * 1024;

pub struct Log {
    folder: LogFolder,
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
    pub fn new(folder: LogFolder, stream: &'static str) -> Self {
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
                self.state = match self.folder.create(self.stream) {
                    Ok((path, file)) => State::Writing {
                        path,
                        file,
                        room: CAP,
                    },
                    Err(error) => State::Failed(error),
                };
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

    /// Removes the last `count` bytes, which the command has drawn over.
    pub fn take_back(&mut self, count: usize) {
        match &mut self.state {
            State::Waiting(waiting) => waiting.truncate(waiting.len() - count),
            State::Writing { path, file, room } if count > 0 => {
                *room += count;
                let shortened = file.seek(SeekFrom::End(-(count as i64)));
                if let Err(error) = shortened.and_then(|length| file.set_len(length)) {
                    let _ = fs::remove_file(path);
                    self.state = State::Failed(error);
                }
            }
            _ => {}
        }
    }

    pub fn file(&self) -> Option<String> {
        match &self.state {
            State::Writing { path, .. } | State::Capped(path) => {
                Some(path.to_string_lossy().into_owned())
            }
            State::Waiting(_) | State::Failed(_) => None,
        }
    }

    /// Why there is no file, or why it is not whole. It is not redacted yet.
    pub fn error(&self) -> Option<String> {
        match &self.state {
            State::Waiting(_) | State::Writing { .. } => None,
            State::Capped(_) => Some(format!("the log holds only the first {} MiB", CAP >> 20)),
            State::Failed(error) => Some(format!(
                "cannot write a log in {}: {error}",
                self.folder.path().display()
            )),
        }
    }
}
