//! What the benchmarks of async calls call.

use rustgo::export;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static STARTED: AtomicUsize = AtomicUsize::new(0);

#[export]
pub async fn add_at_once(a: u64, b: u64) -> u64 {
    a.wrapping_add(b)
}

#[export]
pub async fn never() {
    STARTED.fetch_add(1, Relaxed);
    std::future::pending().await
}

/// How often `never` has been polled for the first time.
#[export]
pub fn started() -> usize {
    STARTED.load(Relaxed)
}

#[export]
impl crate::Counter {
    pub async fn plus_at_once(&self, amount: u64) -> u64 {
        self.plus(amount)
    }
}
