//! What networks do to a program on Tokio.

use std::future::poll_fn;
use std::path::Path;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use crate::drivers::runtime;
use crate::{MOMENT, fails, flood};

checks!(
    reset_during_a_read,
    reset_during_a_write,
    half_close,
    a_peer_that_never_reads,
    a_cancel_at_every_await,
    close_during_a_read,
    the_runtime_ends_during_a_read,
);

async fn connection() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    (client, listener.accept().await.unwrap().0)
}

async fn reset_soon(stream: TcpStream) {
    sleep(MOMENT).await;
    SockRef::from(&stream).set_linger(Some(Duration::ZERO)).unwrap();
}

fn reset_during_a_read(_: &Path) {
    runtime(1).block_on(async {
        let (mut client, server) = connection().await;
        tokio::spawn(reset_soon(server));
        fails(client.read_u8().await, libc::ECONNRESET);
    });
}

fn reset_during_a_write(_: &Path) {
    runtime(1).block_on(async {
        let (mut client, server) = connection().await;
        tokio::spawn(reset_soon(server));
        fails(tokio::io::copy(&mut tokio::io::repeat(1), &mut client).await, libc::ECONNRESET);
    });
}

fn half_close(_: &Path) {
    runtime(1).block_on(async {
        let (mut client, mut server) = connection().await;
        tokio::spawn(async move {
            let count = server.read_to_end(&mut Vec::new()).await?;
            server.write_u64(count as u64).await
        });
        client.write_all(b"abc").await.unwrap();
        sleep(MOMENT).await;
        client.shutdown().await.unwrap();
        fails(client.write_u8(1).await, libc::EPIPE);
        assert_eq!(client.read_u64().await.unwrap(), 3);
        assert_eq!(client.read(&mut [0]).await.unwrap(), 0);
    });
}

/// The writer waits, and goes on where it was once the peer does read.
fn a_peer_that_never_reads(_: &Path) {
    runtime(0).block_on(async {
        let ((mut client, mut server), bytes, mut sent) = (connection().await, flood(), 0);
        // The pattern repeats after 251 bytes.
        while let Ok(count) = timeout(MOMENT, client.write(&bytes[sent % 251..][..1 << 20])).await {
            sent += count.unwrap();
            assert!(sent < 1 << 30, "no buffer is that large");
        }
        tokio::spawn(async move { client.write_all(&bytes[sent % 251..][..1 << 20]).await });
        let mut received = Vec::new();
        assert_eq!(server.read_to_end(&mut received).await.unwrap(), sent + (1 << 20));
        let period: Vec<u8> = (0..251).collect();
        assert!(received.chunks(251).all(|chunk| period.starts_with(chunk)));
    });
}

/// Drops `future` when it has waited `waits` times. Reports whether it finished before that.
async fn abandon(future: impl Future<Output = ()>, mut waits: u32) -> bool {
    let mut future = pin!(future);
    poll_fn(|context| match future.as_mut().poll(context) {
        Poll::Pending if waits > 0 => {
            waits -= 1;
            Poll::Pending
        }
        outcome => Poll::Ready(outcome.is_ready()),
    })
    .await
}

/// On one thread nothing is ready until the driver has run, so each step waits at least once.
fn a_cancel_at_every_await(_: &Path) {
    let conversation = || async {
        let (mut client, mut server) = connection().await;
        for n in 0..3 {
            client.write_u8(n).await.unwrap();
            // After a read that fills its buffer, Tokio would try the next one without waiting.
            let mut heard = [9; 2];
            assert_eq!(server.read(&mut heard).await.unwrap(), 1);
            server.write_u8(heard[0] + 1).await.unwrap();
            assert_eq!((client.read(&mut heard).await.unwrap(), heard[0]), (1, n + 1));
        }
        client.shutdown().await.unwrap();
        assert_eq!(server.read(&mut [0]).await.unwrap(), 0);
    };
    let runtime = runtime(0);
    let waits = (0..).find(|&waits| runtime.block_on(abandon(conversation(), waits)));
    assert!(waits > Some(6), "{waits:?}");
}

fn close_during_a_read(_: &Path) {
    runtime(2).block_on(async {
        let (mut client, mut server) = connection().await;
        let reader = tokio::spawn(async move { client.read_u8().await });
        let peer = tokio::spawn(async move { server.read(&mut [0]).await });
        sleep(MOMENT).await;
        reader.abort();
        assert!(reader.await.unwrap_err().is_cancelled());
        assert_eq!(peer.await.unwrap().unwrap(), 0);
    });
}

fn the_runtime_ends_during_a_read(_: &Path) {
    let owner = runtime(1);
    let (mut client, _server) = owner.block_on(connection());
    std::thread::scope(|scope| {
        scope.spawn(move || (std::thread::sleep(MOMENT), drop(owner)));
        let failure = runtime(0).block_on(client.read_u8()).unwrap_err();
        assert!(failure.to_string().contains("being shutdown"), "{failure}");
    });
}
