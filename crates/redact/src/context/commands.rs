//! Passwords that follow a program's own short flag or a phrase, with no key that names them.

use std::ops::Range;

use super::stand_in::is_never_secret;
use super::value::{opens_quote, quoted};
use crate::rules::Detect;
use crate::scan::{Kind, Scan};
use crate::shape::{is_mixed, is_number, is_upper_case, is_wordy};
use aioson_text::{
    byte_at, is_blank, is_line_end, is_word_byte, line_before, skip, skip_back,
    starts_ignoring_case,
};

const RULE: &str = "command-argument";
/// How far after a program's name its flags are looked for.
const REACH: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    /// `-p secret`
    Next,
    /// `-psecret`
    Attached,
    /// `-u user:secret`, with this byte between the two
    UserAnd(u8),
}

/// How a program's name starts, its flags, and how they take the password.
const PROGRAMS: &[(&str, &[&str], Takes)] = &[
    (
        "curl",
        &["-u", "--user", "-U", "--proxy-user"],
        Takes::UserAnd(b':'),
    ),
    ("smbclient", &["-U", "--user"], Takes::UserAnd(b'%')),
    ("mysql", &["-p"], Takes::Attached),
    ("mariadb", &["-p"], Takes::Attached),
    ("mongo", &["-p"], Takes::Next),
    ("redis-cli", &["-a"], Takes::Next),
    ("sqlcmd", &["-P"], Takes::Next),
    ("sshpass", &["-p"], Takes::Next),
    ("ldap", &["-w"], Takes::Next),
    ("login ", &["-p"], Takes::Next),
    ("mosquitto_", &["-P"], Takes::Next),
    ("ipmitool", &["-P"], Takes::Next),
    ("rabbitmqadmin", &["-p"], Takes::Next),
    ("cqlsh", &["-p"], Takes::Next),
    ("cypher-shell", &["-p"], Takes::Next),
    ("openssl", &["-k"], Takes::Next),
    ("zip ", &["-P"], Takes::Next),
    ("unzip", &["-P"], Takes::Next),
];

pub fn triggers() -> impl Iterator<Item = (&'static str, Detect)> {
    let phrases: [(_, Detect); 7] = [
        ("identified ", in_sql),
        (":5432:", in_pgpass),
        ("securestring", in_powershell),
        ("oracle:thin:", in_oracle_login),
        ("sqlplus ", in_oracle_login),
        ("chpasswd", in_piped_echo),
        ("-stdin", in_piped_echo),
    ];
    PROGRAMS
        .iter()
        .map(|program| (program.0, after_program as Detect))
        .chain(phrases)
}

fn after_program(scan: &mut Scan, start: usize) {
    let text = scan.text;
    let Some(&(name, flags, takes)) = PROGRAMS
        .iter()
        .find(|program| text[start..].starts_with(program.0.as_bytes()))
    else {
        return;
    };
    let mut position = skip(text, start + name.trim_end().len(), |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    while scan.starts_word(start) && position < start + REACH && is_blank(byte_at(text, position)) {
        let word = skip(text, position, is_blank);
        position = skip(&text[..text.len().min(word + REACH)], word, |byte| {
            !is_blank(byte) && !is_line_end(byte)
        });
        let argument = &text[word..position];
        if matches!(argument, b"|" | b"&&" | b";") {
            return;
        }
        let Some(flag) = flags
            .iter()
            .find(|flag| argument.starts_with(flag.as_bytes()))
        else {
            continue;
        };
        let value = match (takes, &argument[flag.len()..]) {
            (Takes::Attached, [_, ..]) => word + flag.len(),
            (Takes::Next | Takes::UserAnd(_), []) => skip(text, position, is_blank),
            _ => continue,
        };
        let Some(mut password) = argument_at(text, value) else {
            return;
        };
        if let Takes::UserAnd(separator) = takes {
            let Some(colon) = text[password.clone()]
                .iter()
                .position(|&byte| byte == separator)
            else {
                return;
            };
            // With no password, the user is an API key.
            let is_key = colon + 1 == password.len() && colon >= 16;
            password = if is_key {
                password.start..password.start + colon
            } else {
                password.start + colon + 1..password.end
            };
        }
        let literal = &text[password.clone()];
        // `docker run mysql -p3306:3306` publishes a port, and a manual writes `-p PASSWORD`.
        let is_port = literal
            .split(|&byte| byte == b':')
            .all(|part| is_number(part) && part.len() <= 5);
        let is_metavariable = is_upper_case(literal) && is_wordy(literal);
        if !is_port && !is_metavariable && !literal.starts_with(b"-") {
            mask(scan, start, password);
        }
        return;
    }
}

/// `IDENTIFIED BY 'secret'`, perhaps with a plugin's name between.
fn in_sql(scan: &mut Scan, start: usize) {
    let text = scan.text;
    let quote = skip(&text[..text.len().min(start + 64)], start, |byte| {
        is_word_byte(byte) || byte == b' '
    });
    let words = text[start..quote].trim_ascii_end();
    if words.len() > 3
        && starts_ignoring_case(&words[words.len() - 3..], " by")
        && opens_quote(text, quote)
        && (is_upper_case(words) || byte_at(text, quote) == b'\'' && text[..start].ends_with(b"' "))
        && let Some(password) = quoted(text, quote)
    {
        mask(scan, start, password);
    }
}

/// `host:5432:database:user:secret`
fn in_pgpass(scan: &mut Scan, port: usize) {
    let text = scan.text;
    let end = skip(&text[..text.len().min(port + REACH)], port, |byte| {
        !is_blank(byte) && !is_line_end(byte)
    });
    let fields: Vec<_> = text[port + 1..end]
        .splitn(4, |&byte| byte == b':')
        .collect();
    if let [_, database, user, password] = fields[..]
        && [database, user]
            .iter()
            .all(|name| !name.is_empty() && !is_number(name))
        && is_line_end(byte_at(text, end))
    {
        mask(scan, port, end - password.len()..end);
    }
}

/// `ConvertTo-SecureString "secret" -AsPlainText`
fn in_powershell(scan: &mut Scan, start: usize) {
    let text = scan.text;
    let mut value = skip(text, start + "securestring".len(), is_blank);
    if starts_ignoring_case(&text[value..], "-string ") {
        value += "-string ".len();
    }
    if skip_back(text, start, 1, |byte| byte == b'-') < start
        && let Some(password) = argument_at(text, value)
        && (opens_quote(text, value) || is_mixed(&text[password.clone()]))
    {
        mask(scan, start, password);
    }
}

/// `user/secret@host`
fn in_oracle_login(scan: &mut Scan, start: usize) {
    let text = &scan.text[..scan.text.len().min(start + REACH)];
    let slash = skip(text, start, |byte| {
        is_word_byte(byte) || b": -".contains(&byte)
    });
    let at = skip(text, slash, |byte| byte > b' ' && !b"@\"'".contains(&byte));
    if byte_at(text, slash) == b'/' && byte_at(text, at) == b'@' {
        mask(scan, start, slash + 1..at);
    }
}

/// `echo user:secret | chpasswd` and `echo secret | docker login --password-stdin`
fn in_piped_echo(scan: &mut Scan, reader: usize) {
    let text = scan.text;
    let line = reader - line_before(text, reader, REACH).len();
    let Some(echo) = memchr::memmem::rfind(&text[line..reader], b"echo ").map(|at| line + at)
    else {
        return;
    };
    let start = echo
        + if text[echo..].starts_with(b"echo -n ") {
            8
        } else {
            5
        };
    let Some(mut password) = argument_at(text, start).filter(|password| password.end < reader)
    else {
        return;
    };
    if text[reader..].starts_with(b"chpasswd") {
        password.start = skip(&text[..password.end], password.start, |byte| byte != b':') + 1;
    } else if !text[..reader].ends_with(b"password") {
        return;
    }
    if password.start < password.end && text[password.end..reader].contains(&b'|') {
        mask(scan, echo, password);
    }
}

fn argument_at(text: &[u8], start: usize) -> Option<Range<usize>> {
    if opens_quote(text, start) {
        return quoted(text, start);
    }
    Some(
        start..skip(text, start, |byte| {
            !is_blank(byte) && !is_line_end(byte) && !b"\"'`\\".contains(&byte)
        }),
    )
}

fn mask(scan: &mut Scan, from: usize, password: Range<usize>) {
    let literal = &scan.text[password.clone()];
    let is_stand_in =
        literal.len() <= 8 && is_wordy(literal) && super::key::mentions_a_secret(literal);
    if !is_never_secret(literal) && !is_stand_in {
        scan.found(RULE, Kind::Value, from, password);
    }
}
