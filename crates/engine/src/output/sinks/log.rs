//! The file that holds all of a summarized stream.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use aioson_redact::{Redactor, Rules};
use aioson_text::floor_char;

use super::log_folder::LogFolder;

/// A command that prints without end must not fill the disk.
const CAP: usize = 256 * 1024 * 1024;

pub struct Log {
    folder: LogFolder,
    stream: &'static str,
    state: State,
    /// How many bytes at its end are as they were pushed. A mend may have changed those before.
    unmended: usize,
}

enum State {
    /// The text may still come back whole, and then needs no file.
    Waiting(Vec<u8>),
    Writing(Written),
    Failed(io::Error),
}

struct Written {
    path: PathBuf,
    file: File,
    room: usize,
    is_capped: bool,
}

impl Log {
    pub fn new(folder: LogFolder, stream: &'static str) -> Self {
        Self {
            folder,
            stream,
            state: State::Waiting(Vec::new()),
            unmended: 0,
        }
    }

    /// The file is made once the stream `overflows` its budget.
    pub fn push(&mut self, text: &[u8], overflows: bool) {
        self.unmended += text.len();
        match &mut self.state {
            State::Waiting(waiting) if overflows => {
                let waiting = std::mem::take(waiting);
                self.state = Written::create(&self.folder, self.stream)
                    .map_or_else(State::Failed, State::Writing);
                self.change_file(|written| {
                    written.push(&waiting).and_then(|()| written.push(text))
                });
            }
            State::Waiting(waiting) => waiting.extend_from_slice(text),
            _ => self.change_file(|written| written.push(text)),
        }
    }

    /// Removes the last `count` bytes, which the command has drawn over.
    pub fn take_back(&mut self, count: usize) {
        let count = count.min(self.unmended);
        self.unmended -= count;
        match &mut self.state {
            State::Waiting(waiting) => waiting.truncate(waiting.len() - count),
            _ => self.change_file(|written| written.take_back(count)),
        }
    }

    /// Masks the values that became known after their text was written.
    pub fn mend(&mut self, known: &Arc<Rules>) {
        let mut has_changed = false;
        if let State::Waiting(waiting) = &mut self.state {
            let (text, masks) = known.redact_counting(&String::from_utf8_lossy(waiting));
            (*waiting, has_changed) = (text.into_bytes(), masks > 0);
        }
        let (folder, stream) = (self.folder.clone(), self.stream);
        self.change_file(|written| {
            has_changed = written.redact_into(known, |_| Ok(()))? > 0;
            if has_changed {
                written.rewrite(known, Written::create(&folder, stream)?)?;
            }
            Ok(())
        });
        if has_changed {
            self.unmended = 0;
        }
    }

    fn change_file(&mut self, change: impl FnOnce(&mut Written) -> io::Result<()>) {
        if let State::Writing(written) = &mut self.state
            && let Err(error) = change(written)
        {
            // Part of a log would mislead, and it holds on to space that has run out.
            let path = std::mem::take(&mut written.path);
            self.state = State::Failed(error);
            let _ = fs::remove_file(path);
        }
    }

    pub fn file(&self) -> Option<String> {
        match &self.state {
            State::Writing(written) => Some(written.path.to_string_lossy().into_owned()),
            State::Waiting(_) | State::Failed(_) => None,
        }
    }

    /// Why there is no file, or why it is not whole. It is not redacted yet.
    pub fn error(&self) -> Option<String> {
        match &self.state {
            State::Writing(written) if written.is_capped => {
                Some(format!("the log holds only the first {} MiB", CAP >> 20))
            }
            State::Waiting(_) | State::Writing(_) => None,
            State::Failed(error) => Some(format!(
                "cannot write a log in {}: {error}",
                self.folder.path().display()
            )),
        }
    }
}

impl Written {
    fn create(folder: &LogFolder, stream: &str) -> io::Result<Self> {
        let (path, file) = folder.create(stream)?;
        Ok(Self {
            path,
            file,
            room: CAP,
            is_capped: false,
        })
    }

    fn push(&mut self, text: &[u8]) -> io::Result<()> {
        if self.is_capped {
            return Ok(());
        }
        let fitting = floor_char(text, text.len().min(self.room));
        (self.room, self.is_capped) = (self.room - fitting, fitting < text.len());
        self.file.write_all(&text[..fitting])
    }

    fn take_back(&mut self, count: usize) -> io::Result<()> {
        if count == 0 || self.is_capped {
            return Ok(());
        }
        self.room += count;
        let length = self.file.seek(SeekFrom::End(-(count as i64)))?;
        self.file.set_len(length)
    }

    /// Gives `write` the whole file with `rules` applied, and returns how many masks they made.
    fn redact_into(
        &mut self,
        rules: &Arc<Rules>,
        mut write: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<u64> {
        const PIECE: usize = 64 * 1024;
        let (mut redactor, mut piece, mut text) =
            (Redactor::new(Arc::clone(rules)), vec![0; PIECE], Vec::new());
        self.file.rewind()?;
        loop {
            text.clear();
            match self.file.read(&mut piece)? {
                0 => break,
                length => redactor.push(&piece[..length], &mut text),
            }
            write(&text)?;
        }
        redactor.finish(&mut text);
        write(&text)?;
        Ok(redactor.counts().values().sum())
    }

    /// Fills `new` and puts it in this file's place.
    fn rewrite(&mut self, rules: &Arc<Rules>, mut new: Self) -> io::Result<()> {
        let filled = self.redact_into(rules, |text| new.push(text));
        if let Err(error) = filled.and_then(|_| fs::rename(&new.path, &self.path)) {
            let _ = fs::remove_file(new.path);
            return Err(error);
        }
        (self.file, self.room) = (new.file, new.room);
        self.is_capped |= new.is_capped;
        Ok(())
    }
}
