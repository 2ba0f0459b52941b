//! The terms of confinement, which the host and the supervisor share on every system.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confine {
    /// Files and folders that exist.
    pub writable: Vec<PathBuf>,
    /// The private temporary folder, which the supervisor makes and removes.
    pub scratch: PathBuf,
    pub network: Network,
    /// Use no more of Landlock than this version has, so that older kernels can be tested.
    pub abi_limit: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Network {
    #[default]
    None,
    Loopback,
    All,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Support {
    pub available: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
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

/// What this kernel lets a confined command do that a newer one would not.
pub fn not_enforced() -> Vec<String> {
    #[cfg(target_os = "linux")]
    return not_enforced_at(crate::platform::landlock_abi());
    #[cfg(not(target_os = "linux"))]
    Vec::new()
}

pub fn not_enforced_at(abi: i32) -> Vec<String> {
    let gaps = [
        (
            6,
            "signals: the command can signal other processes of its user, the host included (needs Landlock ABI 6)",
        ),
        (
            6,
            "abstract Unix sockets: the command can connect to those of other processes (needs Landlock ABI 6)",
        ),
        (
            9,
            "Unix sockets with a path: the command can connect to any, such as Docker's (needs Landlock ABI 9)",
        ),
    ];
    gaps.into_iter()
        .filter(|&(since, _)| abi < since)
        .map(|(_, gap)| gap.to_owned())
        .collect()
}
