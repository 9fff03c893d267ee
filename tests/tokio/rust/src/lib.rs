//! Exports that rely on the shared Tokio runtime.

#![forbid(unsafe_code)]

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{self, JoinError, JoinHandle};

#[rustgo::export]
pub async fn sleep(time: Duration) {
    tokio::time::sleep(time).await
}

/// Uses a worker and a thread of the blocking pool.
#[rustgo::export]
pub async fn double_elsewhere(number: u32) -> Result<u32, JoinError> {
    task::yield_now().await;
    let (first, second) =
        (task::spawn(async move { number }), task::spawn_blocking(move || number));
    Ok(first.await? + second.await?)
}

#[rustgo::export]
pub fn block_on_a_task(number: u32) -> Result<u32, JoinError> {
    Handle::current().block_on(double_elsewhere(number))
}

#[rustgo::export]
pub async fn ask(address: SocketAddr, question: &[u8]) -> io::Result<Vec<u8>> {
    let mut stream = TcpStream::connect(address).await?;
    stream.write_all(question).await?;
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).await?;
    Ok(answer)
}

static FAREWELLS: AtomicUsize = AtomicUsize::new(0);

#[rustgo::export]
pub fn farewells() -> usize {
    FAREWELLS.load(SeqCst)
}

/// A task that runs until a context ends.
pub struct Job(JoinHandle<rustgo::Error>);

#[rustgo::export]
impl Job {
    /// `started` is called on a worker.
    pub fn new(ctx: &rustgo::Context, started: impl FnOnce() + Send + 'static) -> Job {
        let ctx = ctx.clone();
        Job(task::spawn(async move {
            started();
            ctx.done().await;
            ctx.check().unwrap_err()
        }))
    }

    pub async fn wait(&mut self) -> Result<(), rustgo::Error> {
        Err((&mut self.0).await.unwrap())
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        task::spawn(async { FAREWELLS.fetch_add(1, SeqCst) });
    }
}

/// Has a worker call Go, which may await other exports there.
#[rustgo::export]
pub async fn relay(answer: impl FnOnce() -> u32 + Send + 'static) -> u32 {
    let (send, receive) = oneshot::channel();
    task::spawn(async move { send.send(task::block_in_place(answer)) });
    receive.await.unwrap()
}

/// Never waits: each message is there before it is asked for.
#[rustgo::export]
pub async fn chatter() {
    let (send, mut receive) = mpsc::unbounded_channel();
    while send.send(()).is_ok() {
        receive.recv().await;
    }
}

/// Is not `Send`, so its calls share one thread.
#[derive(Default)]
pub struct Room(Rc<()>);

#[rustgo::export]
impl Room {
    pub fn new() -> Room {
        Room::default()
    }

    pub async fn chatter(&self) {
        chatter().await
    }

    pub async fn depth(&self, inner: impl FnOnce() -> usize) -> usize {
        task::yield_now().await;
        Rc::strong_count(&self.0) + inner()
    }
}
