//! Accepts connections, bounds their number, and passes on how each ended.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rustix::net::sockopt::set_socket_linger;
use tokio::io::Interest;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::task::spawn_local;

/// Each takes three of the host's descriptors. Further ones wait their turn.
const MOST_OPEN: usize = 256;
/// A client that has closed its side has usually gone, but may be waiting for its reply, and TCP does not
/// tell which. So it frees its place, and is dropped only when so many later ones have done the same.
const MOST_HALF_CLOSED: usize = 256;
/// For when the host is out of descriptors.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);

pub struct Connections {
    places: Arc<Semaphore>,
    /// The oldest is first. Dropping one ends its connection.
    half_closed: RefCell<VecDeque<oneshot::Sender<()>>>,
}

impl Connections {
    pub fn new() -> Rc<Self> {
        Rc::new(Self {
            places: Arc::new(Semaphore::new(MOST_OPEN)),
            half_closed: RefCell::default(),
        })
    }

    /// Has `serve` take each connection to `listener`, for as long as this thread's tasks run.
    pub fn accept_from<F: Future<Output = io::Result<()>> + 'static>(
        self: &Rc<Self>,
        listener: std::net::TcpListener,
        serve: impl Fn(TcpStream) -> F + 'static,
    ) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        let connections = Rc::clone(self);
        spawn_local(async move {
            loop {
                let Ok((client, copy)) = accept(&listener).await else {
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                    continue;
                };
                let place = Arc::clone(&connections.places).acquire_owned().await.ok();
                spawn_local(Rc::clone(&connections).see_through(serve(client), copy, place));
            }
        });
        Ok(())
    }

    async fn see_through(
        self: Rc<Self>,
        serving: impl Future<Output = io::Result<()>>,
        client: TcpStream,
        place: Option<OwnedSemaphorePermit>,
    ) {
        let abandoned = async {
            wait_for_close(&client).await;
            drop(place);
            let _ = self.join_half_closed().await;
        };
        let is_complete = tokio::select! {
            served = serving => served.is_ok(),
            () = abandoned => false,
        };
        if !is_complete {
            // Closing then sends a reset. With an ordinary end, a download that was cut would look whole.
            let _ = set_socket_linger(&client, Some(Duration::ZERO));
        }
    }

    fn join_half_closed(&self) -> oneshot::Receiver<()> {
        let (sender, dropped) = oneshot::channel();
        let mut half_closed = self.half_closed.borrow_mut();
        half_closed.retain(|connection| !connection.is_closed());
        if half_closed.len() == MOST_HALF_CLOSED {
            half_closed.pop_front();
        }
        half_closed.push_back(sender);
        dropped
    }
}

/// With a second descriptor for the connection, which outlasts whatever is done with the first.
async fn accept(listener: &TcpListener) -> io::Result<(TcpStream, TcpStream)> {
    let (client, _) = listener.accept().await?;
    client.set_nodelay(true)?;
    let copy = client.as_fd().try_clone_to_owned()?;
    Ok((client, TcpStream::from_std(copy.into())?))
}

async fn wait_for_close(client: &TcpStream) {
    while let Ok(news) = client.ready(Interest::READABLE).await
        && !news.is_read_closed()
    {
        // The data is not ours to read. This has us woken only by the next news.
        let _ = client.try_io::<()>(Interest::READABLE, || Err(io::ErrorKind::WouldBlock.into()));
    }
}
