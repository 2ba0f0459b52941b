//! The secrets in variables, in dotenv files and in other files.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use aioson_text::{byte_at, byte_before, floor_char, line_start};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::learned::guess;
use super::value::{Known, Origin, is_left_blank};
use crate::built_in::{findings_in, findings_in_file};
use crate::context::{is_distinctive, names_a_secret};
use crate::dotenv;
use crate::rule_id::RuleId;
use crate::scan::{Finding, Kind};
use crate::shape::is_base64;

/// Of one file's secrets, only the first this many become known.
const MOST_IN_A_FILE: usize = 1000;
/// A file is searched in blocks of the size that a stream is, which keeps the time linear.
const BLOCK: usize = 16 * 1024;

/// Whether the name says so, or the value has a secret inside, as a database's URL may.
pub fn holds_secret(name: &str, value: &str) -> bool {
    names_a_secret(name, value) || !findings_in(value.as_bytes()).is_empty()
}

pub fn known_in_variables(variables: &[(&str, &str)]) -> Vec<Arc<Known>> {
    known_in_settings(variables, |name| Origin::Variable(name.to_owned()))
}

pub fn known_in_dotenv(path: &Path, text: &str) -> Vec<Arc<Known>> {
    let entries = dotenv::entries(text);
    let entries = entries
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let filled: Vec<_> = entries.filter(|(_, value)| !is_left_blank(value)).collect();
    let mut known = known_in_settings(&filled, |key| in_file(path, key));
    known.truncate(MOST_IN_A_FILE);
    known
}

/// For a file of any syntax. Unless it `holds_credentials`, as `~/.netrc` does, a value counts only
/// under a sure key or in a known format.
pub fn known_in_file(path: &Path, text: &str, holds_credentials: bool) -> Vec<Arc<Known>> {
    let names = LazyCell::new(|| names_in(text));
    let is_settings = holds_credentials || is_named_as_settings(path);
    let mut all = Vec::new();
    let mut add = |key: &str, value: String, before: &str| {
        let known = Known::among(value, in_file(path, key), |value| names.contains(value));
        if all.len() < MOST_IN_A_FILE {
            // Settings leave no doubt that a short value is the password.
            let is_short_setting = is_settings && known.is_masked_bare() && known.is_short();
            all.extend(match holds_credentials || is_short_setting {
                true => Some(known),
                false => guess(known, || before.into()),
            });
        }
    };
    // `db_password.txt` or `.vault-token` may hold nothing but the secret.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (stem, content) = (stem.trim_start_matches('.'), text.trim());
    let is_one_value =
        !content.contains(char::is_whitespace) && findings_in(content.as_bytes()).is_empty();
    if is_one_value && content.len() <= BLOCK && names_a_secret(stem, content) {
        add("", content.to_owned(), "");
    }
    // Only its name tells this file, whose lines are `host:port:database:user:password`.
    for line in text
        .lines()
        .filter(|line| stem == "pgpass" && !line.starts_with('#'))
    {
        if let Some(password) = line.splitn(5, ':').nth(4) {
            add("", password.replace("\\:", ":").replace("\\\\", "\\"), "");
        }
    }
    // In these, all that follows `key =` is the value, however it reads.
    for (key, value) in text
        .lines()
        .filter(|_| holds_credentials)
        .filter_map(|line| line.split_once('='))
    {
        let key = key
            .trim_end()
            .rsplit(|char| !is_in_a_name(char))
            .next()
            .unwrap_or_default();
        let value = value.trim().trim_matches(['"', '\'']);
        if names_a_secret(key, value) && !is_left_blank(value) {
            add(key, value.to_owned(), "");
        }
    }
    for block in blocks(text) {
        for finding in findings_in_file(block.as_bytes(), is_settings) {
            // A stretch of a long encoded text, such as a source map, is no value that a program reads.
            let is_a_stretch = is_base64(byte_before(block.as_bytes(), finding.secret.start))
                || is_base64(byte_at(block.as_bytes(), finding.secret.end));
            let is_sure = holds_credentials || finding.is_sure || is_told_by_its_format(&finding);
            if !is_sure || (finding.rule == RuleId::EncodedSecret && is_a_stretch) {
                continue;
            }
            let before = block.get(..finding.secret.start).unwrap_or_default();
            for value in readings(block, &finding) {
                add(key_of(block, &finding), value, before);
            }
        }
    }
    all
}

/// As `application-prod.yml`, `my.cnf` and `local_settings.py` are. `pt-BR.json` and `database.js` are not.
fn is_named_as_settings(path: &Path) -> bool {
    const ALWAYS: [&str; 4] = ["ini", "cnf", "conf", "cfg"];
    const DATA: [&str; 5] = ["json", "yml", "yaml", "toml", "properties"];
    const WORDS: [&str; 7] = [
        "config",
        "settings",
        "secret",
        "credential",
        "application",
        "database",
        "compose",
    ];
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    ALWAYS.contains(&extension)
        || stem.ends_with("config")
        || stem.ends_with("settings")
        || (DATA.contains(&extension) && WORDS.iter().any(|word| stem.contains(word)))
}

/// A hash is left out: no program prints it bare, and its parameters are in other text too.
fn is_told_by_its_format(finding: &Finding) -> bool {
    match finding.rule {
        RuleId::Token(id) => id != "password-hash",
        rule => matches!(rule, RuleId::PrivateKey | RuleId::EncodedSecret),
    }
}

fn in_file(path: &Path, key: &str) -> Origin {
    Origin::File {
        path: path.to_owned(),
        key: key.to_owned(),
    }
}

fn known_in_settings(
    settings: &[(&str, &str)],
    origin: impl Fn(&str) -> Origin,
) -> Vec<Arc<Known>> {
    let as_text: LazyCell<String, _> = LazyCell::new(|| {
        settings
            .iter()
            .flat_map(|&(name, value)| [name, "=", value, "\n"])
            .collect()
    });
    let names = LazyCell::new(|| names_in(&as_text));
    let mut all = Vec::new();
    for &(name, value) in settings {
        let mut secrets = Vec::new();
        if names_a_secret(name, value) {
            secrets.push(value.to_owned());
            // It may be a whole dotenv file, whose names need not say that they are secrets.
            let inner = dotenv::entries(value).into_iter().map(|(_, inner)| inner);
            secrets.extend(inner.filter(|inner| is_distinctive(inner.as_bytes())));
        }
        for block in blocks(value) {
            secrets.extend(
                findings_in(block.as_bytes())
                    .iter()
                    .flat_map(|it| readings(block, it)),
            );
        }
        let known = |secret| Known::among(secret, origin(name), |secret| names.contains(secret));
        all.extend(secrets.into_iter().map(known));
    }
    all
}

fn blocks(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = floor_char(rest.as_bytes(), rest.len().min(BLOCK));
        let whole_lines = line_start(rest.as_bytes(), most);
        let is_last_or_one_line = most == rest.len() || whole_lines == 0;
        let (block, after) = rest.split_at(if is_last_or_one_line {
            most
        } else {
            whole_lines
        });
        rest = after;
        (!block.is_empty()).then_some(block)
    })
}

/// The secret as it is written, and as the program that reads it may have it.
fn readings(text: &str, finding: &Finding) -> Vec<String> {
    let Some(written) = text.get(finding.secret.clone()) else {
        return Vec::new();
    };
    let with_prefix = text
        .get(finding.from..finding.secret.end)
        .filter(|_| finding.kind == Kind::Token);
    let in_xml = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&apos;", "'"),
        ("&amp;", "&"),
    ];
    let mut readings = Vec::from_iter(with_prefix.map(str::to_owned));
    readings.push(written.to_owned());
    let decoded = [
        percent_decode_str(written)
            .decode_utf8()
            .ok()
            .map(String::from),
        serde_json::from_str(&format!("\"{written}\"")).ok(),
        Some(written.replace("''", "'")),
        Some(
            in_xml
                .iter()
                .fold(written.to_owned(), |text, (entity, char)| {
                    text.replace(entity, char)
                }),
        ),
        from_base64(written),
    ];
    readings.extend(
        decoded
            .into_iter()
            .flatten()
            .filter(|reading| reading != written),
    );
    readings
}

/// Kubernetes keeps a secret in base64, and Docker and npm keep `user:password` so.
fn from_base64(written: &str) -> Option<String> {
    let text = String::from_utf8(STANDARD.decode(written).ok()?).ok()?;
    let text = text.trim_end();
    let is_one_line = text.chars().all(|char| (' '..='~').contains(&char));
    is_one_line.then(|| {
        text.split_once(':')
            .map_or(text, |(_, password)| password)
            .to_owned()
    })
}

fn is_in_a_name(char: char) -> bool {
    char.is_alphanumeric() || "_-.".contains(char)
}

fn key_of<'a>(text: &'a str, finding: &Finding) -> &'a str {
    let before = text.get(finding.from..finding.secret.start);
    let mut words = before.unwrap_or_default().split(|char| !is_in_a_name(char));
    let key = words.find(|word| !word.is_empty());
    key.filter(|_| finding.rule == RuleId::SecretKey)
        .unwrap_or_default()
}

/// The names of users, databases and hosts in some settings: `shop` and `app` in `DB_NAME=shop` or in
/// `postgres://app:…@db/shop`. A password that is the same text would hide them.
fn names_in(text: &str) -> HashSet<&str> {
    const KEY_ENDINGS: [&str; 8] = [
        "user", "usuario", "name", "login", "db", "database", "host", "project",
    ];
    let mut names = HashSet::new();
    let words = text
        .split(|char| !is_in_a_name(char))
        .filter(|word| !word.is_empty());
    for (key, value) in words.clone().zip(words.skip(1)) {
        let ends_with = |ending: &&str| aioson_text::ends_ignoring_case(key.as_bytes(), ending);
        if KEY_ENDINGS.iter().any(ends_with) && !names_a_secret(key, value) {
            names.insert(value);
        }
    }
    for address in text
        .split("://")
        .skip(1)
        .filter_map(|rest| rest.split_whitespace().next())
    {
        let (login, place) = address.rsplit_once('@').unwrap_or(("", address));
        names.extend(login.split(':').next());
        names.extend(
            place
                .split('?')
                .take(1)
                .flat_map(|place| place.split(|char| !is_in_a_name(char))),
        );
    }
    names
}
