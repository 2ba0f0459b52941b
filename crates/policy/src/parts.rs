//! Takes a line apart into the simple commands that it would run, in the order that they would.

use std::borrow::Cow;
use std::fmt::Display;
use std::mem;

use crate::budget::{Budget, Stop};
use crate::command::Syntax;
use crate::syntax::tree::{
    Assignment, Chain, CommandNode, Compound, Document, Effect, List, Operand, Piece, Pipeline,
    Redirection, Target, Token, Value, Word, is_name,
};
use crate::syntax::{self, Failure};
use crate::variables::{Fact, Variables, is_ordinary};
use crate::{arithmetic, builtins};

pub struct Part<'a> {
    /// As written, with its `VAR=` prefixes and its redirections, and one space between words.
    pub text: String,
    /// The same without its harmless redirections, if it has any.
    pub shorter_text: Option<String>,
    /// The files that it redirects output to, each after its `>` or `>>`.
    pub written: Vec<(&'static str, &'a Word<'a>)>,
    /// The program and its arguments.
    pub words: &'a [&'a Word<'a>],
    /// Its here-document or here-string.
    pub input: Option<Input<'a>>,
    /// Whether it only sets variables that programs do not read.
    pub is_harmless: bool,
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Document(&'a str),
    Word(&'a Word<'a>),
}

pub enum Found<'a> {
    Part(Part<'a>),
    /// Text that may hold commands, and could not be read.
    Unread(&'a str),
}

type Visit<'v> = &'v mut dyn FnMut(Found) -> Result<(), Stop>;
type Walked = Result<(), Stop>;

/// Shows `visit` all that `line` runs, and returns why there may be more to it, if there may.
pub fn each(
    line: &str,
    syntax: Syntax,
    budget: &Budget,
    visit: Visit,
) -> Result<Option<String>, Stop> {
    let script = match syntax::parse(line, syntax == Syntax::Bash, budget) {
        Ok(script) => script,
        Err(Failure::Stop(stop)) => return Err(stop),
        Err(Failure::Unreadable(reason)) => {
            visit(Found::Unread(line))?;
            return Ok(Some(reason));
        }
    };
    let mut walk = Walk {
        syntax,
        budget,
        visit,
        documents: &script.documents,
        variables: Variables::new(syntax),
        outer: Outer::default(),
        doubt: script.doubt,
    };
    walk.script(&script.list)?;
    Ok(walk.doubt)
}

struct Walk<'a, 'v> {
    syntax: Syntax,
    budget: &'a Budget<'a>,
    visit: Visit<'v>,
    documents: &'a [Document<'a>],
    variables: Variables,
    outer: Outer<'a>,
    doubt: Option<String>,
}

/// The redirections of the compound commands around a part, which apply to it too.
#[derive(Default)]
struct Outer<'a> {
    /// The innermost last.
    redirections: Vec<&'a [Redirection<'a>]>,
    /// How many parts have shown them to the lists.
    shown: usize,
}

impl<'a> Walk<'a, '_> {
    fn doubt(&mut self, reason: impl Display) {
        self.doubt.get_or_insert_with(|| reason.to_string());
    }

    /// Walks what may not run, or runs in a subshell.
    fn branch(&mut self, walk: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let start = self.variables.start_branch();
        walk(self)?;
        self.variables.end_branch(start);
        Ok(())
    }

    fn repeat(&mut self, walk: impl FnOnce(&mut Self) -> Walked) -> Walked {
        self.variables.start_loop();
        walk(self)?;
        if let Some(name) = self.variables.end_loop() {
            self.doubt(format_args!(
                "what its loop leaves in {name} is not known before it runs"
            ));
        }
        Ok(())
    }

    /// After an error bash can skip the rest of a line and go on with the next. So only the
    /// assignments that start a line are sure after it.
    fn script(&mut self, list: &'a List<'a>) -> Walked {
        for line in list.chunk_by(|_, next| !next.starts_line) {
            let sure = line.iter().take_while(|chain| only_assigns(chain)).count();
            self.list(&line[..sure])?;
            self.branch(|walk| walk.list(&line[sure..]))?;
        }
        Ok(())
    }

    fn list(&mut self, chains: &'a [Chain<'a>]) -> Walked {
        for chain in chains {
            // In `a && b && c || d`, `a` is sure to run, and `b` is sure to have run only for `c`.
            let (sure, rest) = chain.pipelines.split_at(usize::from(!chain.is_background));
            let (after_and, after_or) = rest.split_at(rest.partition_point(|it| !it.follows_or));
            self.pipelines(sure)?;
            self.branch(|walk| walk.pipelines(after_and))?;
            self.pipelines(after_or)?;
        }
        Ok(())
    }

    fn pipelines(&mut self, pipelines: &'a [Pipeline<'a>]) -> Walked {
        for pipeline in pipelines {
            match &pipeline.commands[..] {
                [only] if !pipeline.follows_or => self.command(only)?,
                commands => {
                    for command in commands {
                        self.branch(|walk| walk.command(command))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn command(&mut self, command: &'a CommandNode<'a>) -> Walked {
        let (compound, redirections) = match command {
            CommandNode::Simple(tokens) => return self.simple(tokens),
            CommandNode::Compound(compound, redirections) => (compound, redirections),
        };
        for redirection in redirections {
            self.redirection(redirection)?;
        }
        let shown = self.outer.shown;
        self.outer.redirections.push(redirections);
        self.branch(|walk| walk.compound(compound))?;
        self.outer.redirections.pop();

        match compound {
            _ if !redirections.iter().all(Redirection::is_harmless)
                && self.outer.shown == shown =>
            {
                self.doubt("it redirects no command");
            }
            Compound::Sum(sum) if redirections.is_empty() => {
                self.variables.learn_from_sum(sum.text)
            }
            _ => {}
        }
        Ok(())
    }

    fn compound(&mut self, compound: &'a Compound<'a>) -> Walked {
        match compound {
            Compound::Group(list) => self.list(list),
            Compound::Choice(words, lists) => {
                self.words(words)?;
                lists
                    .iter()
                    .try_for_each(|list| self.branch(|walk| walk.list(list)))
            }
            Compound::While(condition, body) => self.repeat(|walk| {
                walk.list(condition)?;
                walk.list(body)
            }),
            Compound::For { name, values, body } => {
                self.check_name("its loop", name);
                self.words(values.as_deref().unwrap_or_default())?;
                let facts = values
                    .as_ref()
                    .map(|values| self.variables.facts_of_loop(values));
                self.variables.set(name, &facts.unwrap_or_default());
                self.repeat(|walk| walk.list(body))
            }
            Compound::Count(header, body) => {
                self.effects(&header.effects)?;
                let (start, each_round) = header.text.split_once(';').unwrap_or((header.text, ""));
                self.compute(start);
                self.variables.learn_from_sum(start);
                self.repeat(|walk| {
                    for text in each_round.splitn(2, ';') {
                        walk.compute(text);
                    }
                    walk.list(body)
                })
            }
            Compound::Sum(sum) => {
                self.compute(sum.text);
                self.effects(&sum.effects)
            }
            Compound::Condition(operands) => operands.iter().try_for_each(|it| self.operand(it)),
        }
    }

    fn operand(&mut self, operand: &'a Operand<'a>) -> Walked {
        let (word, is_safe) = match operand {
            Operand::Text(word) => (word, true),
            Operand::Name(word) => (word, is_name(word.raw)),
            Operand::Sum(word) => match word.literal() {
                Some(text) => (word, self.variables.can_compute(&text)),
                None => (word, self.variables.holds(word, Fact::Number)),
            },
        };
        if !is_safe {
            self.doubt(format_args!(
                "`[[` can run what {} holds, which is not known before it runs; write [ … ]",
                word.raw
            ));
        }
        self.effects(&word.effects)
    }

    fn simple(&mut self, tokens: &'a [Token<'a>]) -> Walked {
        let words: Vec<_> = tokens
            .iter()
            .filter_map(|token| match token {
                Token::Word(word) => Some(word),
                _ => None,
            })
            .collect();
        if let Some(name) = words.first().filter(|name| is_chosen_by_shell(name)) {
            self.doubt(format_args!(
                "the program {} is not known before it runs",
                name.raw
            ));
        }
        self.show(tokens, &words)?;

        for word in &words {
            self.effects(&word.effects)?;
        }
        let is_lasting = tokens
            .iter()
            .all(|token| matches!(token, Token::Assignment(_)));
        for token in tokens {
            if let Token::Assignment(assignment) = token {
                self.assignment(assignment, is_lasting)?;
            }
        }
        // After the assignments, since `n=$x >$((n))` sees the new `n`.
        for token in tokens {
            if let Token::Redirection(redirection) = token {
                self.redirection(redirection)?;
            }
        }
        if !builtins::is_contained(&words, &mut self.variables) && self.syntax != Syntax::Dash {
            self.doubt(format_args!(
                "bash's {} can run code from arguments that are not known before it runs; \
                 quote each expansion, and spell out names and options",
                words[0].raw
            ));
        }
        Ok(())
    }

    fn show(&mut self, tokens: &'a [Token<'a>], words: &[&'a Word<'a>]) -> Walked {
        let outer = self.outer.redirections.iter().rev().copied().flatten();
        let items: Vec<_> = tokens
            .iter()
            .map(|token| (text_of(token), redirection_in(token)))
            .chain(outer.map(|it| (it.text.as_str().into(), Some(it))))
            .collect();
        let all: Vec<_> = items.iter().map(|(text, _)| &**text).collect();
        let text = all.join(" ");
        self.budget.spend_text(&text)?;

        let mut needed = Vec::new();
        let mut written = Vec::new();
        for (text, redirection) in &items {
            match redirection {
                Some(redirection) if redirection.is_harmless() => continue,
                Some(Redirection {
                    target: Target::Written(file),
                    ..
                }) => written.push((if text.contains(">>") { ">>" } else { ">" }, file)),
                _ => {}
            }
            needed.push(&**text);
        }
        let shorter_text = (needed.len() < all.len()).then(|| needed.join(" "));

        let redirections = tokens.iter().rev().filter_map(redirection_in);
        let input = redirections
            .map(|it| &it.target)
            .find_map(|target| match target {
                Target::Document(index) => Some(Input::Document(self.documents[*index].body)),
                Target::HereString(word) => Some(Input::Word(word)),
                Target::Descriptor | Target::Read(_) | Target::Written(_) => None,
            });
        let is_harmless = tokens.iter().all(|token| match token {
            // To dash, `a+=/b` is a program's path.
            Token::Assignment(it) => {
                is_ordinary(it.name) && (it.is_whole || self.syntax == Syntax::Bash)
            }
            Token::Redirection(it) => it.is_harmless(),
            Token::Word(_) => false,
        });
        self.outer.shown += usize::from(!is_harmless);
        (self.visit)(Found::Part(Part {
            text,
            shorter_text,
            written,
            words,
            input,
            is_harmless,
        }))
    }

    fn assignment(&mut self, assignment: &'a Assignment<'a>, is_lasting: bool) -> Walked {
        self.effects(&assignment.value.effects)?;
        let facts = if is_lasting && assignment.is_whole {
            self.variables.facts_of(&assignment.value)
        } else {
            Vec::new()
        };
        self.variables.set(assignment.name, &facts);
        Ok(())
    }

    fn redirection(&mut self, redirection: &'a Redirection<'a>) -> Walked {
        match &redirection.target {
            Target::Descriptor => Ok(()),
            Target::Read(word) | Target::Written(word) | Target::HereString(word) => {
                self.effects(&word.effects)
            }
            Target::Document(index) => self.effects(&self.documents[*index].effects),
        }
    }

    fn words(&mut self, words: &'a [Word<'a>]) -> Walked {
        words
            .iter()
            .try_for_each(|word| self.effects(&word.effects))
    }

    fn effects(&mut self, effects: &'a [Effect<'a>]) -> Walked {
        for effect in effects {
            self.budget.go_on()?;
            match effect {
                Effect::Runs(list) => {
                    let outer = mem::take(&mut self.outer);
                    self.branch(|walk| walk.script(list))?;
                    self.outer = outer;
                }
                Effect::Lists(words) => self.words(words)?,
                Effect::Computes(text) => self.compute(text),
                Effect::Sets(name) => {
                    self.check_name("an expansion", name);
                    self.variables.forget(name);
                }
                Effect::Unread(text) => (self.visit)(Found::Unread(text))?,
            }
        }
        Ok(())
    }

    fn compute(&mut self, text: &str) {
        if self.doubt.is_none() && !self.variables.can_compute(text) {
            self.doubt(format_args!(
                "what the arithmetic (({text})) does is not known before it runs; \
                 give each variable a number first"
            ));
        }
    }

    fn check_name(&mut self, setter: &str, name: &str) {
        if !is_ordinary(name) {
            self.doubt(format_args!(
                "{setter} sets {name}, which may change what commands do"
            ));
        }
    }
}

fn redirection_in<'a>(token: &'a Token<'a>) -> Option<&'a Redirection<'a>> {
    match token {
        Token::Redirection(redirection) => Some(redirection),
        _ => None,
    }
}

fn text_of<'a>(token: &'a Token) -> Cow<'a, str> {
    let raw = match token {
        Token::Assignment(assignment) => assignment.raw,
        Token::Word(word) => word.raw,
        Token::Redirection(redirection) => &redirection.text,
    };
    // In single quotes, or after a backslash, it is no continuation.
    if raw.contains("\\\n") && !raw.contains('\'') && !raw.contains("\\\\") {
        return raw.replace("\\\n", "").into();
    }
    raw.into()
}

fn is_chosen_by_shell(name: &Word) -> bool {
    let expands = |piece: &Piece| matches!(piece, Piece::Expansion { .. });
    // `$'git'` is `$git` to dash.
    name.has_wildcard() || name.raw.contains('$') || name.pieces.iter().any(expands)
}

/// Whether `chain` is assignments alone, none of which can fail: `n=1`, or `m=$((n + 1))`.
fn only_assigns(chain: &Chain) -> bool {
    let [Pipeline { commands, .. }] = &chain.pipelines[..] else {
        return false;
    };
    let [CommandNode::Simple(tokens)] = &commands[..] else {
        return false;
    };
    let cannot_fail = |piece: &Piece| match piece {
        Piece::Expansion { value, .. } => match value {
            Value::Sum(text) => arithmetic::read(text).is_some_and(|sum| sum.is_sure),
            Value::Variable(_) | Value::Number | Value::LastJob => true,
            Value::Several | Value::Unknown => false,
        },
        _ => true,
    };
    tokens.iter().all(
        |token| matches!(token, Token::Assignment(it) if it.value.pieces.iter().all(cannot_fail)),
    )
}
