//! Passes a line only if all that it can run is listed.

use crate::budget::{Budget, Stop};
use crate::command::{Command, Syntax};
use crate::parts::{self, Found};
use crate::pattern::covers;

/// What chains, substitutes, expands or redirects in one shell or another.
const OPERATORS: &[char] = &[
    ';', '&', '|', '<', '>', '(', ')', '{', '}', '`', '$', '%', '^', '!', '\n', '\r',
];

/// Why `list` refuses `command`, if it does.
pub fn refusal(list: &[String], command: Command, budget: &Budget) -> Result<Option<String>, Stop> {
    let whole = command.text();
    // A line that is listed to the letter was approved with its operators.
    if list
        .iter()
        .any(|pattern| !pattern.contains('*') && pattern.trim() == whole)
    {
        return Ok(None);
    }

    let entries: Vec<_> = list.iter().map(|pattern| Entry::new(pattern)).collect();
    let mut unlisted = None;
    let mut look_up = |text: &str, shorter_text: Option<&str>, written: &[&str]| {
        if unlisted.is_some() {
            return;
        }
        let forms: Vec<_> = [text]
            .into_iter()
            .chain(shorter_text)
            .map(Text::new)
            .collect();
        let mut matching = entries
            .iter()
            .filter(|entry| forms.iter().any(|form| entry.command.covers(form)))
            .peekable();
        let cause = match matching.peek() {
            Some(_) => "only a pattern's own `>` allows writing to a file, so ",
            None => "",
        };
        if !matching.any(|entry| written.iter().all(|file| entry.may_write(file))) {
            unlisted = Some(format!("{cause}it is not in shell_whitelist: {text}"));
        }
    };
    let doubt = match command {
        Command::Words(_) => {
            look_up(&whole, None, &[]);
            None
        }
        Command::Line(_, Syntax::Zsh | Syntax::Unknown) => {
            look_up(&whole, None, &[]);
            let operator = whole.chars().find(|char| OPERATORS.contains(char));
            operator.map(|it| format!("it has {it:?} in a shell whose syntax is not known"))
        }
        Command::Line(line, syntax) => parts::each(line, syntax, budget, &mut |found| {
            match found {
                Found::Part(part) if !part.is_harmless => {
                    let written = Vec::from_iter(part.written.iter().map(|(_, file)| file.raw));
                    look_up(&part.text, part.shorter_text.as_deref(), &written)
                }
                Found::Part(_) | Found::Unread(_) => {}
            }
            Ok(())
        })?,
    };
    let unchecked =
        doubt.map(|reason| format!("shell_whitelist cannot be checked, because {reason}"));
    Ok(unchecked.or(unlisted))
}

struct Entry {
    command: Text,
    /// The word after each `>`: `logs/*`, for `make > logs/*`.
    files: Vec<Text>,
}

impl Entry {
    fn new(pattern: &str) -> Self {
        let files = pattern.split('>').skip(1).map(|after| {
            let file = first_word(after.trim_start_matches('|').trim_start());
            Text::new(file)
        });
        Self {
            command: Text::new(pattern.trim()),
            files: files.collect(),
        }
    }

    fn may_write(&self, file: &str) -> bool {
        let file = Text::new(file);
        self.files.iter().any(|pattern| pattern.covers(&file))
    }
}

fn first_word(text: &str) -> &str {
    let mut is_quoted = false;
    let is_end = |char: char| {
        is_quoted ^= matches!(char, '"' | '\'');
        char == ' ' && !is_quoted
    };
    text.split(is_end).next().unwrap_or(text)
}

/// A pattern or a command, in the forms in which they are compared.
struct Text {
    exact: String,
    /// In lower case but for its options, since `-d` and `-D` do different things.
    folded: String,
}

impl Text {
    fn new(text: &str) -> Self {
        let exact = text.replace("> ", ">");
        let mut folded = String::with_capacity(exact.len());
        for word in exact.split_inclusive(char::is_whitespace) {
            if word.trim_start_matches(['"', '\'', '*']).starts_with('-') {
                folded.push_str(word);
            } else {
                folded.extend(word.chars().flat_map(char::to_lowercase));
            }
        }
        Self { exact, folded }
    }

    fn covers(&self, text: &Self) -> bool {
        covers(&self.exact, &text.exact) || covers(&self.folded, &text.folded)
    }
}
