//! Speaks HTTP to the command: `CONNECT` for tunnels, and plain requests. Each request is checked and
//! dialled by itself, because a client sends those for different hosts over one connection.

use std::cell::Cell;
use std::convert::Infallible;
use std::io;

use http_body_util::{Either, Empty, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::ext::ReasonPhrase;
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::service::service_fn;
use hyper::upgrade::{self, OnUpgrade};
use hyper::{Method, Request, Response, StatusCode, Uri, client, server};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::task::spawn_local;

use super::caller::Caller;
use super::dial::{self, Connection, Dialer, Failure, Upstream};
use super::gate::Gate;
use super::hosts::Host;

/// They are about one connection, and are not passed on to the next.
const HOP_BY_HOP: [&str; 6] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "upgrade",
];

/// A server's reply, or our own.
type Reply = Response<Either<Incoming, Full<Bytes>>>;

pub trait Stream: AsyncRead + AsyncWrite + Unpin {}
impl<T: AsyncRead + AsyncWrite + Unpin> Stream for T {}

/// One connection from the command.
struct Exchange<'a> {
    gate: &'a Gate,
    dialer: &'a Dialer,
    caller: Option<&'a Caller>,
    /// The two ends to join, once a `CONNECT` has been granted.
    tunnel: Cell<Option<(OnUpgrade, Box<dyn Stream>)>>,
}

pub async fn serve(
    gate: &Gate,
    dialer: &Dialer,
    caller: Option<&Caller>,
    client: TcpStream,
) -> io::Result<()> {
    let exchange = Exchange {
        gate,
        dialer,
        caller,
        tunnel: Cell::new(None),
    };
    let answer = |request| async { Ok::<_, Infallible>(exchange.answer(request).await) };
    server::conn::http1::Builder::new()
        .half_close(true)
        .preserve_header_case(true)
        .serve_connection(TokioIo::new(client), service_fn(answer))
        .with_upgrades()
        .await
        .map_err(io::Error::other)?;
    let Some((client, mut server)) = exchange.tunnel.take() else {
        return Ok(());
    };
    let mut client = TokioIo::new(client.await.map_err(io::Error::other)?);
    dial::relay(&mut client, &mut server).await
}

impl Exchange<'_> {
    async fn answer(&self, request: Request<Incoming>) -> Reply {
        let Some((spelt, port)) = target(&request) else {
            return own_reply(
                StatusCode::BAD_REQUEST,
                "This proxy takes CONNECT and http:// addresses",
            );
        };
        let failure = match self.pass_on(request, &spelt, port).await {
            Ok(reply) => return reply,
            Err(failure) => failure,
        };
        if let Some(caller) = self.caller {
            caller.note(&failure, spelt.trim_matches(['[', ']']), port);
        }
        let reason = match failure {
            Failure::Denied(reason) => reason,
            Failure::Private(_) => "has a private address that is not allowed",
            Failure::Unreachable(error) => {
                let words = format!("Cannot reach {spelt}:{port}: {error}");
                return own_reply(StatusCode::BAD_GATEWAY, &words);
            }
        };
        let words = format!("Blocked by the sandbox: {spelt}:{port} {reason}");
        own_reply(StatusCode::FORBIDDEN, &words)
    }

    async fn pass_on(
        &self,
        request: Request<Incoming>,
        spelt: &str,
        port: u16,
    ) -> Result<Reply, Failure> {
        let host = Host::parse(spelt).ok_or(Failure::Denied("is not a plain name or address"))?;
        let connection = self.dialer.dial(self.gate, &host, port).await?;
        if request.method() != Method::CONNECT {
            return Ok(forward(request, connection).await?);
        }
        let server = open_tunnel(connection, &host.authority(port)).await?;
        self.tunnel.set(Some((upgrade::on(request), server)));
        Ok(Response::new(Either::Right(Full::default())))
    }
}

/// The host as the request spells it, and the port.
fn target(request: &Request<Incoming>) -> Option<(String, u16)> {
    let url = request.uri();
    let port = match (request.method(), url.scheme_str()) {
        (&Method::CONNECT, _) => url.port_u16()?,
        (_, Some("http")) => url.port_u16().unwrap_or(80),
        _ => return None,
    };
    Some((url.host()?.to_owned(), port))
}

async fn forward(mut request: Request<Incoming>, connection: Connection) -> io::Result<Reply> {
    let url = request.uri();
    let port = url
        .port_u16()
        .map(|port| format!(":{port}"))
        .unwrap_or_default();
    let authority = format!("{}{port}", url.host().unwrap_or_default());
    let path = url.path_and_query().map_or("/", |path| path.as_str());
    // The next hop is told only what was checked, whatever the command put in `Host` or before an `@`.
    let url = match connection.upstream {
        Some(_) => format!("http://{authority}{path}"),
        None => path.to_owned(),
    };
    strip_hop_by_hop(request.headers_mut());
    address_to(&mut request, &url, &authority, connection.upstream)?;
    let mut reply = send(connection.stream, request).await?;
    strip_hop_by_hop(reply.headers_mut());
    Ok(reply.map(Either::Left))
}

/// A stream to the server itself, though the connection may lead to the host's own proxy.
pub async fn open_tunnel(connection: Connection, authority: &str) -> io::Result<Box<dyn Stream>> {
    let Connection { stream, upstream } = connection;
    let Some(upstream) = upstream else {
        return Ok(Box::new(stream));
    };
    let mut request = Request::new(Empty::<Bytes>::new());
    *request.method_mut() = Method::CONNECT;
    address_to(&mut request, authority, authority, Some(upstream))?;
    let reply = send(stream, request).await?;
    if !reply.status().is_success() {
        return Err(io::Error::other(format!(
            "the host's own proxy answered {}",
            reply.status()
        )));
    }
    let upgraded = upgrade::on(reply).await.map_err(io::Error::other)?;
    Ok(Box::new(TokioIo::new(upgraded)))
}

fn address_to<B>(
    request: &mut Request<B>,
    url: &str,
    authority: &str,
    upstream: Option<Upstream>,
) -> io::Result<()> {
    *request.uri_mut() = url.parse::<Uri>().map_err(io::Error::other)?;
    let host = HeaderValue::from_str(authority).map_err(io::Error::other)?;
    request.headers_mut().insert(header::HOST, host);
    if let Some(credentials) = upstream.and_then(|upstream| upstream.credentials) {
        request
            .headers_mut()
            .insert(header::PROXY_AUTHORIZATION, credentials);
    }
    Ok(())
}

async fn send<B>(stream: TcpStream, request: Request<B>) -> io::Result<Response<Incoming>>
where
    B: Body<Data = Bytes, Error: std::error::Error + Send + Sync> + Send + 'static,
{
    let (mut sender, connection) = client::conn::http1::Builder::new()
        .preserve_header_case(true)
        .title_case_headers(true)
        .handshake(TokioIo::new(stream))
        .await
        .map_err(io::Error::other)?;
    spawn_local(connection.with_upgrades());
    sender.send_request(request).await.map_err(io::Error::other)
}

/// `Connection` may name further headers that are for one hop (RFC 9110, 7.6.1).
fn strip_hop_by_hop(headers: &mut HeaderMap) {
    let lists = Vec::from_iter(headers.get_all(header::CONNECTION).iter().cloned());
    let lists = lists.iter().filter_map(|list| list.to_str().ok());
    for name in lists.flat_map(|list| list.split(',')).chain(HOP_BY_HOP) {
        headers.remove(name.trim());
    }
}

/// The words are in the status line too, which is all that most clients show of a refused tunnel.
fn own_reply(status: StatusCode, words: &str) -> Reply {
    let mut reply = Response::new(Either::Right(Full::from(format!("{words}\n"))));
    *reply.status_mut() = status;
    if let Ok(phrase) = ReasonPhrase::try_from(words.as_bytes()) {
        reply.extensions_mut().insert(phrase);
    }
    reply
}
