//! Tokio's I/O driver.

use std::path::Path;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, UdpSocket, UnixStream, unix::pipe};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use crate::{MOMENT, fails, flood};

checks!(echo_on_one_thread, echo_on_many, refused, cancelled_reads, last_bytes, other_kinds);

pub fn runtime(workers: usize) -> Runtime {
    let mut builder =
        if workers == 0 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder.worker_threads(workers.max(1)).enable_all().build().unwrap()
}

/// Sends back what each client sends.
pub async fn serve_echo(listener: TcpListener) {
    loop {
        let Ok((mut stream, _)) = listener.accept().await else {
            tokio::time::sleep(MOMENT).await;
            continue;
        };
        tokio::spawn(async move {
            let (mut reader, mut writer) = stream.split();
            let _ = tokio::io::copy(&mut reader, &mut writer).await;
        });
    }
}

async fn echo_client() -> TcpStream {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(serve_echo(listener));
    TcpStream::connect(address).await.unwrap()
}

async fn echo() {
    const SIZE: usize = 2_000_000;
    let mut client = echo_client().await;
    for n in 0..200 {
        client.write_u64(n).await.unwrap();
        assert_eq!(client.read_u64().await.unwrap(), n);
    }
    let ((mut reader, mut writer), mut received) = (client.into_split(), Vec::new());
    tokio::spawn(async move { writer.write_all(&flood()[..SIZE]).await.unwrap() });
    reader.read_to_end(&mut received).await.unwrap();
    assert!(received == flood()[..SIZE]);
}

fn echo_on_one_thread(_: &Path) {
    runtime(0).block_on(echo());
}

fn echo_on_many(_: &Path) {
    runtime(3).block_on(echo());
}

fn refused(_: &Path) {
    let (_socket, address) = crate::streams::deaf_address();
    fails(runtime(0).block_on(TcpStream::connect(address)), libc::ECONNREFUSED);
}

fn cancelled_reads(_: &Path) {
    runtime(1).block_on(async {
        let mut client = echo_client().await;
        for n in 0..10 {
            assert!(timeout(Duration::from_millis(1), client.read_u8()).await.is_err());
            client.write_u8(n).await.unwrap();
            assert_eq!(client.read_u8().await.unwrap(), n);
        }
    });
}

/// The last bytes and the end arrive as one edge.
fn last_bytes(_: &Path) {
    let (mut client, server) = crate::connection();
    std::io::Write::write_all(&mut client, b"bye").unwrap();
    drop(client);
    server.set_nonblocking(true).unwrap();
    runtime(0).block_on(async {
        let mut received = Vec::with_capacity(100);
        TcpStream::from_std(server).unwrap().read_to_end(&mut received).await.unwrap();
        assert_eq!(received, b"bye");
    });
}

fn other_kinds(_: &Path) {
    runtime(1).block_on(async {
        let (mut left, mut right) = UnixStream::pair().unwrap();
        let (mut writer, mut reader) = pipe::pipe().unwrap();
        let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let (sender, to) =
            (UdpSocket::bind("127.0.0.1:0").await.unwrap(), socket.local_addr().unwrap());
        tokio::spawn(async move { writer.write_u8(right.read_u8().await? + 1).await });
        tokio::spawn(async move { sender.send_to(&[reader.read_u8().await? + 1], to).await });
        tokio::time::sleep(MOMENT).await;
        left.write_u8(1).await.unwrap();
        let mut received = [0];
        socket.recv_from(&mut received).await.unwrap();
        assert_eq!(received, [3]);
    });
}
