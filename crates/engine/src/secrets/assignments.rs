//! The secrets that a line gives to variables itself, as in `API_TOKEN=$(vault read …) node app.js`.
//!
//! No shell can list such a variable afterwards, since only that one program had it. So a literal value
//! is read from the line, and a substitution is made to report its value before any program gets it.

use aioson_policy::outline;
use aioson_redact::holds_secret;
use aioson_text::{floor_char, is_word_byte};

use crate::spec::{Command, ShellFamily};

/// The pipe that takes the reports. Each is `NAME=value` and a NUL. dash can name no descriptor above 9.
pub const REPORTS: i32 = 8;
/// Stands for a value that is not known yet, to ask whether a name alone marks a secret.
const RANDOM_VALUE: &str = "q7Rk2Vx9mT4bZp6Wc3Ly8Hd5";

/// A name and the start of its value are looked for within so many bytes before a substitution.
const LONGEST_LEAD: usize = 256;

/// Goes before a substitution, and with a `)` after it has the same text and status. The trap runs even
/// under `set -e`. If the command has put a file at our number, nothing is written. If nobody reads any
/// more, only the inner subshell dies.
const REPORTING: &str = r#"$(trap '{ ([ -p /dev/fd/8 ] && PRINTF "NAME=%s\000" "$__aioson_secret" >&8) || :; PRINTF %s "$__aioson_secret"; } 2>/dev/null' EXIT; __aioson_secret="#;

/// Whether a variable of this name may hold a secret.
pub fn may_name_a_secret(name: &str) -> bool {
    holds_secret(name, RANDOM_VALUE)
}

/// The names and values of the words like `DB_PASSWORD='hunter2'`, before a program or among its arguments.
pub fn literals_in(command: &Command) -> Vec<(&str, &str)> {
    let line = match command {
        Command::Words(words) => return words.iter().filter_map(|word| assigned(word)).collect(),
        Command::Line(line) => line,
    };
    let outline = line.contains('=').then(|| outline(line, true)).flatten();
    let commands = outline.into_iter().flat_map(|outline| outline.commands);
    let words = commands.flat_map(|command| command.assignments.into_iter().chain(command.words));
    (words.filter_map(assigned))
        .filter_map(|(name, value)| Some((name, literal(value)?)))
        .collect()
}

/// `line`, with each substitution that is assigned to a secret's name made to report to [`REPORTS`].
/// `None` if it has no such substitution.
pub fn with_reports(line: &str, family: ShellFamily) -> Option<String> {
    if !line.contains('=') || !family.is_like_sh() || would_notice_reports(line) {
        return None;
    }
    // In zsh, `command` finds only programs.
    let printf = if family == ShellFamily::Zsh {
        "builtin printf"
    } else {
        "command printf"
    };
    let (mut rewritten, mut copied) = (String::new(), 0);
    for span in outline(line, family != ShellFamily::Posix)?.substitutions {
        let substitution = &line[span.clone()];
        if span.start >= copied
            && !would_change(substitution)
            && let Some(name) = name_before(line, span.start)
        {
            let opening = REPORTING.replace("PRINTF", printf).replace("NAME", name);
            rewritten.extend([&line[copied..span.start], &opening, substitution, ")"]);
            copied = span.end;
        }
    }
    (copied > 0).then(|| rewritten + &line[copied..])
}

/// Whether the line opens descriptor 8 itself, or sets an ERR trap, which would run for our assignment too.
fn would_notice_reports(line: &str) -> bool {
    let words = || line.split(|it: char| !it.is_ascii_alphanumeric() && !"_<>".contains(it));
    words().any(|word| word.starts_with("8>") || word.starts_with("8<"))
        || (words().any(|word| word == "trap") && words().any(|word| word == "ERR"))
}

/// Whether it asks about the last command, which would be our `trap`, or is in backquotes with a `\"`,
/// which reads in another way once it is out of its double quotes.
fn would_change(substitution: &str) -> bool {
    let asks_of_last_command = ["$?", "$_", "PIPESTATUS", "pipestatus"];
    (asks_of_last_command.iter()).any(|it| substitution.contains(it))
        || (substitution.starts_with('`') && substitution.contains("\\\""))
}

/// The secret's name that starts the word at `position`, as in `"API_TOKEN=${API_TOKEN:-` before `$(…)`.
fn name_before(line: &str, position: usize) -> Option<&str> {
    let lead = &line[floor_char(line.as_bytes(), position.saturating_sub(LONGEST_LEAD))..position];
    let word = lead
        .rsplit(|it: char| it.is_whitespace() || ";&|()".contains(it))
        .next()?;
    assigned(word.trim_start_matches('"')).map(|(name, _)| name)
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
