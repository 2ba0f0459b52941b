//! Programs that run their arguments, such as `sudo` and `sh -c`. A blacklist looks behind them.

use crate::syntax::tree::is_name;

struct Wrapper {
    name: &'static str,
    /// The letters of the options that take a value.
    valued: &'static str,
    long_valued: &'static [&'static str],
    /// The letters of the options with which it runs nothing, as in `command -v`.
    idle: &'static str,
    /// How many operands come before the command.
    operands: usize,
}

const fn wrapper(
    name: &'static str,
    valued: &'static str,
    long_valued: &'static [&'static str],
) -> Wrapper {
    Wrapper {
        name,
        valued,
        long_valued,
        idle: "",
        operands: 0,
    }
}

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    wrapper("builtin", "", &[]),
    wrapper("busybox", "", &[]),
    Wrapper { idle: "vV", ..wrapper("command", "", &[]) },
    wrapper("doas", "Cu", &[]),
    wrapper("env", "aCPSu", &["argv0", "chdir", "split-string", "unset"]),
    wrapper("exec", "a", &[]),
    wrapper("ionice", "cn", &["class", "classdata"]),
    wrapper("nice", "n", &["adjustment"]),
    wrapper("nohup", "", &[]),
    wrapper("setsid", "", &[]),
    wrapper("stdbuf", "eio", &["error", "input", "output"]),
    Wrapper { idle: "el", ..wrapper("sudo", "CDghpRrTtUu", &[
        "chdir", "chroot", "close-from", "command-timeout", "group", "host", "other-user", "prompt",
        "role", "type", "user",
    ]) },
    wrapper("time", "fo", &["format", "output"]),
    Wrapper { operands: 1, ..wrapper("timeout", "ks", &["kill-after", "signal"]) },
    wrapper("xargs", "adEIJLnPRSs", &[
        "arg-file", "delimiter", "max-args", "max-chars", "max-procs", "process-slot-var",
    ]),
];
pub const SHELLS: &[&str] = &["sh", "ash", "bash", "dash", "ksh", "zsh"];

/// What a command runs in its turn.
pub enum Inner<'a> {
    Words(&'a [String]),
    /// The same, with more arguments that it finds as it runs.
    WordsAndMore(&'a [String]),
    Script(String),
    /// A shell that reads its commands from stdin.
    Input,
}

/// `git`, for `/usr/bin/git` and `C:\Git\git.exe`.
pub fn program_name(path: &str) -> String {
    let name = path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

/// What the program called `name` runs, given `arguments`.
pub fn inner<'a>(name: &str, arguments: &'a [String]) -> Option<Inner<'a>> {
    if name == "eval" {
        return Some(Inner::Script(arguments.join(" ")));
    }
    if SHELLS.contains(&name) {
        return script_of_shell(arguments);
    }
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.name == name)?;
    let mut rest = arguments;
    while let [word, after @ ..] = rest
        && (word.starts_with('-') || is_assignment(word))
    {
        rest = after;
        let Some((option, attached)) = wrapper.option_with_value(word) else {
            if wrapper.is_idle(word) {
                return None;
            }
            continue;
        };
        let value = match attached {
            Some(value) => value,
            None => rest.split_off_first()?,
        };
        if name == "env" && matches!(option, "S" | "split-string") {
            return Some(Inner::Script(format!("env {value} {}", rest.join(" "))));
        }
    }
    let words = rest.get(wrapper.operands..)?;
    Some(match name {
        "xargs" => Inner::WordsAndMore(words),
        _ => Inner::Words(words),
    })
}

impl Wrapper {
    /// The option in `word` that takes a value, and the value if `word` has it too.
    fn option_with_value<'a>(&self, word: &'a str) -> Option<(&'a str, Option<&'a str>)> {
        if let Some(long) = word.strip_prefix("--") {
            let (name, value) = match long.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (long, None),
            };
            // A long option can be cut short.
            let is_meant = |option: &&&str| !name.is_empty() && option.starts_with(name);
            return Some((self.long_valued.iter().find(is_meant)?, value));
        }
        let letters = word.strip_prefix('-')?;
        let place = letters.find(|letter| self.valued.contains(letter))?;
        let (option, value) = letters[place..].split_at(1);
        Some((option, Some(value).filter(|value| !value.is_empty())))
    }

    fn is_idle(&self, word: &str) -> bool {
        word.starts_with('-')
            && !word.starts_with("--")
            && word.contains(|letter| self.idle.contains(letter))
    }
}

fn script_of_shell(arguments: &[String]) -> Option<Inner<'_>> {
    let mut letters = String::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let takes_value = if word.starts_with("--") {
            matches!(word.as_str(), "--rcfile" | "--init-file")
        } else if word.starts_with(['-', '+']) {
            letters.push_str(word);
            word.contains(['o', 'O'])
        } else if letters.contains('c') {
            return Some(Inner::Script(word.clone()));
        } else {
            return letters.contains('s').then_some(Inner::Input);
        };
        if takes_value {
            words.next();
        }
    }
    Some(Inner::Input)
}
