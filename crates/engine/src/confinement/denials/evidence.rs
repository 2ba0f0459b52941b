//! Tells a command's own error messages from those that it only shows, as `cat prod.log` does.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Programs that only show other texts, and whose own messages begin with their name.
const READERS: &str = "cat zcat bat tac head tail less more nl grep egrep zgrep rg sed awk cut tr sort \
                       uniq wc jq diff journalctl cd pwd ls find echo printf read test [ [[ true false";
const READING_GIT_COMMANDS: &str = "log show diff grep blame status add ls-files";
/// A program's name may follow these.
const LEADING_WORDS: &str = "if then elif else fi while until do done ! { } time xargs";
/// Of the words of a command, so many are tried as files, and so much of each file's end is read.
const MOST_WORDS: usize = 64;
const MOST_READ: u64 = 4 << 20;

pub struct Evidence<'a> {
    pub command: &'a str,
    /// Where a relative path may start.
    pub directories: &'a [PathBuf],
    started: SystemTime,
    /// Read only when there is a message to judge.
    named_files: OnceCell<Vec<String>>,
}

impl<'a> Evidence<'a> {
    pub fn new(command: &'a str, started: SystemTime, directories: &'a [PathBuf]) -> Self {
        Self {
            command,
            directories,
            started,
            named_files: OnceCell::new(),
        }
    }

    /// Whether `line` of the output tells of something that happened in this run.
    pub fn is_own_message(&self, line: &str) -> bool {
        let line = line.trim();
        if let Some(readers) = self.only_readers() {
            // `cat: key: Permission denied`, or the shell's own `/bin/sh: 1: cannot create…`
            let speaker = line.split(':').next().unwrap_or(line);
            let speaker = speaker.rsplit('/').next().unwrap_or(speaker);
            let is_shell = speaker.ends_with("sh") && !speaker.contains(['.', ' ']);
            if !is_shell && !readers.contains(&speaker) {
                return false;
            }
        }
        // `grep -n` puts a file's name and a line's number in front.
        let after_number = line.split_once(|end: char| end.is_ascii_digit());
        let unnumbered = after_number
            .and_then(|(_, rest)| {
                rest.trim_start_matches(char::is_numeric)
                    .strip_prefix([':', '\t'])
            })
            .filter(|rest| rest.contains('/'));
        let files = self.named_files.get_or_init(|| self.read_named_files());
        !files.iter().any(|text| {
            let mut lines = text.lines().map(str::trim);
            lines.any(|old| old == line || Some(old) == unnumbered)
        })
    }

    /// The command's programs, unless one of them does more than show text.
    fn only_readers(&self) -> Option<Vec<&'a str>> {
        let mut programs = Vec::new();
        let mut is_quoted_by = None;
        let ends_command = |character| {
            match (is_quoted_by, character) {
                (None, '|' | ';' | '&' | '\n') | (None | Some('"'), '(' | '`') => return true,
                (None, '"' | '\'') => is_quoted_by = Some(character),
                (Some(quote), _) if quote == character => is_quoted_by = None,
                _ => {}
            }
            false
        };
        let commands = self.command.split(ends_command);
        // `find -exec cat {} +` runs two programs.
        for command in commands.flat_map(|command| command.split(" -exec")) {
            // Options, assignments, redirections and the number that `2>&1` leaves name no program.
            let mut words = command.split_whitespace().filter(|word| {
                !is_among(LEADING_WORDS, word)
                    && !word.starts_with(['-', '<', '>'])
                    && !word.contains('=')
                    && word.parse::<u32>().is_err()
            });
            match words.next().map(|word| word.trim_end_matches([')', '"'])) {
                None | Some("for") => {}
                Some("git") if is_among(READING_GIT_COMMANDS, words.next()?) => {
                    programs.extend(["fatal", "error", "warning"]);
                }
                Some(program) if is_among(READERS, program) => programs.push(program),
                Some(_) => return None,
            }
        }
        Some(programs)
    }

    /// Those that this run has not written to: `make > log; cat log` shows messages of its own.
    fn read_named_files(&self) -> Vec<String> {
        let is_separator =
            |character: char| character.is_whitespace() || "|;&<()='\"".contains(character);
        let words = self
            .command
            .split(is_separator)
            .filter(|word| !word.is_empty());
        let places = words.take(MOST_WORDS).flat_map(|word| {
            let directories = self.directories.iter();
            directories.map(move |directory| directory.join(word))
        });
        places
            .filter_map(|file| self.read_if_older(&file))
            .collect()
    }

    fn read_if_older(&self, path: &Path) -> Option<String> {
        let facts = path.metadata().ok().filter(|facts| facts.is_file())?;
        let name = path.file_name()?.to_str()?;
        // A file's time comes from a coarser clock than ours, so a redirection counts by itself too.
        let mut targets = self
            .command
            .split('>')
            .skip(1)
            .filter_map(|rest| rest.split_whitespace().next());
        if facts.modified().ok()? >= self.started || targets.any(|target| target.contains(name)) {
            return None;
        }
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(facts.len().saturating_sub(MOST_READ)))
            .ok()?;
        file.take(MOST_READ).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
