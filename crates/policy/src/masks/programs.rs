//! What a simple command takes its arguments and its input for, where that is more than data.

use super::interpreters::{self, Code};
use crate::budget::{Budget, Stop};
use crate::syntax::{DECLARERS, OF_NUMBERS};
use crate::wrappers::{self, Inner, SHELLS, program_name};

/// Stands in a word for an expansion whose value the line does not show.
pub const UNKNOWN: &str = "${_}";
/// What they print may be what they read.
const FILTERS: &[&str] = &[
    "awk", "cat", "cut", "envsubst", "grep", "head", "sed", "sort", "tail", "tee", "tr", "uniq",
];
/// A command may follow these at a distance, as in `docker exec -i db psql`.
const LAUNCHERS: &[&str] = &["exec", "run", "--", "-exec", "-execdir", "npx", "sshpass"];
/// The options that come right before such a command, and do not take it as their value.
const SWITCHES: &[&str] = &[
    "--", "--rm", "-d", "-i", "-it", "-t", "-T", "-exec", "-execdir",
];

pub enum Role {
    Program,
    /// bash runs a substitution in a name's index: `a[$(touch x)]`.
    VariableName,
    Sum,
    /// In a language that is not read here.
    Code {
        reader: String,
    },
    /// A shell's line, which gets `input` on stdin.
    Script {
        reader: String,
        input: String,
    },
    Echoed {
        has_escapes: bool,
    },
    Assigned {
        name: String,
    },
    /// Assigned by `export`, `local` or their kin.
    Declared {
        name: String,
    },
    /// The name of a variable that will evaluate what it is given.
    NumericVariable,
}

#[derive(Default)]
pub struct Uses {
    pub roles: Vec<(Role, String)>,
    /// What the command prints of its words and its input.
    pub printed: String,
}

pub fn uses(words: &[String], input: &str, budget: &Budget) -> Result<Uses, Stop> {
    let mut uses = Uses::default();
    let mut words = words;
    while let [program, arguments @ ..] = words {
        uses.add(Role::Program, program);
        let name = program_name(program);
        words = match wrappers::inner(&name, arguments) {
            Some(Inner::WordsAndMore(inner)) if !input.is_empty() && !inner.is_empty() => {
                // `xargs` makes its input into arguments.
                let mut filled = Vec::new();
                for word in inner {
                    word.matches("{}")
                        .try_for_each(|_| budget.spend_text(input))?;
                    filled.push(word.replace("{}", input));
                }
                filled.push(input.into());
                let inner = self::uses(&filled, "", budget)?;
                uses.roles.extend(inner.roles);
                uses.printed = inner.printed;
                break;
            }
            Some(Inner::Words(inner) | Inner::WordsAndMore(inner)) => inner,
            _ => {
                if !uses.builtin(&name, arguments, input, budget)?
                    && !uses.interpreter(&name, arguments, Some(input))
                {
                    uses.later_interpreters(words, input, budget)?;
                }
                if FILTERS.contains(&name.as_str()) {
                    uses.printed = input.into();
                }
                break;
            }
        };
    }
    Ok(uses)
}

impl Uses {
    fn add(&mut self, role: Role, text: &str) {
        self.roles.push((role, text.into()));
    }

    fn script(&mut self, reader: &str, text: &str, input: &str) {
        self.add(
            Role::Script {
                reader: reader.into(),
                input: input.into(),
            },
            text,
        );
    }

    /// Returns whether `name` is one of the shell's own commands that are known here.
    fn builtin(
        &mut self,
        name: &str,
        arguments: &[String],
        input: &str,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        match name {
            "let" | "integer" | "float" | "exit" | "return" | "shift" | "break" | "continue" => {
                self.add(Role::Sum, &arguments.join(" "))
            }
            "unset" | "wait" | "getopts" => self.add(Role::VariableName, &arguments.join(" ")),
            "read" | "mapfile" | "readarray" => {
                self.add(Role::VariableName, &arguments.join(" "));
                for name in arguments {
                    budget.spend_text(input)?;
                    self.add(Role::Assigned { name: name.clone() }, input);
                }
            }
            "test" | "[" => self.test(arguments),
            "printf" => self.printf(arguments),
            "echo" | "print" => {
                let (options, texts) = arguments.split_at(
                    arguments
                        .iter()
                        .take_while(|word| word.starts_with('-'))
                        .count(),
                );
                let has_escapes = options.iter().any(|option| option.contains('e'));
                self.printed = texts.join(" ") + "\n";
                self.add(Role::Echoed { has_escapes }, &arguments.join(" "));
            }
            "trap" => self.script(name, &arguments.join(" "), ""),
            "alias" => {
                for word in arguments {
                    self.script(
                        name,
                        word.split_once('=').map_or(word, |(_, text)| text),
                        "",
                    );
                }
            }
            "." | "source" => self.script_file(name, arguments.first(), input),
            _ if DECLARERS.contains(&name) => self.declaration(name, arguments),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn test(&mut self, arguments: &[String]) {
        for (index, operator) in arguments.iter().enumerate() {
            if operator == "-v"
                && let Some(name) = arguments.get(index + 1)
            {
                self.add(Role::VariableName, name);
            } else if OF_NUMBERS.contains(&operator.as_str()) {
                for operand in arguments.iter().skip(index.saturating_sub(1)).take(3) {
                    self.add(Role::Sum, operand);
                }
            }
        }
    }

    fn printf(&mut self, mut arguments: &[String]) {
        let mut variable = None;
        if let [option, name, rest @ ..] = arguments
            && option == "-v"
        {
            self.add(Role::VariableName, name);
            (variable, arguments) = (Some(name), rest);
        }
        let Some((format, values)) = arguments
            .strip_prefix(&["--".into()])
            .unwrap_or(arguments)
            .split_first()
        else {
            return;
        };
        self.add(
            Role::Code {
                reader: "printf".into(),
            },
            format,
        );

        let format = format.replace("%%", "").replace("\\n", "\n");
        let mut pieces = format.split('%');
        self.printed = pieces.next().unwrap_or_default().into();
        let directives: Vec<_> = pieces
            .map(|piece| piece.trim_start_matches(|char: char| !char.is_ascii_alphabetic()))
            .collect();
        for (index, (value, directive)) in values.iter().zip(directives.iter().cycle()).enumerate()
        {
            match directive.chars().next() {
                Some('s' | 'q' | 'c') => {}
                Some('b') => self.add(Role::Echoed { has_escapes: true }, value),
                // zsh evaluates the argument of `%d`, and bash assigns to that of `%n`.
                _ => self.add(Role::Sum, value),
            }
            self.printed += value;
            self.printed += if index < directives.len() {
                directive.get(1..).unwrap_or_default()
            } else {
                "\n"
            };
        }
        if let Some(name) = variable {
            let printed = std::mem::take(&mut self.printed);
            self.add(Role::Assigned { name: name.clone() }, &printed);
        }
    }

    fn declaration(&mut self, declarer: &str, arguments: &[String]) {
        let evaluating: &[char] = if declarer == "export" {
            &['i']
        } else {
            &['i', 'n', 'E', 'F']
        };
        let evaluates = arguments
            .iter()
            .any(|word| word.starts_with('-') && word.contains(evaluating));
        for word in arguments {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            self.add(Role::VariableName, name);
            if evaluates {
                self.add(Role::NumericVariable, name);
            }
            self.add(
                Role::Declared {
                    name: name.trim_end_matches('+').into(),
                },
                value,
            );
        }
    }

    /// The file's name is judged as its text, which it is in `source <(echo …)`.
    fn script_file(&mut self, reader: &str, file: Option<&String>, input: &str) {
        match file {
            Some(file) if interpreters::is_stdin(file) => self.script(reader, input, ""),
            Some(file) => self.script(reader, file, ""),
            None => {}
        }
    }

    /// Returns whether `name` runs code. Without `input` it may be just a word, as in `grep sed`,
    /// and only an option such as `-c` counts.
    fn interpreter(&mut self, name: &str, arguments: &[String], input: Option<&str>) -> bool {
        match (wrappers::inner(name, arguments), input) {
            (Some(Inner::Script(script)), _) => {
                self.script(name, &script, input.unwrap_or_default())
            }
            (Some(Inner::Input), Some(input)) => self.script(name, input, ""),
            (None, Some(input)) if SHELLS.contains(&name) => {
                self.script_file(
                    name,
                    arguments.iter().find(|word| !word.starts_with('-')),
                    input,
                );
            }
            _ => {
                let Some(code) = interpreters::code_in(name, arguments, input) else {
                    return false;
                };
                for code in code {
                    match code {
                        Code::Own(text) => self.add(
                            Role::Code {
                                reader: name.into(),
                            },
                            &text,
                        ),
                        Code::Shell(text) => self.script(name, &text, input.unwrap_or_default()),
                        Code::ShellInput => self.script(name, input.unwrap_or_default(), ""),
                    }
                }
            }
        }
        true
    }

    /// Looks for one behind a program that is not known, as in `kubectl exec app -- sh -c …`.
    fn later_interpreters(
        &mut self,
        words: &[String],
        input: &str,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut is_launched = false;
        for (index, pair) in words.windows(2).enumerate() {
            let (before, name) = (pair[0].as_str(), program_name(&pair[1]));
            is_launched |= LAUNCHERS.contains(&before);
            let may_be_value = before.starts_with('-') && !SWITCHES.contains(&before);
            if SHELLS.contains(&name.as_str()) || (interpreters::is_known(&name) && !may_be_value) {
                let arguments = &words[index + 2..];
                budget.spend_text(input)?;
                arguments
                    .iter()
                    .try_for_each(|word| budget.spend_text(word))?;
                self.interpreter(&name, arguments, is_launched.then_some(input));
            }
        }
        Ok(())
    }
}
