//! What a hook can do: mask a result, and keep masks out of files.
//!
//! Each call of a hook is a new process, and no value is ever stored. So a mask gets its value back by
//! masking the file again, and finding the same name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aioson_engine::output::{Log, LogFolder, Pipeline, PipelineSettings};
use aioson_engine::policy::printers;
use aioson_engine::secrets::{CallSecrets, Secrets};
use aioson_engine::spec::{Command, Request};
use aioson_summary::{Context, Purpose, Status, label};
use aioson_text::mask::named_masks;

use crate::error::Result;
use crate::logs;
use crate::options::{ClientLimits, Preferences};

pub const ABOUT_MASKS: &str = "Each [REDACTED:name] stands for a secret.";

pub struct Guard {
    preferences: Preferences,
    cwd: PathBuf,
}

/// A pipeline takes so much at a time, as it would from a pipe.
const CHUNK: usize = 64 * 1024;

impl Guard {
    pub fn new(cwd: Option<&str>) -> Result<Self> {
        let cwd = std::path::absolute(cwd.unwrap_or("."));
        Ok(Self {
            preferences: Preferences::load()?,
            cwd: cwd.map_err(|error| format!("cannot find the working directory: {error}"))?,
        })
    }

    /// The texts may be parts of `file`, whose secrets are then known in them.
    pub fn mask(&self, texts: Vec<&mut String>, file: Option<&str>) -> Result<()> {
        let secrets = self.secrets_of_file(file)?;
        for text in texts {
            *text = secrets.rules().redact(text);
        }
        Ok(())
    }

    /// For lines that begin with a number and `separator`. The numbers would hide a layout from the rules,
    /// and become part of a private key, so they are taken off and put back. `source` is any text that names
    /// the file.
    pub fn mask_numbered(&self, text: &str, separator: &str, source: &str) -> Result<String> {
        let lines = text.split_inclusive('\n');
        let (numbers, bare): (Vec<_>, String) = lines.map(|it| split_number(it, separator)).unzip();
        let secrets = secrets_around(self.preferences.new_store()?, source, &self.cwd)?;
        let masked = secrets.rules().redact(&bare);
        if masked == bare {
            return Ok(text.into());
        }
        let (mut numbered, mut next) = (String::new(), 0);
        for line in masked.split_inclusive('\n') {
            numbered.extend([numbers.get(next).copied().unwrap_or_default(), line]);
            let hidden = masks_in(line).filter_map(|(_, mask)| value_of(&secrets, mask));
            next += 1 + hidden
                .map(|value| value.matches('\n').count())
                .sum::<usize>();
        }
        Ok(numbered)
    }

    /// Masks the output of a command that has run in `folder`, and summarizes it if it is long.
    pub fn summarize(
        &self,
        line: &str,
        folder: Option<&str>,
        output: &str,
        status: Status,
    ) -> Result<String> {
        let cwd = self.cwd.join(folder.unwrap_or_default());
        let secrets = secrets_around(self.preferences.new_store()?, line, &cwd)?;
        let summary = self
            .preferences
            .for_engine(ClientLimits::NONE)
            .summary_settings();
        let folder = logs::folder_in(&std::env::temp_dir());
        let settings = PipelineSettings {
            log: folder.map(|folder| Log::new(LogFolder::Given(folder, None), "stdout")),
            ..PipelineSettings::new(summary)
        };
        let mut pipeline = Pipeline::new(secrets.clone(), settings);
        for chunk in output.as_bytes().chunks(CHUNK) {
            pipeline.push(chunk);
        }
        pipeline.finish();
        let captured = pipeline.into_captured(Context {
            status,
            label: &|| label(&secrets.rules().redact(line)),
            purpose: &|| Purpose::of(&printers(&Command::Line(line.into()))),
        });
        captured.truncation.iter().for_each(logs::prune);
        Ok(logs::with_note(captured.text, captured.truncation.as_ref()))
    }

    /// Puts values back into texts that are to be written to `file`. Only its own secrets can be, or one
    /// could move from `.env` to a file that is committed.
    pub fn restore(&self, file: &str, mut texts: Vec<&mut String>) -> Result<()> {
        texts.retain(|text| masks_in(text).next().is_some());
        if texts.is_empty() {
            return Ok(());
        }
        let (present, secrets) = (self.read(file), self.secrets_of_file(Some(file))?);
        name_masks_of(&present, &secrets);
        for text in texts {
            let (mut restored, mut copied) = (String::new(), 0);
            for (start, mask) in masks_in(text).filter(|(_, mask)| !present.contains(mask)) {
                let value = value_of(&secrets, mask).ok_or_else(|| {
                    format!(
                        "{mask} stands for no secret that this file has now, so nothing was written. \
                         Read the file again. In another file use a placeholder, or copy the secret with a command"
                    )
                })?;
                restored.extend([&text[copied..start], &value]);
                copied = start + mask.len();
            }
            *text = restored + &text[copied..];
        }
        Ok(())
    }

    /// For a client that cannot be given a value. Text that only looks like a mask, and that one of `files`
    /// has already, is let through.
    pub fn forbid_masks<'a>(
        &self,
        text: &str,
        files: impl IntoIterator<Item = &'a str>,
        advice: &str,
    ) -> Result<()> {
        if masks_in(text).next().is_none() {
            return Ok(());
        }
        let present: String = files.into_iter().map(|file| self.read(file)).collect();
        match masks_in(text).find(|(_, mask)| !present.contains(mask)) {
            Some((_, mask)) => Err(format!(
                "{mask} stands for a secret that cannot be put back here, so nothing was done. {advice}"
            )),
            None => Ok(()),
        }
    }

    /// The file's text with LF for its line endings, if it has a secret.
    pub fn text_with_secrets(&self, file: &str) -> Result<Option<String>> {
        let text = self.read(file).replace("\r\n", "\n");
        let has_secrets = self.secrets_of_file(Some(file))?.rules().redact(&text) != text;
        Ok(has_secrets.then_some(text))
    }

    /// Anything but a plain file is empty, since reading a pipe or a device may never end.
    fn read(&self, file: &str) -> String {
        let path = Some(self.cwd.join(file)).filter(|path| path.is_file());
        let bytes = path
            .and_then(|path| std::fs::read(path).ok())
            .unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// A read knows what `cat` of the same file would.
    fn secrets_of_file(&self, file: Option<&str>) -> Result<CallSecrets> {
        let line = format!("cat \"{}\"", file.unwrap_or_default());
        secrets_around(self.preferences.new_store()?, &line, &self.cwd)
    }
}

/// The store, with the secrets of this process's variables and of the files around the line.
pub fn secrets_around(store: Arc<Secrets>, line: &str, cwd: &Path) -> Result<CallSecrets> {
    let variables = Request::new(Command::Line(line.into())).host_env;
    CallSecrets::for_line(store, &variables, line, cwd).map_err(|error| error.to_string())
}

/// Makes the store know the name of each mask that a model may have been shown in this text.
pub fn name_masks_of(text: &str, secrets: &CallSecrets) {
    secrets.rules().redact(text);
    // A client may have shown it with either kind of line ending.
    if text.contains("\r\n") {
        secrets.rules().redact(&text.replace("\r\n", "\n"));
    }
}

fn value_of(secrets: &CallSecrets, mask: &str) -> Option<String> {
    let (_, name) = named_masks(mask).next()?;
    String::from_utf8(secrets.store().names()?.value_of(name).ok()?).ok()
}

/// Each mask with a name, and where it starts.
fn masks_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    named_masks(text).map(|(place, _)| (place.start, &text[place]))
}

/// `  12: text` gives `  12: ` and `text`. A line with no number gives an empty one.
fn split_number<'a>(line: &'a str, separator: &str) -> (&'a str, &'a str) {
    let indented = line.trim_start_matches(' ');
    let after_digits = indented.trim_start_matches(|it: char| it.is_ascii_digit());
    match after_digits.strip_prefix(separator) {
        Some(rest) if after_digits.len() < indented.len() => line.split_at(line.len() - rest.len()),
        _ => ("", line),
    }
}
