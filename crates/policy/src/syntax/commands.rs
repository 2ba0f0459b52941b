//! Reads lists, pipelines, and simple and compound commands.

use super::conditions::condition;
use super::here_documents::skip_lines;
use super::redirections::{names_descriptor, redirection};
use super::scanner::{CONTINUATION, Parsed, Scanner, ends_word};
use super::tree::{
    Assignment, Chain, CommandNode, Compound, Effect, List, Piece, Pipeline, Redirection, Target,
    Token, Value, Word, Written, is_name, is_name_byte, start_of,
};
use super::words;

const OPENERS: &[&str] = &[
    "{", "if", "while", "until", "for", "select", "case", "[[", "function", "coproc",
];
const CLOSERS: &[&str] = &["}", "then", "elif", "else", "fi", "do", "done", "esac"];
const ENDS_OF_BRANCH: &[&str] = &[";;&", ";;", ";&"];
/// The builtins whose arguments can be `name=(values)`.
pub const DECLARERS: &[&str] = &["declare", "typeset", "local", "export", "readonly"];

/// Reads commands up to whatever closes them, which it leaves.
pub fn list<'a>(scanner: &mut Scanner<'a>) -> Parsed<List<'a>> {
    let mut list = Vec::new();
    let mut separator = None;
    loop {
        let starts_line = skip_lines(scanner)? || list.is_empty();
        if !(starts_line || separator.is_some()) || is_closed(scanner) {
            list.shrink_to_fit();
            return Ok(list);
        }
        // bash 5.2 loses that `;`, and takes the next command for arguments.
        if separator == Some(";") && scanner.around.follows_document {
            scanner.doubt_quoting(
                "it has `;` after a here-document in a substitution; break the line",
            );
        }
        let pipelines = chain(scanner)?;
        separator = if is_closed(scanner) {
            None
        } else {
            scanner.take_operator(&[";", "&"])
        };
        list.push(Chain {
            pipelines,
            starts_line,
            is_background: separator == Some("&"),
        });
    }
}

fn is_closed(scanner: &Scanner) -> bool {
    matches!(scanner.peek(), None | Some(b')'))
        || ENDS_OF_BRANCH.iter().any(|end| scanner.sees(end))
        || CLOSERS.iter().any(|closer| scanner.sees_keyword(closer))
}

/// A list that must have a command.
fn body<'a>(scanner: &mut Scanner<'a>) -> Parsed<List<'a>> {
    let list = list(scanner)?;
    if list.is_empty() {
        return Err(scanner.missing("a command"));
    }
    Ok(list)
}

fn body_until<'a>(scanner: &mut Scanner<'a>, closer: &str) -> Parsed<List<'a>> {
    let list = body(scanner)?;
    scanner.expect_keyword(closer)?;
    Ok(list)
}

fn chain<'a>(scanner: &mut Scanner<'a>) -> Parsed<Vec<Pipeline<'a>>> {
    let mut follows_or = false;
    let mut pipelines = vec![pipeline(scanner, follows_or)?];
    while let Some(operator) = scanner.take_operator(&["&&", "||"]) {
        follows_or |= operator == "||";
        skip_lines(scanner)?;
        pipelines.push(pipeline(scanner, follows_or)?);
    }
    Ok(pipelines)
}

fn pipeline<'a>(scanner: &mut Scanner<'a>, follows_or: bool) -> Parsed<Pipeline<'a>> {
    // `time` is a program to dash, and at times to bash, and then no keyword follows it.
    let mut may_run_time = false;
    while let Some(prefix) = scanner.take_keyword(&["!", "time"]) {
        if prefix == "time" {
            let has_option = scanner.eat_keyword("-p");
            may_run_time |= has_option || !scanner.is_bash || scanner.around.substitution.is_some();
        } else if scanner.sees("(") {
            scanner.doubt("its !(…) may be a pattern of file names");
        }
    }
    let mut commands = vec![command(scanner)?];
    if may_run_time && !is_timed_alike(&commands[0]) {
        scanner.doubt("shells differ on what follows its `time`");
    }

    while !scanner.sees("||") {
        let Some(operator) = scanner.take_operator(&["|&", "|"]) else {
            break;
        };
        if let ("|&", Some(last)) = (operator, commands.last_mut()) {
            merge_errors(last);
        }
        skip_lines(scanner)?;
        commands.push(command(scanner)?);
    }
    Ok(Pipeline {
        follows_or,
        commands,
    })
}

fn is_timed_alike(command: &CommandNode) -> bool {
    match command {
        CommandNode::Simple(tokens) => tokens.iter().any(|token| matches!(token, Token::Word(_))),
        CommandNode::Compound(compound, _) => matches!(compound, Compound::Group(_)),
    }
}

/// Adds the `2>&1` that `|&` stands for.
fn merge_errors(command: &mut CommandNode) {
    let redirection = Redirection {
        text: "2>&1".into(),
        target: Target::Descriptor,
    };
    match command {
        CommandNode::Simple(tokens) => tokens.push(Token::Redirection(redirection)),
        CommandNode::Compound(_, redirections) => redirections.push(redirection),
    }
}

/// Reads a command and the blanks after it.
fn command<'a>(scanner: &mut Scanner<'a>) -> Parsed<CommandNode<'a>> {
    scanner.budget.spend_piece()?;
    let opener = scanner
        .take_keyword(OPENERS)
        .or_else(|| scanner.take_operator(&["("]));
    let Some(opener) = opener else {
        return simple(scanner);
    };
    let compound = scanner.nested(|scanner| compound(scanner, opener))?;
    let mut redirections = Vec::new();
    while let Some(redirection) = redirection(scanner)? {
        redirections.push(redirection);
    }
    Ok(CommandNode::Compound(compound, redirections))
}

fn simple<'a>(scanner: &mut Scanner<'a>) -> Parsed<CommandNode<'a>> {
    if is_closed(scanner) {
        return Err(scanner.missing("a command"));
    }
    let start = scanner.rest;
    let mut tokens = Vec::new();
    let mut program = None;
    loop {
        if let Some(redirection) = redirection(scanner)? {
            tokens.push(Token::Redirection(redirection));
        } else if ends_word(scanner.rest) {
            break;
        } else if let Some(program) = program {
            tokens.push(Token::Word(argument(scanner, program)?));
        } else if let Some(assignment) = assignment(scanner)? {
            tokens.push(Token::Assignment(assignment));
        } else {
            let word = argument(scanner, "")?;
            if word.raw.contains(CONTINUATION) {
                scanner.doubt("it continues a line in the middle of a program's name");
            }
            program = Some(word.raw);
            tokens.push(Token::Word(word));
        }
    }
    match (program, tokens.len()) {
        (_, 0) => Err(scanner.missing("a command")),
        (Some(name), 1) if scanner.sees("(") => {
            let function = scanner.nested(|scanner| function(scanner, name))?;
            Ok(CommandNode::Compound(function, Vec::new()))
        }
        _ => {
            if scanner.around.substitution.is_none() {
                note_own_command(scanner, start, &tokens);
            }
            tokens.shrink_to_fit();
            Ok(CommandNode::Simple(tokens))
        }
    }
}

fn note_own_command<'a>(scanner: &mut Scanner<'a>, start: &'a str, tokens: &[Token<'a>]) {
    let mut command = Written {
        text: scanner.read_since(start),
        assignments: Vec::new(),
        words: Vec::new(),
        is_nested: scanner.depth > 0,
    };
    for token in tokens {
        match token {
            Token::Assignment(assignment) => command.assignments.push(assignment.raw),
            Token::Word(word) => command.words.push(word.raw),
            Token::Redirection(_) => {}
        }
    }
    scanner.own_commands.push(command);
}

fn argument<'a>(scanner: &mut Scanner<'a>, program: &str) -> Parsed<Word<'a>> {
    let start = scanner.rest;
    let mut word = words::word(scanner)?;
    if names_descriptor(&word, scanner.rest) {
        scanner.doubt("shells differ on its redirection {name}>");
    }
    if DECLARERS.contains(&program) && word.raw.ends_with('=') && scanner.sees("(") {
        let array = array(scanner)?;
        word.pieces.extend(array.pieces);
        word.effects.extend(array.effects);
        word.raw = scanner.since(start);
    }
    Ok(word)
}

fn assignment<'a>(scanner: &mut Scanner<'a>) -> Parsed<Option<Assignment<'a>>> {
    let start = scanner.rest;
    let name = start_of(start, is_name_byte);
    let after = &start[name.len()..];
    if !is_name(name) || !(after.starts_with('=') || after.starts_with("+=")) {
        return Ok(None);
    }
    scanner.budget.spend_piece()?;
    scanner.take(name.len());
    let appends = scanner.take_any(&["=", "+="]) == Some("+=");
    let is_array = scanner.sees("(");
    let value = if is_array {
        array(scanner)?
    } else {
        words::rest_of_word(scanner)?
    };
    Ok(Some(Assignment {
        name,
        is_whole: !appends && !is_array,
        raw: scanner.since(start),
        value,
    }))
}

/// The `(values)` of an array's assignment, as one word.
fn array<'a>(scanner: &mut Scanner<'a>) -> Parsed<Word<'a>> {
    let start = scanner.rest;
    let awaits_document = !scanner.awaited.is_empty();
    let mut values = Vec::new();
    scanner.expect("(")?;
    loop {
        if skip_lines(scanner)? && awaits_document {
            scanner.doubt_quoting("an array breaks the line before its here-document starts");
        }
        if scanner.eat(")") {
            break;
        }
        let value = words::word(scanner)?;
        if value.raw.starts_with('[') {
            scanner.doubt("an index in its array can run what a variable holds");
        }
        values.push(value);
    }
    if !ends_word(scanner.rest) {
        return Err(scanner.missing("the end of the array"));
    }
    let raw = scanner.since(start);
    let piece = Piece::Expansion {
        raw,
        value: Value::Unknown,
        splits: false,
    };
    Ok(Word {
        raw,
        pieces: vec![piece],
        effects: vec![Effect::Lists(values)],
    })
}

fn compound<'a>(scanner: &mut Scanner<'a>, opener: &str) -> Parsed<Compound<'a>> {
    match opener {
        "(" if scanner.sees("(") && !starts_with_subshell(scanner.rest) => {
            if !scanner.is_bash {
                scanner.doubt("it uses `((`, which is two subshells to dash");
            }
            scanner.take(1);
            Ok(Compound::Sum(words::sum(scanner)?))
        }
        "(" => {
            let list = body(scanner)?;
            scanner.expect(")")?;
            Ok(Compound::Group(list))
        }
        "{" => Ok(Compound::Group(body_until(scanner, "}")?)),
        "[[" => Ok(Compound::Condition(condition(scanner)?)),
        "if" => if_branches(scanner),
        "case" => case_branches(scanner),
        "while" | "until" => {
            let condition = body_until(scanner, "do")?;
            Ok(Compound::While(condition, body_until(scanner, "done")?))
        }
        "for" => for_loop(scanner),
        "select" => {
            scanner.doubt("it uses `select`");
            for_loop(scanner)
        }
        "function" => {
            let name = words::word(scanner)?.raw;
            function(scanner, name)
        }
        _ => {
            scanner.doubt("it uses `coproc`");
            group_of_one(scanner)
        }
    }
}

/// Whether `text`, after a `(`, is plainly a subshell and no sum: `((cd a; ls) | wc)`.
fn starts_with_subshell(text: &str) -> bool {
    let inside = start_of(&text[1..], |byte| !b"()'\"\\$`#<\n".contains(&byte));
    let after = &text.as_bytes()[1 + inside.len()..];
    matches!(after, [b')', b' ' | b';' | b'&' | b'|', ..])
}

fn if_branches<'a>(scanner: &mut Scanner<'a>) -> Parsed<Compound<'a>> {
    let mut lists = Vec::new();
    loop {
        lists.push(body_until(scanner, "then")?);
        lists.push(body(scanner)?);
        if !scanner.eat_keyword("elif") {
            break;
        }
    }
    if scanner.eat_keyword("else") {
        lists.push(body(scanner)?);
    }
    scanner.expect_keyword("fi")?;
    Ok(Compound::Choice(Vec::new(), lists))
}

fn case_branches<'a>(scanner: &mut Scanner<'a>) -> Parsed<Compound<'a>> {
    let mut words = vec![words::word(scanner)?];
    let mut lists = Vec::new();
    skip_lines(scanner)?;
    scanner.expect_keyword("in")?;
    skip_lines(scanner)?;
    while !scanner.sees_keyword("esac") {
        scanner.eat("(");
        loop {
            let pattern = words::word(scanner)?;
            if pattern.raw == "esac" {
                scanner.doubt("shells differ on `esac` as a pattern");
            }
            words.push(pattern);
            scanner.skip_blanks();
            if !scanner.eat("|") {
                break;
            }
        }
        scanner.expect(")")?;
        lists.push(list(scanner)?);
        if scanner.take_operator(ENDS_OF_BRANCH).is_none() {
            break;
        }
        skip_lines(scanner)?;
    }
    scanner.expect_keyword("esac")?;
    Ok(Compound::Choice(words, lists))
}

fn for_loop<'a>(scanner: &mut Scanner<'a>) -> Parsed<Compound<'a>> {
    scanner.skip_blanks();
    if scanner.eat("((") {
        let header = words::sum(scanner)?;
        return Ok(Compound::Count(header, loop_body(scanner)?));
    }
    let name = words::word(scanner)?.raw;
    if !is_name(name) {
        return Err(scanner.missing("a variable's name after for"));
    }
    skip_lines(scanner)?;
    let values = if scanner.eat_keyword("in") {
        Some(loop_values(scanner)?)
    } else {
        None
    };
    let body = loop_body(scanner)?;
    Ok(Compound::For { name, values, body })
}

fn loop_values<'a>(scanner: &mut Scanner<'a>) -> Parsed<Vec<Word<'a>>> {
    let mut values = Vec::new();
    scanner.skip_blanks();
    while !ends_word(scanner.rest) {
        values.push(words::word(scanner)?);
        scanner.skip_blanks();
    }
    Ok(values)
}

fn loop_body<'a>(scanner: &mut Scanner<'a>) -> Parsed<List<'a>> {
    scanner.skip_blanks();
    scanner.eat(";");
    skip_lines(scanner)?;
    scanner.expect_keyword("do")?;
    body_until(scanner, "done")
}

/// Reads what follows a function's name. Its body is still shown to a blacklist.
fn function<'a>(scanner: &mut Scanner<'a>, name: &'a str) -> Parsed<Compound<'a>> {
    scanner.skip_blanks();
    if scanner.eat("(") {
        scanner.skip_blanks();
        scanner.expect(")")?;
    }
    scanner.doubt(format_args!("it defines the function {name}"));
    skip_lines(scanner)?;
    let commands_before = scanner.own_commands.len();
    let substitutions_before = scanner.substitutions.len();
    let body = group_of_one(scanner);
    scanner.own_commands.truncate(commands_before);
    scanner.substitutions.truncate(substitutions_before);
    scanner.functions.push(name);
    body
}

fn group_of_one<'a>(scanner: &mut Scanner<'a>) -> Parsed<Compound<'a>> {
    let pipeline = Pipeline {
        follows_or: false,
        commands: vec![command(scanner)?],
    };
    Ok(Compound::Group(vec![Chain {
        pipelines: vec![pipeline],
        starts_line: true,
        is_background: false,
    }]))
}
