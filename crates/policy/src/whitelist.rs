//! Passes a line only if all that it can run is listed.

use crate::budget::{Budget, Stop};
use crate::command::{Command, Syntax};
use crate::parts::{self, Found};
use crate::pattern::Patterns;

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

    let patterns = Patterns::new(list);
    let mut unlisted = None;
    let mut look_up = |text: &str| {
        if unlisted.is_none() && patterns.covering(text).is_none() {
            unlisted = Some(format!("it is not in shell_whitelist: {text}"));
        }
    };
    let doubt = match command {
        Command::Words(_) => {
            look_up(&whole);
            None
        }
        Command::Line(_, Syntax::Unknown) => {
            look_up(&whole);
            let operator = whole.chars().find(|char| OPERATORS.contains(char));
            operator.map(|it| format!("it has {it:?} in a shell whose syntax is not known"))
        }
        Command::Line(line, syntax) => parts::each(line, syntax, budget, &mut |found| {
            match found {
                Found::Part(part) if !part.is_harmless => look_up(&part.text),
                Found::Part(_) | Found::Unread(_) => {}
            }
            Ok(())
        })?,
    };
    let unchecked =
        doubt.map(|reason| format!("shell_whitelist cannot be checked, because {reason}"));
    Ok(unchecked.or(unlisted))
}
