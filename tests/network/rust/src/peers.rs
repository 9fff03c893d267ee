//! Clients and a server for Go's own to talk to.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};

use rustgo::export;

/// An echo server on Tokio.
pub struct Server {
    _runtime: tokio::runtime::Runtime,
    address: String,
}

#[export]
impl Server {
    pub fn new() -> io::Result<Self> {
        let runtime = crate::drivers::runtime(2);
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
        let address = listener.local_addr()?.to_string();
        runtime.spawn(crate::drivers::serve_echo(listener));
        Ok(Self { _runtime: runtime, address })
    }

    pub fn address(&self) -> String {
        self.address.clone()
    }
}

/// Sends `bytes` to a server, and waits until it has overwritten them with its answer.
#[export]
pub fn exchange(address: &str, bytes: &mut [u8]) -> io::Result<()> {
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(bytes)?;
    stream.read_exact(bytes)
}

/// Returns the addresses of a host and port.
#[export]
pub fn look_up(address: &str) -> io::Result<Vec<String>> {
    Ok(address.to_socket_addrs()?.map(|address| address.to_string()).collect())
}

/// Opens sockets until that fails. Returns how many, and the error's number.
#[export]
pub fn exhaust() -> (usize, i32) {
    let mut listeners = Vec::new();
    loop {
        match TcpListener::bind("127.0.0.1:0") {
            Ok(listener) => listeners.push(listener),
            Err(error) => return (listeners.len(), error.raw_os_error().unwrap_or(0)),
        }
    }
}
