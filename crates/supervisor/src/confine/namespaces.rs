//! The user and network namespaces, which the supervisor enters itself so that all it starts share them.
//!
//! A socket stays in the namespace that it was made in, whoever holds it. So the supervisor makes sockets
//! and sends them to the host's proxy, and no relay has to run inside.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use aioson_protocol::confinement::{Confine, Network};
use aioson_protocol::descriptors;
use rustix::io::retry_on_intr;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};
use rustix::process::{getegid, geteuid};

use super::view;
use crate::platform::{self, Namespace};

/// What has been set up so far. A session's confinement can come to need more.
#[derive(Default)]
pub struct Namespaces {
    has_user: bool,
    has_network: bool,
    listening: HashSet<SocketAddr>,
    hosts_file: Option<HostsFile>,
}

impl Namespaces {
    /// Sets up what `confine` needs and is not there yet. New listening sockets go to `proxy`.
    pub fn provide(&mut self, confine: &Confine, proxy: Option<&OwnedFd>) -> Result<(), String> {
        if confine.network == Network::Loopback {
            self.enter_network().map_err(|error| {
                format!("network 'loopback' needs user and network namespaces, which this system refuses: {error}")
            })?;
        } else if confine.needs_namespaces() {
            self.enter_user().map_err(view::refused)?;
        }
        if let Some(proxy) = proxy {
            self.listen_for(proxy, &confine.listeners)?;
        }
        self.write_host_names(confine)
            .map_err(|error| format!("cannot write its list of host names: {error}"))
    }

    /// Inside this one, an ordinary user may have a network and mounts. The process stays the same user.
    pub fn enter_user(&mut self) -> io::Result<()> {
        if !self.has_user {
            let (user, group) = (geteuid().as_raw(), getegid().as_raw());
            platform::enter_new(Namespace::User)?;
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
            self.has_user = true;
        }
        Ok(())
    }

    pub fn enter_network(&mut self) -> io::Result<()> {
        if !self.has_network {
            self.enter_user()?;
            platform::enter_new(Namespace::Network)?;
            platform::bring_loopback_up()?;
            self.has_network = true;
        }
        Ok(())
    }

    /// If a command's own server has one of the addresses, none is taken.
    fn listen_for(&mut self, proxy: &OwnedFd, addresses: &[SocketAddr]) -> Result<(), String> {
        let cannot = |address, error| format!("cannot listen on its own {address}: {error}");
        let mut listeners = Vec::new();
        for &address in addresses.iter().filter(|new| !self.listening.contains(new)) {
            let listener = TcpListener::bind(address).map_err(|error| cannot(address, error))?;
            listeners.push((address, listener));
        }
        for (address, listener) in listeners {
            descriptors::send(proxy, &[listener.as_fd()])
                .map_err(|error| cannot(address, error))?;
            self.listening.insert(address);
        }
        Ok(())
    }

    /// The file is changed in place, so that the views that show it see the new names too.
    fn write_host_names(&mut self, confine: &Confine) -> io::Result<()> {
        let Some(path) = &confine.view.hosts_file else {
            return Ok(());
        };
        let hosts = match &self.hosts_file {
            Some(hosts) => hosts,
            None => self.hosts_file.insert(HostsFile {
                file: File::create_new(path)?,
                path: path.into(),
            }),
        };
        hosts.file.write_all_at(confine.host_names.as_bytes(), 0)?;
        hosts.file.set_len(confine.host_names.len() as u64)
    }
}

/// Dropping it removes the file. A view that shows it keeps its content.
struct HostsFile {
    file: File,
    path: PathBuf,
}

impl Drop for HostsFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Waits for a byte from the proxy, and answers with an unconnected socket for IPv4 and one for IPv6,
/// as far as they can be had. False once the proxy has gone.
pub fn hand_out_sockets(proxy: &OwnedFd) -> bool {
    let open = |family| socket_with(family, SocketType::STREAM, SocketFlags::CLOEXEC, None).ok();
    if retry_on_intr(|| rustix::io::read(proxy, &mut [0])) != Ok(1) {
        return false;
    }
    let families = [AddressFamily::INET, AddressFamily::INET6];
    let sockets: Vec<_> = families.into_iter().map_while(open).collect();
    descriptors::send(proxy, &Vec::from_iter(sockets.iter().map(AsFd::as_fd))).is_ok()
}
