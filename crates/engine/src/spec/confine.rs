//! What `confine` takes, and what it tells.

#![cfg_attr(windows, allow(dead_code, reason = "nothing is confined there"))]

use std::path::PathBuf;

use aioson_protocol::confinement::Network;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ConfineOptions {
    pub preset: Option<Preset>,
    /// Without it, the working directory.
    pub allow_write: Option<Vec<PathBuf>>,
    /// What the preset would close, and is to stay readable.
    pub allow_read: Vec<PathBuf>,
    pub deny_read: Vec<PathBuf>,
    pub deny_write: Vec<PathBuf>,
    /// Without it, none, or the preset's.
    pub network: Option<Reach>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Project,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Reach {
    Named(Network),
    Hosts {
        allow: Vec<String>,
        /// Whether the caller has an `ask`.
        asks: bool,
        publish: Vec<u16>,
    },
}

/// What a session's confinement is to allow besides.
#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Access {
    pub write: Vec<PathBuf>,
    pub read: Vec<PathBuf>,
    pub hosts: Vec<String>,
    pub publish: Vec<u16>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ConfinementReport {
    pub writable: Vec<String>,
    pub network: Network,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_hosts: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<Vec<u16>>,
    pub not_enforced: Vec<String>,
}

/// Something that a command tried, and its confinement stopped.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Denial {
    Network { host: String, port: u16 },
    Read { path: String },
    Write { path: String },
}

/// Whether a command may connect to a host that is not listed. No answer is a no.
pub struct Question {
    pub host: String,
    pub port: u16,
    pub answer: oneshot::Sender<bool>,
}

/// Puts a question to the caller's `ask`.
pub type Asker = dyn Fn(Question) + Send + Sync;
