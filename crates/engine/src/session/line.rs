//! What a line's text says about its effect on a session. Most are likely readings, which decide only a
//! notice or how early a secret is known. Those that spare a shell some work say no when in doubt.

use std::collections::{BTreeSet, HashSet};

use aioson_policy::{Outline, SimpleCommand, masks};

use super::state::{Definition, Definitions, Kind};
use crate::secrets::may_name_a_secret;
use crate::spec::ShellFamily;

/// They run text that the line does not show.
const EVALUATORS: [&str; 3] = [".", "source", "eval"];
/// They set the variables that they name.
const SETTERS: [&str; 8] = [
    "export",
    "declare",
    "typeset",
    "local",
    "readonly",
    "read",
    "mapfile",
    "readarray",
];
/// They change some other part of what carries over.
const CHANGERS: [&str; 7] = ["cd", "pushd", "popd", "unset", "umask", "alias", "unalias"];
/// They list or use definitions that the line need not name.
const INSPECTORS: [&str; 9] = [
    "set",
    "declare",
    "typeset",
    "readonly",
    "compgen",
    "functions",
    "alias",
    "unalias",
    "unset",
];
/// The builtins and keywords of bash, dash and BusyBox, but for those that only print or give a status.
const BUILTINS: &str = ". alias bg bind break builtin caller cd chdir command compgen complete compopt \
    continue coproc declare dirs disown enable eval exec exit export fc fg getopts hash history jobs let \
    local logout mapfile popd printf pushd read readarray readonly return set shift shopt source suspend \
    test time trap typeset ulimit umask unalias unset wait";
/// A shell calls these functions by itself.
const HOOKS: [&str; 3] = ["command_not_found_handle", "chpwd", "zshexit"];
/// A shell reads these variables by itself.
const READ_UNNAMED: [&str; 5] = ["CDPATH", "EXECIGNORE", "GLOBIGNORE", "PATH", "TIMEFORMAT"];
/// Definitions of this size take a shell well under a millisecond, so they are always sent.
const ALWAYS_SENT_BYTES: usize = 8 * 1024;

pub struct Line<'a> {
    pub text: &'a str,
    family: ShellFamily,
    /// `None` for a line that cannot be read.
    outline: Option<Outline<'a>>,
    /// The session's.
    definitions: &'a Definitions,
}

impl<'a> Line<'a> {
    pub fn read(text: &'a str, family: ShellFamily, definitions: &'a Definitions) -> Self {
        Self {
            text,
            family,
            outline: aioson_policy::outline(text, family != ShellFamily::Posix),
            definitions,
        }
    }

    /// The definitions that its shell is to start with. A shell takes many milliseconds to read
    /// nvm's functions, so a line that cannot use them, like `git status`, is spared that.
    pub fn needed_definitions(&self) -> Definitions {
        let size: usize = self.definitions.values().map(|it| it.text.len()).sum();
        let needs_all = size <= ALWAYS_SENT_BYTES || self.may_use_definitions(&INSPECTORS);
        let needed = self
            .definitions
            .iter()
            .filter(|((kind, name), definition)| {
                let is_readable = definition.family.is_none_or(|family| family == self.family);
                let is_implicit = matches!(kind, Kind::Option | Kind::Stack)
                    || READ_UNNAMED.contains(&name.as_str());
                is_readable && (needs_all || is_implicit)
            });
        needed.map(|(key, it)| (key.clone(), it.clone())).collect()
    }

    /// The names of the masks in the carried functions, if it may call one.
    pub fn carried_masks(&self) -> BTreeSet<String> {
        let functions = (self.definitions.iter()).filter(|((kind, _), _)| *kind == Kind::Function);
        let names = functions.flat_map(|(_, function)| {
            masks::names_in_script(&String::from_utf8_lossy(&function.text))
        });
        let mut names: BTreeSet<_> = names.collect();
        if !names.is_empty() && !self.may_use_definitions(&[]) {
            names.clear();
        }
        names
    }

    /// A line that has any of `also` among its words counts too.
    fn may_use_definitions(&self, also: &[&str]) -> bool {
        // An expansion can yield any name.
        if self.text.contains(['$', '`']) {
            return true;
        }
        let unquoted = self.text.replace("\\\n", "").replace(['\'', '"', '\\'], "");
        let words = unquoted.split(|it: char| it.is_whitespace() || ";&|()<>".contains(it));
        // A dot is far more often a folder, as in `git add .`, than a command.
        let is_sourcing = self.any_command(|command| command.words.first() == Some(&"."));
        let words: HashSet<&str> = words.chain(names_in(&unquoted)).collect();
        let is_used = |((kind, name), definition): (&(Kind, String), &Definition)| {
            // Programs inherit a function that is exported.
            let is_exported = || definition.text.ends_with(format!("x {name}\n").as_bytes());
            let is_hook = || HOOKS.iter().any(|hook| name.starts_with(hook));
            words.contains(name.as_str())
                || (*kind == Kind::Function && (is_hook() || is_exported()))
        };
        is_sourcing
            || (also.iter().chain(&["source", "eval"])).any(|word| words.contains(word))
            || self.definitions.iter().any(is_used)
    }

    /// False for a line like `npm test`, which loses nothing when its shell is stopped.
    pub fn may_change_state(&self) -> bool {
        let defines = (self.outline.as_ref()).is_some_and(|it| !it.functions.is_empty());
        defines
            || self.any_command(|command| match program(command) {
                None => true,
                Some(name) => {
                    SETTERS.contains(&name) || CHANGERS.contains(&name) || self.runs_unseen(name)
                }
            })
    }

    /// True only if it is sure to leave its shell as it was, like `git log | head`. zsh is never sure to,
    /// since it takes functions from `.zshenv`.
    pub fn only_runs_programs(&self) -> bool {
        // An expansion, arithmetic, `[[` and `{name}>file` can all assign.
        let may_assign = self.text.contains(['$', '`', '(', '[', '{']);
        let is_program = |name: &str| {
            let is_carried = |kind| self.definitions.contains_key(&(kind, name.to_owned()));
            (name.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
                && !BUILTINS.split(' ').any(|builtin| builtin == name)
                && !is_carried(Kind::Function)
                && !is_carried(Kind::Alias)
        };
        matches!(self.family, ShellFamily::Posix | ShellFamily::Bash)
            && !may_assign
            && !["coproc", "function"]
                .iter()
                .any(|word| self.text.contains(word))
            && !self.any_command(|command| {
                command.is_nested
                    || !command.assignments.is_empty()
                    || !command.words.first().is_some_and(|name| is_program(name))
            })
    }

    pub fn may_set_trap(&self) -> bool {
        self.any_command(|it| {
            program(it).is_some_and(|name| name == "trap" || self.runs_unseen(name))
        })
    }

    /// Whether a line that is added to it would be a command of its own.
    pub fn can_be_followed(&self) -> bool {
        let followed = format!("{}\n:", self.text);
        let outline = aioson_policy::outline(&followed, self.family != ShellFamily::Posix);
        let last_start = outline.and_then(|it| Some(it.commands.last()?.span.start));
        self.outline.is_some() && last_start == Some(self.text.len() + 1)
    }

    /// Whether it may define functions that its shell cannot list, as `. ./lib.sh` may under sh.
    pub fn may_hide_functions(&self) -> bool {
        let evaluates =
            |it: &SimpleCommand| program(it).is_some_and(|name| EVALUATORS.contains(&name));
        self.family == ShellFamily::Posix
            && (self.outline.as_ref()).is_some_and(|it| it.commands.iter().any(evaluates))
    }

    /// A setting that never carries over, and that the line can only have made for later calls:
    /// it comes last, as in `cd app; set -e`.
    pub fn setting_for_later(&self) -> Option<String> {
        let outline = self.outline.as_ref()?;
        let is_sh = self.family == ShellFamily::Posix;
        let after_commands = &self.text[outline.commands.last().map_or(0, |last| last.span.end)..];
        let last_function = outline
            .functions
            .last()
            .filter(|name| after_commands.contains(**name));
        if let Some(name) = last_function.filter(|_| is_sh) {
            return Some(format!("{name}()"));
        }
        let last = outline.commands.last().filter(|last| !last.is_nested)?;
        let after = after_commands.trim_start_matches([' ', ';', '\n']);
        let is_setting = match last.words[..] {
            ["set", "-o"] => false,
            ["set", option, ..] => option.starts_with('-'),
            ["exec"] => true,
            ["trap", _, .., signal] => !["EXIT", "0"].contains(&signal),
            ["alias", definition, ..] => is_sh && definition.contains('='),
            _ => sets_unreported_option(last),
        };
        let is_last = after.is_empty() || after.starts_with('#');
        (is_setting && is_last).then(|| self.text[last.span.clone()].to_owned())
    }

    /// The commands like `shopt -s globstar`, wherever in the line they stand.
    pub fn unreported_options(&self) -> Vec<String> {
        let commands = self.outline.iter().flat_map(|outline| &outline.commands);
        let setters = commands.filter(|it| !it.is_nested && sets_unreported_option(it));
        setters
            .map(|it| self.text[it.span.clone()].into())
            .collect()
    }

    /// The commands after which the shell may hold a new secret, as after `export TOKEN=$(cat k)`,
    /// `read -r PASSWORD` or `. ./keys.sh`.
    pub fn secret_setters(&self) -> impl Iterator<Item = &SimpleCommand<'a>> {
        let names_secret = |command: &SimpleCommand| {
            let words = command.assignments.iter().chain(&command.words);
            let mut names = words.filter_map(|word| names_in(word).next());
            names.any(may_name_a_secret)
        };
        let commands = self.outline.iter().flat_map(|outline| &outline.commands);
        commands.filter(move |command| match program(command) {
            Some(name) if self.runs_unseen(name) => !name.contains(['$', '`']),
            Some("printf") => command.words.contains(&"-v") && names_secret(command),
            Some(name) => SETTERS.contains(&name) && names_secret(command),
            None => names_secret(command),
        })
    }

    /// Whether `program` runs commands in this shell that the outline does not list.
    fn runs_unseen(&self, program: &str) -> bool {
        let is_carried = |kind| self.definitions.contains_key(&(kind, program.to_owned()));
        EVALUATORS.contains(&program)
            || program.contains(['$', '`'])
            || is_carried(Kind::Function)
            || (self.outline.as_ref()).is_some_and(|it| it.functions.contains(&program))
    }

    /// True too if the line cannot be read.
    fn any_command(&self, test: impl Fn(&SimpleCommand) -> bool) -> bool {
        (self.outline.as_ref()).is_none_or(|outline| outline.commands.iter().any(test))
    }
}

/// The shell itself reports the options of `set`, and `extglob`.
fn sets_unreported_option(command: &SimpleCommand) -> bool {
    match command.words[..] {
        ["shopt", "-s" | "-u", ref names @ ..] => names.iter().any(|name| *name != "extglob"),
        ["setopt" | "unsetopt", _, ..] => true,
        ["ulimit", .., limit] => !limit.starts_with('-'),
        _ => false,
    }
}

/// `None` for a command that only assigns or redirects.
fn program<'a>(command: &SimpleCommand<'a>) -> Option<&'a str> {
    let mut words = command
        .words
        .iter()
        .map(|word| word.trim_start_matches('\\'));
    words.find(|word| !["builtin", "command"].contains(word))
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    parts.filter(|part| !part.is_empty())
}
