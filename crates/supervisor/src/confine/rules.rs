//! All that a process takes on to be confined: a view, Landlock's rules, a filter, and no capabilities.

use std::io;
use std::path::Path;

use aioson_protocol::confinement::Confine;
use aioson_protocol::faults;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

use super::{abi, files, network, view};

pub struct KernelRules<'a> {
    pub confine: &'a Confine,
    files: files::FileRules,
    sockets: Option<BpfProgram>,
}

impl<'a> KernelRules<'a> {
    pub fn new(confine: &'a Confine) -> Result<Self, String> {
        Ok(Self {
            confine,
            files: files::FileRules::new(confine, abi::current()).map_err(cannot_confine)?,
            sockets: network::socket_filter(confine.network).map_err(cannot_confine)?,
        })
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

pub const CANNOT_CONFINE: &str = "cannot confine the command: ";

pub fn cannot_confine(reason: String) -> String {
    format!("{CANNOT_CONFINE}{reason}")
}
