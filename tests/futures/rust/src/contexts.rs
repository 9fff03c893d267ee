//! Contexts that Rust keeps, and waits for.

use crate::gate::{pass, tracked};
use rustgo::Context;
use std::pin::pin;
use std::sync::Mutex;
use std::task::{self, Waker};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A clone of a context.
pub struct Kept(Context, Mutex<Option<JoinHandle<Result<(), rustgo::Error>>>>);

#[rustgo::export]
impl Kept {
    pub fn new(ctx: &Context) -> Kept {
        let first = ctx.clone();
        Kept(first.clone(), Mutex::new(None))
    }

    pub fn check(&self) -> Result<(), rustgo::Error> {
        self.0.check()
    }

    pub fn has_deadline(&self) -> bool {
        self.0.deadline().is_some()
    }

    pub async fn done(&self) {
        let _tracked = tracked();
        self.0.done().await
    }

    pub fn wait_for(&self, limit: Duration) -> bool {
        self.0.wait_timeout(limit)
    }

    /// Starts a thread that waits for the context.
    pub fn spawn(&self) {
        let ctx = self.0.clone();
        *self.1.lock().unwrap() = Some(thread::spawn(move || {
            ctx.wait();
            ctx.check()
        }));
    }

    pub fn join(&self) -> Result<(), rustgo::Error> {
        self.1.lock().unwrap().take().unwrap().join().unwrap()
    }
}

#[rustgo::export]
pub fn wait_until_done(ctx: &Context, waiting: impl FnOnce()) -> Result<(), rustgo::Error> {
    // A future that is dropped while it waits must leave nothing behind.
    let _ = pin!(ctx.done()).poll(&mut task::Context::from_waker(Waker::noop()));
    waiting();
    ctx.wait();
    ctx.check()
}

/// Go has one context for both purposes.
#[rustgo::export]
pub async fn has_deadline(gate: u32, ctx: &Context) -> bool {
    pass(gate).await;
    ctx.deadline().is_some()
}
