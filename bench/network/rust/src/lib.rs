//! A TCP echo server on Tokio. The client is Go's, whichever program runs this.

use std::io;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};

/// Listens on the loopback interface until it is dropped.
pub struct Server {
    _runtime: Runtime,
    port: u16,
}

async fn echo(mut stream: TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut buffer = Vec::with_capacity(64 << 10);
    while stream.read_buf(&mut buffer).await? > 0 {
        stream.write_all(&buffer).await?;
        buffer.clear();
    }
    Ok(())
}

#[rustgo::export]
impl Server {
    pub fn new() -> io::Result<Self> {
        let runtime = Builder::new_multi_thread().enable_io().build()?;
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        let port = listener.local_addr()?.port();
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(echo(stream));
            }
        });
        Ok(Self { _runtime: runtime, port })
    }

    pub fn port(&self) -> u16 {
        self.port
    }
}
