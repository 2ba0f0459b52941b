//! Opens the connection that a command asked for: directly, or to the host's own proxy.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use hyper::Uri;
use hyper::header::HeaderValue;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional_with_sizes};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::gate::Gate;
use super::hosts::Host;
use crate::workers;

/// For each address of a name.
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
const RELAY_BUFFER: usize = 32 * 1024;

pub struct Dialer {
    /// The host's `HTTPS_PROXY` and `NO_PROXY`.
    upstream: String,
    exempt: String,
}

pub struct Connection {
    pub stream: TcpStream,
    /// Set if the stream leads to the host's own proxy.
    pub upstream: Option<Upstream>,
}

pub struct Upstream {
    pub credentials: Option<HeaderValue>,
}

pub enum Failure {
    /// With words that follow the host's name.
    Denied(&'static str),
    /// An allowed name has only addresses such as this one, which would have to be listed too.
    Private(IpAddr),
    Unreachable(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Unreachable(error)
    }
}

impl Dialer {
    pub fn new(host_env: &BTreeMap<String, String>) -> Self {
        let first_set = |names: [&str; 2]| {
            let mut values = names.into_iter().filter_map(|name| host_env.get(name));
            values
                .find(|value| !value.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        Self {
            upstream: first_set(["HTTPS_PROXY", "https_proxy"]),
            exempt: first_set(["NO_PROXY", "no_proxy"]),
        }
    }

    pub async fn dial(&self, gate: &Gate, host: &Host, port: u16) -> Result<Connection, Failure> {
        if !gate.admits(host, port).await {
            return Err(Failure::Denied("is not an allowed host"));
        }
        if let Some(upstream) = self.upstream_for(host, port) {
            return Ok(connect_upstream(&upstream).await?);
        }
        let addresses = match host {
            Host::Address(address) => vec![(*address, port).into()],
            Host::Name(name) => {
                // What was checked is what is dialled: a second look-up could answer differently.
                let found = resolve(name, port).await?.into_iter();
                let (admitted, private): (Vec<_>, Vec<_>) =
                    found.partition(|&address| gate.admits_resolved(address));
                if let ([], [address, ..]) = (&admitted[..], &private[..]) {
                    return Err(Failure::Private(address.ip()));
                }
                admitted
            }
        };
        Ok(Connection {
            stream: connect(&addresses).await?,
            upstream: None,
        })
    }

    fn upstream_for(&self, host: &Host, port: u16) -> Option<Intercept> {
        let url: Uri = format!("https://{}/", host.authority(port)).parse().ok()?;
        let exempt = self.exempt.split([',', ' ']);
        let exempt = Vec::from_iter(exempt.filter_map(|entry| exempt_host(entry, port)));
        let matcher = Matcher::builder().all(&self.upstream).no(exempt.join(","));
        let upstream = matcher.build().intercept(&url);
        upstream.filter(|_| !host.is_this_machine())
    }
}

/// The matcher knows neither `*.corp.test` nor `corp.test:443`. `None` for an entry about another port.
fn exempt_host(entry: &str, port: u16) -> Option<&str> {
    let host = match entry.rsplit_once(':') {
        // In a bare IPv6 address, what follows the last colon is no port.
        Some((host, own_port)) if !host.contains(':') || host.ends_with(']') => {
            (own_port.parse() == Ok(port)).then_some(host)?
        }
        _ => entry,
    };
    let host = host.strip_prefix("*.").unwrap_or(host);
    Some(host.trim_matches(['[', ']'])).filter(|host| !host.is_empty())
}

async fn connect_upstream(upstream: &Intercept) -> io::Result<Connection> {
    let url = upstream.uri();
    let (Some("http"), Some(host)) = (url.scheme_str(), url.host()) else {
        return Err(io::Error::other(
            "the host's HTTPS_PROXY must be an http:// address",
        ));
    };
    let addresses = resolve(host.trim_matches(['[', ']']), url.port_u16().unwrap_or(80)).await?;
    let credentials = upstream.basic_auth().cloned();
    Ok(Connection {
        stream: connect(&addresses).await?,
        upstream: Some(Upstream { credentials }),
    })
}

async fn resolve(name: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
    let target = (name.to_owned(), port);
    let found = workers::elsewhere(move || target.to_socket_addrs()).await;
    Ok(found.map_err(io::Error::other)??.collect())
}

/// To the first of `addresses` that answers.
async fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let mut failure = io::ErrorKind::AddrNotAvailable.into();
    for address in addresses {
        match timeout(CONNECT_PATIENCE, TcpStream::connect(address)).await {
            Ok(Ok(stream)) => return stream.set_nodelay(true).map(|()| stream),
            Ok(Err(error)) => failure = error,
            Err(elapsed) => failure = elapsed.into(),
        }
    }
    Err(failure)
}

/// Copies both ways until both have ended.
pub async fn relay(
    client: &mut (impl AsyncRead + AsyncWrite + Unpin),
    server: &mut (impl AsyncRead + AsyncWrite + Unpin),
) -> io::Result<()> {
    copy_bidirectional_with_sizes(client, server, RELAY_BUFFER, RELAY_BUFFER).await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hosts_proxy_is_skipped_for_loopback_and_what_no_proxy_exempts() {
        let variables = [
            ("https_proxy", "proxy.test:3128"),
            (
                "NO_PROXY",
                ".inner.test, 10.0.0.0/8,*.corp.test,b.test:443,a.test:80,fd00::5,[fd00::6]:443",
            ),
        ];
        let dialer = Dialer::new(
            &variables
                .map(|(name, value)| (name.into(), value.into()))
                .into(),
        );
        let is_proxied = |host| {
            dialer
                .upstream_for(&Host::parse(host).unwrap(), 443)
                .is_some()
        };
        assert!(
            ["a.test", "notinner.test", "203.0.113.7", "[2001:db8::1]"]
                .into_iter()
                .all(is_proxied)
        );
        assert!(
            ![
                "a.inner.test",
                "10.1.2.3",
                "a.corp.test",
                "b.test",
                "[fd00::5]",
                "[fd00::6]",
                "localhost",
                "127.0.0.2",
                "[::1]"
            ]
            .into_iter()
            .any(is_proxied)
        );
    }
}
