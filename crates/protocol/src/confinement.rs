//! The terms of confinement, in words that name no system. Every path exists, and has no symbolic
//! link on the way to it.

use std::ffi::OsString;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Confine {
    pub writable: Vec<OsString>,
    /// The private temporary folder, which the supervisor makes and removes.
    pub scratch: OsString,
    pub network: Network,
    /// Where the host is to be reached on the command's own loopback.
    pub listeners: Vec<SocketAddr>,
    /// Whether the host will ask for sockets of that loopback, to connect to the command's servers.
    pub publishes: bool,
    /// The text of the view's `hosts_file`.
    pub host_names: String,
    pub view: View,
    /// For a system that can give no [`View`]. None of them is inside a writable folder.
    pub unreadable: Vec<Closed>,
}

impl Confine {
    /// The supervisor enters them too, and cannot leave.
    pub fn needs_namespaces(&self) -> bool {
        self.network == Network::Loopback || !self.view.is_the_hosts()
    }

    /// Whether a process that is confined by `self` can go on under `other`. The kernel's rules cannot be
    /// changed, while listeners and names can be added at any time.
    pub fn has_same_rules(&self, other: &Self) -> bool {
        self.writable == other.writable
            && self.network == other.network
            && self.view == other.view
            && self.unreadable == other.unreadable
    }
}

/// How the command's file system differs from the host's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Here and in `masked`, one that is inside another comes before it.
    pub read_only: Vec<Closed>,
    /// They can be neither read nor changed.
    pub masked: Vec<Closed>,
    /// Folders and links that cannot be renamed or removed, since a denied path leads through them.
    pub pinned: Vec<OsString>,
    /// Folders that seem writable, and whose changes only the command sees. Where that cannot be had,
    /// they stay read-only.
    pub disposable: Vec<OsString>,
    pub own_tmp: Option<OwnTmp>,
    /// A file that shows as [`View::HOSTS`]. The supervisor makes and removes it.
    pub hosts_file: Option<OsString>,
    /// Whether a process may write to its files in `/proc`, as it does to name a thread.
    pub opens_proc: bool,
}

/// A file or a folder that is denied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    pub path: OsString,
    /// What stays open inside the folder. None of these is inside another.
    pub except: Vec<OsString>,
    /// What a masked file reads as. Without this it cannot be opened.
    pub text: Option<String>,
}

/// A `/tmp` for the command alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnTmp {
    /// Where it really is. The supervisor makes and removes it. Without one it is in memory, which
    /// is quicker to set up and out of the host's sight.
    pub folder: Option<OsString>,
    /// Entries of the host's `/tmp` that show in it, read-only.
    pub shown: Vec<OsString>,
    /// Paths in the host's `/tmp` that show in it and can be written to: entries, or inside those shown.
    pub writable: Vec<OsString>,
}

impl OwnTmp {
    pub const PATH: &str = "/tmp";
}

impl View {
    pub const HOSTS: &str = "/etc/hosts";

    pub fn is_the_hosts(&self) -> bool {
        *self == Self::default()
    }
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

/// What ordinary programs write to, and so every confined command may. A system need not have them all.
pub const DEVICES: [&str; 9] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/shm",
];

#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Support {
    pub available: bool,
    pub reason: Option<String>,
    pub loopback: bool,
    /// Whether a command can be given a [`View`].
    pub views: bool,
    pub limits: bool,
    pub not_enforced: Vec<String>,
}

impl Support {
    /// Makes the supervisor print its findings, and run nothing.
    pub const FLAG: &str = "--confinement-support";

    pub fn unavailable(reason: String) -> Self {
        Self {
            reason: Some(reason),
            ..Self::default()
        }
    }
}
