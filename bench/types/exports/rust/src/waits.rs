//! What the benchmarks of waiting call.

use rustgo::export;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// A semaphore that counts its sleeps.
#[derive(Default)]
pub struct Tickets {
    left: Mutex<usize>,
    added: Condvar,
    sleeps: AtomicUsize,
}

#[export]
impl Tickets {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn give(&self, count: &[u8; 1]) {
        *self.left.lock().unwrap() += usize::from(count[0]);
        self.added.notify_one();
    }

    pub fn take(&self, limit: Option<Duration>) {
        let mut left = self.left.lock().unwrap();
        while *left == 0 {
            self.sleeps.fetch_add(1, Relaxed);
            left = match limit {
                Some(limit) => self.added.wait_timeout(left, limit).unwrap().0,
                None => self.added.wait(left).unwrap(),
            };
        }
        *left -= 1;
    }

    pub fn sleeps(&self) -> usize {
        self.sleeps.load(Relaxed)
    }
}
