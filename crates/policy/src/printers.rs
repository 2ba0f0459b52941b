//! Lists the programs whose output a command shows, for a caller that wants to know what that output is.
//!
//! This is a likely reading and no judgement: it leaves out substitutions, whose output is not shown.

use crate::budget::Budget;
use crate::command::Command;
use crate::syntax;
use crate::syntax::tree::{CommandNode, Compound, List, Redirection, Token};
use crate::wrappers::{self, Inner};

/// Programs that feed each other. Each is its name, as `git` is of `/usr/bin/git`, and its arguments.
type Programs = Vec<Vec<String>>;

/// A script inside so many others, as in `sh -c 'sh -c …'`, is not opened.
const DEEPEST_SCRIPT: usize = 4;

/// The pipelines that do not write to a file, with `sudo`, `time`, `sh -c` and their kin seen through.
/// There are none if the line cannot be read.
///
/// ```
/// use aioson_policy::{Command, Syntax, printers};
///
/// let line = Command::Line("cat >notes; CI=1 time make all 2>&1 | tail", Syntax::Bash);
/// assert_eq!(printers(line), [[vec!["make", "all"], vec!["tail"]]]);
/// ```
pub fn printers(command: Command) -> Vec<Programs> {
    match command {
        Command::Line(line, _) => of_script(line, 0),
        Command::Words(words) => of_words(words, 0),
    }
}

/// Simple lines read alike in all shells, so bash's syntax serves for each.
fn of_script(script: &str, depth: usize) -> Vec<Programs> {
    let budget = Budget::new(&|| false);
    let script = syntax::parse(script, true, &budget);
    script.map_or_else(|_| Vec::new(), |script| of_list(&script.list, depth))
}

fn of_list(list: &List, depth: usize) -> Vec<Programs> {
    let mut found = Vec::new();
    for pipeline in list.iter().flat_map(|chain| &chain.pipelines) {
        let mut stages: Vec<_> = (pipeline.commands.iter())
            .map(|command| of_command(command, depth))
            .collect();
        match &stages[..] {
            [.., last] if last.is_empty() => {}
            [_] => found.append(&mut stages[0]),
            _ => found.push(stages.into_iter().flatten().flatten().collect()),
        }
    }
    found
}

fn of_command(command: &CommandNode, depth: usize) -> Vec<Programs> {
    match command {
        CommandNode::Simple(tokens) => {
            let mut words = Vec::new();
            for token in tokens {
                match token {
                    Token::Word(word) => words.push(word.unquoted()),
                    Token::Redirection(it) if writes_file(it) => return Vec::new(),
                    _ => {}
                }
            }
            of_words(&words, depth)
        }
        CommandNode::Compound(_, redirections) if redirections.iter().any(writes_file) => {
            Vec::new()
        }
        CommandNode::Compound(compound, _) => match compound {
            Compound::Choice(_, lists) => lists.iter().flat_map(|it| of_list(it, depth)).collect(),
            Compound::Group(body)
            | Compound::While(_, body)
            | Compound::For { body, .. }
            | Compound::Count(_, body) => of_list(body, depth),
            Compound::Sum(_) | Compound::Condition(_) => Vec::new(),
        },
    }
}

/// `> file` and `&>> file` do, and `2> file` and `>&2` do not.
fn writes_file(redirection: &Redirection) -> bool {
    let text = redirection.text.trim_start_matches(['1', '&']);
    text.starts_with('>') && !text.starts_with(">&") && !text.contains("/dev/std")
}

fn of_words(mut words: &[String], depth: usize) -> Vec<Programs> {
    while let [path, arguments @ ..] = words {
        let name = wrappers::program_name(path);
        match wrappers::inner(&name, arguments) {
            Some(Inner::Words(inner) | Inner::WordsAndMore(inner)) if !inner.is_empty() => {
                words = inner;
            }
            Some(Inner::Script(script)) if depth < DEEPEST_SCRIPT => {
                return of_script(&script, depth + 1);
            }
            _ => return vec![vec![[&[name], arguments].concat()]],
        }
    }
    Vec::new()
}
