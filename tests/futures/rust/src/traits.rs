//! Traits with async methods.

use crate::gate::{pass, pause};
use crate::objects::Account;
use async_trait::async_trait;
use futures_core::future::BoxFuture;
use rustgo::Error;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

#[rustgo::export]
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>, Error>;
    async fn size(&self) -> usize;
    fn name(&self) -> String;

    async fn fill(&self, buffer: &mut [u8]) {
        pause().await;
        buffer.fill(1);
    }
}

#[rustgo::export]
pub async fn fetch(store: &dyn Store, key: &str) -> Result<Option<Vec<u8>>, Error> {
    store.get(key).await
}

#[rustgo::export]
pub async fn describe(store: Arc<dyn Store>) -> String {
    let mut buffer = [0; 2];
    store.fill(&mut buffer).await;
    format!("{} {} {buffer:?}", store.name(), store.size().await)
}

/// Reports whether the method panicked.
#[rustgo::export]
pub async fn survive(store: &dyn Store) -> bool {
    let mut get = store.get("");
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| get.as_mut().poll(context))) {
        Ok(polled) => polled.map(|_| false),
        Err(_) => Poll::Ready(true),
    })
    .await
}

/// Asks for all keys at once, and drops the other futures when one is ready.
#[rustgo::export]
pub async fn first(store: &dyn Store, keys: &[&str]) -> Result<Option<Vec<u8>>, Error> {
    let mut all: Vec<_> = keys.iter().map(|key| store.get(key)).collect();
    poll_fn(|context| {
        let mut polled = all.iter_mut().map(|future| future.as_mut().poll(context));
        polled.find(Poll::is_ready).unwrap_or(Poll::Pending)
    })
    .await
}

struct Gated(u32);

#[async_trait]
impl Store for Gated {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>, Error> {
        pass(self.0).await;
        Ok(Some(key.into()))
    }

    async fn size(&self) -> usize {
        pause().await;
        7
    }

    fn name(&self) -> String {
        "Rust".into()
    }
}

#[rustgo::export]
pub fn gated_store(gate: u32) -> Arc<dyn Store> {
    Arc::new(Gated(gate))
}

/// Has the two attributes in the other order.
#[async_trait(?Send)]
#[rustgo::export]
pub trait Bell {
    async fn ring(&mut self) -> Result<(), Error>;
}

#[rustgo::export]
impl Account {
    pub async fn measure(&mut self, store: Arc<dyn Store>) -> usize {
        store.size().await
    }

    pub async fn resume(&mut self, gate: u32, started: Prefetch) -> u8 {
        pass(gate).await;
        started.0.await
    }

    pub async fn announce(&mut self, bell: &mut dyn Bell) -> Result<(), Error> {
        bell.ring().await
    }
}

#[rustgo::export]
#[allow(async_fn_in_trait)]
pub trait Digits {
    async fn one(&self) -> u8;
    fn two(&self, word: String) -> impl Future<Output = u8> + Send;
    fn three(&self) -> BoxFuture<'static, u8>;

    async fn four(&self) -> u8 {
        4
    }

    fn five(&self) -> impl Future<Output = u8> {
        async { 5 }
    }
}

#[rustgo::export]
pub async fn all_numbers(from: impl Digits) -> [u8; 5] {
    let (one, two) = (from.one().await, from.two("xy".into()).await);
    let (four, five, three) = (from.four().await, from.five().await, from.three());
    drop(from);
    [one, two, three.await, four, five]
}

/// Its futures borrow nothing.
#[rustgo::export]
pub trait Loader: Send + Sync {
    fn load(&self, key: &str) -> BoxFuture<'static, u8>;
    fn pinned(&self) -> Pin<Box<dyn Future<Output = u8> + Send>>;
}

#[rustgo::export]
pub trait Lasting {
    fn own(&self) -> impl Future<Output = u8> + 'static;

    fn optional(&self) -> impl Future<Output = u8> + 'static {
        async { 9 }
    }
}

#[rustgo::export]
pub async fn outlast(from: impl Lasting, loader: Box<dyn Loader>) -> [u8; 3] {
    let (own, optional, pinned) = (from.own(), from.optional(), loader.pinned());
    drop((from, loader));
    [own.await, optional.await, pinned.await]
}

/// A method that goes on after the call that started it.
pub struct Prefetch(BoxFuture<'static, u8>);

#[rustgo::export]
impl Prefetch {
    pub fn lent(_account: &mut Account, loader: &dyn Loader) -> Prefetch {
        Prefetch(loader.load("key"))
    }

    pub fn kept(_account: &mut Account, loader: Arc<dyn Loader>) -> Prefetch {
        Prefetch(loader.load("key"))
    }

    /// The future borrows a kept value. It starts under this call's lock, and is then passed on.
    pub fn polled(_account: &mut Account, store: Arc<dyn Store>) -> Prefetch {
        let mut size = Box::pin(async move { store.size().await as u8 });
        assert!(size.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        Prefetch(size)
    }

    pub async fn polled_later(account: &mut Account, store: Arc<dyn Store>) -> Prefetch {
        pause().await;
        Prefetch::polled(account, store)
    }

    pub async fn finish(self) -> u8 {
        self.0.await
    }
}

#[rustgo::export]
pub async fn ring_at_home(bell: &mut dyn Bell, _den: &Den) -> Result<(), Error> {
    bell.ring().await
}

/// Is not `Send`.
#[derive(Default)]
pub struct Den(PhantomData<Rc<()>>);

#[rustgo::export]
impl Den {
    pub fn new() -> Den {
        Den(PhantomData)
    }

    pub async fn knock(&self) {}
}
