//! Finds the variables in a sum. bash evaluates what each holds, and `a[$(rm x)]` is a valid value.

use crate::syntax::tree::{is_digits, is_name, is_name_byte, start_of};

/// The longer before the shorter.
const OPERATORS: &[&str] = &[
    "++", "--", "**", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+", "-", "*", "/", "%", "<",
    ">", "=", "!", "~", "&", "|", "^", "?", ":", ",", "(", ")",
];

#[derive(Debug, Default, PartialEq)]
pub struct Sum<'a> {
    pub reads: Vec<&'a str>,
    /// Those that are assigned and not read, like `i` in `i = 0`.
    pub sets: Vec<&'a str>,
    /// Whether it runs to its end for any numbers. `1 / n` and `a && (b = 1)` may not.
    pub is_sure: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Number(&'a str),
    Name(&'a str),
    /// `$name`, which is replaced by its text before the sum is read.
    Inserted(&'a str),
    Operator(&'a str),
}

/// Past this a sum is not understood, which bounds memory.
const MOST_TOKENS: usize = 100_000;

/// `None` if `text` has more than numbers, variables and operators.
pub fn read(text: &str) -> Option<Sum<'_>> {
    let tokens = tokens(text)?;
    // `a$n` names a variable that cannot be known.
    let is_operand = |token: &Token| !matches!(token, Token::Operator(_));
    if tokens.windows(2).any(|pair| pair.iter().all(is_operand)) {
        return None;
    }
    let mut sum = Sum {
        is_sure: true,
        ..Sum::default()
    };
    for mut clause in tokens.split(|token| *token == Token::Operator(",")) {
        if let [Token::Name(name), Token::Operator("="), value @ ..] = clause {
            sum.sets.push(name);
            clause = value;
        }
        sum.is_sure &= cannot_fail(clause);
        sum.reads
            .extend(clause.iter().filter_map(|token| match token {
                Token::Name(name) | Token::Inserted(name) => Some(*name),
                _ => None,
            }));
    }
    Some(sum)
}

/// Whether `text` is a whole number that bash takes as it is. `08` is bad octal.
pub fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    is_digits(digits) && (digits == "0" || !digits.starts_with('0'))
}

fn tokens(mut text: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    while tokens.len() < MOST_TOKENS {
        text = text.trim_start_matches([' ', '\t', '\n']);
        if text.is_empty() {
            return Some(tokens);
        }
        let (token, length) = first_token(text)?;
        tokens.push(token);
        text = &text[length..];
    }
    None
}

fn first_token(text: &str) -> Option<(Token<'_>, usize)> {
    if let Some(rest) = text.strip_prefix("${") {
        let (inside, _) = rest.split_once('}')?;
        let token = match inside.strip_prefix('#') {
            Some(of) if is_name(of.trim_end_matches("[@]")) => Token::Number(inside),
            None if is_name(inside) => Token::Inserted(inside),
            _ => return None,
        };
        return Some((token, "${}".len() + inside.len()));
    }
    if let Some(rest) = text.strip_prefix('$') {
        if rest.starts_with(['?', '#', '$']) {
            return Some((Token::Number(&text[..2]), 2));
        }
        let name = start_of(rest, is_name_byte);
        return is_name(name).then_some((Token::Inserted(name), 1 + name.len()));
    }
    let word = start_of(text, is_name_byte);
    if is_name(word) {
        return Some((Token::Name(word), word.len()));
    }
    if !word.is_empty() {
        return Some((Token::Number(word), word.len()));
    }
    let operator = OPERATORS
        .iter()
        .find(|operator| text.starts_with(**operator))?;
    Some((Token::Operator(operator), operator.len()))
}

/// Whether `tokens` are a well-formed sum of `+ - *`, brackets, and division by a constant.
fn cannot_fail(tokens: &[Token]) -> bool {
    let mut wants_operand = true;
    let mut open_brackets = 0_usize;
    let mut previous = Token::Operator("");
    for &token in tokens {
        let is_divisor = matches!(previous, Token::Operator("/" | "%"));
        let fits = match token {
            // Short enough not to wrap around to zero.
            Token::Number(text) if is_divisor => {
                text.parse::<u32>().is_ok() && !text.starts_with('0')
            }
            _ if is_divisor => false,
            Token::Number(text) => {
                wants_operand && (is_number(text) || text.starts_with(['$', '#']))
            }
            Token::Name(_) | Token::Operator("(") => wants_operand,
            // `a-$n` becomes `a--1`.
            Token::Inserted(_) => wants_operand && previous != Token::Operator("-"),
            Token::Operator(")") => !wants_operand && open_brackets > 0,
            Token::Operator("-") => true,
            Token::Operator("+" | "*" | "/" | "%") => !wants_operand,
            Token::Operator(_) => false,
        };
        if !fits {
            return false;
        }
        match token {
            Token::Operator("(") => open_brackets += 1,
            Token::Operator(")") => open_brackets -= 1,
            Token::Operator(_) => wants_operand = true,
            _ => wants_operand = false,
        }
        previous = token;
    }
    !wants_operand && open_brackets == 0
}
