//! What a front end asks for when it starts a job or a session.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use aioson_redact::RedactOptions;
use serde::Deserialize;

use super::confine::ConfineOptions;
use super::mode::Mode;
use super::options::{EnvChanges, Options};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub command: Command,
    /// The program and arguments to start, if a client has wrapped `command` in its own. `command` then
    /// only says what the output is of, so this is not for a request that has a policy.
    #[serde(skip)]
    pub run_by: Option<Vec<OsString>>,
    /// In a session, `redact` is the session's, and is not read from here.
    #[cfg_attr(test, ts(type = "Partial<Options>"))]
    pub options: Options,
    #[cfg_attr(test, ts(type = "Partial<Mode>"))]
    pub mode: Mode,
    /// The host's variables at the call. Their secrets are masked whether or not the command inherits them.
    pub host_env: BTreeMap<String, String>,
    /// Those of them that are not UTF-8. JavaScript has none.
    #[serde(skip)]
    pub host_env_bytes: Vec<(OsString, OsString)>,
    /// The caller takes output as it comes.
    pub has_listener: bool,
    /// The caller's signal had fired before the call.
    pub is_aborted: bool,
}

impl Request {
    /// With the default options and mode, and this process's variables.
    pub fn new(command: Command) -> Self {
        let (mut host_env, mut host_env_bytes) = (BTreeMap::new(), Vec::new());
        for (name, value) in std::env::vars_os() {
            match name.to_str().zip(value.to_str()) {
                Some((name, value)) => drop(host_env.insert(name.into(), value.into())),
                None => host_env_bytes.push((name, value)),
            }
        }
        Self {
            command,
            run_by: None,
            options: Options::default(),
            mode: Mode::default(),
            host_env,
            host_env_bytes,
            has_listener: false,
            is_aborted: false,
        }
    }

    /// The host's and the command's own: a secret in either can reach the output.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        variables(&self.host_env, &self.options.env)
    }
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Command {
    /// A line for the shell.
    Line(String),
    /// A program and its arguments.
    Words(Vec<String>),
}

impl Command {
    pub fn text(&self) -> String {
        match self {
            Self::Line(line) => line.clone(),
            Self::Words(words) => words.join(" "),
        }
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct SessionRequest {
    /// Without it, the host's.
    pub cwd: Option<PathBuf>,
    pub env: EnvChanges,
    /// `process.env` at the start.
    pub host_env: BTreeMap<String, String>,
    /// One confinement for all its jobs. Without it, a job that is confined has its own.
    #[cfg_attr(test, ts(type = "Partial<ConfineOptions> | null"))]
    pub confine: Option<ConfineOptions>,
    /// The `logDir` that its jobs have by default.
    pub log_dir: Option<PathBuf>,
    /// The `shell` that they have by default.
    pub shell: Option<String>,
    #[cfg_attr(test, ts(type = "Partial<RedactOptions>"))]
    pub redact: RedactOptions,
    /// That of its jobs' policy. It limits what carries over, also from a job that was let past it.
    pub whitelist: Vec<String>,
    /// For jobs with no `logDir`, a private folder for logs is made in this one.
    pub private_logs_in: Option<PathBuf>,
    /// Closing also removes the logs that jobs wrote in their own `logDir`.
    pub removes_all_logs: bool,
}

impl SessionRequest {
    /// See [`Request::variables`].
    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        variables(&self.host_env, &self.env)
    }
}

fn variables<'a>(
    host: &'a BTreeMap<String, String>,
    own: &'a EnvChanges,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let own = own
        .iter()
        .filter_map(|(name, value)| Some((name, value.as_ref()?)));
    host.iter()
        .chain(own)
        .map(|(name, value)| (name.as_str(), value.as_str()))
}
