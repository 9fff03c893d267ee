//! A home's thread with the cgo backend: one of the system's, to which calls are sent.

use super::{Start, Task};
use crate::cgo::{self, Signal, lock};
use crate::object::claim::{self, Held};
use std::cell::Cell;
use std::collections::VecDeque;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

/// Further homes share threads. Each takes the address space of a stack.
const MAX_WORKERS: usize = if size_of::<usize>() < 8 { 32 } else { 1024 };

/// A call, on the stack of the thread that waits for it.
struct Job {
    start: Start,
    task: *mut (),
    held: *const Held,
    caller: u64,
    done: Signal,
}

#[derive(Default)]
struct Worker {
    /// The addresses of the jobs that have not begun.
    jobs: Mutex<VecDeque<usize>>,
    /// Whether there are any, for polling without the lock.
    has_jobs: AtomicBool,
    /// Changes only under the pool's lock. The thread ends at 0.
    homes: AtomicUsize,
    thread: OnceLock<thread::Thread>,
}

/// In the order in which they are shared.
static POOL: Mutex<VecDeque<Arc<Worker>>> = Mutex::new(VecDeque::new());

thread_local! {
    /// This thread's worker, or null if it has none.
    static WORKER: Cell<*const Worker> = const { Cell::new(ptr::null()) };
    /// Whether it may begin a job now.
    static RECEIVES: Cell<bool> = const { Cell::new(false) };
    /// The goroutine whose job it is in, or 0.
    static CALLER: Cell<u64> = const { Cell::new(0) };
}

/// The goroutine whose call a home's thread is in.
pub fn caller() -> Option<u64> {
    Some(CALLER.get()).filter(|&caller| caller != 0)
}

/// This thread's worker, if it is idle or its home is paused.
fn receiver<'a>() -> Option<&'a Worker> {
    // SAFETY: only a worker's thread receives, and that keeps it alive.
    RECEIVES.get().then(|| unsafe { &*WORKER.get() })
}

/// Whether [`run_jobs`] has anything to do.
pub fn has_jobs() -> bool {
    receiver().is_some_and(|worker| worker.has_jobs.load(Relaxed))
}

/// Runs the jobs that wait for this thread, if it may begin one now.
pub fn run_jobs() {
    while let Some(job) = receiver().and_then(Worker::next_job) {
        RECEIVES.set(false);
        // SAFETY: the job lasts until it is done, and its sender is inside the home.
        unsafe {
            let outer = (CALLER.replace((*job).caller), claim::replace_held((*job).held));
            ((*job).start)((*job).task);
            CALLER.set(outer.0);
            claim::replace_held(outer.1);
            Signal::give(&raw const (*job).done);
        }
        RECEIVES.set(true);
    }
}

impl Worker {
    fn spawn() -> std::io::Result<Arc<Worker>> {
        let worker = Arc::new(Worker { homes: 1.into(), ..Worker::default() });
        let own = worker.clone();
        let spawned = thread::Builder::new().spawn(move || {
            WORKER.set(Arc::as_ptr(&own));
            RECEIVES.set(true);
            cgo::wait_until(|| own.homes.load(Acquire) == 0);
            RECEIVES.set(false);
        })?;
        worker.thread.get_or_init(|| spawned.thread().clone());
        Ok(worker)
    }

    fn next_job(&self) -> Option<*const Job> {
        if !self.has_jobs.load(Relaxed) {
            return None;
        }
        let mut jobs = lock(&self.jobs);
        let job = jobs.pop_front();
        self.has_jobs.store(!jobs.is_empty(), Relaxed);
        job.map(ptr::with_exposed_provenance)
    }

    fn wake(&self) {
        self.thread.get().expect("`spawn` has set it").unpark();
    }
}

/// One home's share of a worker.
pub struct Thread(Arc<Worker>);

impl Thread {
    pub fn new() -> Thread {
        let mut pool = lock(&POOL);
        let spawned = (pool.len() < MAX_WORKERS).then(Worker::spawn).and_then(Result::ok);
        let worker = spawned.unwrap_or_else(|| {
            let shared = pool.pop_front().expect("cannot start a thread for an object");
            shared.homes.fetch_add(1, Relaxed);
            shared
        });
        pool.push_back(worker.clone());
        Thread(worker)
    }

    /// Does nothing, as each job says which home it is for.
    ///
    /// # Safety
    ///
    /// None is needed. The signature is that of an image's thread.
    pub unsafe fn settle(&self, _: *const Held) {}

    /// Runs `body` on the thread, as that of the home that has `held`.
    ///
    /// # Safety
    ///
    /// `body` does not unwind, and it and its result may go to another thread.
    #[inline(always)]
    pub unsafe fn run<R>(&self, held: &Held, body: impl FnOnce() -> R) -> R {
        // SAFETY: `send` waits for the job.
        unsafe { Task::pass(body, |start, task| self.send(held, start, task)) }
    }

    fn send(&self, held: &Held, start: Start, task: *mut ()) {
        let job = Job { start, task, held, caller: cgo::caller(), done: Signal::new() };
        let mut jobs = lock(&self.0.jobs);
        jobs.push_back((&raw const job).expose_provenance());
        self.0.has_jobs.store(true, Relaxed);
        drop(jobs);
        self.0.wake();
        job.done.wait();
    }

    /// Runs `wait`, whose call-outs run the jobs that come meanwhile.
    ///
    /// # Safety
    ///
    /// This is the running thread, and `wait` does not unwind.
    pub unsafe fn aside(&self, wait: impl FnOnce()) {
        RECEIVES.set(true);
        wait();
        RECEIVES.set(false);
    }

    /// Waits a moment, from within `aside`.
    pub fn idle() {
        run_jobs();
        thread::sleep(std::time::Duration::from_micros(50));
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        let mut pool = lock(&POOL);
        if self.0.homes.fetch_sub(1, Release) == 1 {
            pool.retain(|worker| !Arc::ptr_eq(worker, &self.0));
            self.0.wake();
        }
    }
}
