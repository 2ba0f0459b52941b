//! All that crosses the border of a confined command's own loopback: an HTTP proxy and forwarded ports
//! lead out, and published ports lead in.
//!
//! The supervisor opens the sockets inside the command's network and sends them here. Names are resolved
//! and dialled from the host's.

mod address;
mod caller;
mod connections;
mod dial;
mod gate;
mod hosts;
mod http;
mod published;
mod routes;

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::OwnedFd;
use std::rc::Rc;
use std::sync::Arc;

use aioson_protocol::descriptors;
use rustix::net::{Shutdown, getsockname, shutdown};
use tokio::io::Interest;
use tokio::net::{TcpStream, UnixStream};
use tokio::sync::{mpsc, watch};
use tokio::task::LocalSet;

pub use self::caller::Caller;
pub use self::hosts::Entry;
pub use self::routes::Routes;

use self::caller::Callers;
use self::connections::Connections;
use self::dial::Dialer;
use self::gate::Gate;
use self::published::Inside;
use crate::error::Error;
use crate::spec::Asker;
use crate::workers;

pub struct Proxy {
    gate: Gate,
    /// Whether the caller has an `ask`.
    asks: bool,
    dialer: Dialer,
    callers: Callers,
    /// On the host's loopback. The list only grows.
    published: watch::Sender<Vec<TcpListener>>,
}

/// Routes whose ports have been taken on the host, and are given back if this is dropped.
pub struct ReservedRoutes(Arc<Routes>, Vec<TcpListener>);

impl Proxy {
    /// It leads nowhere until it is given routes. `host_env` may name a proxy of the host's own.
    pub fn new(asks: bool, host_env: &BTreeMap<String, String>) -> Arc<Self> {
        Arc::new(Self {
            gate: Gate::default(),
            asks,
            dialer: Dialer::new(host_env),
            callers: Callers::default(),
            published: watch::Sender::default(),
        })
    }

    pub fn reserve(&self, routes: &Arc<Routes>) -> Result<ReservedRoutes, Error> {
        let current = self.gate.routes();
        let ports = routes.published.iter().copied();
        let new_ports = ports.filter(|port| !current.published.contains(port));
        let listeners: Result<_, _> = new_ports.map(published::listen).collect();
        let listeners = listeners.map_err(Error::NotStarted)?;
        Ok(ReservedRoutes(Arc::clone(routes), listeners))
    }

    pub fn use_routes(&self, ReservedRoutes(routes, listeners): ReservedRoutes) {
        self.gate.set_routes(routes);
        self.published.send_modify(|all| all.extend(listeners));
    }

    /// The ports are free when this returns, though the proxy's thread may still hold their sockets.
    pub fn stop_publishing(&self) {
        for listener in &*self.published.borrow() {
            let _ = shutdown(listener, Shutdown::Both);
        }
    }

    /// For one job, which learns through it what it was denied.
    pub fn new_caller(&self) -> Arc<Caller> {
        let routes = self.gate.routes();
        let leads_anywhere = self.asks || !routes.lists_nothing();
        self.callers.add(routes.proxy_port, leads_anywhere)
    }

    /// Serves, on a thread of its own, the listeners that are sent to the socket that this returns. All
    /// ends when that socket is closed.
    pub fn start(self: &Arc<Self>, asker: Arc<Asker>) -> Result<OwnedFd, Error> {
        let cannot = Error::cannot("start the proxy");
        let (ours, theirs) = std::os::unix::net::UnixStream::pair().map_err(&cannot)?;
        ours.set_nonblocking(true).map_err(&cannot)?;
        let proxy = Arc::clone(self);
        if self.asks {
            self.gate.ask_through(&asker);
        }
        workers::start(move |runtime| {
            // Dropping the set closes every connection.
            let _ = LocalSet::new().block_on(runtime, proxy.run(ours));
            drop(asker);
        })?;
        Ok(theirs.into())
    }

    async fn run(self: Arc<Self>, supervisor: std::os::unix::net::UnixStream) -> io::Result<()> {
        let supervisor = Rc::new(UnixStream::from_std(supervisor)?);
        let (answers, sockets) = mpsc::unbounded_channel();
        let inside = Rc::new(Inside {
            supervisor: Rc::clone(&supervisor),
            sockets: sockets.into(),
        });
        tokio::select! {
            ended = self.lead_out(&supervisor, answers) => ended,
            ended = self.lead_in(inside) => ended,
        }
    }

    /// Takes what the supervisor sends: a listener, or the sockets for a connection to a published port.
    async fn lead_out(
        self: &Arc<Self>,
        supervisor: &UnixStream,
        answers: mpsc::UnboundedSender<Vec<OwnedFd>>,
    ) -> io::Result<()> {
        let connections = Connections::new();
        loop {
            let receive = || descriptors::receive(supervisor);
            let mut sockets = supervisor.async_io(Interest::READABLE, receive).await?;
            if let Some(listener) = sockets.pop_if(|last| has_port(last)) {
                let proxy = Arc::clone(self);
                let serve = move |client| Arc::clone(&proxy).serve(client);
                connections.accept_from(listener.into(), serve)?;
            } else {
                let _ = answers.send(sockets);
            }
        }
    }

    async fn lead_in(&self, inside: Rc<Inside>) -> io::Result<()> {
        let connections = Connections::new();
        let mut published = self.published.subscribe();
        let mut served = 0;
        loop {
            for listener in published.borrow_and_update().iter().skip(served) {
                let inside = Rc::clone(&inside);
                let serve = move |client| Rc::clone(&inside).serve(client);
                connections.accept_from(listener.try_clone()?, serve)?;
                served += 1;
            }
            published.changed().await.map_err(io::Error::other)?;
        }
    }

    async fn serve(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        let (called, routes) = (client.local_addr()?, self.gate.routes());
        let port = called.port();
        let Some(host) = routes.forwarded_from(called) else {
            let caller = self.callers.find(called.ip());
            return http::serve(&self.gate, &self.dialer, caller.as_deref(), client).await;
        };
        let connection = match self.dialer.dial(&self.gate, host, port).await {
            Ok(connection) => connection,
            Err(failure) => {
                // Plain TCP does not tell which job called.
                for caller in self.callers.running() {
                    caller.note(&failure, &host.to_string(), port);
                }
                return Err(io::ErrorKind::ConnectionRefused.into());
            }
        };
        let mut server = http::open_tunnel(connection, &host.authority(port)).await?;
        dial::relay(&mut client, &mut server).await
    }
}

/// A listener has one, and a socket that is still to be connected has none.
fn has_port(socket: &OwnedFd) -> bool {
    let address = getsockname(socket).and_then(SocketAddr::try_from);
    address.is_ok_and(|address| address.port() != 0)
}
