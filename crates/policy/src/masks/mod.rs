//! Puts values back where their masks stand, as data and never as syntax.
//!
//! A value is never written into a line, because `a1;touch x` is a password too. Its mask becomes
//! the expansion of a variable, which the caller hands to the shell.
//!
//! ```
//! use aioson_policy::Syntax;
//! use aioson_policy::masks::{self, Masks};
//!
//! let mut masks = Masks::default();
//! masks.insert("[REDACTED:k7f2qa]", b"a1;touch x".to_vec());
//!
//! let line = masks::restore_line("login [REDACTED:k7f2qa]", Syntax::Bash, &masks).unwrap();
//! assert_eq!(line.script, r#"login "${__aioson_mask_k7f2qa?}""#);
//! assert_eq!(line.variables, [("__aioson_mask_k7f2qa".into(), b"a1;touch x".to_vec())]);
//! assert!(masks::restore_line("eval [REDACTED:k7f2qa]", Syntax::Bash, &masks).is_err());
//! ```
//!
//! That is not enough one level down, where `sh -c`, `sed` or `printf` reads an argument as code.
//! So `places` walks the line, `programs` says what each command takes its arguments for, `judge`
//! refuses a mask by that, and `rewrite` makes the line that runs.

mod input;
mod interpreters;
mod judge;
mod misplaced;
mod places;
mod programs;
mod quoting;
mod rewrite;
mod values;

pub use self::input::{Reader, restore_input};
use self::misplaced::Fault;
pub use self::misplaced::Misplaced;
pub use self::rewrite::{Line, names_in_script, variable_for};
pub use self::values::Masks;
use crate::budget::Budget;
use crate::command::Syntax;

pub fn restore_line(line: &str, syntax: Syntax, masks: &Masks) -> Result<Line, Misplaced> {
    if syntax == Syntax::Unknown {
        masks.refuse_any(line, Fault::UnknownShell)?;
    }
    refuse_nul(line, masks)?;
    let budget = Budget::new(&|| false);
    let places = places::in_line(line, syntax, "", masks, &budget)?;
    rewrite::line(line, &places, masks)
}

/// For a program and its arguments, which no shell reads.
pub fn restore_words(words: &[String], masks: &Masks) -> Result<Vec<Vec<u8>>, Misplaced> {
    places::check_words(words, "", masks)?;
    words
        .iter()
        .map(|word| {
            refuse_nul(word, masks)?;
            masks.refuse_inside(word, masks.find(word))?;
            Ok(masks.replace(word))
        })
        .collect()
}

fn refuse_nul(text: &str, masks: &Masks) -> Result<(), Misplaced> {
    masks.refuse_if(text, Fault::Nul, |mask| mask.value.contains(&0))
}
