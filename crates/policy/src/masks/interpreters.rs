//! Programs other than shells that take code in an argument or on stdin.

struct Interpreter {
    /// Without a version, as in `python3.12`.
    names: &'static [&'static str],
    /// The options whose value is code. Those of one letter can end a cluster, as in `perl -ne`.
    code_options: &'static [&'static str],
    /// The letters of the other options that take a value.
    valued: &'static str,
    operands: Operands,
}

/// What the words that are not options are.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    /// The first is a file of code, and the rest are its arguments. With none, stdin is code.
    File,
    /// The first is code, unless an option gave some.
    FirstIsCode,
    /// They say what to connect to. Stdin is code, unless an option gave some.
    Server,
    /// The first is a database, and the rest are code. With no code, stdin is.
    Database,
    /// The first is a host, and the rest are a line for its shell. With no line, stdin is one.
    Host,
    /// They are joined into a shell's line.
    Line,
    /// They are data, and an option's code is for a shell.
    Data,
    /// Any of them, and any option, may end up in a shell's line.
    AllCode,
}

const fn row(
    names: &'static [&'static str],
    code_options: &'static [&'static str],
    valued: &'static str,
    operands: Operands,
) -> Interpreter {
    Interpreter {
        names,
        code_options,
        valued,
        operands,
    }
}

#[rustfmt::skip]
const INTERPRETERS: &[Interpreter] = &[
    row(&["python", "pypy", "py", "ipython"], &["c"], "WX", Operands::File),
    row(&["node", "nodejs", "bun", "deno", "tsx", "ts-node"], &["e", "p", "eval", "print"], "rC", Operands::File),
    row(&["perl"], &["e", "E"], "IMmF", Operands::File),
    row(&["ruby", "irb", "lua", "luajit", "rscript", "r", "julia", "osascript"], &["e"], "IrC", Operands::File),
    row(&["php"], &["r", "R", "B", "E"], "cd", Operands::File),
    row(&["fish", "csh", "tcsh", "nu", "tclsh", "expect"], &["c", "command"], "", Operands::File),
    row(&["sed", "gsed"], &["e", "f", "expression", "file"], "l", Operands::FirstIsCode),
    row(&["awk", "gawk", "mawk", "nawk"], &["e", "f", "source", "file"], "Fv", Operands::FirstIsCode),
    row(&["jq", "yq"], &["f", "from-file"], "L", Operands::FirstIsCode),
    row(&["psql"], &["c", "f", "command", "file"], "dhpUvoFP", Operands::Server),
    row(&["mysql", "mariadb"], &["e", "execute"], "DhPuSp", Operands::Server),
    row(&["mongo", "mongosh"], &["eval"], "pu", Operands::Server),
    row(&["sqlite", "duckdb"], &[], "", Operands::Database),
    row(&["ssh"], &["o"], "BbcDEeFIiJLlmOPpQRSWw", Operands::Host),
    row(&["watch"], &[], "n", Operands::Line),
    row(&["su", "runuser", "flock", "script", "${_}"], &["c", "command"], "gGsuw", Operands::Data),
    row(&["cmd", "pwsh", "powershell", "make", "parallel", "tmux"], &[], "", Operands::AllCode),
];
/// The long options of `jq` that take a name and a value.
const NAMED_VALUES: &[&str] = &["arg", "argjson", "rawfile", "slurpfile"];

pub enum Code {
    /// In the program's own language.
    Own(String),
    Shell(String),
    /// Stdin goes to a shell.
    ShellInput,
}

fn named(name: &str) -> Option<&'static Interpreter> {
    let name = name.trim_end_matches(|char: char| char.is_ascii_digit() || char == '.');
    INTERPRETERS.iter().find(|it| it.names.contains(&name))
}

pub fn is_known(name: &str) -> bool {
    named(name).is_some_and(|it| !matches!(it.operands, Operands::AllCode | Operands::Data))
}

pub fn is_stdin(file: &str) -> bool {
    matches!(file, "-" | "/dev/stdin" | "/dev/fd/0")
}

/// The code that the program called `name` is given. Without `input`, only that in its options.
pub fn code_in(name: &str, arguments: &[String], input: Option<&str>) -> Option<Vec<Code>> {
    let interpreter = named(name)?;
    let (given, operands) = interpreter.split(arguments);
    let has_code = !given.is_empty();
    let own = |text: &str| Code::Own(text.into());
    let mut code: Vec<_> = match interpreter.operands {
        Operands::Data => given
            .into_iter()
            .map(|text| Code::Shell(text.into()))
            .collect(),
        _ => given.into_iter().map(own).collect(),
    };
    let Some(input) = input else {
        return Some(code);
    };
    code.extend(match (interpreter.operands, &operands[..]) {
        (Operands::AllCode, []) => Some(own(input)),
        (Operands::AllCode, _) => Some(own(&arguments.join(" "))),
        (Operands::Host, [_]) => Some(Code::ShellInput),
        (Operands::Host, [_, line @ ..]) | (Operands::Line, line) => {
            Some(Code::Shell(line.join(" ")))
        }
        _ if has_code => None,
        (Operands::File, ["eval", code, ..]) => Some(own(code)),
        (Operands::File, [file, ..]) if is_stdin(file) => Some(own(input)),
        (Operands::File | Operands::FirstIsCode, [first, ..]) => Some(own(first)),
        (Operands::File | Operands::Server, _) | (Operands::Database, [] | [_]) => Some(own(input)),
        (Operands::Database, [_, statements @ ..]) => Some(own(&statements.join(" "))),
        (Operands::FirstIsCode | Operands::Host | Operands::Data, _) => None,
    });
    Some(code)
}

impl Interpreter {
    /// Returns the values of the options that give code, and the operands.
    fn split<'a>(&self, arguments: &'a [String]) -> (Vec<&'a str>, Vec<&'a str>) {
        let (mut code, mut operands) = (Vec::new(), Vec::new());
        // After so many operands, options belong to the code that is run.
        let last_operand = match self.operands {
            Operands::File | Operands::Line => 1,
            Operands::Host => 2,
            _ => usize::MAX,
        };
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if operands.len() >= last_operand || !word.starts_with('-') || word == "-" {
                operands.push(word);
            } else if let Some(long) = word.strip_prefix("--") {
                let (option, attached) = long
                    .split_once('=')
                    .map_or((long, None), |(option, value)| (option, Some(value)));
                if self.code_options.contains(&option) {
                    code.extend(attached.or_else(|| words.next()));
                } else if NAMED_VALUES.contains(&option) {
                    words.nth(1);
                }
            } else if let Some((is_code, attached)) = self.option_with_value(&word[1..]) {
                let value = if attached.is_empty() {
                    words.next()
                } else {
                    Some(attached)
                };
                code.extend(value.filter(|_| is_code));
            }
        }
        (code, operands)
    }

    /// If one of a cluster's letters takes a value: whether that is code, and what follows the letter.
    fn option_with_value<'a>(&self, letters: &'a str) -> Option<(bool, &'a str)> {
        let ascii = letters
            .bytes()
            .take_while(u8::is_ascii_alphanumeric)
            .count();
        (0..ascii).find_map(|index| {
            let (letter, rest) = letters[index..].split_at(1);
            let is_code = self.code_options.contains(&letter);
            // In `node -pe`, the code follows the last letter.
            let rest = if is_code && self.code_options.contains(&rest) {
                ""
            } else {
                rest
            };
            (is_code || self.valued.contains(letter)).then_some((is_code, rest))
        })
    }
}
