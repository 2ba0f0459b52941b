//! A confined command's only way out of its own loopback: an HTTP proxy, and plain TCP for the listed
//! ports of the host's loopback.
//!
//! The supervisor opens the listening sockets inside the command's network and sends them here. Names
//! are resolved and dialled from the host's.

mod address;
mod caller;
mod dial;
mod gate;
mod hosts;
mod http;

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use aioson_protocol::descriptors;
use tokio::io::Interest;
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio::sync::Semaphore;
use tokio::task::{LocalSet, spawn_local};

pub use self::caller::Caller;

use self::caller::Callers;
use self::dial::Dialer;
use self::gate::Gate;
use crate::error::Error;
use crate::spec::Asker;
use crate::workers;

/// Below the ports that Linux hands out, and no well-known server's.
const USUAL_PORT: u16 = 31280;
/// Each takes two of the host's descriptors. Further ones wait their turn.
const MOST_CONNECTIONS: usize = 256;
/// For when the host is out of descriptors.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);

pub struct Proxy {
    gate: Gate,
    dialer: Dialer,
    callers: Callers,
    port: u16,
    forwarded: Vec<SocketAddr>,
}

impl Proxy {
    /// `host_env` may name a proxy of the host's own.
    pub fn new(
        allow: &[String],
        asks: bool,
        host_env: &BTreeMap<String, String>,
    ) -> Result<Self, Error> {
        let gate = Gate::new(allow, asks)?;
        let forwarded = gate.loopback_ports();
        let mut port = USUAL_PORT;
        while forwarded.iter().any(|address| address.port() == port) {
            port += 1;
        }
        Ok(Self {
            gate,
            dialer: Dialer::new(host_env),
            callers: Callers::default(),
            port,
            forwarded,
        })
    }

    /// Where the supervisor is to listen.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        let own = SocketAddr::from((Ipv4Addr::UNSPECIFIED, self.port));
        [&[own], &self.forwarded[..]].concat()
    }

    /// For one job, which learns through it what it was denied.
    pub fn new_caller(&self) -> Arc<Caller> {
        self.callers.add(self.port, !self.gate.is_shut())
    }

    /// Serves, on a thread of its own, the listeners that are sent to the socket that this returns. All
    /// ends when that socket is closed.
    pub fn start(self: &Arc<Self>, asker: Arc<Asker>) -> Result<OwnedFd, Error> {
        let cannot = Error::cannot("start the proxy");
        let (ours, theirs) = std::os::unix::net::UnixStream::pair().map_err(&cannot)?;
        ours.set_nonblocking(true).map_err(&cannot)?;
        let proxy = Arc::clone(self);
        proxy.gate.ask_through(&asker);
        workers::start(move |runtime| {
            // Dropping the set closes every connection.
            let _ = LocalSet::new().block_on(runtime, proxy.take_listeners(ours));
            drop(asker);
        })?;
        Ok(theirs.into())
    }

    async fn take_listeners(
        self: Arc<Self>,
        socket: std::os::unix::net::UnixStream,
    ) -> io::Result<()> {
        let socket = UnixStream::from_std(socket)?;
        let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        loop {
            let received = socket.async_io(Interest::READABLE, || descriptors::receive(&socket));
            for listener in received.await? {
                let listener = std::net::TcpListener::from(listener);
                listener.set_nonblocking(true)?;
                let listener = TcpListener::from_std(listener)?;
                spawn_local(Arc::clone(&self).accept(listener, Arc::clone(&room)));
            }
        }
    }

    async fn accept(self: Arc<Self>, listener: TcpListener, room: Arc<Semaphore>) {
        loop {
            let Ok((client, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            };
            let place = Arc::clone(&room).acquire_owned().await;
            let proxy = Arc::clone(&self);
            spawn_local(async move {
                // The command sees a failure as a closed connection.
                let _ = proxy.serve(client).await;
                drop(place);
            });
        }
    }

    async fn serve(&self, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let called = client.local_addr()?;
        if called.port() == self.port {
            let caller = self.callers.find(called.ip());
            return http::serve(&self.gate, &self.dialer, caller.as_deref(), client).await;
        }
        let mut server = dial::connect(&[called]).await?;
        dial::relay(&mut client, &mut server).await
    }
}
