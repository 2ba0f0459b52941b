//! Confines the shell on Linux: Landlock for writes, seccomp or a namespace for the network, and no
//! capabilities. All is prepared before the fork, where a failure can still be put into words.

mod abi;
mod network;
mod writes;

use std::io;

use aioson_protocol::confinement::{Confine, Network, Support};
use landlock::RulesetCreated;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

pub use self::abi::not_enforced;

pub struct Restrictions {
    writes: Option<RulesetCreated>,
    sockets: Option<BpfProgram>,
}

impl Restrictions {
    /// Under `'loopback'`, this moves the supervisor itself into the namespaces that the shell will inherit.
    pub fn prepare(confine: &Confine) -> Result<Self, String> {
        let abi = abi::current();
        let writes = writes::limit_to(confine.writable.iter().chain([&confine.scratch]), abi)?;
        if confine.network == Network::Loopback {
            network::isolate()?;
        }
        Ok(Self {
            writes: Some(writes),
            sockets: network::socket_filter(confine.network)?,
        })
    }

    /// Confines the calling process and all that it starts, for good.
    pub fn apply(&mut self) -> io::Result<()> {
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
        self.writes
            .take()
            .ok_or(io::ErrorKind::Other)?
            .restrict_self()
            .map_err(io::Error::other)?;
        self.sockets
            .iter()
            .try_for_each(|filter| seccompiler::apply_filter(filter))
            .map_err(io::Error::other)
    }
}

/// Tries every step on this process, which is of no other use afterwards. Some systems allow the
/// namespaces and refuse only what is done inside them.
pub fn try_support() -> Support {
    let loopback = network::isolate().is_ok();
    let confine = Confine {
        writable: Vec::new(),
        scratch: "/".into(),
        network: Network::None,
    };
    let applied = Restrictions::prepare(&confine).and_then(|mut restrictions| {
        restrictions
            .apply()
            .map_err(|error| format!("the kernel refused: {error}"))
    });
    match applied {
        Ok(()) => Support {
            available: true,
            reason: None,
            loopback,
            not_enforced: not_enforced(),
        },
        Err(reason) => Support::unavailable(reason),
    }
}
