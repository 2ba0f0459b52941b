//! The terms of confinement, in words that name no system.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confine {
    /// Files and folders that exist.
    pub writable: Vec<OsString>,
    /// The private temporary folder, which the supervisor makes and removes.
    pub scratch: OsString,
    pub network: Network,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Network {
    #[default]
    None,
    Loopback,
    All,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Support {
    pub available: bool,
    pub reason: Option<String>,
    pub loopback: bool,
    pub not_enforced: Vec<String>,
}

impl Support {
    /// Makes the supervisor print its findings, and run nothing.
    pub const FLAG: &str = "--confinement-support";

    pub fn unavailable(reason: String) -> Self {
        Self {
            available: false,
            reason: Some(reason),
            loopback: false,
            not_enforced: Vec::new(),
        }
    }
}
