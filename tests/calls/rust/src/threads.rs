//! Which Rust thread a call runs on, and that it has that to itself.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static THREADS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static NUMBER: u64 = THREADS.fetch_add(1, Relaxed);
    static OCCUPANT: Cell<u64> = const { Cell::new(0) };
}

#[rustgo::export]
pub fn thread_number() -> u64 {
    NUMBER.with(|number| *number)
}

/// Reports whether a thread-local keeps its value for a while.
#[rustgo::export]
pub fn occupy(id: u64) -> bool {
    OCCUPANT.set(id);
    (0..50).all(|_| OCCUPANT.with(|occupant| black_box(occupant).get()) == id)
}

#[rustgo::export(blocking)]
pub fn occupy_blocking(id: u64) -> bool {
    occupy(id)
}
