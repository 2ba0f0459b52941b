//! Lists a line's own simple commands with their places, for a caller that adds to the line.

use std::ops::Range;

use crate::budget::Budget;
use crate::syntax;
use crate::syntax::tree::range_in;

pub struct Outline<'a> {
    /// In order, and without those inside substitutions and functions' bodies.
    pub commands: Vec<SimpleCommand<'a>>,
    /// Where each `$(…)` and pair of backquotes is, but for those in functions' bodies, here-documents and
    /// backquotes. One may be inside another, which then comes first.
    pub substitutions: Vec<Range<usize>>,
    /// The names of the functions that it defines.
    pub functions: Vec<&'a str>,
}

pub struct SimpleCommand<'a> {
    /// Where it is in the line, redirections included.
    pub span: Range<usize>,
    /// The `name=value` before its program, as they are written.
    pub assignments: Vec<&'a str>,
    /// Its program and arguments, as they are written.
    pub words: Vec<&'a str>,
    /// Whether it is inside a loop, a branch or a group.
    pub is_nested: bool,
}

/// `None` if the line cannot be read, or if shells may differ on where its quotes end.
///
/// ```
/// let line = "A=1 make all >log && (cd $(pwd)) # done";
/// let commands = aioson_policy::outline(line, true).unwrap().commands;
/// let texts: Vec<_> = commands.into_iter().map(|command| &line[command.span]).collect();
/// assert_eq!(texts, ["A=1 make all >log", "cd $(pwd)"]);
/// ```
pub fn outline(line: &str, is_bash: bool) -> Option<Outline<'_>> {
    let budget = Budget::new(&|| false);
    let script = syntax::parse(line, is_bash, &budget).ok()?;
    if script.quoting_doubt.is_some() {
        return None;
    }
    // The script's texts are parts of the line, but live only as long as the budget.
    let in_line = |parts: &[&str]| {
        parts
            .iter()
            .map(|part| &line[range_in(line, part)])
            .collect()
    };
    let commands = script.own_commands.iter().map(|command| SimpleCommand {
        span: range_in(line, command.text),
        assignments: in_line(&command.assignments),
        words: in_line(&command.words),
        is_nested: command.is_nested,
    });
    let mut substitutions =
        Vec::from_iter(script.substitutions.iter().map(|it| range_in(line, it)));
    substitutions.sort_by_key(|span| span.start);
    Some(Outline {
        commands: commands.collect(),
        substitutions,
        functions: in_line(&script.functions),
    })
}
