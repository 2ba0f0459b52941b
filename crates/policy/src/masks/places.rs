//! Walks a line. It shows the judge what each command gets, through pipes and substitutions too, and
//! notes how each mask is quoted.

use std::collections::VecDeque;

use super::judge::Judge;
use super::misplaced::{Fault, Misplaced};
use super::programs::{self, Role, UNKNOWN};
use super::quoting::{HereDocument, Place, Quoting, default_in, is_like_bash};
use super::values::Masks;
use crate::budget::{Budget, Stop};
use crate::command::Syntax;
use crate::syntax::tree::{
    Chain, CommandNode, Compound, Document, Effect, Operand, Piece, Quotes, Redirection, Target,
    Token, Word, is_name_byte, range_in, start_of,
};
use crate::syntax::{self, Failure};

/// How far `sh -c 'ssh host "…"'` is followed. Each level may use much of the stack.
const DEEPEST_SCRIPT: usize = 4;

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

pub fn check_words(words: &[String], input: &str, masks: &Masks) -> Result<(), Misplaced> {
    let budget = &Budget::new(&|| false);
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

/// Its methods return what a command prints or a word expands to, as far as the line shows it.
struct Walk<'a, 't> {
    syntax: Syntax,
    masks: &'a Masks,
    budget: &'a Budget<'a>,
    documents: &'t [Document<'a>],
    depth: usize,
    judge: Judge<'a>,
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
            judge: Judge::new(syntax, masks),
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

    fn command(&mut self, command: &CommandNode<'a>, input: &str) -> Walked<String> {
        let mut redirected = None;
        match command {
            CommandNode::Compound(compound, redirections) => {
                for redirection in redirections {
                    redirected = self.redirection(redirection)?.or(redirected);
                }
                self.compound(compound, redirected.as_deref().unwrap_or(input))
            }
            CommandNode::Simple(tokens) => {
                let mut words = Vec::new();
                for token in tokens {
                    match token {
                        Token::Assignment(assignment) => {
                            let value = self.word(&assignment.value)?;
                            self.judge.assign(assignment.name, &value)?;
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
                    self.judge.assign(name, &value)?;
                }
                self.list(body, input)
            }
            Compound::Count(header, body) => {
                self.judge.compute(header.text)?;
                self.list(body, input)
            }
            Compound::Sum(sum) => {
                self.judge.compute(sum.text)?;
                Ok(String::new())
            }
            Compound::Condition(operands) => {
                for operand in operands {
                    let text = self.word(operand.word())?;
                    match operand {
                        Operand::Text(_) => {}
                        Operand::Sum(_) => self.judge.compute(&text)?,
                        Operand::Name(_) => self.masks.refuse_any(&text, Fault::VariableName)?,
                    }
                }
                Ok(String::new())
            }
        }
    }

    fn run(&mut self, words: &[String], input: &str) -> Walked<String> {
        let masks = self.masks;
        let input = if masks.are_in(input) { input } else { "" };
        let uses = programs::uses(words, input, self.budget)?;
        for (role, text) in &uses.roles {
            self.judge.role(role, text)?;
            if let Role::Script { input, .. } = role
                && (masks.are_in(text) || !input.is_empty())
            {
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
        }
        Ok(uses.printed)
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
                let quoting = Quoting::of(
                    quotes,
                    &text[..range_in(text, mask.text).start],
                    self.syntax,
                );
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

    fn expansion(&self, raw: &str, printed: &mut VecDeque<String>) -> String {
        let prints = raw.starts_with(['`', '<', '>', '('])
            || (raw.starts_with("$(") && !raw.starts_with("$(("));
        let text = if prints {
            printed.pop_front().filter(|text| self.masks.are_in(text))
        } else {
            let name = start_of(raw.trim_start_matches(['$', '{']), is_name_byte);
            self.judge.held_in(name).cloned()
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
                        self.judge.compute(index)?;
                    }
                    printed.push_back(self.words(words)?);
                }
                Effect::Computes(text) => self.judge.compute(text)?,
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
