//! What a confinement's network leads to, and where on its loopback each thing is found.

use std::fmt::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use super::hosts::{Entry, Host};

/// Below the ports that Linux hands out, and no well-known server's.
const USUAL_PROXY_PORT: u16 = 31280;
/// The listed names get the addresses that follow this one.
const BEFORE_FIRST_NAME: Ipv4Addr = Ipv4Addr::new(127, 254, 0, 0);
/// Each takes listening sockets. Further names are reached only through the HTTP proxy.
const MOST_NAMES: usize = 64;
/// Those that are forwarded for a name that is listed with no port.
const WEB_PORTS: [u16; 2] = [80, 443];

/// Routes that are made from longer lists keep the addresses of these.
#[derive(Default)]
pub struct Routes {
    entries: Vec<Entry>,
    names: Vec<Host>,
    forwards: Vec<Forward>,
    pub proxy_port: u16,
    pub published: Vec<u16>,
}

/// Plain TCP from an address of the command's loopback to the same port of a host. This serves programs
/// that use no proxy: a database's client, or Node 20's `fetch`.
struct Forward {
    from: SocketAddr,
    to: Host,
}

impl Routes {
    /// `proxy_port` is that of a proxy whose address commands have already been given.
    pub fn new(allow: &[String], publish: &[u16], proxy_port: Option<u16>) -> Result<Self, String> {
        let mut routes = Self {
            published: publish.to_vec(),
            ..Self::default()
        };
        for (index, text) in allow.iter().enumerate() {
            let entry = Entry::parse(text)
                .ok_or_else(|| format!("confine.network.allow[{index}] is not a host"))?;
            routes.add(entry);
        }
        let is_used = |port| {
            let mut forwards = routes.forwards.iter();
            publish.contains(&port) || forwards.any(|forward| forward.from.port() == port)
        };
        let free_port = (USUAL_PROXY_PORT..=u16::MAX).find(|&port| !is_used(port));
        let port = proxy_port.or(free_port).unwrap_or(USUAL_PROXY_PORT);
        if is_used(port) {
            return Err(format!("port {port} is that of the sandbox's own proxy"));
        }
        routes.proxy_port = port;
        match publish.iter().find(|&&port| routes.forwards_loopback(port)) {
            Some(port) => Err(format!(
                "port {port} cannot both be published and lead to the host's loopback"
            )),
            None => Ok(routes),
        }
    }

    fn add(&mut self, entry: Entry) {
        let own_port = entry.port.as_slice();
        let place = match &entry.host {
            _ if entry.is_wildcard => None,
            Host::Address(address) => address.is_loopback().then_some((*address, own_port)),
            host if host.is_localhost() => Some((Ipv4Addr::LOCALHOST.into(), own_port)),
            name => {
                let ports = entry.port.map_or(&WEB_PORTS[..], |_| own_port);
                self.give_address(name).map(|address| (address, ports))
            }
        };
        if let Some((address, ports)) = place {
            for from in ports.iter().map(|&port| SocketAddr::new(address, port)) {
                if self.forwarded_from(from).is_none() {
                    let to = entry.host.clone();
                    self.forwards.push(Forward { from, to });
                }
            }
        }
        self.entries.push(entry);
    }

    fn give_address(&mut self, name: &Host) -> Option<IpAddr> {
        if !self.names.contains(name) && self.names.len() < MOST_NAMES {
            self.names.push(name.clone());
        }
        let mut named = self.named_addresses();
        named.find_map(|(address, known)| (known == name).then_some(address))
    }

    /// The listed names, each with its address on the command's loopback.
    pub fn named_addresses(&self) -> impl Iterator<Item = (IpAddr, &Host)> {
        let addresses = (BEFORE_FIRST_NAME.to_bits() + 1..).map(Ipv4Addr::from_bits);
        addresses.map(IpAddr::from).zip(&self.names)
    }

    /// The same, as lines for `/etc/hosts`.
    pub fn host_names(&self) -> String {
        let mut lines = String::new();
        for (address, name) in self.named_addresses() {
            let _ = writeln!(lines, "{address} {name}");
        }
        lines
    }

    /// Where the supervisor is to listen.
    pub fn listeners(&self) -> Vec<SocketAddr> {
        let proxy = SocketAddr::from((Ipv4Addr::UNSPECIFIED, self.proxy_port));
        let forwarded = self.forwards.iter().map(|forward| forward.from);
        [proxy].into_iter().chain(forwarded).collect()
    }

    pub(super) fn forwarded_from(&self, called: SocketAddr) -> Option<&Host> {
        let forward = self.forwards.iter().find(|forward| forward.from == called);
        forward.map(|forward| &forward.to)
    }

    /// Whether this port of the command's `localhost` leads to the host's.
    pub fn forwards_loopback(&self, port: u16) -> bool {
        let mut forwards = self.forwards.iter();
        forwards.any(|forward| forward.from.port() == port && forward.to.is_this_machine())
    }

    pub(super) fn lists_nothing(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn lists(&self, host: &Host, port: u16) -> bool {
        self.entries.iter().any(|entry| entry.covers(host, port))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_ports_of_loopback_get_listeners_and_wildcards_do_not() {
        let allow =
            "*.a.test b.test localhost:5432 127.0.0.1:5432 c.test:31280 localhost 10.0.0.5:80";
        let allow = Vec::from_iter(allow.split(' ').map(String::from));
        let routes = Routes::new(&allow, &[], None).unwrap();
        let listeners = Vec::from_iter(routes.listeners().iter().map(SocketAddr::to_string));
        assert_eq!(
            listeners.join(" "),
            "0.0.0.0:31281 127.254.0.1:80 127.254.0.1:443 127.0.0.1:5432 127.254.0.2:31280"
        );
        assert_eq!(
            routes.host_names(),
            "127.254.0.1 b.test\n127.254.0.2 c.test\n"
        );
    }
}
