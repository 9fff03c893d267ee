//! Lets Go see when a call stops holding its objects. An async method of a kept value runs on behalf
//! of the call that started it, but its future may be passed on, and outlive that call.
//!
//! The end is a store, and no call-out, as that would be reachable from every method.

use super::HELD;
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError};

/// Is odd for the length of one tenure. Go may read it at any later time, so it is never freed.
type Counter = &'static AtomicU64;

/// The time for which a call holds its objects. It has a counter once somebody has asked about it.
pub(super) struct Tenure(Cell<Option<Counter>>);

impl Tenure {
    pub const fn new() -> Self {
        Tenure(Cell::new(None))
    }

    /// Comes before the locks are released, so that Go never takes their next holder for this one.
    #[inline(always)]
    pub fn end(&self) {
        if let Some(counter) = self.0.get() {
            counter.store(counter.load(Relaxed) + 1, Release);
        }
    }
}

struct Counters {
    all: Vec<Counter>,
    free: Vec<Counter>,
}

static COUNTERS: Mutex<Counters> = Mutex::new(Counters { all: Vec::new(), free: Vec::new() });

fn begin() -> Counter {
    let Counters { all, free } = &mut *COUNTERS.lock().unwrap_or_else(PoisonError::into_inner);
    if free.is_empty() {
        free.extend(all.iter().filter(|counter| counter.load(Acquire) % 2 == 0));
        // With half of them free, the search costs each tenure a step or two.
        while 2 * free.len() <= all.len() {
            let counter = &*Box::leak(Box::default());
            all.push(counter);
            free.push(counter);
        }
    }
    let counter = free.pop().expect("one is free");
    counter.fetch_add(1, Relaxed);
    counter
}

/// Names the call that this thread is in: the address and the value of a word that changes when the
/// call ends. Both are 0 if it is in none.
pub fn tenure() -> [u64; 2] {
    // SAFETY: whoever sets the variable restores it before that `Held` is gone. Only the thread that
    // has it there touches its tenure.
    let Some(held) = (unsafe { HELD.get().as_ref() }) else { return [0; 2] };
    let counter = held.tenure.0.get().unwrap_or_else(begin);
    held.tenure.0.set(Some(counter));
    [ptr::from_ref(counter).expose_provenance() as u64, counter.load(Relaxed)]
}
