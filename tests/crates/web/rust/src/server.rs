//! A server on hyper, for HTTP/1.1 and 2.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::{Request, Response, service::service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use rustls::{ServerConfig, pki_types::PrivatePkcs8KeyDer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use crate::{Failure, trust};

/// Sends each request's body back as it comes. Dropping it ends every connection.
pub struct Server {
    _accepting: JoinSet<()>,
    address: String,
}

async fn echo(request: Request<Incoming>) -> Result<Response<Incoming>, Infallible> {
    Ok(Response::new(request.into_body()))
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
    let builder = auto::Builder::new(TokioExecutor::new());
    // Clients may leave at any moment.
    let _ = builder.serve_connection(TokioIo::new(stream), service_fn(echo)).await;
}

async fn accept(listener: TcpListener, tls: Option<TlsAcceptor>) {
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        let _ = stream.set_nodelay(true);
        match tls.clone() {
            None => connections.spawn(converse(stream)),
            Some(tls) => connections.spawn(async move {
                if let Ok(stream) = tls.accept(stream).await {
                    converse(stream).await;
                }
            }),
        };
    }
}

#[rustgo::export]
impl Server {
    /// Listens on the loopback interface. With a certificate and its key, it speaks TLS.
    pub async fn new(certificate: Vec<u8>, key: Vec<u8>) -> Result<Self, Failure> {
        let mut tls = None;
        if !certificate.is_empty() {
            let (chain, key) = (vec![certificate.into()], PrivatePkcs8KeyDer::from(key).into());
            let mut config = ServerConfig::builder_with_provider(trust::provider().into())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(chain, key)?;
            config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
            tls = Some(Arc::new(config).into());
        }
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (address, mut accepting) = (listener.local_addr()?.to_string(), JoinSet::new());
        accepting.spawn(accept(listener, tls));
        Ok(Self { _accepting: accepting, address })
    }

    pub fn address(&self) -> String {
        self.address.clone()
    }
}
