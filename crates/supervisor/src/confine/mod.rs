//! Confines the shell on Linux: Landlock for writes, mounts for denied paths, seccomp or a namespace
//! for the network, and no capabilities.

mod abi;
mod cleanup_process;
mod files;
mod fork_server;
mod namespaces;
mod network;
mod view;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use aioson_protocol::confinement::{Confine, Network, Support};
use aioson_protocol::faults;
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

pub use self::abi::not_enforced;
pub use self::cleanup_process::keep_for_session;

use crate::platform;

pub struct Restrictions<'a> {
    confine: &'a Confine,
    files: files::Rules,
    sockets: Option<BpfProgram>,
}

impl<'a> Restrictions<'a> {
    /// Moves the supervisor itself into the user and network namespaces that the shell will inherit,
    /// if it needs any. The listening sockets go to `proxy`.
    pub fn prepare(confine: &'a Confine, proxy: Option<&OwnedFd>) -> Result<Self, String> {
        let prepare = || {
            let files = files::Rules::new(confine, abi::current())?;
            if confine.network == Network::Loopback {
                network::isolate()?;
            } else if confine.needs_namespaces() {
                namespaces::enter_user().map_err(view::refused)?;
            }
            if let Some(proxy) = proxy {
                network::listen_for(proxy, &confine.listeners)?;
            }
            Ok(Self {
                confine,
                files,
                sockets: network::socket_filter(confine.network)?,
            })
        };
        prepare().map_err(cannot_confine)
    }

    /// Confines the calling process and all that it starts, for good. The supervisor must never call
    /// this: in the command's view, emptying the private `/tmp` would reach the folders shown in it.
    pub fn apply(&mut self, cwd: &Path) -> Result<(), String> {
        let mut own_mounts = Vec::new();
        if !self.confine.view.is_the_hosts() {
            own_mounts = view::enter(&self.confine.view, self.confine.scratch.as_ref())
                .map_err(cannot_confine)?;
            // The directory that we were in lies beneath the new mounts.
            std::env::set_current_dir(cwd).map_err(|error| faults::directory(cwd, &error))?;
        }
        self.give_up_rights(&own_mounts)
            .map_err(|error| cannot_confine(format!("the kernel refused: {error}")))
    }

    /// For the supervisor, once the shell has started.
    pub fn follow(&self, shell: Pid) {
        if !self.confine.view.is_the_hosts() {
            view::outlive(shell);
        }
    }

    fn give_up_rights(&mut self, own_mounts: &[&Path]) -> io::Result<()> {
        // With this, not even root regains a capability at `exec`.
        set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
        self.files
            .enforce(own_mounts)
            .map_err(|error| io::Error::other(error.to_string()))?;
        self.sockets
            .iter()
            .try_for_each(|filter| seccompiler::apply_filter(filter))
            .map_err(io::Error::other)
    }
}

const CANNOT_CONFINE: &str = "cannot confine the command: ";

fn cannot_confine(reason: String) -> String {
    format!("{CANNOT_CONFINE}{reason}")
}

/// Tries every step on this process, which is of no other use afterwards. Some systems allow the
/// namespaces and refuse only what is done inside them.
pub fn try_support() -> Support {
    let limits = platform::can_measure();
    let has_user_namespace = namespaces::enter_user().is_ok();
    let loopback = has_user_namespace && network::enter_own().is_ok();
    let views = has_user_namespace && view::try_mounting().is_ok();
    let confine = Confine {
        scratch: "/".into(),
        ..Confine::default()
    };
    let applied = Restrictions::prepare(&confine, None)
        .and_then(|mut restrictions| restrictions.apply("/".as_ref()));
    match applied {
        Ok(()) => Support {
            available: true,
            reason: None,
            loopback,
            views,
            limits,
            not_enforced: not_enforced(),
        },
        Err(reason) => Support::unavailable(reason.replace(CANNOT_CONFINE, "")),
    }
}
