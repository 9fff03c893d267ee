//! A WebSocket client on Tokio, and a Redis client on the blocking sockets of `std`.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use crate::Failure;

pub struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

#[rustgo::export]
impl Socket {
    pub async fn new(url: &str) -> Result<Self, Failure> {
        Ok(Self(tokio_tungstenite::connect_async(url).await?.0))
    }

    pub async fn send(&mut self, message: Vec<u8>) -> Result<(), Failure> {
        Ok(self.0.send(Message::binary(message)).await?)
    }

    /// The next message, or none when the server has said goodbye.
    pub async fn receive(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let message = self.0.next().await.transpose()?.filter(|message| !message.is_close());
        Ok(message.map(|message| message.into_data().into()))
    }
}

pub struct Store(redis::Connection);

#[rustgo::export]
impl Store {
    pub fn new(url: &str) -> Result<Self, Failure> {
        Ok(Self(redis::Client::open(url)?.get_connection_with_timeout(Duration::from_secs(60))?))
    }

    /// Sets a key and reads it back, in one pipeline.
    pub fn swap(&mut self, key: &str, value: &[u8]) -> Result<Vec<u8>, Failure> {
        let (stored,) = redis::pipe().set(key, value).ignore().get(key).query(&mut self.0)?;
        Ok(stored)
    }

    /// Sends a command that has no arguments, and waits for its answer for at most `limit`.
    pub fn command(&mut self, name: &str, limit: Duration) -> Result<String, Failure> {
        self.0.set_read_timeout(Some(limit))?;
        Ok(redis::cmd(name).query(&mut self.0)?)
    }
}
