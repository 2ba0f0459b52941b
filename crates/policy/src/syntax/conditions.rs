//! Reads bash's `[[ … ]]`.

use super::here_documents::skip_lines;
use super::scanner::{Parsed, Scanner};
use super::tree::{Effect, Operand, Word};
use super::words;

/// The letters of `-f file` and its kin.
const UNARY_LETTERS: &str = "abcdefghknoprstuvwxzGLNORS";
const OF_TEXT: &[&str] = &["==", "=", "!=", "-nt", "-ot", "-ef"];
pub const OF_NUMBERS: &[&str] = &["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];

/// Reads what follows `[[`.
pub fn condition<'a>(scanner: &mut Scanner<'a>) -> Parsed<Vec<Operand<'a>>> {
    let start = scanner.rest;
    let mut operands = Vec::new();
    expression(scanner, &mut operands)?;
    scanner.expect_keyword("]]")?;

    // To dash it is a program that does not exist, and its operators are the shell's.
    if !scanner.is_bash {
        scanner.budget.spend_text(scanner.since(start))?;
        let operators_in = |text: &str| text.matches(['&', '|', '<', '>', '(', '\n']).count();
        let in_words: usize = operands.iter().map(|it| operators_in(it.word().raw)).sum();
        if operators_in(scanner.since(start)) > in_words {
            scanner.doubt("it has operators in `[[`, which only bash knows");
        }
    }
    Ok(operands)
}

fn expression<'a>(scanner: &mut Scanner<'a>, operands: &mut Vec<Operand<'a>>) -> Parsed<()> {
    loop {
        skip_lines(scanner)?;
        while scanner.eat_keyword("!") {}
        if scanner.eat("(") {
            scanner.nested(|scanner| expression(scanner, operands))?;
            scanner.expect(")")?;
        } else {
            test(scanner, operands)?;
        }
        scanner.skip_blanks();
        if scanner.take_operator(&["&&", "||"]).is_none() {
            return Ok(());
        }
    }
}

fn test<'a>(scanner: &mut Scanner<'a>, operands: &mut Vec<Operand<'a>>) -> Parsed<()> {
    let first = operand(scanner)?;
    let letter = first.raw.strip_prefix('-').filter(|rest| rest.len() == 1);
    if matches!(letter, Some("v" | "R")) {
        operands.push(Operand::Name(operand(scanner)?));
    } else if letter.is_some_and(|letter| UNARY_LETTERS.contains(letter)) {
        operands.push(Operand::Text(operand(scanner)?));
    } else if scanner.take_keyword(OF_NUMBERS).is_some() {
        operands.extend([first, operand(scanner)?].map(Operand::Sum));
    } else if scanner.take_keyword(OF_TEXT).is_some() || scanner.take_keyword(&["<", ">"]).is_some()
    {
        operands.extend([first, operand(scanner)?].map(Operand::Text));
    } else if scanner.eat_keyword("=~") {
        operands.push(Operand::Text(first));
        regular_expression(scanner, operands)?;
    } else {
        operands.push(Operand::Text(first));
    }
    Ok(())
}

fn operand<'a>(scanner: &mut Scanner<'a>) -> Parsed<Word<'a>> {
    let word = words::word(scanner)?;
    if word.raw == "]]" {
        return Err(scanner.missing("an operand before ]]"));
    }
    Ok(word)
}

/// One word to bash, although it can hold `|`, brackets, and blanks within them.
fn regular_expression<'a>(
    scanner: &mut Scanner<'a>,
    operands: &mut Vec<Operand<'a>>,
) -> Parsed<()> {
    scanner.skip_blanks();
    if scanner.sees_keyword("]]") || scanner.sees("|") {
        return Err(scanner.missing("a regular expression"));
    }
    let mut open_brackets = 0_usize;
    loop {
        scanner.budget.spend_piece()?;
        let word = words::rest_of_word(scanner)?;
        // Within brackets bash only counts brackets, also those in a substitution's comments.
        let runs = |effect: &Effect| matches!(effect, Effect::Runs(_));
        if open_brackets > 0 && (word.effects.iter().any(runs) || word.raw.contains("${")) {
            scanner.doubt("it has an expansion within a regular expression's brackets");
        }
        operands.push(Operand::Text(word));
        match scanner.peek() {
            Some(b'(') => open_brackets += 1,
            Some(b')') if open_brackets > 0 => open_brackets -= 1,
            Some(b' ') if open_brackets > 0 => {}
            Some(b'|') => {}
            _ if open_brackets > 0 => return Err(scanner.missing(")")),
            _ => return Ok(()),
        }
        scanner.take(1);
    }
}
