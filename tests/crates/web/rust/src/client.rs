//! reqwest.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures_util::{Stream, StreamExt, TryFutureExt, TryStreamExt, stream};
use reqwest::{Body, Certificate, ClientBuilder, RequestBuilder};

use crate::Failure;
use crate::trust::{self, Verifier};

/// A server's whole answer.
#[rustgo::export]
pub struct Reply {
    pub version: String,
    pub status: u16,
    pub body: Vec<u8>,
}

/// An HTTP client, with its pool of connections.
pub struct Client(reqwest::Client);

/// It keeps to 127.0.0.1, whatever else `localhost` is, and whichever proxies the environment names.
fn builder() -> ClientBuilder {
    // This fails when it is so already.
    let _ = trust::provider().install_default();
    reqwest::Client::builder().no_proxy().local_address(IpAddr::from([127, 0, 0, 1]))
}

async fn send(request: RequestBuilder) -> Result<Reply, Failure> {
    let response = request.send().await?;
    let (version, status) = (format!("{:?}", response.version()), response.status().as_u16());
    Ok(Reply { version, status, body: response.bytes().await?.into() })
}

#[rustgo::export]
impl Client {
    /// Trusts only this root.
    pub fn new(root: &[u8]) -> Result<Self, Failure> {
        Ok(Self(builder().tls_certs_only([Certificate::from_der(root)?]).build()?))
    }

    /// Trusts the system's roots.
    pub fn with_system_roots() -> Result<Self, Failure> {
        Ok(Self(builder().build()?))
    }

    /// Trusts what `verifier` accepts.
    pub fn with_verifier(verifier: Box<dyn Verifier>) -> Result<Self, Failure> {
        Ok(Self(builder().tls_backend_preconfigured(trust::asking(verifier)?).build()?))
    }

    pub async fn post(&self, url: &str, body: &[u8]) -> Result<Reply, Failure> {
        send(self.0.post(url).body(body.to_vec())).await
    }

    /// Sends `count` copies of `piece`, as a body of unknown length, and gives up after `limit`.
    pub async fn upload(
        &self,
        url: &str,
        piece: &[u8],
        count: usize,
        limit: Duration,
    ) -> Result<Reply, Failure> {
        let pieces = stream::repeat(piece.to_vec()).take(count).map(Ok::<_, std::io::Error>);
        send(self.0.post(url).timeout(limit).body(Body::wrap_stream(pieces))).await
    }

    /// The pieces of a body, as they arrive.
    pub fn download(&self, url: &str) -> impl Stream<Item = Result<Vec<u8>, Failure>> {
        let response = self.0.get(url).send().map_ok(reqwest::Response::bytes_stream);
        response.try_flatten_stream().map_ok(Vec::from).map_err(Failure::from)
    }

    /// Drops a request when it has waited `waits` times. Reports whether it finished before that.
    pub async fn abandon(&self, url: &str, body: &[u8], mut waits: u32) -> Result<bool, Failure> {
        let mut request = pin!(self.post(url, body));
        poll_fn(|context| match request.as_mut().poll(context) {
            Poll::Ready(reply) => Poll::Ready(reply.map(|_| true)),
            Poll::Pending if waits == 0 => Poll::Ready(Ok(false)),
            Poll::Pending => {
                waits -= 1;
                Poll::Pending
            }
        })
        .await
    }
}
