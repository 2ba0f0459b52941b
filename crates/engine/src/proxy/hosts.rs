//! Hosts, each in one spelling, and the entries of `allow`.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const LONGEST_NAME: usize = 253;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// In lower case, with no final dot.
    Name(String),
    Address(IpAddr),
}

impl Host {
    /// As in a URL, where an IPv6 address is in brackets.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(inner) = text.strip_prefix('[') {
            let address: Ipv6Addr = inner.strip_suffix(']')?.parse().ok()?;
            return Some(Self::Address(address.to_canonical()));
        }
        if let Ok(address) = text.parse() {
            return Some(Self::Address(IpAddr::V4(address)));
        }
        let name = text.strip_suffix('.').unwrap_or(text).to_ascii_lowercase();
        is_name(&name).then_some(Self::Name(name))
    }

    pub fn is_localhost(&self) -> bool {
        matches!(self, Self::Name(name) if name == "localhost")
    }

    pub fn is_this_machine(&self) -> bool {
        match self {
            Self::Name(name) => name.rsplit('.').next() == Some("localhost"),
            Self::Address(address) => address.is_loopback() || address.is_unspecified(),
        }
    }

    /// With its port, as in a URL.
    pub fn authority(&self, port: u16) -> String {
        match self {
            Self::Address(IpAddr::V6(address)) => format!("[{address}]:{port}"),
            _ => format!("{self}:{port}"),
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(out),
            Self::Address(address) => address.fmt(out),
        }
    }
}

/// The last label must not start with a digit: libc reads `127.1` and `0x7f000001` as addresses.
fn is_name(name: &str) -> bool {
    let is_label = |label: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        !label.is_empty() && label.bytes().all(is_allowed)
    };
    let last = name.rsplit('.').next().unwrap_or(name);
    name.len() <= LONGEST_NAME
        && name.split('.').all(is_label)
        && !last.starts_with(|first: char| first.is_ascii_digit())
}

/// `example.com`, `*.example.com`, `10.0.0.5` or `[::1]`, perhaps with a port.
pub struct Entry {
    pub host: Host,
    /// It stands for the names below its host, and not for that host.
    pub is_wildcard: bool,
    pub port: Option<u16>,
}

impl Entry {
    pub fn parse(text: &str) -> Option<Self> {
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (text, None),
        };
        let below = host.strip_prefix("*.");
        Some(Self {
            host: Host::parse(below.unwrap_or(host))?,
            is_wildcard: below.is_some(),
            port,
        })
    }

    pub fn covers(&self, host: &Host, port: u16) -> bool {
        let covers_host = match (&self.host, host) {
            // With its port, `localhost` stands for both of its addresses.
            (own, Host::Address(address)) if own.is_localhost() && !self.is_wildcard => {
                let is_localhost =
                    *address == Ipv4Addr::LOCALHOST || *address == Ipv6Addr::LOCALHOST;
                is_localhost && self.port.is_some()
            }
            (Host::Name(domain), Host::Name(name)) if self.is_wildcard => name
                .strip_suffix(domain)
                .is_some_and(|start| start.ends_with('.')),
            (own, host) => own == host && !self.is_wildcard,
        };
        covers_host && self.port.is_none_or(|own| own == port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_covers_its_host_and_no_lookalike() {
        for (entry, host, port, expected) in [
            ("a.test", "a.test", 443, true),
            ("A.test", "a.TEST.", 80, true),
            ("a.test", "b.a.test", 443, false),
            ("a.test", "a.test.invalid", 443, false),
            ("*.a.test", "b.a.test", 443, true),
            ("*.a.test", "c.b.a.test", 443, true),
            ("*.a.test", "a.test", 443, false),
            ("*.a.test", "nota.test", 443, false),
            ("a.test:443", "a.test", 443, true),
            ("a.test:443", "a.test", 22, false),
            ("*.a.test:443", "b.a.test", 22, false),
            ("127.0.0.1:5432", "[::ffff:127.0.0.1]", 5432, true),
            ("127.0.0.1:5432", "127.0.0.2", 5432, false),
            ("[::1]", "[0:0:0:0:0:0:0:1]", 80, true),
            ("[::1]:80", "[::1]", 81, false),
            ("localhost:80", "[::1]", 80, true),
            ("localhost:80", "127.0.0.2", 80, false),
            ("localhost", "127.0.0.1", 80, false),
        ] {
            let covers = Entry::parse(entry)
                .unwrap()
                .covers(&Host::parse(host).unwrap(), port);
            assert_eq!(covers, expected, "{entry} for {host}:{port}");
        }
    }

    #[test]
    fn what_a_resolver_could_read_otherwise_is_no_host() {
        for text in [
            "",
            ".",
            "127.1",
            "2130706433",
            "0x7f000001",
            "0177.0.0.1",
            "127.0.0.1.",
            "a..test",
            "a.test\0.b.test",
            "a.test/.b.test",
            "a%2e.test",
            "[fe80::1%lo]",
            "::1",
            "*.test",
        ] {
            assert_eq!(Host::parse(text), None, "{text:?}");
        }
    }
}
