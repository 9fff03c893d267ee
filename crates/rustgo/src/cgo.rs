//! What stands in for the OS layer when the crate is linked through cgo.
//!
//! Rust never calls into Go on its own thread. That could move the goroutine's stack, into which
//! arguments may point, and `runtime.Goexit` would skip Rust's destructors. Instead a call-out
//! joins a queue, on which goroutines wait.

use crate::host::Request;
use crate::numbers::LibraryOp;
use crate::object::home::worker;
use crate::shim::Status;
use std::collections::VecDeque;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

/// How often each side yields before it sleeps. Callbacks tend to come in runs.
const POLLS: u32 = 200;

/// A call-out, on the stack of the thread that waits for its answer. Go sees the first two fields.
#[repr(C)]
struct Job {
    request: Request,
    /// The goroutine whose call this thread is in, or 0.
    caller: u64,
    answered: Signal,
}

/// Tells the thread that made it that something is done.
pub struct Signal {
    given: AtomicBool,
    thread: Thread,
}

impl Signal {
    pub fn new() -> Signal {
        Signal { given: AtomicBool::new(false), thread: thread::current() }
    }

    pub fn wait(&self) {
        wait_until(|| self.given.load(Acquire));
    }

    /// # Safety
    ///
    /// It lasts until it is given.
    pub unsafe fn give(signal: *const Signal) {
        // SAFETY: it is not touched after `given` is set.
        let thread = unsafe { (*signal).thread.clone() };
        // SAFETY: as above.
        unsafe { (*signal).given.store(true, Release) };
        thread.unpark();
    }
}

struct Queue {
    /// The addresses of the jobs that no goroutine has taken, and of words to wake, plus 1.
    jobs: VecDeque<usize>,
    /// The goroutines that will look again without being woken.
    polling: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { jobs: VecDeque::new(), polling: 0 });
/// The length of the queue, for polling without the lock.
static QUEUED: AtomicUsize = AtomicUsize::new(0);
static JOB_ADDED: Condvar = Condvar::new();

/// Returns a job's `caller`.
static CURRENT_CALLER: OnceLock<Option<extern "C" fn() -> u64>> = OnceLock::new();

static STACK_SIZE: AtomicUsize = AtomicUsize::new(0);

static WAITERS: Mutex<()> = Mutex::new(());
static WOKEN: Condvar = Condvar::new();

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn poll(ready: impl Fn() -> bool) {
    (0..POLLS).take_while(|_| !ready()).for_each(|_| thread::yield_now());
}

/// Whoever makes it `ready` unparks this thread.
pub fn wait_until(ready: impl Fn() -> bool) {
    let mut parked = false;
    loop {
        worker::run_jobs();
        poll(|| ready() || worker::has_jobs());
        if ready() {
            break;
        } else if !worker::has_jobs() {
            thread::park();
            parked = true;
        }
    }
    if parked {
        // The wait may have used up a wake-up that was meant for the caller's own `park`.
        thread::current().unpark();
    }
}

/// The goroutine whose call this thread is in, or 0.
pub fn caller() -> u64 {
    let own = || CURRENT_CALLER.get().copied().flatten().map_or(0, |current| current());
    worker::caller().unwrap_or_else(own)
}

fn enqueue(job: usize) {
    let mut queue = lock(&QUEUE);
    queue.jobs.push_back(job);
    QUEUED.store(queue.jobs.len(), Relaxed);
    let unnoticed = queue.jobs.len() > queue.polling;
    drop(queue);
    if unnoticed {
        JOB_ADDED.notify_one();
    }
}

/// Waits for Go to serve a request.
///
/// # Safety
///
/// `request` is valid until this returns.
pub unsafe fn rustgo_call_out(request: *mut Request) {
    // SAFETY: the caller's promise.
    let copy = unsafe { request.read() };
    let mut job = Job { request: copy, caller: caller(), answered: Signal::new() };
    let job = &raw mut job;
    enqueue(job.expose_provenance());
    // SAFETY: the job is this frame's, and Go writes only its request.
    unsafe { &(*job).answered }.wait();
    // SAFETY: Go has finished with the job.
    unsafe { request.write((&raw const (*job).request).read()) }
}

/// Has Go wake those who wait on a word. The few who wait here instead all wake, and look again.
///
/// # Safety
///
/// None is needed. The signature is the OS layer's.
pub unsafe fn rustgo_wake(address: *const u32, _: bool) {
    enqueue(address.expose_provenance() + 1);
    drop(lock(&WAITERS));
    WOKEN.notify_all();
}

#[inline(always)]
pub fn stack_size() -> usize {
    STACK_SIZE.load(Relaxed)
}

fn next_job() -> usize {
    lock(&QUEUE).polling += 1;
    poll(|| QUEUED.load(Relaxed) > 0);
    let mut queue = lock(&QUEUE);
    queue.polling -= 1;
    loop {
        if let Some(job) = queue.jobs.pop_front() {
            QUEUED.store(queue.jobs.len(), Relaxed);
            return job;
        }
        queue = JOB_ADDED.wait(queue).unwrap_or_else(PoisonError::into_inner);
    }
}

/// # Safety
///
/// `job` came from [`next_job`], and is answered once.
unsafe fn answer(job: *const Job) {
    // SAFETY: the job lasts until then.
    unsafe { Signal::give(&raw const (*job).answered) }
}

fn wait(word: &AtomicU32, value: u32, nanoseconds: i64) {
    let guard = lock(&WAITERS);
    if word.load(Acquire) == value {
        let limit = u64::try_from(nanoseconds).map_or(Duration::MAX, Duration::from_nanos);
        drop(WOKEN.wait_timeout(guard, limit));
    }
}

/// Serves `rt.Library`: see "The cgo backend" in `docs/contract.md`.
///
/// # Safety
///
/// The arguments are what the operation expects.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_cgo_main(operation: u64, a: u64, b: u64, c: u64) -> Status {
    unsafe extern "C" {
        safe fn rustgo_start();
    }
    match LibraryOp::from_number(operation) {
        Some(LibraryOp::Start) => {
            STACK_SIZE.store(b as usize, Relaxed);
            let address = ptr::with_exposed_provenance::<()>(a as usize);
            // SAFETY: the caller's promise that this is such a function, or null.
            CURRENT_CALLER.get_or_init(|| unsafe { std::mem::transmute(address) });
            rustgo_start();
            // Says that wakes go through the queue.
            return Status::done(1);
        }
        Some(LibraryOp::Next) => return Status::done(next_job() as u64),
        // SAFETY: the caller's promise.
        Some(LibraryOp::Answer) => unsafe { answer(ptr::with_exposed_provenance(a as usize)) },
        Some(LibraryOp::Wait) => {
            // SAFETY: the word is a lock's, in an object that Go keeps alive.
            wait(unsafe { &*ptr::with_exposed_provenance(a as usize) }, b as u32, c as i64)
        }
        None => return Status::done(u64::MAX),
    }
    Status::done(0)
}
