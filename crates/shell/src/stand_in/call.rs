//! What the stand-in has been asked to run.

use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, stdin};
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::files::is_program;
use crate::options::ClientLimits;

/// Set for every command. A shell that finds it is nested: its output is data, and no model's yet.
pub const INSIDE: &str = "AIOSON_SHELL";
/// Names the shell to run, where a client's setting for that now names us.
pub const REAL_SHELL: &str = "AIOSON_REAL_SHELL";

pub struct Call {
    /// The real shell.
    pub shell: OsString,
    pub arguments: Vec<OsString>,
    /// Otherwise the real shell simply takes this process's place.
    pub is_filtered: bool,
    /// Where the model's own line is, if a client has put it into a script.
    pub wrapped: Option<WrappedLine>,
    pub limits: ClientLimits,
    /// The logs' folder is made in it.
    pub temporary_folder: PathBuf,
}

impl Call {
    /// For a client that takes us for its shell. Started by the name `zsh`, we stand in for that.
    pub fn of_shell(name: &str, arguments: Vec<OsString>) -> Self {
        let flags = Flags::of(&arguments);
        let reads_stdin = flags.letters.contains('s') || flags.first_operand == arguments.len();
        let is_interactive = reads_stdin && (flags.letters.contains('i') || stdin().is_terminal());
        let is_nested = std::env::var_os(INSIDE).is_some_and(|value| !value.is_empty());
        let chosen = std::env::var_os(REAL_SHELL).and_then(|it| on_path(&it));
        Self {
            is_filtered: !is_nested && !is_interactive,
            ..Self::filtered(chosen.unwrap_or_else(|| real_shell(name)), arguments)
        }
    }

    pub fn filtered(shell: OsString, arguments: Vec<OsString>) -> Self {
        Self {
            shell,
            arguments,
            is_filtered: true,
            wrapped: None,
            limits: ClientLimits::NONE,
            temporary_folder: std::env::temp_dir(),
        }
    }

    pub fn untouched(shell: OsString, arguments: Vec<OsString>) -> Self {
        Self {
            is_filtered: false,
            ..Self::filtered(shell, arguments)
        }
    }

    /// The real shell and its arguments.
    pub fn words(&self) -> Vec<OsString> {
        [std::slice::from_ref(&self.shell), &self.arguments].concat()
    }

    /// What the model wrote. There is none if the shell runs a file or its stdin.
    pub fn line(&self) -> Option<String> {
        let argument = &self.arguments[self.place_of_script()?];
        Some(match &self.wrapped {
            Some(script) => script.line.clone(),
            None => argument.to_string_lossy().into_owned(),
        })
    }

    pub fn set_line(&mut self, line: &str) {
        if let Some(place) = self.place_of_script() {
            let script = self.wrapped.as_ref().map(|script| script.with(line));
            self.arguments[place] = script.unwrap_or_else(|| line.into()).into();
        }
    }

    fn place_of_script(&self) -> Option<usize> {
        let flags = Flags::of(&self.arguments);
        let has_script = flags.letters.contains('c') && flags.first_operand < self.arguments.len();
        has_script.then_some(flags.first_operand)
    }
}

/// The options at the start of a shell's arguments.
struct Flags {
    /// Those of one letter that are turned on.
    letters: String,
    first_operand: usize,
}

impl Flags {
    fn of(arguments: &[OsString]) -> Self {
        let (mut letters, mut next) = (String::new(), 0);
        while let Some(flag) = arguments.get(next).and_then(|it| it.to_str())
            && flag.starts_with(['-', '+'])
        {
            next += 1;
            match flag {
                "-" | "--" => break,
                "--rcfile" | "--init-file" => next += 1,
                _ if flag.starts_with("--") => {}
                _ => {
                    // Each takes a name, as in `-eo pipefail`.
                    next += flag.matches(['o', 'O']).count();
                    letters.push_str(flag.strip_prefix('-').unwrap_or_default());
                }
            }
        }
        Self {
            letters,
            first_operand: next.min(arguments.len()),
        }
    }
}

/// A client's script, which holds the model's line as one quoted word.
pub struct WrappedLine {
    text: String,
    word: Range<usize>,
    line: String,
}

impl WrappedLine {
    /// The word follows the first `opening`, and ends at `end`.
    pub fn with_line_after(text: &str, opening: &str, end: usize) -> Option<Self> {
        let word = text.find(opening)? + opening.len()..end;
        let [line] = shlex::split(text.get(word.clone())?)?.try_into().ok()?;
        let text = text.into();
        Some(Self { text, word, line })
    }

    fn with(&self, line: &str) -> String {
        let mut text = self.text.clone();
        text.replace_range(
            self.word.clone(),
            &format!("'{}'", line.replace('\'', r"'\''")),
        );
        text
    }
}

/// The user's shell if it is bash or zsh, and otherwise bash.
pub fn users_shell() -> OsString {
    let shell = PathBuf::from(std::env::var_os("SHELL").unwrap_or_default());
    match shell.file_name().and_then(OsStr::to_str) {
        Some("bash" | "zsh") if is_another_program(&shell) => shell.into(),
        name => real_shell(name.unwrap_or_default()),
    }
}

/// The shell that we stand in for, if we were started by this name.
fn real_shell(our_name: &str) -> OsString {
    let name = if our_name == "zsh" { "zsh" } else { "bash" };
    on_path(name.as_ref()).unwrap_or_else(|| Path::new("/bin").join(name).into())
}

/// The first that is not this program. `program` may be an absolute path.
fn on_path(program: &OsStr) -> Option<OsString> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(program));
    let found = candidates.find(|path| path.is_absolute() && is_another_program(path));
    found.map(Into::into)
}

fn is_another_program(path: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    let this = std::env::current_exe().ok();
    is_program(path) && identity(path) != this.and_then(|this| identity(&this))
}
