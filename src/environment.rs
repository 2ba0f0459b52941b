//! The variables that a command gets.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::options::Request;
use aioson_redact::holds_secret;

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub enum Inherit {
    All(bool),
    Only(Filter),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Filter {
    NonSecret,
}

impl Default for Inherit {
    fn default() -> Self {
        Self::All(true)
    }
}

/// What the command inherits, then its private temporary folder if it has one, then the `env` option.
pub fn for_command(request: &Request, scratch: Option<&Path>) -> Vec<(String, String)> {
    let inherited = request
        .host_env
        .iter()
        .filter(|(name, value)| match request.inherit_env {
            Inherit::All(all) => all,
            Inherit::Only(Filter::NonSecret) => !holds_secret(name, value),
        });
    let mut variables: BTreeMap<_, _> = inherited
        .map(|(name, value)| (identity(name), (name, value)))
        .collect();
    let scratch =
        scratch.map(|folder| ("TMPDIR".to_owned(), folder.to_string_lossy().into_owned()));
    variables.extend(
        scratch
            .iter()
            .map(|(name, value)| (identity(name), (name, value))),
    );
    for (name, value) in &request.env {
        match value {
            Some(value) => variables.insert(identity(name), (name, value)),
            None => variables.remove(&identity(name)),
        };
    }
    variables
        .into_values()
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

/// The host's variables and the command's: a secret in either can reach the output.
pub fn in_reach(request: &Request) -> impl Iterator<Item = (&str, &str)> {
    let host = request
        .host_env
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    host.chain(
        request
            .env
            .iter()
            .filter_map(|(name, value)| Some((name.as_str(), value.as_deref()?))),
    )
}

/// On Windows, `Path` and `PATH` are one variable.
fn identity(name: &str) -> String {
    if cfg!(windows) {
        name.to_uppercase()
    } else {
        name.to_owned()
    }
}
