//! Waits that Go starts and ends, so that it can count what they cost.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, OnceLock, RwLock, mpsc};
use std::thread::{self, Thread};
use std::time::Duration;

use rayon::prelude::*;
use rustgo::export;

const HOUR: Duration = Duration::from_secs(3600);

fn wait<'a, T>(condition: &Condvar, guard: MutexGuard<'a, T>, timed: bool) -> MutexGuard<'a, T> {
    if timed {
        condition.wait_timeout(guard, HOUR).unwrap().0
    } else {
        condition.wait(guard).unwrap()
    }
}

/// Everything that a crowd can wait for.
#[derive(Default)]
pub struct Door {
    mutex: Mutex<()>,
    rwlock: RwLock<()>,
    parking_lot: parking_lot::Mutex<()>,
    once: OnceLock<()>,
    open: AtomicBool,
    opened: (Mutex<()>, Condvar),
    senders: Mutex<Vec<mpsc::Sender<()>>>,
    parked: Mutex<Vec<Thread>>,
    arrived: AtomicUsize,
}

#[export]
impl Door {
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the door shut while `shut` runs, in which all who will wait must arrive.
    pub fn hold(&self, shut: impl FnOnce()) {
        let guards = (self.mutex.lock(), self.rwlock.write(), self.parking_lot.lock());
        self.once.get_or_init(shut);
        drop((guards, self.opened.0.lock().map(|_guard| self.open.store(true, SeqCst))));
        self.opened.1.notify_all();
        self.senders.lock().unwrap().drain(..).for_each(|sender| sender.send(()).unwrap());
        self.parked.lock().unwrap().drain(..).for_each(|thread| thread.unpark());
    }

    /// How many have come to wait.
    pub fn arrived(&self) -> usize {
        self.arrived.load(SeqCst)
    }

    /// Waits in the named way until the door opens, and then adds one to `mark`.
    pub fn wait(&self, way: &str, timed: bool, mark: &mut [u8; 1]) {
        let (sender, receiver) = mpsc::channel();
        match way {
            "channel" => self.senders.lock().unwrap().push(sender),
            "park" => self.parked.lock().unwrap().push(thread::current()),
            _ => {}
        }
        self.arrived.fetch_add(1, SeqCst);
        match (way, timed) {
            ("mutex", _) => drop(self.mutex.lock()),
            ("reader", _) => drop(self.rwlock.read()),
            ("writer", _) => drop(self.rwlock.write()),
            ("parking_lot", false) => drop(self.parking_lot.lock()),
            ("parking_lot", true) => drop(self.parking_lot.try_lock_for(HOUR).unwrap()),
            ("once", _) => *self.once.wait(),
            ("channel", false) => receiver.recv().unwrap(),
            ("channel", true) => receiver.recv_timeout(HOUR).unwrap(),
            ("condition", _) => {
                let mut guard = self.opened.0.lock().unwrap();
                while !self.open.load(SeqCst) {
                    guard = wait(&self.opened.1, guard, timed);
                }
            }
            ("park", _) => {
                while !self.open.load(SeqCst) {
                    if timed { thread::park_timeout(HOUR) } else { thread::park() }
                }
            }
            ("join", _) => {
                thread::scope(|scope| scope.spawn(|| self.wait("once", false, &mut [0])).join())
                    .unwrap()
            }
            _ => panic!("no way to wait by {way}"),
        }
        mark[0] += 1;
    }
}

/// A semaphore that counts its wake-ups.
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

    /// Adds a ticket, and then one to each of `marks`.
    pub fn give(&self, marks: &mut [u8]) {
        *self.left.lock().unwrap() += 1;
        self.added.notify_one();
        marks.iter_mut().for_each(|mark| *mark = mark.wrapping_add(1));
    }

    /// Waits for a ticket.
    pub fn take(&self, timed: bool) {
        let mut left = self.left.lock().unwrap();
        while *left == 0 {
            self.sleeps.fetch_add(1, SeqCst);
            left = wait(&self.added, left, timed);
        }
        *left -= 1;
    }

    /// Waits once, and reports whether the time ran out.
    pub fn times_out(&self, limit: Duration) -> bool {
        self.added.wait_timeout(self.left.lock().unwrap(), limit).unwrap().1.timed_out()
    }

    /// How often `take` has gone to sleep.
    pub fn sleeps(&self) -> usize {
        self.sleeps.load(SeqCst)
    }
}

/// Sums `term` over `0..count` in a pool of its own, so that `term` may use rayon's global one.
#[export]
pub fn sum_in_own_pool(count: u64, term: impl Fn(u64) -> u64 + Send + Sync) -> u64 {
    static POOL: LazyLock<rayon::ThreadPool> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().unwrap());
    POOL.install(|| (0..count).into_par_iter().map(term).sum())
}

/// Catches a panic, and then aborts or exits with status 3.
#[export]
pub fn stop_after_panic(abort: bool) {
    let _ = std::panic::catch_unwind(|| panic!("the cause"));
    if abort { std::process::abort() } else { std::process::exit(3) }
}
