//! Puts back the values of the named masks in a command, or in what is sent to a job.
//!
//! [`aioson_policy::masks`] decides where a mask may stand. This finds the values, and hands them over.

use std::ffi::OsString;
use std::fmt::Display;

use aioson_policy::masks::{self, Masks, Reader};
use aioson_text::mask::named_masks;

use crate::error::Error;
use crate::secrets::Secrets;
use crate::spec::Command;
use crate::syntax::syntax_of;

/// With a number, it names a variable that takes a value into a shell that is not a session's.
const CARRIER: &str = "__AIOSON_VALUE_";

/// A line whose masks will expand to their values.
pub struct RestoredLine(pub(crate) masks::Line);

impl RestoredLine {
    /// For a caller that starts the shell itself: a script that holds no value, and variables for the
    /// shell's environment. The script's first commands take them out of it again.
    pub fn for_own_shell(&self) -> (String, Vec<(OsString, OsString)>) {
        // These stay on the first line, so that the shell's errors number the lines as they were written.
        let mut script = String::new();
        let mut env = Vec::new();
        for (index, (name, value)) in self.0.variables.iter().enumerate() {
            script += &format!("{name}=${CARRIER}{index}; unset {CARRIER}{index}; ");
            env.push((format!("{CARRIER}{index}").into(), os_string(value.clone())));
        }
        (script + &self.0.script, env)
    }
}

pub(crate) enum Restored {
    Line(RestoredLine),
    Words(Vec<OsString>),
}

/// `None` if the line has no named mask, or the store gives no names. An error is advice for whoever
/// wrote the line, and shows no value.
pub fn restore_line(
    line: &str,
    shell: Option<&str>,
    store: &Secrets,
) -> Result<Option<RestoredLine>, Error> {
    let Some(masks) = look_up(line, store, in_line)? else {
        return Ok(None);
    };
    let restored = masks::restore_line(line, syntax_of(shell), &masks)
        .map_err(|misplaced| refusal(misplaced, line, in_line))?;
    Ok(Some(RestoredLine(restored)))
}

/// As [`restore_line`], for any command.
pub(crate) fn restore(
    command: &Command,
    shell: Option<&str>,
    store: &Secrets,
) -> Result<Option<Restored>, Error> {
    let words = match command {
        Command::Line(line) => return Ok(restore_line(line, shell, store)?.map(Restored::Line)),
        Command::Words(words) => words,
    };
    let text = command.text();
    let Some(masks) = look_up(&text, store, in_line)? else {
        return Ok(None);
    };
    let words = masks::restore_words(words, &masks)
        .map_err(|misplaced| refusal(misplaced, &text, in_line))?;
    Ok(Some(Restored::Words(
        words.into_iter().map(os_string).collect(),
    )))
}

pub(crate) fn restore_input<'a>(
    input: Vec<u8>,
    reader: impl FnOnce() -> Reader<'a>,
    store: &Secrets,
) -> Result<Vec<u8>, Error> {
    if store.names().is_none() {
        return Ok(input);
    }
    let text = String::from_utf8_lossy(&input);
    let Some(masks) = look_up(&text, store, in_input)? else {
        return Ok(input);
    };
    if text.as_bytes() != input {
        return Err(refusal(
            "Input that holds a mask must be UTF-8.",
            &text,
            in_input,
        ));
    }
    masks::restore_input(&text, &reader(), &masks)
        .map_err(|misplaced| refusal(misplaced, &text, in_input))
}

/// Whether [`restore`] has anything to do.
pub(crate) fn are_in(command: &Command, store: &Secrets) -> bool {
    store.names().is_some() && named_masks(&command.text()).next().is_some()
}

impl Restored {
    /// The command with its values written out, for a policy.
    pub fn judged(&self) -> Command {
        match self {
            Self::Line(restored) => Command::Line(restored.0.judged.clone()),
            Self::Words(words) => Command::Words(
                words
                    .iter()
                    .map(|word| word.to_string_lossy().into())
                    .collect(),
            ),
        }
    }

    /// Puts the masks of `command` back into a text that quotes [`Self::judged`].
    pub fn conceal(&self, text: &str, command: &Command) -> String {
        match self {
            Self::Line(restored) => restored.0.conceal(text),
            Self::Words(_) => text.replace(self.judged().text().trim(), &command.text()),
        }
    }
}

/// Says how to write a mask's own text, given its two halves.
type Literally = fn(&str, &str) -> String;

fn in_line(start: &str, end: &str) -> String {
    format!(
        "split it in a shell's line: '{start}''{end}', or {start}$(){end} in an unquoted here-document"
    )
}

fn in_input(start: &str, end: &str) -> String {
    format!("send {start} and {end} as two inputs")
}

fn look_up(text: &str, store: &Secrets, literally: Literally) -> Result<Option<Masks>, Error> {
    if store.names().is_none() {
        return Ok(None);
    }
    let mut masks = Masks::default();
    for (range, name) in named_masks(text) {
        let mask = &text[range];
        if !masks.contains(mask) {
            let value = store.value_of(name).map_err(|why| refusal(format_args!("{mask} cannot be used: {why}. Print the value again, or refer to its variable or file."), mask, literally))?;
            masks.insert(mask, value);
        }
    }
    Ok((!masks.is_empty()).then_some(masks))
}

/// The first mask in `text` serves as the example.
fn refusal(advice: impl Display, text: &str, literally: Literally) -> Error {
    let mask = named_masks(text)
        .next()
        .map_or("", |(range, _)| &text[range]);
    let (start, end) = mask.split_at(mask.find(':').unwrap_or_default());
    Error::NotStarted(format!(
        "{advice} If you mean the mask's own text, {}.",
        literally(start, end)
    ))
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

/// Windows takes only text, and output there has been decoded before it is masked.
#[cfg(windows)]
fn os_string(bytes: Vec<u8>) -> OsString {
    aioson_text::into_string(bytes).into()
}
