//! Confines the shell on Linux: Landlock for writes, mounts for denied paths, seccomp or a namespace
//! for the network, and no capabilities.

mod abi;
mod cleanup_process;
mod files;
mod fork_server;
mod mount;
mod namespaces;
mod network;
mod rules;
mod view;

use std::os::fd::OwnedFd;
use std::path::Path;

use aioson_protocol::confinement::{Confine, Support};
use rustix::process::Pid;

pub use self::abi::not_enforced;
pub use self::cleanup_process::keep_for_session;

use self::namespaces::{Namespaces, hand_out_sockets};
use self::rules::{CANNOT_CONFINE, KernelRules, cannot_confine};
use crate::platform;

/// The confinement of a command that has it to itself.
pub struct Restrictions<'a> {
    rules: KernelRules<'a>,
    proxy: Option<&'a OwnedFd>,
    _namespaces: Namespaces,
}

impl<'a> Restrictions<'a> {
    /// Moves the supervisor itself into the user and network namespaces that the shell will inherit,
    /// if it needs any. The listening sockets go to `proxy`.
    pub fn prepare(confine: &'a Confine, proxy: Option<&'a OwnedFd>) -> Result<Self, String> {
        let rules = KernelRules::new(confine)?;
        let mut namespaces = Namespaces::default();
        namespaces.provide(confine, proxy).map_err(cannot_confine)?;
        Ok(Self {
            rules,
            proxy,
            _namespaces: namespaces,
        })
    }

    /// For the process that is about to become the shell.
    pub fn apply(&mut self, cwd: &Path) -> Result<(), String> {
        self.rules.apply(cwd)
    }

    /// For the supervisor, once the shell has started. It forks no more, and so may have a second thread.
    pub fn follow(&self, shell: Pid) {
        let confine = self.rules.confine;
        if !confine.view.is_the_hosts() {
            view::outlive(shell);
        }
        let proxy = self.proxy.filter(|_| confine.publishes);
        if let Some(Ok(proxy)) = proxy.map(OwnedFd::try_clone) {
            let _ = std::thread::Builder::new().spawn(move || while hand_out_sockets(&proxy) {});
        }
    }
}

/// Tries every step on this process, which is of no other use afterwards. Some systems allow the
/// namespaces and refuse only what is done inside them.
pub fn try_support() -> Support {
    let limits = platform::can_measure();
    let mut namespaces = Namespaces::default();
    let has_user_namespace = namespaces.enter_user().is_ok();
    let loopback = has_user_namespace && namespaces.enter_network().is_ok();
    let views = has_user_namespace && view::try_mounting().is_ok();
    let confine = Confine {
        scratch: "/".into(),
        ..Confine::default()
    };
    let applied = KernelRules::new(&confine).and_then(|mut rules| rules.apply("/".as_ref()));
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
