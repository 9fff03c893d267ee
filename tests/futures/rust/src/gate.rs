//! What the other futures wait for, and what counts them.

use std::collections::{BTreeMap, HashSet};
use std::future::poll_fn;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::task::{Poll, Waker};
use std::thread::{self, ThreadId};

static LIVE: AtomicI64 = AtomicI64::new(0);

/// Counts as live until it is dropped.
pub struct Tracked(());

pub fn tracked() -> Tracked {
    LIVE.fetch_add(1, SeqCst);
    Tracked(())
}

impl Drop for Tracked {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, SeqCst);
    }
}

#[rustgo::export]
pub fn live() -> i64 {
    LIVE.load(SeqCst)
}

#[derive(Default)]
struct Gate {
    /// How many may still pass.
    permits: usize,
    /// Those of dropped futures stay here too.
    wakers: Vec<Waker>,
    threads: HashSet<ThreadId>,
}

static GATES: Mutex<BTreeMap<u32, Gate>> = Mutex::new(BTreeMap::new());

fn with_gate<R>(gate: u32, change: impl FnOnce(&mut Gate) -> R) -> R {
    change(GATES.lock().unwrap().entry(gate).or_default())
}

pub fn poll_gate(gate: u32, waker: &Waker) -> Poll<()> {
    with_gate(gate, |gate| {
        if gate.permits == 0 {
            gate.threads.insert(thread::current().id());
            gate.wakers.push(waker.clone());
            return Poll::Pending;
        }
        gate.permits -= 1;
        Poll::Ready(())
    })
}

/// Waits for a permit.
#[rustgo::export]
pub async fn pass(gate: u32) {
    let _tracked = tracked();
    poll_fn(|context| poll_gate(gate, context.waker())).await
}

/// How often futures have waited since it was last opened.
#[rustgo::export]
pub fn waiting(gate: u32) -> usize {
    with_gate(gate, |gate| gate.wakers.len())
}

/// On how many Rust stacks futures have come to wait.
#[rustgo::export]
pub fn stacks(gate: u32) -> usize {
    with_gate(gate, |gate| gate.threads.len())
}

/// Adds permits, and wakes all who wait.
#[rustgo::export]
pub fn open(gate: u32, permits: usize) {
    let wakers = with_gate(gate, |gate| {
        gate.permits += permits;
        std::mem::take(&mut gate.wakers)
    });
    wakers.into_iter().for_each(Waker::wake);
}

#[rustgo::export]
pub fn open_on_thread(gate: u32, permits: usize) {
    thread::spawn(move || open(gate, permits)).join().unwrap();
}

/// A buffer on the goroutine's stack keeps the wake from calling out.
#[rustgo::export]
pub fn open_with_buffer(gate: u32, permits: &[u8; 1]) {
    open(gate, permits[0].into());
}

/// Forgets the gate, and drops its wakers unused.
#[rustgo::export]
pub fn remove(gate: u32) {
    let removed = GATES.lock().unwrap().remove(&gate);
    drop(removed);
}

/// Is pending once, and wakes itself.
pub async fn pause() {
    let mut paused = false;
    poll_fn(|context| {
        if std::mem::replace(&mut paused, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}
