//! What a person or a program is yet to fill in, or has blanked out: `${TOKEN}`, `<your-key>`, `****`.

use aioson_text::{
    ByteSet, byte_at, contains, is_word_byte, skip, starts_ignoring_case, starts_with_any,
};

use super::code::{could_be_code, is_numbered_like_a_name};
use super::features::Features;
use super::lexicon::ORDINARY_WORDS;
use crate::context::candidate::Layout;
use crate::shape::{Makeup, has_both_cases, is_generated, is_upper_case};

/// What templates and shells replace.
const SUBSTITUTIONS: [&str; 9] = ["${", "$(", "{{", "#{", "%(", "%{", "%env(", "<%", "ENC["];

/// A password has `{ab}` in it by chance, and a template longer names.
const SHORTEST_FIELD: usize = 3;

/// `****`, `xxxx` or `sk-ab...`
pub fn is_blanked(it: &Features) -> bool {
    const LONGEST_STUB: usize = 20;
    let value = it.value;
    if it.makeup.has_only(Makeup::ALPHANUMERIC) {
        return value.iter().all(|byte| b"xX".contains(byte));
    }
    !it.has(Makeup::ALPHANUMERIC | Makeup::NOT_ASCII)
        || value.iter().all(|byte| b"xX-_./:\\".contains(byte))
        || (it.has(Makeup::SYMBOL) && contains(value, "***"))
        || (it.has(Makeup::NOT_ASCII)
            && ["•••", "…", "●●●"]
                .iter()
                .any(|blank| contains(value, blank)))
        || (contains(value, "...") && value.len() < LONGEST_STUB)
}

pub fn is_placeholder(it: &Features) -> bool {
    // The shell may escape a variable, or leave its quotes for one: `"'$NAME'"`.
    let value = match it.value {
        [b'\\', rest @ ..] | [b'\'', rest @ .., b'\''] => rest,
        value => value,
    };
    let addresses_the_reader = ["your", "sua_", "seu_", "tu_"]
        .iter()
        .any(|start| starts_ignoring_case(value, start))
        || (starts_with_any(value, &["sua-", "seu-"]) && it.mentions_a_secret());
    if addresses_the_reader
        && it.is_name()
        && it.digits() <= 1
        && (it.mentions_a_secret() || it.has(Makeup::JOINER))
    {
        return true;
    }
    if it.makeup.has_only(Makeup::TOKEN) {
        return value.starts_with(b"__") && value.ends_with(b"__");
    }
    // Neither the shell nor a dotenv loader expands `KEY='$ecret'`.
    let is_one_word = Makeup::of(&value[1.min(value.len())..]).has_only(Makeup::SMALL);
    let is_literal = it.layout == Layout::Variable && it.quoted && it.after.starts_with(b"'");
    if is_literal && is_one_word && !it.mentions_a_secret() {
        return false;
    }
    is_marked_as_a_name(value)
        || starts_a_description(it)
        || has_substitution(value)
        || has_variable(value)
        || has_format_field(value)
}

/// The first word of `<OAuth2 client secret>`.
fn starts_a_description(it: &Features) -> bool {
    let is_prose = |byte: u8| is_word_byte(byte) || b" -".contains(&byte);
    let [b'<', word @ ..] = it.value else {
        return false;
    };
    word.iter().all(|&byte| is_prose(byte))
        && it.after.starts_with(b" ")
        && byte_at(it.after, skip(it.after, 0, is_prose)) == b'>'
}

/// `$NAME`, `<name>`, `%NAME%`, `%s` or a regular expression.
fn is_marked_as_a_name(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        Makeup::of(name).has_only(Makeup::NAME | Makeup::SPACE) && !is_generated(name)
    };
    match value {
        [b'$', b'0'..=b'9'] | [b'$', b'0'..=b'9', b'0'..=b'9'] => true,
        [b'$', rest @ ..] => {
            let name = &rest[..skip(rest, 0, is_word_byte)];
            let ends_oddly = b"!@#%^&*".contains(&byte_at(rest, name.len()))
                && !name.contains(&b'_')
                && has_both_cases(rest);
            !name.is_empty() && !ends_oddly && is_variables_name(name) && could_be_code(rest)
        }
        [b'<', inside @ .., b'>']
        | [b'[', inside @ .., b']']
        | [b'(', inside @ .., b')']
        | [b'{', inside @ .., b'}'] => {
            let makeup = Makeup::of(inside);
            let is_one_run =
                makeup.has_only(Makeup::ALPHANUMERIC) && makeup.has_any(Makeup::LETTER);
            could_be_code(inside) && (!is_one_run || is_numbered_like_a_name(inside))
        }
        [b'%', inside @ .., b'%'] | [b'@', inside @ .., b'@'] => is_name(inside),
        [b'*', inside @ .., b'*'] => ORDINARY_WORDS.has(inside),
        [b'%', b's' | b'v' | b'q' | b'r' | b'd' | b'@', rest @ ..] => {
            !rest.first().is_some_and(u8::is_ascii_alphanumeric) && could_be_code(rest)
        }
        [b'%', b'1'..=b'9', b'$', b's'] | [b'/', b'^', b'[' | b'(' | b'\\', ..] => true,
        [b'.', b'*' | b'+', ..] | [b'[', b'^', ..] | [b'(', b'?', ..] => true,
        [b'&', b'l', b't', b';', ..] => true,
        // The string around the value's own has ended, and code adds to it: `'" + name + "'`.
        [b'"' | b'\'' | b'`', b'+', .., b'+', _]
        | [b'"' | b'\'' | b'`', b' ', b'+' | b'.', b' ', ..] => true,
        [b'<' | b'(' | b'[' | b'{', rest @ ..] => {
            is_name(rest) && !rest.iter().any(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// After a `$`: `DB_PASS2` or `oauth2Token`, but not `enha123`, which is a password.
fn is_variables_name(name: &[u8]) -> bool {
    let is_spelt = (is_numbered_like_a_name(name) || name.contains(&b'_')) && !is_generated(name);
    is_spelt || is_upper_case(name) || !name.iter().any(u8::is_ascii_digit)
}

/// `value=$OTHER_PASSWORD`
fn has_variable(value: &[u8]) -> bool {
    const SHORTEST_NAME: usize = 6;
    value.split(|&byte| byte == b'$').skip(1).any(|rest| {
        let name = &rest[..skip(rest, 0, is_word_byte)];
        name.len() >= SHORTEST_NAME && is_upper_case(name) && name.contains(&b'_')
    })
}

/// A random password can hold `${` too, but hardly with a name and a closing bracket after it.
fn has_substitution(value: &[u8]) -> bool {
    static OPENERS: ByteSet = ByteSet::initials_of(&SUBSTITUTIONS);
    let mut openings = (0..value.len())
        .filter(|&at| OPENERS.has(value[at]) && starts_with_any(&value[at..], &SUBSTITUTIONS));
    openings.next().is_some_and(|start| {
        let rest = &value[skip(value, start, |byte| b"$#%<({".contains(&byte))..];
        let inside = &rest[..skip(rest, 0, |byte| !b"})>".contains(&byte))];
        let is_in_a_password = (!could_be_code(&value[..start])
            && value[..start].iter().any(|it| b"!^~(".contains(it)))
            || (value[start] != b'$' && start > 0 && inside.len() < SHORTEST_FIELD);
        let is_closed = inside.len() < rest.len();
        // A space or a quote may have ended the value before its closing bracket, as in `$(cat file)`.
        let is_all_of_it = start == 0
            && ((is_closed && matches!(value.last(), Some(b'}' | b')' | b'>')))
                || value.starts_with(b"ENC[")
                || inside.contains(&b' ')
                || (value[0] != b'%' && could_be_code(inside)));
        is_all_of_it || rest.is_empty() || (is_closed && could_be_code(inside) && !is_in_a_password)
    })
}

/// `{name}-token` or `{value!r}`
fn has_format_field(value: &[u8]) -> bool {
    value.split(|&byte| byte == b'{').skip(1).any(|rest| {
        let (name, rest) = rest.split_at(skip(rest, 0, |byte| is_word_byte(byte) || byte == b'.'));
        let is_a_name = Makeup::of(name).has_only(Makeup::SMALL | Makeup::JOINER)
            || (name.iter().any(|byte| b"_.".contains(byte)) && could_be_code(name));
        matches!(rest, [b'!', b'r' | b's', b'}', ..])
            || (name.len() >= SHORTEST_FIELD && is_a_name && matches!(rest, [b'}' | b'[', ..]))
    })
}
