//! Serves ports of the command's loopback on the host's. We listen outside, and connect inside with
//! sockets that the supervisor makes there.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};
use std::os::fd::OwnedFd;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::net::{TcpSocket, TcpStream, UnixStream};
use tokio::sync::{Mutex, mpsc};

use super::dial;

/// A server that listens on `localhost` may have either. The supervisor sends sockets in this order.
const LOCALHOST: [IpAddr; 2] = [
    IpAddr::V4(Ipv4Addr::LOCALHOST),
    IpAddr::V6(Ipv6Addr::LOCALHOST),
];

/// A process that is starting holds a copy of each of the host's sockets until its program is loaded. So
/// a port that the host has just closed can stay taken for a moment, and is tried again for this long.
const FREEING_TIME: Duration = Duration::from_millis(500);
const TRY_INTERVAL: Duration = Duration::from_millis(5);

/// Only on 127.0.0.1, so that no other machine can connect.
pub fn listen(port: u16) -> Result<TcpListener, String> {
    let began = Instant::now();
    let reason = loop {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Ok(listener) => return Ok(listener),
            Err(error) if error.kind() != ErrorKind::AddrInUse => break error.to_string(),
            Err(_) if began.elapsed() < FREEING_TIME => std::thread::sleep(TRY_INTERVAL),
            Err(_) => break "it is already in use on the host's 127.0.0.1".to_owned(),
        }
    };
    Err(format!("cannot publish port {port}: {reason}"))
}

pub struct Inside {
    pub supervisor: Rc<UnixStream>,
    /// The supervisor's answers. They are all alike, so it does not matter who gets which.
    pub sockets: Mutex<mpsc::UnboundedReceiver<Vec<OwnedFd>>>,
}

impl Inside {
    pub async fn serve(self: Rc<Self>, mut client: TcpStream) -> io::Result<()> {
        let mut server = self.connect(client.local_addr()?.port()).await?;
        server.set_nodelay(true)?;
        dial::relay(&mut client, &mut server).await
    }

    async fn connect(&self, port: u16) -> io::Result<TcpStream> {
        for (socket, address) in self.ask_for_sockets().await?.into_iter().zip(LOCALHOST) {
            let socket = std::net::TcpStream::from(socket);
            socket.set_nonblocking(true)?;
            let connecting = TcpSocket::from_std_stream(socket).connect((address, port).into());
            if let Ok(server) = connecting.await {
                return Ok(server);
            }
        }
        Err(ErrorKind::ConnectionRefused.into())
    }

    async fn ask_for_sockets(&self) -> io::Result<Vec<OwnedFd>> {
        let mut answers = self.sockets.lock().await;
        self.supervisor.writable().await?;
        self.supervisor.try_write(&[0])?;
        Ok(answers.recv().await.unwrap_or_default())
    }
}
