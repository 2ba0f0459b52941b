//! Reads a shell line into a tree, in one pass and without going back.
//!
//! It need not read everything. What it does not know fails, and what dash and bash may read in
//! different ways leaves a *doubt*. A whitelist refuses both.

mod braces;
mod commands;
mod conditions;
mod here_documents;
mod redirections;
mod scanner;
pub mod tree;
mod words;

pub use self::commands::DECLARERS;
pub use self::conditions::OF_NUMBERS;
pub use self::scanner::Failure;
use self::scanner::Scanner;
use self::tree::{Piece, Script};
use crate::budget::Budget;

/// Unless `is_bash`, the shell may be dash, which reads bash's additions as something else.
pub fn parse<'a>(
    line: &'a str,
    is_bash: bool,
    budget: &'a Budget<'a>,
) -> Result<Script<'a>, Failure> {
    let mut scanner = Scanner::new(line, is_bash, budget, commands::list);
    let list = commands::list(&mut scanner)?;
    scanner.expect_end()?;
    Ok(Script {
        list,
        documents: scanner.documents,
        own_commands: scanner.own_commands,
        substitutions: scanner.substitutions,
        functions: scanner.functions,
        doubt: scanner.doubt,
        quoting_doubt: scanner.quoting_doubt,
    })
}

/// The text and the expansions of an unquoted here-document.
pub fn pieces_of_document<'a>(
    body: &'a str,
    is_bash: bool,
    budget: &'a Budget<'a>,
) -> Result<Vec<Piece<'a>>, Failure> {
    let mut pieces = Vec::new();
    let mut scanner = Scanner::new(body, is_bash, budget, commands::list);
    here_documents::expansions(&mut scanner, |piece| pieces.push(piece))?;
    Ok(pieces)
}
