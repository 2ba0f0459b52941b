//! The secrets that a line gives to variables itself, as in `API_TOKEN=$(vault read …) node app.js`.
//!
//! No shell can list such a variable afterwards, since only that one program had it. So a literal value
//! is read from the line, and a substitution is made to report its value before any program gets it.

use aioson_policy::outline;
use aioson_redact::holds_secret;
use aioson_text::is_word_byte;

use crate::spec::{Command, ShellFamily};

/// The pipe that takes the reports. Each is `NAME=value` and a NUL. dash can name no descriptor above 9.
pub const REPORTS: i32 = 8;
/// Stands for a value that is not known yet, to ask whether a name alone marks a secret.
const RANDOM_VALUE: &str = "q7Rk2Vx9mT4bZp6Wc3Ly8Hd5";

/// A substitution with the text and the status of `VALUE`. If the command has put a file at our number,
/// nothing is written. If nobody reads any more, only the inner subshell dies.
const REPORTING: &str = r#"$(__aioson_secret=VALUE; { set -- "$?"; ([ -p /dev/fd/8 ] && printf '%s=%s\000' NAME "$__aioson_secret" >&8) || :; printf %s "$__aioson_secret"; exit "$1"; } 2>/dev/null)"#;

/// Whether a variable of this name may hold a secret.
pub fn may_name_a_secret(name: &str) -> bool {
    holds_secret(name, RANDOM_VALUE)
}

/// The names and values of the words like `DB_PASSWORD='hunter2'`.
pub fn literals_in(command: &Command) -> Vec<(&str, &str)> {
    match command {
        Command::Words(words) => words.iter().filter_map(|word| assigned(word)).collect(),
        Command::Line(line) => assignments_in(line, true)
            .into_iter()
            .filter_map(|(name, value)| Some((name, literal(value)?)))
            .collect(),
    }
}

/// `line`, with each substitution that is assigned to a secret's name made to report to [`REPORTS`].
/// `None` if it has no such substitution.
pub fn with_reports(line: &str, family: ShellFamily) -> Option<String> {
    // The line's own use of that number comes first. An ERR trap would run for our assignment too.
    let would_change = ["8>", "8<", " ERR"].iter().any(|it| line.contains(it));
    if would_change || !family.is_like_sh() {
        return None;
    }
    let mut assignments = assignments_in(line, family != ShellFamily::Posix);
    assignments.retain(|(_, value)| is_substitution(value));
    assignments.sort_by_key(|(_, value)| value.as_ptr());
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (name, value) in assignments {
        let start = value.as_ptr().addr() - line.as_ptr().addr();
        let quote = if value.starts_with('"') { "\"" } else { "" };
        let (before, after) = REPORTING.split_once("VALUE")?;
        let after = after.replace("NAME", name);
        rewritten.extend([&line[copied..start], quote, before, value, &after, quote]);
        copied = start + value.len();
    }
    (copied > 0).then(|| rewritten + &line[copied..])
}

/// Before a program or among its arguments, as for `env` and `docker run -e`. Values are as written.
fn assignments_in(line: &str, is_bash: bool) -> Vec<(&str, &str)> {
    let outline = line.contains('=').then(|| outline(line, is_bash)).flatten();
    let commands = outline.into_iter().flat_map(|outline| outline.commands);
    let words = commands.flat_map(|command| command.assignments.into_iter().chain(command.words));
    words.filter_map(assigned).collect()
}

fn assigned(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    (name.bytes().all(is_word_byte) && may_name_a_secret(name)).then_some((name, value))
}

/// Without its quotes. `None` if the shell would change it in any other way.
fn literal(value: &str) -> Option<&str> {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    let (text, special) = match inside('\'') {
        Some(text) => (text, "'"),
        None => inside('"').map_or((value, "'\"$`\\"), |text| (text, "\"$`\\")),
    };
    (!text.contains(|char| special.contains(char))).then_some(text)
}

/// `$(…)` or backquotes, which may be in double quotes. `$((…))` is arithmetic.
fn is_substitution(value: &str) -> bool {
    let quoted = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let value = quoted.unwrap_or(value);
    (value.starts_with("$(") && !value.starts_with("$((") && value.ends_with(')'))
        || (value.starts_with('`') && value.ends_with('`'))
}
