//! Which environment variables hold secrets, and which of their values can be masked everywhere.

use std::collections::{BTreeSet, HashSet};

use super::forms::{self, Form};
use crate::built_in::findings_in;
use crate::context::{is_distinctive, is_unfilled, names_a_secret};
use crate::dotenv;
use crate::scan::Kind;

/// Whether the name says so, or the value has a secret inside, as a database's URL may.
pub fn holds_secret(name: &str, value: &str) -> bool {
    names_a_secret(name, value) || !findings_in(value.as_bytes()).is_empty()
}

/// The names and values of the entries that hold one.
pub fn secrets_in_dotenv(text: &str) -> Vec<(String, String)> {
    let mut entries = dotenv::entries(text);
    entries.retain(|(name, value)| holds_secret(name, value) && !is_unfilled(value.as_bytes()));
    entries
}

pub fn add_forms(forms: &mut BTreeSet<Form>, name: &str, value: &str, allowed: &HashSet<Vec<u8>>) {
    let mut secrets = secrets_inside(value);
    let decoded: Vec<_> = secrets
        .iter()
        .filter_map(|it| percent_decoded(it))
        .collect();
    secrets.extend(decoded);
    if names_a_secret(name, value) {
        secrets.push(value.to_owned());
        // A secret variable may be a whole dotenv file, whose names need not say that they are secrets.
        secrets.extend(dotenv::entries(value).into_iter().map(|(_, inner)| inner));
        if !is_distinctive(value.as_bytes()) && !value.contains('\n') {
            forms.insert(Form {
                bytes: format!("{name}={value}").into_bytes(),
                wraps: false,
                public: name.len() + 1,
            });
        }
    }
    secrets
        .retain(|secret| is_distinctive(secret.as_bytes()) && !allowed.contains(secret.as_bytes()));
    for secret in secrets {
        forms::add(forms, &secret, |line| {
            is_distinctive(line.as_bytes()) && !line.starts_with("-----")
        });
    }
}

fn secrets_inside(value: &str) -> Vec<String> {
    let ranges = findings_in(value.as_bytes())
        .into_iter()
        .flat_map(|finding| {
            let with_prefix =
                (finding.kind == Kind::Token).then_some(finding.from..finding.secret.end);
            with_prefix.into_iter().chain([finding.secret])
        });
    ranges
        .filter_map(|range| value.get(range).map(str::to_owned))
        .collect()
}

fn percent_decoded(text: &str) -> Option<String> {
    let (first, rest) = text.split_once('%')?;
    let mut bytes = first.as_bytes().to_vec();
    for piece in rest.split('%') {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend_from_slice(&piece.as_bytes()[2..]);
    }
    String::from_utf8(bytes).ok()
}
