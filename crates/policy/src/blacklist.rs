//! Looks for a listed command, in each of the ways that a line can spell it.

use crate::budget::{Budget, Stop};
use crate::command::{Command, Syntax};
use crate::parts::{self, Found, Input};
use crate::pattern::covers;
use crate::wrappers::{self, Inner, is_assignment, program_name};

/// Where a command may end, in text that was not parsed.
const SEPARATORS: [char; 10] = [';', '&', '|', '(', ')', '{', '}', '`', '\n', '\r'];
/// What a command may follow there.
const KEYWORDS: &[&str] = &["!", "if", "then", "elif", "else", "while", "until", "do"];
/// Stands for the arguments that `xargs` adds, so that `rm *` matches `xargs rm`.
const MORE_ARGUMENTS: &str = " …";

/// Why `list` refuses `command`, if it does.
pub fn refusal(list: &[String], command: Command, budget: &Budget) -> Result<Option<String>, Stop> {
    let mut search = Search {
        patterns: list
            .iter()
            .map(|given| (given.as_str(), given.trim().to_lowercase()))
            .collect(),
        budget,
        scripts: Vec::new(),
        matched: None,
    };
    let whole = command.text();
    let mut reason = None;
    match command {
        Command::Words(words) => search.words(words, None)?,
        Command::Line(line, syntax) => reason = search.line(line, syntax)?,
    }
    if reason.is_some() {
        return Ok(reason);
    }
    search.text(&whole)?;
    while search.matched.is_none()
        && let Some(script) = search.scripts.pop()
    {
        search.text(script.trim())?;
        // Which shell reads it is not tracked, and bash's reading finds the most.
        search.line(&script, Syntax::Bash)?;
    }
    Ok(search.matched.map(|pattern| worded(pattern, &whole)))
}

/// `text` is always a part or a line as it was written. With its quotes gone or its ends cut off,
/// a secret in it might not be recognized.
fn worded(pattern: &str, text: &str) -> String {
    format!("it matches \"{pattern}\" in shell_blacklist: {text}")
}

struct Search<'a> {
    /// Each as it was given, and in lower case.
    patterns: Vec<(&'a str, String)>,
    budget: &'a Budget<'a>,
    /// Those that were given to `sh -c` or `eval`, and are yet to be read.
    scripts: Vec<String>,
    /// The first pattern that matched.
    matched: Option<&'a str>,
}

impl Search<'_> {
    /// Returns the reason, if a part of `line` is the first to match.
    fn line(&mut self, line: &str, syntax: Syntax) -> Result<Option<String>, Stop> {
        let mut reason = None;
        parts::each(line, syntax, self.budget, &mut |found| {
            match found {
                _ if self.matched.is_some() => {}
                Found::Unread(text) => self.guess(text)?,
                Found::Part(part) => {
                    let words: Vec<_> = part.words.iter().map(|word| word.unquoted()).collect();
                    self.text(&part.text)?;
                    self.words(&words, part.input)?;
                    // `echo a 2>"/etc/x"` is also tried as `echo a > /etc/x`.
                    for (operator, file) in &part.written {
                        let (command, file) = (words.join(" "), file.unquoted());
                        self.text(&format!("{command} {operator} {file}"))?;
                        self.text(&format!("{command} {operator}{file}"))?;
                    }
                    reason = self.matched.map(|pattern| worded(pattern, &part.text));
                }
            }
            Ok(())
        })?;
        if matches!(syntax, Syntax::Zsh | Syntax::Unknown) {
            self.guess(line)?;
        }
        Ok(reason)
    }

    /// Takes whatever lies between operators for a command.
    fn guess(&mut self, text: &str) -> Result<(), Stop> {
        for piece in text
            .split(SEPARATORS)
            .map(str::trim)
            .filter(|piece| !piece.is_empty())
        {
            self.text(piece)?;
            let written = piece
                .split_whitespace()
                .skip_while(|word| KEYWORDS.contains(word) || is_assignment(word));
            let mut words = Vec::new();
            for word in written {
                self.budget.spend_piece()?;
                words.push(word.replace(['\'', '"'], ""));
            }
            // A backslash is part of a path on Windows, and an escape elsewhere.
            self.words(&words, None)?;
            if piece.contains('\\') {
                let unescaped: Vec<_> = words.iter().map(|word| word.replace('\\', "")).collect();
                self.words(&unescaped, None)?;
            }
        }
        Ok(())
    }

    /// Tries a command as it is, by its program's name alone, without its leading options, and then what it wraps.
    fn words(&mut self, mut words: &[String], input: Option<Input>) -> Result<(), Stop> {
        let mut more = "";
        while let [program, arguments @ ..] = words {
            let name = program_name(program);
            let text = words.join(" ");
            let after_program = &text[program.len()..];
            self.text(&text)?;
            if name != *program {
                self.text(&format!("{name}{after_program}"))?;
            }
            if !more.is_empty() {
                self.text(&format!("{name}{after_program}{more}"))?;
            }
            self.after_options(&name, arguments, more);

            words = &[];
            match (wrappers::inner(&name, arguments), input) {
                (Some(Inner::Words(inner)), _) => words = inner,
                (Some(Inner::WordsAndMore(inner)), _) => (words, more) = (inner, MORE_ARGUMENTS),
                (Some(Inner::Script(script)), _) => self.scripts.push(script),
                (Some(Inner::Input), Some(Input::Document(body))) => self.scripts.push(body.into()),
                (Some(Inner::Input), Some(Input::Word(word))) => self.scripts.push(word.unquoted()),
                (Some(Inner::Input), None) | (None, _) => {}
            }
        }
        Ok(())
    }

    /// Tries `git -C app push` as `git app push` and as `git push`. Which options take a value is
    /// not known, so the word after one is tried both ways.
    fn after_options(&mut self, name: &str, arguments: &[String], more: &str) {
        let mut text = String::new();
        let mut starts = Vec::new();
        let (mut is_leading, mut may_be_value) = (true, false);
        for argument in arguments {
            if is_leading {
                starts.push(text.len());
            }
            let is_option = argument.starts_with(['-', '+']);
            is_leading &= is_option || may_be_value;
            may_be_value = argument.starts_with('-')
                && !argument.starts_with("--no-")
                && !argument.contains('=');
            text.push_str(&argument.to_lowercase());
            text.push(' ');
        }
        text.pop();
        text.push_str(more);

        self.find(|pattern| {
            let Some((program, rest)) = pattern.split_once(' ') else {
                return false;
            };
            let mut tails = starts.iter().map(|start| &text[*start..]);
            covers(program, name)
                && match rest.split_once('*') {
                    // If the first tail that starts well fails, so does each shorter one.
                    Some((head, _)) => tails
                        .find(|tail| tail.starts_with(head))
                        .is_some_and(|tail| covers(rest, tail)),
                    None => tails.any(|tail| tail == rest),
                }
        });
    }

    fn text(&mut self, text: &str) -> Result<(), Stop> {
        self.budget.spend_text(text)?;
        let text = text.to_lowercase();
        self.find(|pattern| covers(pattern, &text));
        Ok(())
    }

    fn find(&mut self, matches: impl Fn(&str) -> bool) {
        if self.matched.is_none() {
            let found = self.patterns.iter().find(|(_, pattern)| matches(pattern));
            self.matched = found.map(|(given, _)| *given);
        }
    }
}
