//! Passwords that follow a program's own short flag or a phrase, with no key that names them.

use std::ops::Range;

use aioson_text::{
    byte_at, byte_before, contains, ends_ignoring_case, is_blank, is_line_end, is_word_byte,
    line_before, skip, skip_back, starts_ignoring_case,
};

use super::name::is_name_byte;
use super::next_line::{is_list_item, item_start};
use super::reach::skip_ahead;
use super::value::{opens_quote, quoted};
use crate::context::awaited::{Awaited, LineOutcome};
use crate::context::candidate::{Cue, Layout, Value};
use crate::context::context_scan::{ContextScan, Read};
use crate::shape::{is_number, is_upper_case};

/// How far after a program's name its flags are looked for.
const REACH: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    /// `-p secret`, `-psecret` or `--flag=secret`
    Value,
    /// Only `-psecret`. Alone, the flag makes the program ask.
    Attached,
    /// `-u user:secret`, with this byte between the two
    UserAnd(u8),
}

/// How a program's name starts, its flags, and how they take the password.
#[rustfmt::skip]
const PROGRAMS: &[(&str, &[&str], Takes)] = &[
    ("curl", &["-u", "--user", "-U", "--proxy-user"], Takes::UserAnd(b':')),
    ("smbclient", &["-U", "--user"], Takes::UserAnd(b'%')),
    ("mysql", &["-p"], Takes::Attached),
    ("mariadb", &["-p"], Takes::Attached),
    ("mongo", &["-p"], Takes::Value),
    ("redis-cli", &["-a"], Takes::Value),
    ("sqlcmd", &["-P"], Takes::Value),
    ("sshpass", &["-p"], Takes::Value),
    ("psexec", &["-p"], Takes::Value),
    ("ldap", &["-w"], Takes::Value),
    ("login ", &["-p"], Takes::Value),
    ("mosquitto_", &["-P"], Takes::Value),
    ("ipmitool", &["-P"], Takes::Value),
    ("rabbitmqadmin", &["-p"], Takes::Value),
    ("cqlsh", &["-p"], Takes::Value),
    ("cypher-shell", &["-p"], Takes::Value),
    ("openssl", &["-k"], Takes::Value),
    ("zip ", &["-P"], Takes::Value),
    ("unzip", &["-P"], Takes::Value),
];

pub fn triggers() -> impl Iterator<Item = (&'static str, Read)> {
    let phrases: [(_, Read); 10] = [
        ("identified ", in_sql),
        // Postgres, its neighbouring ports, and its poolers.
        (":543", in_pgpass),
        (":643", in_pgpass),
        (":*:", in_pgpass),
        ("securestring", in_powershell),
        ("oracle:thin:", in_oracle_login),
        ("sqlplus ", in_oracle_login),
        ("bundle_", in_bundler_setting),
        ("chpasswd", in_piped_echo),
        ("-stdin", in_piped_echo),
    ];
    let programs = PROGRAMS
        .iter()
        .map(|program| (program.0, at_program as Read));
    programs.chain(phrases)
}

fn at_program(reading: &mut ContextScan, start: usize) {
    let text = reading.text();
    let end = skip_ahead(text, start, REACH, is_name_byte);
    if !b" \t\"'\r\n".contains(&byte_at(text, end)) || !reading.scan.starts_word(start) {
        return;
    }
    let is_here = |program: &(&str, _, _)| starts_ignoring_case(&text[start..], program.0);
    let Some(program) = PROGRAMS.iter().position(is_here) else {
        return;
    };
    let cue = Cue::keyless(&text[start..end], start);
    let ends_line = is_line_end(byte_at(
        text,
        skip(text, end, |byte| b"\"',".contains(&byte)),
    ));
    let after_flag = false;
    if ends_line && is_list_item(line_before(text, start, REACH)) {
        reading.expect(
            &cue,
            Awaited::Arguments {
                program,
                after_flag,
            },
        );
    } else if let Some(awaited) = read_arguments(reading, &cue, end, program, after_flag, false) {
        reading.expect(&cue, awaited);
    }
}

pub fn read_line(
    reading: &mut ContextScan,
    cue: &Cue,
    line: Range<usize>,
    program: usize,
    after_flag: bool,
) -> LineOutcome {
    let (start, has_dash) = item_start(reading.text(), &line);
    let is_item = has_dash || reading.text()[line].ends_with(b"\",");
    read_arguments(reading, cue, start, program, after_flag, is_item)
        .map_or(LineOutcome::Done, LineOutcome::Next)
}

/// Reads the arguments on one line. If the command goes on below, says what to expect there.
fn read_arguments(
    reading: &mut ContextScan,
    cue: &Cue,
    mut position: usize,
    program: usize,
    mut after_flag: bool,
    is_item: bool,
) -> Option<Awaited> {
    let text = reading.text();
    let near = &text[..text.len().min(position + REACH)];
    let (_, flags, takes) = PROGRAMS[program];
    loop {
        // Quotes and commas too part the arguments in `["mysql", "-psecret"]`.
        let start = skip(near, position, |byte| b" \t\"',".contains(&byte));
        position = skip(near, start, |byte| byte > b' ' && !b"\"'".contains(&byte));
        let argument = &text[start..position];
        let is_last = is_line_end(byte_at(text, position));
        match argument {
            [] => {
                return (is_item && is_last).then_some(Awaited::Arguments {
                    program,
                    after_flag,
                });
            }
            b"\\" if is_last => {
                return Some(Awaited::Arguments {
                    program,
                    after_flag,
                });
            }
            b"|" | b"&&" | b";" => return None,
            _ => {}
        }
        let password = if after_flag {
            Some(start - usize::from(b"\"'".contains(&byte_before(text, start))))
        } else {
            after_flag =
                flags.iter().any(|flag| flag.as_bytes() == argument) && takes != Takes::Attached;
            let is_before_quote =
                opens_quote(text, position) && !b"\"'".contains(&byte_before(text, start));
            flags
                .iter()
                .find_map(|flag| attached_value(argument, flag, takes, is_before_quote))
                .map(|at| start + at)
        };
        if let Some(password) = password {
            offer_password(reading, cue, takes, password);
            return None;
        }
    }
}

/// Where the value starts in `-psecret` or `--flag=secret`.
fn attached_value(
    argument: &[u8],
    flag: &str,
    takes: Takes,
    is_before_quote: bool,
) -> Option<usize> {
    let rest = argument.strip_prefix(flag.as_bytes())?;
    if flag.starts_with("--") {
        return rest.starts_with(b"=").then_some(flag.len() + 1);
    }
    // Some programs have long flags with one dash, like `openssl -key`.
    let may_be_a_flag = takes == Takes::Value
        && rest
            .iter()
            .all(|byte| byte.is_ascii_lowercase() || b"_-".contains(byte));
    (is_before_quote || !(rest.is_empty() || may_be_a_flag)).then_some(flag.len())
}

fn offer_password(reading: &mut ContextScan, cue: &Cue, takes: Takes, start: usize) {
    /// With no password, a user this long is an API key.
    const SHORTEST_KEY: usize = 16;
    let text = reading.text();
    if let Takes::UserAnd(separator) = takes
        && let Some(value) = quoted_after_user(text, start, separator)
    {
        reading.offer(cue, Layout::ProgramArgument, value);
        return;
    }
    let Some(mut value) = argument_at(text, start) else {
        return;
    };
    if let Takes::UserAnd(separator) = takes {
        let Range { start, end } = value.range;
        let user_end = skip(&text[..end], start, |byte| byte != separator);
        let is_a_key = user_end + 1 == end && user_end - start >= SHORTEST_KEY;
        value.range = if is_a_key {
            start..user_end
        } else {
            end.min(user_end + 1)..end
        };
    }
    reading.offer(cue, Layout::ProgramArgument, value);
}

/// A password with quotes of its own: `ann:"secret"` or `'ann':'secret'`.
fn quoted_after_user(text: &[u8], start: usize, separator: u8) -> Option<Value> {
    let user_end = skip_ahead(text, start, REACH, |byte| byte > b' ' && byte != separator);
    let is_quote = |byte: &&u8| b"\"'".contains(byte);
    let is_in_quotes = text[start..user_end].iter().filter(is_quote).count() % 2 == 1;
    if is_in_quotes || byte_at(text, user_end) != separator {
        return None;
    }
    argument_at(text, user_end + 1).filter(|value| value.quoted)
}

/// `IDENTIFIED BY 'secret'`, perhaps with a plugin's name between.
fn in_sql(reading: &mut ContextScan, start: usize) {
    const LONGEST_PHRASE: usize = 64;
    let text = reading.text();
    let cue = Cue::keyless(&text[start..start + "identified".len()], start);
    let quote = skip_ahead(text, start, LONGEST_PHRASE, |byte| {
        is_word_byte(byte) || byte == b' '
    });
    let phrase = text[start..quote].trim_ascii_end();
    // "Identified by" is also English, so it must be in capitals or follow a quoted user.
    let is_sql = is_upper_case(cue.name)
        || (byte_at(text, quote) == b'\'' && text[..start].ends_with(b"' "));
    if is_sql && ends_ignoring_case(phrase, " by") && opens_quote(text, quote) {
        offer_password(reading, &cue, Takes::Value, quote);
    } else if phrase.starts_with(b"IDENTIFIED BY ") {
        let password = start + "IDENTIFIED BY ".len();
        let end = skip(text, password, |byte| {
            byte > b' ' && !b";\"'".contains(&byte)
        });
        // A password with a dash would need quotes, while ASN.1 has `IDENTIFIED BY id-sha1`.
        if !text[password..end].contains(&b'-') {
            reading.offer(&cue, Layout::ProgramArgument, Value::bare(password..end));
        }
    }
}

/// `host:5432:database:user:secret`
fn in_pgpass(reading: &mut ContextScan, colon: usize) {
    let text = reading.text();
    let port_end = skip(text, colon + 1, |byte| {
        byte.is_ascii_digit() || byte == b'*'
    });
    if byte_at(text, port_end) != b':' {
        return;
    }
    let end = skip_ahead(text, colon, REACH, |byte| byte >= b' ');
    let mut fields = text[end.min(port_end + 1)..end].splitn(3, |&byte| byte == b':');
    let is_a_name = |field: &[u8]| {
        !field.is_empty()
            && !is_number(field)
            && field.iter().all(|&byte| is_name_byte(byte) || byte == b'*')
    };
    if let (Some(database), Some(user), Some(password)) =
        (fields.next(), fields.next(), fields.next())
        && is_a_name(database)
        && is_a_name(user)
        && is_line_end(byte_at(text, end))
        && !password.starts_with(b" ")
        && (!password.contains(&b' ') || !line_before(text, colon, REACH).contains(&b' '))
    {
        let value = Value::bare(end - password.len()..end);
        reading.offer(&Cue::keyless(user, colon), Layout::ProgramArgument, value);
    }
}

/// Bundler names a login after its host: `BUNDLE_GEMS__EXAMPLE__COM=user:secret`.
fn in_bundler_setting(reading: &mut ContextScan, start: usize) {
    let text = reading.text();
    let end = skip_ahead(text, start, REACH, is_word_byte);
    let name = &text[start..end];
    if is_upper_case(name) && contains(name, "__") && b"=:".contains(&byte_at(text, end)) {
        let value = skip(text, end + 1, is_blank);
        let is_a_url = argument_at(text, value).is_some_and(|it| contains(&text[it.range], "://"));
        if !is_a_url {
            offer_password(
                reading,
                &Cue::keyless(name, start),
                Takes::UserAnd(b':'),
                value,
            );
        }
    }
}

/// `ConvertTo-SecureString "secret" -AsPlainText`
fn in_powershell(reading: &mut ContextScan, start: usize) {
    let text = reading.text();
    let end = start + "securestring".len();
    let mut value = skip(text, end, is_blank);
    if starts_ignoring_case(&text[value..], "-string ") {
        value += "-string ".len();
    }
    if byte_before(text, start) == b'-'
        && value > end
        && let Some(value) = argument_at(text, value)
    {
        let layout = if value.quoted {
            Layout::ProgramArgument
        } else {
            Layout::LoginArgument
        };
        reading.offer(&Cue::keyless(&text[start..end], start), layout, value);
    }
}

/// `user/secret@host`
fn in_oracle_login(reading: &mut ContextScan, start: usize) {
    let text = reading.text();
    let text = &text[..text.len().min(start + REACH)];
    let slash = skip(text, start, |byte| {
        is_word_byte(byte) || b": -".contains(&byte)
    });
    let at = skip(text, slash, |byte| byte > b' ' && !b"@\"'".contains(&byte));
    if byte_at(text, slash) == b'/' && byte_at(text, at) == b'@' {
        let user = &text[skip_back(text, slash, REACH, is_word_byte)..slash];
        reading.offer(
            &Cue::keyless(user, start),
            Layout::ProgramArgument,
            Value::bare(slash + 1..at),
        );
    }
}

/// `echo user:secret | chpasswd` and `echo secret | docker login --password-stdin`
fn in_piped_echo(reading: &mut ContextScan, reader: usize) {
    let text = reading.text();
    let takes = match &text[reader..] {
        [b'c', ..] => Takes::UserAnd(b':'),
        _ if text[..reader].ends_with(b"password") => Takes::Value,
        _ => return,
    };
    let before = line_before(text, reader, REACH);
    let Some(pipe) = memchr::memrchr(b'|', before) else {
        return;
    };
    let Some(offset) = memchr::memmem::rfind(&before[..pipe], b"echo ") else {
        return;
    };
    let echo = reader - before.len() + offset;
    let command = if text[echo..].starts_with(b"echo -n ") {
        "echo -n "
    } else {
        "echo "
    };
    let cue = Cue::keyless(b"echo", echo);
    offer_password(reading, &cue, takes, echo + command.len());
}

fn argument_at(text: &[u8], start: usize) -> Option<Value> {
    let text = &text[..text.len().min(start + 4 * REACH)];
    if opens_quote(text, start) {
        return quoted(text, start).map(Value::quoted);
    }
    let end = skip(text, start, |byte| {
        byte > b' ' && !b"\"'`\\".contains(&byte)
    });
    Some(Value::bare(start..end))
}
