//! Puts values back into what is sent to a running job.

use super::misplaced::{Fault, Misplaced};
use super::places;
use super::values::{Mask, Masks};
use crate::budget::Budget;
use crate::command::{Command, Syntax};
use crate::syntax::tree::range_in;

/// How the prompts of shells end: `app$`, `root#`, `host%`.
const SHELL_PROMPTS: [char; 4] = ['$', '#', '%', '❯'];
/// With one of these, `token>` asks for a value and is not a REPL.
const SECRET_WORDS: &[&str] = &["pass", "token", "secret", "key"];

/// The job that will read the input.
pub struct Reader<'a> {
    pub command: Command<'a>,
    /// What it has printed since its last line break.
    pub prompt: String,
    /// Whether earlier input left a line unfinished.
    pub is_mid_line: bool,
    pub has_terminal: bool,
}

pub fn restore_input(input: &str, reader: &Reader, masks: &Masks) -> Result<Vec<u8>, Misplaced> {
    refuse_code(input, reader, masks).map_err(Misplaced::at_prompt)?;
    masks.refuse_if(input, Fault::InsideLine, |mask| {
        let range = range_in(input, mask.text);
        let (before, after) = (&input[..range.start], &input[range.end..]);
        let starts_line =
            before.ends_with(['\n', '\r']) || (before.is_empty() && !reader.is_mid_line);
        let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
        !(mask.is_plain || (starts_line && ends_line))
    })?;
    if reader.has_terminal {
        masks.refuse_if(input, Fault::Terminal, |mask| !can_be_typed(mask))?;
    }
    Ok(masks.replace(input))
}

fn refuse_code(input: &str, reader: &Reader, masks: &Masks) -> Result<(), Misplaced> {
    let prompt = reader.prompt.trim();
    // An answer is one line. What follows it, or follows a line break in it, goes to whatever reads next.
    let input = if is_question(prompt) {
        let (answer, rest) = input.split_once(['\n', '\r']).unwrap_or((input, ""));
        let has_more = masks.find(answer).any(|mask| mask.value.contains(&b'\n'));
        if has_more { input } else { rest }
    } else {
        input
    };
    let check = |command| {
        let checked = match command {
            Command::Words(words) => places::check_words(words, input, masks),
            Command::Line(line, syntax) => {
                places::in_line(line, syntax, input, masks, &Budget::new(&|| false)).map(drop)
            }
        };
        match checked {
            // A line in another shell's language says nothing of its input.
            Err(misplaced) if misplaced.is_unreadable() => Ok(()),
            checked => checked,
        }
    };
    check(reader.command)?;

    let names_secret = SECRET_WORDS
        .iter()
        .any(|word| prompt.to_lowercase().contains(word));
    if prompt.ends_with(SHELL_PROMPTS) {
        check(Command::Line("sh", Syntax::Bash))?;
    } else if (prompt.ends_with('>') && !names_secret) || is_numbered_or_continued(prompt) {
        masks.refuse_if(input, Fault::Prompt, |mask| !mask.is_plain)?;
    }
    Ok(())
}

/// As in `Password for user app:`.
fn is_question(prompt: &str) -> bool {
    prompt.ends_with([':', '?']) && !is_numbered_or_continued(prompt)
}

/// The REPLs' prompts that do not end in `>`: `In [3]:`, `...` and `(Pdb)`.
fn is_numbered_or_continued(prompt: &str) -> bool {
    ["In [", "...", "(Pdb)", "(gdb)"]
        .iter()
        .any(|start| prompt.starts_with(start))
}

/// A terminal takes most control characters for keys, such as Ctrl-C.
fn can_be_typed(mask: &Mask) -> bool {
    let is_key = |byte: &u8| byte.is_ascii_control() && !b"\t\n".contains(byte);
    !mask.value.iter().any(is_key)
}
