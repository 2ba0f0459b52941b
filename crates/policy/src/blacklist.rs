//! Looks for a listed command, in each of the ways that a line can spell it.

use crate::budget::{Budget, Stop};
use crate::command::{Command, Syntax};
use crate::parts::{self, Found, Input};
use crate::pattern::Patterns;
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
        patterns: Patterns::new(list),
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
    patterns: Patterns<'a>,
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
                    reason = self.matched.map(|pattern| worded(pattern, &part.text));
                }
            }
            Ok(())
        })?;
        if syntax == Syntax::Unknown {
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

    /// Tries a command as it is, by its program's name alone, and then what it wraps.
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

    fn text(&mut self, text: &str) -> Result<(), Stop> {
        self.budget.spend_text(text)?;
        if self.matched.is_none() {
            self.matched = self.patterns.covering(text);
        }
        Ok(())
    }
}
