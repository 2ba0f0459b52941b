//! Takes a command line apart into the simple commands that it would run.

use rable::{Node, NodeKind};

use super::disputed::{self, HIDDEN_BACKQUOTE};
use super::words;

const DEEPEST_NESTING: usize = 32;
const MOST_SUBSTITUTIONS: usize = 128;
/// What chains, substitutes, expands or redirects in one shell or another.
const OPERATORS: &[char] = &[
    ';', '&', '|', '<', '>', '(', ')', '{', '}', '`', '$', '%', '^', '!', '\n', '\r',
];

pub struct Part {
    /// As written, with its `VAR=` prefixes and its redirections, and one space between words.
    pub text: String,
    /// Its words alone, without quotes.
    pub bare: String,
}

#[derive(Default)]
pub struct Reading {
    pub parts: Vec<Part>,
    /// Why there may be more to the line than its parts.
    pub unknown: Option<String>,
    pub(super) line: String,
    /// Otherwise the shell may be dash, which reads bash's additions as something else.
    is_bash: bool,
    depth: usize,
}

impl Reading {
    pub fn of_one(text: &str) -> Self {
        Self {
            parts: vec![Part {
                text: text.into(),
                bare: text.into(),
            }],
            ..Self::default()
        }
    }

    pub fn of_unknown_shell(line: &str) -> Self {
        let Some(operator) = line.chars().find(|char| OPERATORS.contains(char)) else {
            return Self::of_one(line);
        };
        let mut reading = Self::default();
        reading.guess_at(
            line,
            format!("it has {operator:?} in a shell whose syntax is not known"),
        );
        reading
    }

    pub fn of_posix(line: &str, is_bash: bool) -> Self {
        if disputed::backquotes_are_plain(line) {
            return Self::parse(line, is_bash);
        }
        // Those that are quoted are text all the same, and any other makes its word unknown.
        let mut reading = Self::parse(&line.replace('`', &HIDDEN_BACKQUOTE.to_string()), is_bash);
        let texts = reading
            .parts
            .iter_mut()
            .flat_map(|part| [&mut part.text, &mut part.bare]);
        texts
            .chain(&mut reading.unknown)
            .for_each(|text| *text = text.replace(HIDDEN_BACKQUOTE, "`"));
        if let Some(reason) = reading.unknown.take() {
            reading.guess_at(line, reason);
        }
        reading
    }

    fn parse(line: &str, is_bash: bool) -> Self {
        let mut reading = Self {
            line: line.into(),
            is_bash,
            ..Self::default()
        };
        if let Some(reason) = excess(line) {
            reading.guess_at(line, reason);
            return reading;
        }
        if disputed::splits_operator(line) {
            reading.give_up("it continues a line in the middle of an operator".into());
        }
        match rable::parse(line, false) {
            Ok(nodes) => nodes.iter().for_each(|node| reading.command(node, "")),
            Err(error) => reading.guess_at(line, format!("it cannot be parsed ({error})")),
        }
        reading
    }

    /// Gives up on `text`, but still offers the blacklist what lies between its operators.
    pub(super) fn guess_at(&mut self, text: &str, reason: String) {
        let pieces = text
            .split([';', '&', '|', '(', ')', '{', '}', '`', '\n', '\r'])
            .map(str::trim);
        let parts = pieces.filter(|piece| !piece.is_empty()).map(|piece| Part {
            text: piece.into(),
            bare: words::unquoted(piece),
        });
        self.parts.extend(parts);
        self.give_up(reason);
    }

    pub(super) fn give_up(&mut self, reason: String) {
        self.unknown.get_or_insert(reason);
    }

    /// Reads one level further in, if there is one to spare. A level of brackets can take two.
    pub(super) fn descend(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == 2 * DEEPEST_NESTING {
            return self.give_up(too_deep());
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    /// `outer` is the redirections of the compound commands around `node`, which apply to it too.
    pub(super) fn command(&mut self, node: &Node, outer: &str) {
        self.descend(|reading| reading.by_kind(node, outer));
    }

    fn by_kind(&mut self, node: &Node, outer: &str) {
        match &node.kind {
            NodeKind::Command {
                assignments,
                words,
                redirects,
            } => self.simple(assignments, words, redirects, outer),
            NodeKind::Pipeline { commands, .. } => self.compound(commands, &[], outer),
            NodeKind::List { items } => {
                self.compound(items.iter().map(|item| &item.command), &[], outer)
            }
            NodeKind::Subshell { body, redirects } | NodeKind::BraceGroup { body, redirects } => {
                self.compound([&**body], redirects, outer);
            }
            NodeKind::While {
                condition,
                body,
                redirects,
            }
            | NodeKind::Until {
                condition,
                body,
                redirects,
            } => {
                self.compound([&**condition, body], redirects, outer);
            }
            NodeKind::If {
                condition,
                then_body,
                else_body,
                redirects,
            } => {
                self.compound(
                    [&**condition, then_body]
                        .into_iter()
                        .chain(else_body.as_deref()),
                    redirects,
                    outer,
                );
            }
            NodeKind::For {
                var,
                words,
                body,
                redirects,
            } => {
                if var.chars().any(char::is_uppercase) && var.len() > 1 {
                    self.give_up(format!(
                        "its loop sets {var}, which may change what commands do"
                    ));
                }
                words.iter().flatten().for_each(|word| self.word(word));
                self.compound([&**body], redirects, outer);
            }
            NodeKind::Case {
                word,
                patterns,
                redirects,
            } => {
                patterns
                    .iter()
                    .flat_map(|case| &case.patterns)
                    .chain([&**word])
                    .for_each(|word| self.word(word));
                self.compound(
                    patterns.iter().filter_map(|case| case.body.as_ref()),
                    redirects,
                    outer,
                );
            }
            NodeKind::Negation { pipeline } | NodeKind::Time { pipeline, .. } => {
                self.command(pipeline, outer)
            }
            NodeKind::Function { name, body } => {
                self.give_up(format!("it defines the function {name}"));
                self.command(body, outer);
            }
            NodeKind::ForArith { body, .. }
            | NodeKind::Select { body, .. }
            | NodeKind::Coproc { command: body, .. } => {
                self.give_up("it uses `for ((`, `select` or `coproc`".into());
                self.command(body, outer);
            }
            NodeKind::Empty | NodeKind::Comment { .. } => {}
            _ => self.give_up("it uses `[[` or `((`, which can run what a variable holds".into()),
        }
    }

    fn compound<'a>(
        &mut self,
        bodies: impl IntoIterator<Item = &'a Node>,
        redirects: &[Node],
        outer: &str,
    ) {
        let own: String = redirects
            .iter()
            .map(|redirect| format!(" {}", self.redirect(redirect)))
            .collect();
        let (before, all) = (self.parts.len(), own + outer);
        bodies.into_iter().for_each(|body| self.command(body, &all));
        if self.parts.len() == before && !redirects.is_empty() {
            self.give_up("it redirects no command".into());
        }
    }

    fn simple(&mut self, assignments: &[Node], words: &[Node], redirects: &[Node], outer: &str) {
        if let Some(name) = words
            .first()
            .map(words::text)
            .filter(|name| words::expands(name))
        {
            self.give_up(format!("the program {name} is not known before it runs"));
        }
        let place = self.parts.len();
        let mut pieces = Vec::new();
        for word in assignments.iter().chain(words) {
            self.word(word);
            pieces.push((word.span.start, words::text(word).to_owned()));
        }
        for redirect in redirects {
            // The `2>&1` that `|&` stands for has no place in the line.
            let start = if redirect.span.is_empty() {
                usize::MAX
            } else {
                redirect.span.start
            };
            pieces.push((start, self.redirect(redirect)));
        }
        pieces.sort_by_key(|piece| piece.0);
        if !pieces.is_empty() {
            let text = pieces
                .into_iter()
                .map(|piece| piece.1)
                .collect::<Vec<_>>()
                .join(" ")
                + outer;
            let bare = words
                .iter()
                .map(|word| words::unquoted(words::text(word)))
                .collect::<Vec<_>>()
                .join(" ");
            self.parts.insert(
                place,
                Part {
                    bare: if bare.is_empty() { text.clone() } else { bare },
                    text,
                },
            );
        }
    }

    /// Reads what a redirection would run, and returns its text.
    fn redirect(&mut self, node: &Node) -> String {
        let (descriptor, operator, target) = match &node.kind {
            NodeKind::Redirect {
                op,
                target,
                fd,
                varfd,
            } => {
                if varfd.is_some() || op.starts_with('&') && !self.is_bash {
                    self.give_up(format!(
                        "shells differ on its redirection {op}; write > file 2>&1"
                    ));
                }
                self.word(target);
                let target = words::text(target);
                // bash expands a file name there twice.
                if op.ends_with('&') && !target.bytes().all(|byte| byte.is_ascii_digit()) {
                    self.give_up(format!(
                        "{op} is not followed by a descriptor; write > file 2>&1"
                    ));
                }
                (fd, op.as_str(), if op == ">&-" { "" } else { target })
            }
            NodeKind::HereDoc {
                delimiter,
                content,
                strip_tabs,
                quoted,
                fd,
                ..
            } => {
                if let Some(reason) =
                    disputed::here_document(&self.line, delimiter, content, *quoted)
                {
                    self.give_up(reason.into());
                }
                if !quoted {
                    self.expanded_text(content);
                }
                (
                    fd,
                    if *strip_tabs { "<<-" } else { "<<" },
                    delimiter.as_str(),
                )
            }
            _ => (&-1, "", ""),
        };
        let descriptor = if *descriptor < 0 {
            String::new()
        } else {
            descriptor.to_string()
        };
        let is_spaced =
            node.span.end.saturating_sub(node.span.start) > operator.len() + target.chars().count();
        format!(
            "{descriptor}{operator}{}{target}",
            if is_spaced { " " } else { "" }
        )
    }

    pub(super) fn is_bash(&self) -> bool {
        self.is_bash
    }
}

fn too_deep() -> String {
    format!("it nests more than {DEEPEST_NESTING} deep")
}

/// Parsing takes cubic time in the depth. Quoted brackets can hide that, so the count is bounded too.
fn excess(line: &str) -> Option<String> {
    if bracket_depth(line) > DEEPEST_NESTING {
        return Some(too_deep());
    }
    let substitutions: usize = ["$(", "<(", ">("]
        .iter()
        .map(|opening| line.matches(opening).count())
        .sum();
    (substitutions > MOST_SUBSTITUTIONS)
        .then(|| format!("it has more than {MOST_SUBSTITUTIONS} substitutions"))
}

fn bracket_depth(line: &str) -> usize {
    let depths = line.bytes().scan(0usize, |depth, byte| {
        *depth = depth.saturating_add_signed(isize::from(byte == b'(') - isize::from(byte == b')'));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}
