//! Reads what a session's shell reports. That is a row of sections, each `@name text` and a NUL:
//!
//! | Sections | When |
//! |---|---|
//! | `start`, with bash's version and the umask | Before the command |
//! | `early`, with the variables | After a command that may have set a secret |
//! | `cwd`, then what else that shell can list, then `end` | As it exits |

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use super::listing::{self, Entry};
use super::script;
use super::state::{Definition, Kind, ShellState, is_carried_name};
use crate::spec::ShellFamily;

/// Far more than could be carried. Anyone with the descriptor can write to it.
const LONGEST_REPORT: usize = 64 * 1024 * 1024;

/// Unless they are exported, these are the shell's own business. So are `BASH*` and `COMP_*`.
const THE_SHELLS_OWN: [&str; 22] = [
    "DIRSTACK",
    "EPOCHREALTIME",
    "EPOCHSECONDS",
    "EUID",
    "FUNCNAME",
    "GROUPS",
    "HISTCMD",
    "LINENO",
    "OLDPWD",
    "OPTERR",
    "OPTIND",
    "PIPESTATUS",
    "POSIXLY_CORRECT",
    "PPID",
    "PS1",
    "PS2",
    "PS4",
    "RANDOM",
    "SECONDS",
    "SHELLOPTS",
    "SRANDOM",
    "UID",
];
/// zsh starts with these.
const THE_SHELLS_ALIASES: [&str; 2] = ["run-help", "which-command"];

/// The options whose loss is told. `$-` has their letters.
const SHORT_OPTIONS: [&str; 4] = ["-a", "-e", "-u", "-x"];

pub struct Reports {
    family: ShellFamily,
    /// The section that is still arriving.
    section: Vec<u8>,
    /// Counted from the start of the report that is still arriving.
    report_length: usize,
    is_bash_3: bool,
    first_umask: Option<u32>,
    function_names: Vec<String>,
    /// The directory stack, as far as it has arrived.
    pushed: Vec<Vec<u8>>,
    /// From `cwd` until `end`.
    unfinished: Option<ShellState>,
    /// The last state that was reported in full.
    pub last: Option<ShellState>,
    /// The names and values of the variables that were listed, until the caller takes them.
    pub values: Vec<(String, Vec<u8>)>,
}

impl Reports {
    pub fn new(family: ShellFamily) -> Self {
        Self {
            family,
            section: Vec::new(),
            report_length: 0,
            is_bash_3: false,
            first_umask: None,
            function_names: Vec::new(),
            pushed: Vec::new(),
            unfinished: None,
            last: None,
            values: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == 0) {
            self.report_length += piece.len();
            if self.report_length <= LONGEST_REPORT {
                self.section.extend(piece);
            } else {
                (self.section, self.unfinished) = (Vec::new(), None);
            }
            if piece.ends_with(b"\0") {
                let section = std::mem::take(&mut self.section);
                if let Some(section @ [_, ..]) = section.strip_suffix(b"\0") {
                    let (name, text) = split_at(section, b' ');
                    self.read_section(name, text);
                }
                if self.unfinished.is_none() {
                    self.report_length = 0;
                    self.pushed.clear();
                }
            }
        }
    }

    fn read_section(&mut self, name: &[u8], text: &[u8]) {
        // Any section that is out of place ends the report, as when a subshell's cuts into it.
        self.unfinished = match (name, self.unfinished.take()) {
            (b"@start", _) => {
                let (version, umask) = split_at(text, b' ');
                (self.is_bash_3, self.first_umask) = (version == b"3", parse_umask(umask));
                None
            }
            (b"@early", _) => {
                self.read_variables(text, &mut ShellState::default());
                None
            }
            (b"@cwd", _) => Some(ShellState {
                cwd: OsString::from_vec(text.strip_suffix(b"\n").unwrap_or(text).into()).into(),
                ..ShellState::default()
            }),
            (b"@end", Some(mut state)) => {
                if !self.pushed.is_empty() {
                    let text = script::restore_stack(self.family, &self.pushed);
                    let key = (Kind::Stack, "the directory stack".to_owned());
                    state
                        .definitions
                        .insert(key, definition(&text, Some(self.family)));
                }
                self.last = Some(state);
                None
            }
            (_, Some(mut state)) => self.read_part(name, text, &mut state).then_some(state),
            (_, None) => None,
        };
    }

    /// False if `name` is no part of a state.
    fn read_part(&mut self, name: &[u8], text: &[u8], state: &mut ShellState) -> bool {
        let family = Some(self.family);
        let mut define = |kind, name: &str, text: &[u8]| {
            if !name.starts_with("__aioson_") {
                (state.definitions).insert((kind, name.to_owned()), definition(text, family));
            }
        };
        match name {
            b"@umask" => state.umask = parse_umask(text).filter(|&it| Some(it) != self.first_umask),
            b"@variables" => self.read_variables(text, state),
            b"@options" => state.options = parse_options(text),
            b"@pushed" => self.pushed.extend((!text.is_empty()).then(|| text.into())),
            b"@names" => self.function_names = listing::function_names(text),
            b"@functions" => {
                for (name, text) in listing::functions(text, &self.function_names) {
                    define(Kind::Function, name, text);
                }
            }
            b"@function" => {
                let (name, text) = split_at(text, b'\n');
                define(Kind::Function, &String::from_utf8_lossy(name), text);
            }
            b"@aliases" => {
                for alias in listing::entries(text) {
                    if !THE_SHELLS_ALIASES.contains(&alias.name.as_str()) {
                        define(
                            Kind::Alias,
                            &alias.name,
                            &[b"builtin ", alias.text].concat(),
                        );
                    }
                }
            }
            b"@extglob" if text.starts_with(b"shopt -s") => {
                define(Kind::Option, "extglob", b"builtin shopt -s extglob");
            }
            b"@extglob" => {}
            _ => return false,
        }
        true
    }

    fn read_variables(&mut self, text: &[u8], state: &mut ShellState) {
        let exported = state.exported.insert(Default::default());
        for mut entry in listing::entries(text).filter(|it| is_carried_name(it.name.as_ref())) {
            if self.is_bash_3 && entry.is_declared {
                entry.value = entry.value.as_deref().map(listing::without_bash_3_escapes);
            }
            let key = (Kind::Variable, entry.name.clone());
            match &entry.value {
                Some(value) if entry.is_exported() => {
                    // `sh` lists it twice, and first as if it were not exported.
                    state.definitions.remove(&key);
                    exported.insert(entry.name.clone().into(), OsString::from_vec(value.clone()));
                }
                _ => state
                    .definitions
                    .extend(self.unexported(&entry).map(|it| (key, it))),
            }
            self.values
                .extend(entry.value.map(|value| (entry.name, value)));
        }
    }

    fn unexported(&self, entry: &Entry) -> Option<Definition> {
        let name = entry.name.as_str();
        if name.starts_with("BASH") || name.starts_with("COMP_") || THE_SHELLS_OWN.contains(&name) {
            return None;
        }
        // A plain variable loses `readonly`, so that a script that sets it can be sourced again.
        let is_plain = entry.flags.chars().all(|flag| flag == 'r');
        match &entry.value {
            Some(value) if is_plain => Some(definition(&script::assignment(name, value), None)),
            None if is_plain && !entry.is_array => None,
            _ => Some(definition(entry.text, Some(self.family))),
        }
    }
}

fn definition(text: &[u8], family: Option<ShellFamily>) -> Definition {
    Definition {
        text: text.into(),
        family,
        is_from_init: false,
    }
}

/// What comes before the first `separator`, and what comes after it.
fn split_at(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut parts = text.splitn(2, |&byte| byte == separator);
    (parts.next().unwrap_or(text), parts.next().unwrap_or(&[]))
}

/// `text` is `$-`, and then the options' long names if the shell has them.
fn parse_options(text: &[u8]) -> Vec<&'static str> {
    let (letters, names) = split_at(text, b' ');
    let short = (SHORT_OPTIONS.into_iter()).filter(|it| letters.contains(&it.as_bytes()[1]));
    let pipefail = memchr::memmem::find(names, b"pipefail").map(|_| "-o pipefail");
    short.chain(pipefail).collect()
}

fn parse_umask(text: &[u8]) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(text).ok()?.trim(), 8).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_state(reported: &[u8]) -> Option<ShellState> {
        let mut reports = Reports::new(ShellFamily::Bash);
        for byte in reported {
            reports.push(&[*byte]);
        }
        reports.last
    }

    #[test]
    fn only_bash_3_has_its_escapes_taken_out() {
        for (version, expected) in [("3", "\x01\x7f"), ("5", "\x01\x01\x01\x7f")] {
            let reported = format!(
                "@start {version} 0022\n\0@cwd /\n\0@variables declare -x A=\"\x01\x01\x01\x7f\"\n\0@end \0"
            );
            let exported = last_state(reported.as_bytes()).unwrap().exported.unwrap();
            assert_eq!(exported[&OsString::from("A")], expected);
        }
    }

    #[test]
    fn a_report_that_is_cut_short_or_cut_into_is_no_state() {
        assert!(last_state(b"\0@cwd /\n\0@variables A=1\n\0@end \0").is_some());
        assert!(last_state(b"\0@cwd /\n\0@variables A=1\n").is_none());
        assert!(
            last_state(b"\0@cwd /\n\0@variables A=1\n\0@early B=2\n\0C=3\n\0@end \0").is_none()
        );
    }
}
