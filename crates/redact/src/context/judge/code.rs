//! Tells source code from a secret that has no quotes around it.

use aioson_text::{byte_at, byte_before, contains, is_word_byte, skip, starts_with_any};

use super::features::{Features, is_spelt_like_words};
use super::lexicon::{NAMESPACES, ORDINARY_WORDS, TERMS};
use crate::context::candidate::Layout;
use crate::context::key::mentions_a_secret;
use crate::shape::{Makeup, has_word, is_generated, is_number, is_upper_case, starts_small, words};

/// What may stand before a name: `&x`, `*x`, `!x`, `@x`, `:x`, `-x`.
const PREFIX_OPERATORS: &[u8] = b"&*!@$:-+~?/^\\.#=<>";
/// What may follow a name and go on with the expression.
const POSTFIXES: [&str; 15] = [
    "(", "[", "<", "{", "!(", "![", "?(", "/*", "::", "->", "?.", "||", "&&", "??", "=>",
];
/// What may follow a whole operand on its line.
const CONTINUATIONS: [&str; 21] = [
    ";", ",", ")", "]", "}", " | ", " || ", " ? ", " ?? ", " + ", " && ", " = ", " == ", " === ",
    " {", " }", " )", " if ", " or ", " and ", " as ",
];

/// Whether no language would reject it outright. `a(b[0])` could be code, but `a(7xQ!b` could not.
pub fn could_be_code(value: &[u8]) -> bool {
    /// `4i32` and `10px` are numbers, but `45aBcD` is none.
    const LONGEST_SUFFIX: usize = 3;
    const SHORTEST_GENERATED_NAME: usize = 7;

    // Anything may stand inside a string.
    let code = &value[..skip(value, 0, |byte| !b"\"'`".contains(&byte))];
    let has_stray_symbol = (1..code.len()).any(|at| {
        b"!@#^~%".contains(&code[at])
            && byte_before(code, at).is_ascii_alphanumeric()
            && byte_at(code, at + 1).is_ascii_alphanumeric()
    });
    let is_name_or_number = |run: &[u8]| {
        let digits = skip(run, 0, |byte| byte.is_ascii_digit());
        if digits > 0 {
            return run.len() - digits <= LONGEST_SUFFIX || run.starts_with(b"0x");
        }
        run.len() < SHORTEST_GENERATED_NAME
            || is_spelt_like_words(run)
            || !is_generated(run)
            || has_a_long_term(run)
    };
    !has_stray_symbol
        && (code.contains(&b'\\') || !has_crossed_brackets(code))
        && code
            .split(|&byte| !is_word_byte(byte))
            .all(is_name_or_number)
}

/// Such a name measures as generated: `pbkdf2_hmac`.
pub fn has_a_long_term(name: &[u8]) -> bool {
    words(name).any(|word| word.len() > 3 && TERMS.has(word))
}

/// `(a]`. A bracket that is left open, or that opened earlier, is no fault.
fn has_crossed_brackets(code: &[u8]) -> bool {
    let mut closers = Vec::new();
    code.iter().any(|&byte| {
        closers.extend(
            b"([{"
                .iter()
                .position(|&it| it == byte)
                .map(|kind| b")]}"[kind]),
        );
        b")]}".contains(&byte) && closers.pop().is_some_and(|closer| closer != byte)
    })
}

/// Whether each number in it is a count or part of a term, as in `pass2` and `x509Token`, and unlike
/// those in `enha123` and `up3r`.
pub fn is_numbered_like_a_name(name: &[u8]) -> bool {
    let mut previous: &[u8] = &[];
    let is_inside_a_word = name
        .windows(2)
        .any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_lowercase());
    !is_inside_a_word
        && words(name).all(|word| {
            let previous = std::mem::replace(&mut previous, word);
            !is_number(word) || word.len() == 1 || TERMS.has(previous)
        })
}

/// A call, an index, a literal of a collection, or a name after an operator.
pub fn is_expression(it: &Features) -> bool {
    if it.quoted || it.makeup.has_only(Makeup::ALPHANUMERIC) {
        // Between backticks, these are JSON that code goes on to complete, and a tag of a Go struct.
        return contains(it.value, ":\"") && it.after.starts_with(b"`");
    }
    let value = it.value;
    let operators = skip(value, 0, |byte| PREFIX_OPERATORS.contains(&byte));
    let path_end = end_of_path(value, operators);
    let (path, rest) = (&value[operators..path_end], &value[path_end..]);
    let is_applied = starts_with_any(rest, &POSTFIXES);
    let is_code = match it.layout {
        _ if value[0] == b'`' => return true,
        // JSON has no bare strings.
        Layout::Colon if it.cue.quoted && matches!(value[0], b'[' | b'{') => return true,
        Layout::Query | Layout::Column => false,
        Layout::Variable => is_applied && matches!(rest, [.., b')' | b']'] | [b'(' | b'[']),
        // `--secret id=npmrc` takes settings.
        Layout::Flag => value[0] == b'-' || (rest.starts_with(b"=") && rest.len() > 2),
        // `*oauth2.Token` is a type, but `!Hunter2` a password.
        _ => {
            let is_compound = !byte_at(path, 0).is_ascii_digit()
                && path.iter().any(|byte| b"._".contains(byte))
                && is_numbered_like_a_name(path);
            let is_a_name =
                is_compound || !path.iter().any(u8::is_ascii_digit) || is_sized_type(path);
            is_applied || (operators > 0 && is_a_name)
        }
    };
    is_code
        && could_be_code(value)
        && (!it.is_a_setting() || can_end_a_line(value))
        && !is_word_and_number(it, path, rest)
}

/// `uint16` or `float64`
fn is_sized_type(name: &[u8]) -> bool {
    let (kind, bits) = name.split_at(skip(name, 0, |byte| byte.is_ascii_lowercase()));
    TERMS.has(kind) && matches!(bits, b"8" | b"16" | b"32" | b"64")
}

/// The type of a field: Kotlin's `key: SecretKey? = null`, or Go's `Secret X509Secret` after a tab.
pub fn is_fields_type(it: &Features) -> bool {
    let name = it.value.strip_suffix(b"?").unwrap_or(it.value);
    let is_declared = match it.layout {
        Layout::Colon => {
            name.len() < it.value.len()
                && !it.has(Makeup::DIGIT)
                && !it.is_a_setting()
                && (it.mentions_a_secret() || it.ends_in_an_ordinary_word())
        }
        Layout::Directive => it.cue.before.ends_with(b"\t") && has_its_keys_last_word(it),
        _ => false,
    };
    is_declared
        && !it.quoted
        && it.value[0].is_ascii_uppercase()
        && name.iter().all(u8::is_ascii_alphanumeric)
        && !it.starts_like_a_password()
}

/// `Summer(2024)` is a password, while `String(128)` and `urandom(24)` are calls.
fn is_word_and_number(it: &Features, word: &[u8], rest: &[u8]) -> bool {
    let [b'(' | b'[' | b'{' | b'<', inside @ ..] = rest else {
        return false;
    };
    let (number, end) = inside.split_at(skip(inside, 0, |byte| byte.is_ascii_digit()));
    let is_closed = matches!(end, [b')' | b']' | b'}' | b'>', symbols @ ..]
        if Makeup::of(symbols).has_only(Makeup::SYMBOL));
    let is_a_year = matches!(number, [b'1', b'9', _, _] | [b'2', b'0', b'0'..=b'3', _]);
    let is_a_name_in_settings = matches!(word, [b'A'..=b'Z', b'a'..=b'z', ..])
        && it.is_a_setting()
        && it.layout != Layout::Spaced;
    is_closed
        && (is_a_year || (is_a_name_in_settings && number.len() > 1 && it.key_is_a_password()))
        && words(word).count() == 1
        && !ORDINARY_WORDS.has(word)
        && !mentions_a_secret(word)
}

/// Whether its brackets pair up, or it breaks off where code does: `read(x)` and `read(`, but not `Ab<35`.
fn can_end_a_line(code: &[u8]) -> bool {
    let count = |marks: &[u8]| code.iter().filter(|byte| marks.contains(byte)).count();
    let is_open = matches!(
        code.last(),
        Some(b'(' | b'[' | b'{' | b',' | b'\\' | b'"' | b'\'')
    );
    let angles = count(b"<") == 0 || count(b">") > 0 || code.starts_with(b"<<");
    is_open || (count(b"([{") == count(b")]}") && angles)
}

/// Past the names and dots from `start`, with what languages put around a dot: `a!.b`, `a?.b`, `a.#b`.
fn end_of_path(value: &[u8], start: usize) -> usize {
    let mut end = start;
    loop {
        end = skip(value, end, |byte| {
            is_word_byte(byte) || b".$".contains(&byte)
        });
        match value[end..] {
            [b'!' | b'?', b'.', _, ..] if end > start => end += 1,
            [b'#', ..] if byte_before(value, end) == b'.' => end += 1,
            _ => return end,
        }
    }
}

/// `config.password`, as opposed to `correct.horse1`.
pub fn is_member(it: &Features) -> bool {
    if !it.has(Makeup::JOINER) {
        return false;
    }
    let path_end = end_of_path(it.value, 0);
    let (path, rest) = it.value.split_at(path_end);
    let names = || path.split(|&byte| byte == b'.');
    let is_name = |name: &[u8]| name.first().is_some_and(|first| !first.is_ascii_digit());
    let is_path = names().count() > 1
        && names().all(is_name)
        && matches!(
            rest,
            [] | [b'!' | b'?' | b',' | b';' | b':' | b'|' | b'&', ..]
        )
        && could_be_code(path);
    if !is_path {
        return false;
    }
    let object = &path[..skip(path, 0, is_word_byte)];
    let names_a_secret = !object.iter().any(u8::is_ascii_digit) && mentions_a_secret(path);
    if it.quoted || it.layout == Layout::Variable {
        return names_a_secret && (it.layout != Layout::Variable || NAMESPACES.has(object));
    }
    let has_compound_name =
        names().any(|name| words(name).count() > 1 && !name.iter().any(u8::is_ascii_digit));
    // `correct.horse.battery` is a passphrase in a file of settings.
    let is_long = names().count() > 2;
    let is_a_phrase =
        is_long && (it.is_a_setting() || matches!(it.layout, Layout::Column | Layout::Query));
    // Minifiers name objects with one letter: `t.password=e.code`.
    let is_minified = object.len() == 1 && it.cue.name.get(1) == Some(&b'.');
    NAMESPACES.has(object)
        || is_minified
        || (names_a_secret && !is_dotted_phrase(it))
        || (it.layout != Layout::Query && is_operand(it))
        || (it.layout != Layout::Pair && (has_compound_name || (is_long && !is_a_phrase)))
}

/// `jwt_secret: dev.secret.key` at a file's first level, where an object's last member would be
/// indented, or the same value in a URL's query.
fn is_dotted_phrase(it: &Features) -> bool {
    let is_at_first_level =
        it.layout == Layout::Colon && it.cue.before.is_empty() && it.is_a_setting();
    (is_at_first_level || it.layout == Layout::Query)
        && !it.quoted
        && it.value.split(|&byte| byte == b'.').count() > 2
        && !ends_like_its_key(it)
}

/// A name that says that it holds a secret, where code goes on around it: `(signingX509Credentials)`.
/// Numbers and abbreviations make such names measure as generated.
pub fn is_secrets_name(it: &Features) -> bool {
    const SHORTEST_WORD: usize = 5;
    let name = it.value;
    let is_spelt_as_one = name.iter().all(|&byte| is_word_byte(byte)) && it.has_several_words();
    !it.quoted
        && is_spelt_as_one
        && (it.has(Makeup::DIGIT) || it.is_generated())
        && words(name).any(|word| word.len() >= SHORTEST_WORD && mentions_a_secret(word))
        && !it.ends_in_a_number()
        && !it.starts_like_a_password()
        && !matches!(it.layout, Layout::Variable | Layout::Query | Layout::Column)
        && (it.layout.is_loose() || is_operand(it) || ends_like_its_key(it))
}

/// `password: user1Password`
fn ends_like_its_key(it: &Features) -> bool {
    starts_small(it.value) && has_its_keys_last_word(it)
}

fn has_its_keys_last_word(it: &Features) -> bool {
    let last_words = words(it.value).last().zip(words(it.cue.name).last());
    last_words.is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
}

/// A name where code would pass one on: `connect(password=blob)`, `password = entered_text`.
pub fn is_variable(it: &Features) -> bool {
    use Layout::{Colon, Pair, Spaced, Terse};
    let may_be_code = matches!(it.layout, Pair | Spaced | Colon | Terse);
    if it.quoted || !may_be_code || it.value.contains(&b'-') || !it.is_name() {
        return false;
    }
    // `biscuit25` is a password even in `{ password: biscuit25, port: 25 }`. Variables count to 1 or 2.
    let is_numbered_word = match it.digits() {
        0 => false,
        1 => !it.has_several_words() && !it.mentions_a_secret() && it.value.len() > 3,
        _ => !it.value.contains(&b'_') || it.value.last().is_some_and(u8::is_ascii_digit),
    };
    // No file of settings ends a line so.
    let ends_a_statement = match it.after {
        [b',', b'\n' | b'\r', ..] => it.cue.has_own_line() && it.layout != Pair,
        [b';', ..] => {
            it.layout == Spaced && (!it.cue.has_own_line() || it.cue.name.contains(&b'.'))
        }
        _ => false,
    };
    ends_a_statement || (!is_numbered_word && is_operand(it))
}

/// Whether the line goes on as an expression, a statement or a list of arguments does.
fn is_operand(it: &Features) -> bool {
    let goes_on = starts_with_any(it.after, &CONTINUATIONS);
    if it.layout != Layout::Pair {
        return goes_on;
    }
    // `password=swordfish, user=ann` is a log's line, unless it is in a call or indented like one.
    let before = it.cue.before;
    let is_in_a_call =
        before.contains(&b'(') || before.contains(&b'{') || before.starts_with(b"  ");
    let follows_arguments = before.starts_with(b"        ") && before.ends_with(b", ");
    let is_last_argument = before.starts_with(b"    ")
        && it.ends_line()
        && (it.mentions_a_secret() || follows_arguments);
    (goes_on && (is_in_a_call || it.mentions_a_secret()) && !it.after.starts_with(b";"))
        || is_last_argument
}

/// The name of a field, a header, a route or a constant: `"X-Api-Key"`, `RESET_PASSWORD`, `SecretStr`.
pub fn is_name_of_something(it: &Features) -> bool {
    let is_data = it.layout.is_a_pair();
    let name = it.value;
    let is_spelt_like_one = it.makeup.has_only(Makeup::NAME)
        || (it.quoted && !it.has(Makeup::DIGIT | Makeup::SYMBOL | Makeup::SPACE));
    let has_a_long_number = words(name).any(|word| word.len() > 1 && word[0].is_ascii_digit());
    if (is_data && !it.quoted)
        || !is_spelt_like_one
        || has_a_long_number
        || it.is_generated()
        || it.starts_like_a_password()
    {
        return false;
    }
    if !it.has_several_words() {
        return !it.quoted
            && it.mentions_a_secret()
            && it.layout == Layout::Spaced
            && !it.is_a_setting();
    }
    let shared_words = words(name)
        .filter(|word| has_word(it.cue.name, word))
        .count();
    let is_a_phrase =
        it.key_is_a_password() && name.split(|&byte| byte == b'-').count() > 3 && shared_words == 0;
    if is_a_phrase || is_dotted_phrase(it) {
        return false;
    }
    let is_constant = it.is_upper_case() && !it.has(Makeup::DIGIT);
    // `"my-secret-pw"` is a poor password, but nobody spells one like a class or a header.
    let is_spelt_like_code = !it.quoted
        || name[0].is_ascii_uppercase()
        || it.has(Makeup::BASE64 | Makeup::PUNCTUATION)
        || (is_upper_case(it.cue.name) && !it.cue.quoted && !is_data && !name.contains(&b'-'));
    is_constant
        || shared_words > 1
        || (is_spelt_like_code && it.mentions_a_secret() && !it.has(Makeup::DIGIT))
        || (!it.quoted && it.ends_in_an_ordinary_word())
}

/// A string that a program is given as a name: `"@acme/api-key"`, `"--password="`, `["create", "read"]`,
/// or a form's `"#login-password"` and `"new-password"`.
pub fn is_programs_word(it: &Features) -> bool {
    let is_spelt = |name: &[u8]| {
        Makeup::of(name).has_only(Makeup::TOKEN) && !name.iter().any(u8::is_ascii_uppercase)
    };
    let is_a_package_or_flag = match it.value {
        [b'@', name @ ..] => name.contains(&b'/') && is_spelt(name),
        [b'-', b'-', name @ ..] => is_spelt(name),
        _ => false,
    };
    let is_of_a_form = match it.value {
        [b'#', id @ ..] => {
            is_spelt(id)
                && !it.has(Makeup::DIGIT)
                && it.has_several_words()
                && it.mentions_a_secret()
        }
        value => matches!(value, b"new-password" | b"current-password"),
    } && it.quoted
        && !it.is_plain_pair();
    // A form's dump has a password alone in a list.
    let is_alone =
        it.after.get(1) == Some(&b']') && it.key_is_a_password() && !it.value.contains(&b'.');
    let is_listed = it.starts_a_list && !is_alone && !it.has(Makeup::DIGIT);
    let is_a_choice = it.quoted && matches!(it.after, [_, b' ', b'|', b' ', b'"' | b'\'', ..]);
    // `['name' => 1]` and `password: debug2: next` have another label where the value would be.
    let is_a_label = match it.quoted {
        true => it.starts_a_list && matches!(it.after, [_, b' ', b'=', b'>', ..] | [_, b':', ..]),
        false => it.value.strip_suffix(b":").is_some_and(is_spelt) && !it.next_word().is_empty(),
    };
    (is_a_package_or_flag || is_of_a_form || is_listed || is_a_choice || is_a_label)
        && !it.is_generated()
}

/// How Python names an object in a module: `acme.auth.v3:Password`.
pub fn is_entry_point(it: &Features) -> bool {
    let (module, rest) = it.value.split_at(skip(it.value, 0, |byte| byte != b':'));
    matches!(rest, [b':', b'A'..=b'z', ..])
        && it.layout == Layout::Spaced
        && rest[1..].iter().all(|&byte| is_word_byte(byte))
        && Makeup::of(module).has_only(Makeup::SMALL | Makeup::DIGIT | Makeup::JOINER)
        && module.split(|&byte| byte == b'.').count() > 2
}

/// How Java and Android print an object: `android.os.BinderProxy@2d3a1f0`.
pub fn is_object(it: &Features) -> bool {
    const LONGEST_HASH_CODE: usize = 8;
    let Some(at) = memchr::memchr(b'@', it.value) else {
        return false;
    };
    let (class, code) = (&it.value[..at], &it.value[at + 1..]);
    let digits = skip(code, 0, |byte| byte.is_ascii_hexdigit());
    let is_class =
        class == b"[B" || class == b"[C" || (class.contains(&b'.') && could_be_code(class));
    is_class && (1..=LONGEST_HASH_CODE).contains(&digits)
}
