//! The builtins that take a variable's name. They change what is known, and bash runs any
//! substitution in the name's index: `printf -v 'a[$(rm x)]' b`.

use crate::syntax::tree::{Piece, Word, is_name, is_name_byte, start_of};
use crate::variables::{Fact, Variables, is_ordinary, is_private};

/// Input must not reach these: bash evaluates the numbers, and finds programs by the last.
const NOT_TO_BE_READ: &[&str] = &["HISTCMD", "OPTIND", "RANDOM", "SRANDOM", "PATH"];

/// Takes note of what a simple command does to variables, and says whether bash is sure to run
/// nothing else for it.
pub fn is_contained(words: &[&Word], variables: &mut Variables) -> bool {
    let is_prefix = |word: &Word| {
        matches!(
            word.unquoted().as_str(),
            "command" | "builtin" | "-p" | "--"
        )
    };
    let prefixes = words.iter().take_while(|word| is_prefix(word)).count();
    let [program, arguments @ ..] = &words[prefixes..] else {
        return true;
    };
    if prefixes > 0 && program.literal().is_none() {
        variables.stop_learning();
    }
    match program.unquoted().as_str() {
        "test" | "[" => test(arguments, variables),
        "printf" => printf(arguments, variables),
        "read" => read(arguments, "dinNptu", variables),
        "mapfile" | "readarray" => read(arguments, "dnOsu", variables),
        "getopts" => getopts(arguments, variables),
        "unset" => arguments.iter().all(|word| unset(word, variables)),
        "wait" => arguments.iter().all(|word| is_job(word, variables)),
        "let" => arguments.iter().all(|word| {
            word.literal()
                .is_some_and(|text| variables.can_compute(&text))
        }),
        "export" => {
            for word in arguments {
                export(word, variables);
            }
            true
        }
        "declare" | "typeset" | "local" | "readonly" => {
            variables.stop_learning();
            arguments.iter().all(|word| is_plain_declaration(word))
        }
        "." | "source" | "eval" => {
            variables.forget_all();
            true
        }
        _ => true,
    }
}

/// `[ -v name ]`, also where expansions spell it: `[ $a ]` or `[ "$a" "$b" ]`.
fn test(arguments: &[&Word], variables: &mut Variables) -> bool {
    if arguments.iter().any(|word| variables.may_split(word)) {
        return false;
    }
    arguments.windows(2).all(|pair| {
        let may_be_option = pair[0]
            .literal()
            .map_or_else(|| may_be_option(pair[0], variables), |text| text == "-v");
        !may_be_option || pair[1].literal().is_some_and(|name| !name.contains('['))
    })
}

fn printf(arguments: &[&Word], variables: &mut Variables) -> bool {
    let is = |word: &Word, text: &str| word.literal().is_some_and(|literal| literal == text);
    let rest = match arguments {
        [option, name, rest @ ..] if is(option, "-v") => {
            if !is_ordinary(&name.unquoted()) || !receives(name, variables) {
                return false;
            }
            rest
        }
        _ => arguments,
    };
    let rest = match rest {
        [dashes, rest @ ..] if is(dashes, "--") => rest,
        _ => rest,
    };
    match rest {
        [] => true,
        // Alone, neither an option nor a format has a name to assign to.
        [only] => !variables.may_split(only),
        [format, ..] => format
            .literal()
            .is_some_and(|format| !format.starts_with("-v") && !assigns_count(&format)),
    }
}

/// Whether `format` has `%n`, which assigns to the variable that an argument names.
fn assigns_count(format: &str) -> bool {
    const MODIFIERS: &str = "#'-+ *.0123456789hjlLtz";
    format.split('%').skip(1).any(|directive| {
        directive
            .trim_start_matches(|char| MODIFIERS.contains(char))
            .starts_with('n')
    })
}

/// `valued` has the letters of the options whose value is harmless. Any other word is a name.
fn read(arguments: &[&Word], valued: &str, variables: &mut Variables) -> bool {
    let mut words = arguments.iter();
    let mut takes_options = true;
    while let Some(word) = words.next() {
        let text = word.literal().unwrap_or_default();
        let Some(letters) = text.strip_prefix('-').filter(|_| takes_options) else {
            takes_options = false;
            if !receives(word, variables) {
                return false;
            }
            continue;
        };
        let flags = start_of(letters, |letter| !valued.as_bytes().contains(&letter));
        // The name after `-a` must be a word of its own. `-C` of `mapfile` names a command.
        let switches = letters
            .strip_suffix('a')
            .filter(|_| flags == letters)
            .unwrap_or(flags);
        if letters.is_empty() || !switches.bytes().all(|letter| b"erst".contains(&letter)) {
            return false;
        }
        let has_value_next = flags.len() + 1 == letters.len();
        if has_value_next && words.next().is_some_and(|value| !is_one_word(value)) {
            return false;
        }
    }
    true
}

/// An unquoted expansion can be none, and the next word then takes its place.
fn is_one_word(word: &Word) -> bool {
    let splits = |piece: &Piece| matches!(piece, Piece::Expansion { splits: true, .. });
    !word.has_wildcard() && !word.pieces.iter().any(splits)
}

fn getopts(arguments: &[&Word], variables: &mut Variables) -> bool {
    let [letters, name, ..] = arguments else {
        return false;
    };
    !starts_as_option(letters) && is_one_word(letters) && receives(name, variables)
}

/// Whether `word` is a name that can safely be given any text.
fn receives(word: &Word, variables: &mut Variables) -> bool {
    let name = word.literal().unwrap_or_default();
    variables.forget(&name);
    is_name(&name) && !is_private(&name) && !NOT_TO_BE_READ.contains(&name.as_str())
}

fn unset(word: &Word, variables: &mut Variables) -> bool {
    word.literal().is_some_and(|name| {
        variables.forget(&name);
        !name.contains('[')
    })
}

/// Anything but `wait -p name`.
fn is_job(word: &Word, variables: &mut Variables) -> bool {
    match word.literal() {
        Some(text) => !(text.starts_with('-') && text.contains('p')),
        None => variables.holds(word, Fact::Plain),
    }
}

fn export(word: &Word, variables: &mut Variables) {
    match assigned_name(word) {
        // After `command`, or in dash, a value can split into more assignments.
        Some(name) if !variables.may_split(word) => variables.forget(name),
        None if is_name(word.raw) => {}
        _ => variables.forget_all(),
    }
}

/// Not `-i` or `-n`, which make later assignments evaluate, nor a value that bash reads again.
fn is_plain_declaration(word: &Word) -> bool {
    if assigned_name(word).is_some_and(|name| word.raw[name.len()..].starts_with("=(")) {
        return true;
    }
    word.literal().is_some_and(|text| {
        if text.starts_with('-') {
            !text.contains(['i', 'n'])
        } else {
            !text.contains(['[', '('])
        }
    })
}

fn assigned_name<'a>(word: &Word<'a>) -> Option<&'a str> {
    let name = start_of(word.raw, is_name_byte);
    word.raw[name.len()..].starts_with('=').then_some(name)
}

fn may_be_option(word: &Word, variables: &mut Variables) -> bool {
    starts_as_option(word) && !variables.holds(word, Fact::Plain)
}

/// Whether its first character may be `-`.
fn starts_as_option(word: &Word) -> bool {
    match word.pieces.first() {
        Some(Piece::Bare(text)) => text.starts_with(['-', '~', '*', '?', '[', '{']),
        Some(Piece::Quoted(text, _)) => text.is_empty() || text.starts_with('-'),
        Some(Piece::Expansion { .. }) => true,
        None => false,
    }
}
