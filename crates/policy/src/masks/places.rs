//! Walks a line, refuses a mask that could be run, and says how each of the others is quoted.
//!
//! It follows a mask through the line's own variables, pipes and substitutions, by keeping its text
//! in place of the value. So `X=[mask]; eval "$X"` is judged as `eval [mask]`.

use std::collections::{HashMap, HashSet, VecDeque};

use super::misplaced::{Fault, Misplaced};
use super::programs::{self, Role, UNKNOWN};
use super::values::{Mask, Masks, range_in};
use crate::budget::{Budget, Stop};
use crate::command::Syntax;
use crate::syntax::tree::{
    Chain, Command, Compound, Document, Effect, Operand, Piece, Quotes, Redirection, Target, Token,
    Word, is_name_byte, start_of,
};
use crate::syntax::{self, Failure};

/// How far `sh -c 'ssh host "…"'` is followed. Each level may use much of the stack.
const DEEPEST_SCRIPT: usize = 4;
/// bash or zsh evaluates what is assigned to these.
#[rustfmt::skip]
const NUMERIC_VARIABLES: &[&str] = &[
    "COLUMNS", "EGID", "EUID", "GID", "HISTCMD", "HISTSIZE", "LINES", "OPTIND", "RANDOM", "SECONDS", "SHLVL", "SRANDOM", "UID",
];
/// A shell expands or runs what these hold, and what any `…_COMMAND` does.
const CODE_VARIABLES: &[&str] = &[
    "BASH_ENV", "EDITOR", "PAGER", "PS0", "PS1", "PS2", "PS3", "PS4",
];

pub struct Place<'a> {
    pub mask: Mask<'a>,
    pub quoting: Quoting,
    pub document: Option<HereDocument<'a>>,
}

#[derive(Clone, Copy)]
pub enum Quoting {
    None,
    Single,
    Dollar,
    Double,
    /// As in `"DOMAIN\[mask]"`, where the backslash would escape a `$`.
    DoubleAfterBackslash,
}

#[derive(Clone, Copy)]
pub struct HereDocument<'a> {
    pub delimiter: &'a str,
    pub body: &'a str,
    pub is_quoted: bool,
}

enum Halt {
    Misplaced(Misplaced),
    /// With the reason.
    Unreadable(String),
}

impl From<Misplaced> for Halt {
    fn from(misplaced: Misplaced) -> Self {
        Self::Misplaced(misplaced)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Unreadable(match stop {
            Stop::TooMuch(limit) => limit,
            Stop::Cancelled => "the check was cancelled".into(),
        })
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Unreadable(reason) => Self::Unreadable(reason),
            Failure::Stop(stop) => stop.into(),
        }
    }
}

type Walked<T = ()> = Result<T, Halt>;

/// `input` is what the line's commands get on stdin.
pub fn in_line<'a>(
    line: &'a str,
    syntax: Syntax,
    input: &str,
    masks: &'a Masks,
    budget: &'a Budget<'a>,
) -> Result<Vec<Place<'a>>, Misplaced> {
    settle(
        walk_script(line, syntax, input, masks, budget, 0),
        &[line, input],
        masks,
    )
}

pub fn check_words(
    words: &[String],
    input: &str,
    masks: &Masks,
    budget: &Budget,
) -> Result<(), Misplaced> {
    let walked = Walk::new(Syntax::Bash, masks, budget, &[], 0).run(words, input);
    settle(walked.map(drop), &[&words.join(" "), input], masks)
}

/// What cannot be read is refused for the first mask in `texts`.
fn settle<T: Default>(walked: Walked<T>, texts: &[&str], masks: &Masks) -> Result<T, Misplaced> {
    match walked {
        Ok(result) => Ok(result),
        Err(Halt::Misplaced(misplaced)) => Err(misplaced),
        Err(Halt::Unreadable(reason)) => {
            masks.refuse_any(&texts.concat(), Fault::Unreadable(reason))?;
            Ok(T::default())
        }
    }
}

fn walk_script<'a>(
    line: &'a str,
    syntax: Syntax,
    input: &str,
    masks: &'a Masks,
    budget: &'a Budget<'a>,
    depth: usize,
) -> Walked<Vec<Place<'a>>> {
    if depth > DEEPEST_SCRIPT {
        return Err(Halt::Unreadable(format!(
            "its scripts nest more than {DEEPEST_SCRIPT} deep"
        )));
    }
    let script = syntax::parse(line, is_like_bash(syntax), budget)?;
    if let Some(reason) = script.quoting_doubt {
        return Err(Halt::Unreadable(reason));
    }
    let mut walk = Walk::new(syntax, masks, budget, &script.documents, depth);
    walk.list(&script.list, input)?;
    walk.inside_word?;
    Ok(walk.places)
}

fn is_like_bash(syntax: Syntax) -> bool {
    matches!(syntax, Syntax::Bash | Syntax::Zsh)
}

/// Its methods return what a command prints or a word expands to, as far as the line shows it.
struct Walk<'a, 't> {
    syntax: Syntax,
    masks: &'a Masks,
    budget: &'a Budget<'a>,
    documents: &'t [Document<'a>],
    depth: usize,
    /// The variables that the line gave a mask, with their text.
    holders: HashMap<String, String>,
    /// Those that it declared as numbers.
    numeric: HashSet<String>,
    places: Vec<Place<'a>>,
    /// This refusal waits, because its advice would not help a mask that is also in code.
    inside_word: Result<(), Misplaced>,
}

impl<'a, 't> Walk<'a, 't> {
    fn new(
        syntax: Syntax,
        masks: &'a Masks,
        budget: &'a Budget<'a>,
        documents: &'t [Document<'a>],
        depth: usize,
    ) -> Self {
        Self {
            syntax,
            masks,
            budget,
            documents,
            depth,
            holders: HashMap::new(),
            numeric: HashSet::new(),
            places: Vec::new(),
            inside_word: Ok(()),
        }
    }

    fn list(&mut self, chains: &[Chain<'a>], input: &str) -> Walked<String> {
        let mut printed = String::new();
        for pipeline in chains.iter().flat_map(|chain| &chain.pipelines) {
            let mut passed = input.to_owned();
            for command in &pipeline.commands {
                self.budget.spend_text(&passed)?;
                passed = self.command(command, &passed)?;
            }
            printed += &passed;
        }
        Ok(printed)
    }

    fn command(&mut self, command: &Command<'a>, input: &str) -> Walked<String> {
        let mut redirected = None;
        match command {
            Command::Compound(compound, redirections) => {
                for redirection in redirections {
                    redirected = self.redirection(redirection)?.or(redirected);
                }
                self.compound(compound, redirected.as_deref().unwrap_or(input))
            }
            Command::Simple(tokens) => {
                let mut words = Vec::new();
                for token in tokens {
                    match token {
                        Token::Assignment(assignment) => {
                            let value = self.word(&assignment.value)?;
                            self.assign(assignment.name, &value)?;
                        }
                        Token::Word(word) => words.extend(self.fields(word)?),
                        Token::Redirection(redirection) => {
                            redirected = self.redirection(redirection)?.or(redirected)
                        }
                    }
                }
                self.run(&words, redirected.as_deref().unwrap_or(input))
            }
        }
    }

    fn compound(&mut self, compound: &Compound<'a>, input: &str) -> Walked<String> {
        match compound {
            Compound::Group(list) => self.list(list, input),
            Compound::Choice(words, lists) => {
                self.words(words)?;
                lists.iter().map(|list| self.list(list, input)).collect()
            }
            Compound::While(condition, body) => {
                Ok(self.list(condition, input)? + &self.list(body, input)?)
            }
            Compound::For { name, values, body } => {
                for value in values.iter().flatten() {
                    let value = self.word(value)?;
                    self.assign(name, &value)?;
                }
                self.list(body, input)
            }
            Compound::Count(header, body) => {
                self.compute(header.text)?;
                self.list(body, input)
            }
            Compound::Sum(sum) => self.compute(sum.text).map(|()| String::new()),
            Compound::Condition(operands) => {
                for operand in operands {
                    let (Operand::Text(word) | Operand::Sum(word) | Operand::Name(word)) = operand;
                    let text = self.word(word)?;
                    match operand {
                        Operand::Text(_) => {}
                        Operand::Sum(_) => self.compute(&text)?,
                        Operand::Name(_) => self.masks.refuse_any(&text, Fault::VariableName)?,
                    }
                }
                Ok(String::new())
            }
        }
    }

    /// Judges what a simple command does with its words and its input.
    fn run(&mut self, words: &[String], input: &str) -> Walked<String> {
        let masks = self.masks;
        let input = if masks.are_in(input) { input } else { "" };
        let uses = programs::uses(words, input, self.budget)?;
        for (role, text) in &uses.roles {
            match role {
                Role::Program => masks.refuse_any(text, Fault::Program)?,
                Role::VariableName => masks.refuse_any(text, Fault::VariableName)?,
                Role::Sum => self.compute(text)?,
                Role::Code { reader } => self.code(reader, text)?,
                Role::Script { reader, input } if masks.are_in(text) || !input.is_empty() => {
                    self.code(reader, text)?;
                    // Which shell reads it is not tracked, and bash's reading finds the most.
                    walk_script(
                        text,
                        Syntax::Bash,
                        input,
                        masks,
                        self.budget,
                        self.depth + 1,
                    )?;
                }
                Role::Echoed { has_escapes } if *has_escapes || self.syntax != Syntax::Bash => {
                    masks.refuse_if(text, Fault::Escapes, |mask| mask.value.contains(&b'\\'))?;
                }
                Role::Assigned { name } => self.assign(name, text)?,
                Role::Declared { name } => {
                    // `declare a='($(touch x))'` runs it, if `a` is an array.
                    let is_list =
                        |mask: &Mask| mask.value.starts_with(b"(") && mask.value.ends_with(b")");
                    masks.refuse_if(text, Fault::Code("a declaration".into()), is_list)?;
                    self.assign(name, text)?;
                }
                Role::NumericVariable => drop(self.numeric.insert(text.clone())),
                Role::Script { .. } | Role::Echoed { .. } => {}
            }
        }
        Ok(uses.printed)
    }

    fn code(&self, reader: &str, text: &str) -> Walked {
        Ok(self
            .masks
            .refuse_if(text, Fault::Code(reader.into()), |mask| !mask.is_plain)?)
    }

    /// Arithmetic evaluates the variables that it names, though not one whose length it takes.
    fn compute(&self, text: &str) -> Walked {
        self.masks.refuse_any(text, Fault::Arithmetic)?;
        let names = text.split(|char: char| !char.is_ascii_alphanumeric() && !"_#".contains(char));
        for held in names.filter_map(|name| self.holders.get(name)) {
            self.masks.refuse_any(held, Fault::Arithmetic)?;
        }
        Ok(())
    }

    fn assign(&mut self, name: &str, text: &str) -> Walked {
        self.budget.spend_text(text)?;
        if NUMERIC_VARIABLES.contains(&name) || self.numeric.contains(name) {
            self.compute(text)?;
        }
        if CODE_VARIABLES.contains(&name) || name.ends_with("_COMMAND") {
            self.code(name, text)?;
        }
        // The assignment may not happen, so a variable keeps the worse of its texts.
        let has_special = |text: &str| self.masks.find(text).any(|mask| !mask.is_plain);
        if self.masks.are_in(text) && !self.holders.get(name).is_some_and(|held| has_special(held))
        {
            self.holders.insert(name.into(), text.into());
        }
        Ok(())
    }

    /// Returns the input that it gives, if it gives any.
    fn redirection(&mut self, redirection: &Redirection<'a>) -> Walked<Option<String>> {
        match &redirection.target {
            Target::Descriptor => Ok(None),
            Target::HereString(word) => self.word(word).map(Some),
            Target::Document(index) => self.document(&self.documents[*index]).map(Some),
            // `< <(echo [mask])` is input, and not a file's name.
            Target::Read(word) if word.raw.starts_with("<(") => self.word(word).map(Some),
            Target::Read(word) | Target::Written(word) => {
                self.effects(&word.effects)?;
                Ok(None)
            }
        }
    }

    fn document(&mut self, document: &Document<'a>) -> Walked<String> {
        let Document {
            delimiter,
            body,
            is_quoted,
            ..
        } = *document;
        let around = Some(HereDocument {
            delimiter,
            body,
            is_quoted,
        });
        if is_quoted {
            let places = self.masks.find(body).map(|mask| Place {
                mask,
                quoting: Quoting::Double,
                document: around,
            });
            self.places.extend(places);
            return Ok(body.into());
        }
        let pieces = syntax::pieces_of_document(body, is_like_bash(self.syntax), self.budget)?;
        let printed = self.effects(&document.effects)?;
        self.pieces(&pieces, printed, around)
    }

    fn words(&mut self, words: &[Word<'a>]) -> Walked<String> {
        words
            .iter()
            .map(|word| Ok(self.word(word)? + " "))
            .collect()
    }

    /// An unquoted expansion becomes several words.
    fn fields(&mut self, word: &Word<'a>) -> Walked<Vec<String>> {
        let text = self.word(word)?;
        Ok(match word.pieces[..] {
            [Piece::Expansion { splits: true, .. }] => {
                text.split_whitespace().map(String::from).collect()
            }
            _ => vec![text],
        })
    }

    fn word(&mut self, word: &Word<'a>) -> Walked<String> {
        let printed = self.effects(&word.effects)?;
        let before = self.places.len();
        let text = self.pieces(&word.pieces, printed, None)?;
        if self.inside_word.is_ok() {
            let own = self.places[before..].iter().map(|place| place.mask);
            self.inside_word = self.masks.refuse_inside(&word.unquoted(), own);
        }
        Ok(text)
    }

    /// `printed` has what each substitution among them prints.
    fn pieces(
        &mut self,
        pieces: &[Piece<'a>],
        mut printed: VecDeque<String>,
        document: Option<HereDocument<'a>>,
    ) -> Walked<String> {
        let mut expanded = String::new();
        for piece in pieces {
            let (text, quotes) = match *piece {
                Piece::Bare(text) => (text, None),
                Piece::Quoted(text, quotes) => (text, Some(quotes)),
                Piece::Expansion { raw, .. } => match default_in(raw) {
                    // Whether the default is quoted depends on the shell, which a plain value does not mind.
                    Some(default) if self.masks.are_in(default) => {
                        self.masks
                            .refuse_if(default, Fault::NoArgument, |mask| !mask.is_plain)?;
                        (default, Some(Quotes::Double))
                    }
                    _ => {
                        let text = self.expansion(raw, &mut printed);
                        self.budget.spend_text(&text)?;
                        expanded += &text;
                        continue;
                    }
                },
            };
            for mask in self.masks.find(text) {
                let quoting = self.quoting(quotes, &text[..range_in(text, mask.text).start]);
                self.places.extend(quoting.map(|quoting| Place {
                    mask,
                    quoting,
                    document,
                }));
            }
            expanded += text;
        }
        expanded.extend(printed.into_iter().filter(|text| self.masks.are_in(text)));
        Ok(expanded)
    }

    /// For a mask that follows `before`. There is none where no expansion would work.
    fn quoting(&self, quotes: Option<Quotes>, before: &str) -> Option<Quoting> {
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        match quotes {
            None => Some(Quoting::None),
            Some(Quotes::Single) => Some(Quoting::Single),
            Some(Quotes::Double) if backslashes % 2 == 1 => Some(Quoting::DoubleAfterBackslash),
            Some(Quotes::Double) => Some(Quoting::Double),
            Some(Quotes::Dollar) if is_like_bash(self.syntax) => Some(Quoting::Dollar),
            Some(Quotes::Dollar | Quotes::Backslash) => None,
        }
    }

    fn expansion(&self, raw: &str, printed: &mut VecDeque<String>) -> String {
        let prints = raw.starts_with(['`', '<', '>', '('])
            || (raw.starts_with("$(") && !raw.starts_with("$(("));
        let text = if prints {
            printed.pop_front().filter(|text| self.masks.are_in(text))
        } else {
            let name = start_of(raw.trim_start_matches(['$', '{']), is_name_byte);
            self.holders.get(name).cloned()
        };
        text.map_or(UNKNOWN.into(), |text| text.trim_end_matches('\n').into())
    }

    /// Returns what each substitution prints.
    fn effects(&mut self, effects: &[Effect<'a>]) -> Walked<VecDeque<String>> {
        let mut printed = VecDeque::new();
        for effect in effects {
            match effect {
                Effect::Runs(list) => printed.push_back(self.list(list, "")?),
                Effect::Lists(words) => {
                    for (index, _) in words
                        .iter()
                        .filter_map(|word| word.raw.strip_prefix('[')?.rsplit_once("]="))
                    {
                        self.compute(index)?;
                    }
                    printed.push_back(self.words(words)?);
                }
                Effect::Computes(text) => self.compute(text)?,
                Effect::Unread(text) => {
                    let reason = "shells differ on what is in its backquotes; write $(…)";
                    self.masks
                        .refuse_any(text, Fault::Unreadable(reason.into()))?;
                }
                Effect::Sets(_) => {}
            }
        }
        Ok(printed)
    }
}

/// The `text` of `${name:-text}` and its kin, if nothing in it is quoted or expanded.
fn default_in(expansion: &str) -> Option<&str> {
    let inside = expansion.strip_prefix("${")?.strip_suffix('}')?;
    let operation = &inside[start_of(inside, is_name_byte).len()..];
    let default = operation
        .strip_prefix(':')
        .unwrap_or(operation)
        .strip_prefix(['-', '+', '='])?;
    (!default.contains(['\'', '\\', '$', '`'])).then_some(default)
}
