//! Which environment variables hold secrets, and which of their values can be masked everywhere.

use std::collections::{BTreeSet, HashSet};

use super::forms::{self, Form};
use crate::context::{is_path, names_a_secret};
use crate::rules::scan_built_in;
use crate::scan::{Kind, Scan};
use crate::shape::{is_number, longest_consonant_run, looks_generated, words};

/// Whether the name says so, or the value has a secret inside, as a database's URL may.
pub fn holds_secret(name: &str, value: &str) -> bool {
    names_a_secret(name, value) || !secrets_inside(value).is_empty()
}

pub fn add_forms(forms: &mut BTreeSet<Form>, name: &str, value: &str, allowed: &HashSet<Vec<u8>>) {
    let mut secrets = secrets_inside(value);
    secrets.extend(
        secrets
            .iter()
            .filter_map(|secret| percent_decoded(secret))
            .collect::<Vec<_>>(),
    );
    if names_a_secret(name, value) {
        secrets.push(value.to_owned());
        if !is_distinctive(value) && !value.contains('\n') {
            let bytes = format!("{name}={value}").into_bytes();
            forms.insert(Form {
                bytes,
                wraps: false,
                public: name.len() + 1,
            });
        }
    }
    for secret in secrets
        .iter()
        .filter(|secret| is_distinctive(secret) && !allowed.contains(secret.as_bytes()))
    {
        forms::add(forms, secret, |line| {
            is_distinctive(line) && !line.starts_with("-----")
        });
    }
}

fn secrets_inside(value: &str) -> Vec<String> {
    let mut scan = Scan::new(value.as_bytes(), &[], true);
    scan_built_in(&mut scan, 0);
    let ranges = scan.findings.into_iter().flat_map(|finding| {
        let with_prefix = (finding.kind == Kind::Token).then_some(finding.from..finding.secret.end);
        with_prefix.into_iter().chain([finding.secret])
    });
    ranges
        .filter_map(|range| value.get(range).map(str::to_owned))
        .collect()
}

/// Whether masking `value` wherever it appears would leave ordinary text alone.
fn is_distinctive(value: &str) -> bool {
    let value = value.trim().as_bytes();
    let is_plain_word = || {
        let consonants = longest_consonant_run(value);
        let spoken = value.len() < 12 && consonants < 6 || value.len() < 15 && consonants < 4;
        value.iter().all(u8::is_ascii_alphabetic)
            && words(value).count() <= 2
            && !looks_generated(value)
            && spoken
    };
    let is_plain_number = is_number(value) && value.len() < 16;
    value.len() >= 8 && !is_plain_number && !is_plain_word() && !is_path(value)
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
