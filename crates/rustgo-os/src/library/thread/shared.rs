//! Mutexes in memory that processes share, such as LMDB's lock file.
//!
//! Another process may be a native one, so the words mean what they do to glibc and Linux. Our
//! waiters hold no thread and are unknown to the kernel, so they look again at short intervals.
//! Nor does the kernel release what we hold when we die: whoever waits finds that out by asking.

use core::ffi::c_int;
use core::sync::atomic::{AtomicI32, AtomicU32, AtomicU64, Ordering::*};

use crate::host;
use crate::kernel::{clock, futex};
use crate::library::abort;
use crate::service::{Service, words};

/// The bit of a mutex's kind for one that processes share.
pub const SHARED: c_int = 128;
/// The bit for one that outlives its holder.
pub const ROBUST: c_int = 16;
/// The bits in which glibc notes whether it may elide the lock.
const ELISION: c_int = 256 | 512;

// The futex of a plain mutex is 0 or one of these.
const HELD: u64 = 1;
const AWAITED: u64 = 2;

// The futex of a robust one has its holder, which for us is the process, and these flags.
const HOLDER: u64 = (1 << 30) - 1;
const HOLDER_DIED: u64 = 1 << 30;
const WAITERS: u64 = 1 << 31;

// What `owner` says of a robust mutex whose holder has died.
const INCONSISTENT: c_int = c_int::MAX;
const LOST: c_int = c_int::MAX - 1;

/// The first and the longest pause between two looks, in nanoseconds.
const PAUSES: (i64, i64) = (50_000, 4_000_000);

/// How many unlocks may have opened their mutex, and not yet woken its waiters.
static OWED_WAKES: AtomicU32 = AtomicU32::new(0);

/// A `pthread_mutex_t` whose kind has [`SHARED`].
#[repr(C)]
pub struct Mutex {
    /// The futex, and above it what glibc sets to 1 while it holds a robust mutex. We put our
    /// *realm* there, in the same step: a pid means nothing outside its namespace.
    state: AtomicU64,
    owner: AtomicI32,
    users: u32,
    kind: c_int,
}

/// The state of a robust mutex that this process holds.
fn our_mark() -> u64 {
    static MARK: AtomicU64 = AtomicU64::new(0);
    if MARK.load(Relaxed) == 0 {
        // SAFETY: the service takes no address.
        let [pid, realm, ..] = unsafe { Service::Realm.ask(&[]) };
        MARK.store((realm as u64) << 32 | pid as u64 & HOLDER, Relaxed);
    }
    MARK.load(Relaxed)
}

/// Whether a robust mutex in this state is held by one of our kind that has ended.
fn is_orphaned(state: u64) -> bool {
    let realm = our_mark() >> 32;
    let is_neighbour = realm != 0 && state >> 32 == realm && state & !WAITERS != our_mark();
    // SAFETY: the service takes no address.
    is_neighbour && unsafe { Service::HasEnded.call(words![state & HOLDER]) } == Ok(1)
}

impl Mutex {
    /// Stops the program for a kind that only glibc makes, in which the words mean something else.
    /// An error would not do: most C ignores it, and goes on as a second holder.
    fn is_robust(&self) -> bool {
        let extra = self.kind & !(SHARED | ROBUST | ELISION);
        if extra != 0 && extra != libc::PTHREAD_MUTEX_ADAPTIVE_NP {
            abort::stop(format_args!(
                "a mutex in shared memory is recursive, checks errors or has a priority protocol, \
                 which an image does not support: have the other process make a normal one"
            ));
        }
        self.kind & ROBUST != 0
    }

    /// `pthread_mutex_trylock`.
    pub fn try_lock(&self) -> c_int {
        self.take(false)
    }

    /// Makes one attempt. One who `has_waited` must leave word that others may still be waiting.
    fn take(&self, has_waited: bool) -> c_int {
        loop {
            let state = self.state.load(Relaxed);
            let (next, died) = match self.is_robust() {
                false if state != 0 => return libc::EBUSY,
                false => (if has_waited { AWAITED } else { HELD }, false),
                true if state & HOLDER != 0 && !is_orphaned(state) => return libc::EBUSY,
                true => {
                    let waiters = if has_waited { WAITERS } else { state & WAITERS };
                    (our_mark() | waiters, state & (HOLDER | HOLDER_DIED) != 0)
                }
            };
            if self.state.compare_exchange(state, next, Acquire, Relaxed).is_err() {
                continue;
            }
            if self.owner.load(Relaxed) == LOST {
                // SAFETY: we hold the mutex.
                unsafe { unlock(self) };
                return libc::ENOTRECOVERABLE;
            }
            if died {
                self.owner.store(INCONSISTENT, Relaxed);
            }
            return if died { libc::EOWNERDEAD } else { 0 };
        }
    }

    /// `pthread_mutex_lock`, or with a deadline `pthread_mutex_timedlock`.
    pub fn lock(&self, deadline: Option<&libc::timespec>) -> c_int {
        let (mut outcome, mut pause) = (self.take(false), PAUSES.0);
        while outcome == libc::EBUSY {
            let left = match deadline.map_or(Ok(i64::MAX), clock::nanoseconds) {
                Ok(deadline) => deadline - host::wall_clock(),
                Err(error) => return error.0,
            };
            if left <= 0 {
                return libc::ETIMEDOUT;
            }
            let awaited = |state| match self.is_robust() {
                true => (state & HOLDER != 0).then_some(state | WAITERS),
                false => (state != 0).then_some(AWAITED),
            };
            if let Some(state) =
                self.state.fetch_update(Relaxed, Relaxed, awaited).ok().and_then(awaited)
            {
                // SAFETY: the futex is the low half of the state, and only Go reads it as such.
                let word = unsafe { AtomicU32::from_ptr(self.state.as_ptr().cast()) };
                futex::wait(word, state as u32, pause.min(left));
            }
            (outcome, pause) = (self.take(true), (2 * pause).min(PAUSES.1));
        }
        outcome
    }

    /// `pthread_mutex_consistent`.
    pub fn make_consistent(&self) -> c_int {
        self.owner.compare_exchange(INCONSISTENT, 0, Relaxed, Relaxed).map_or(libc::EINVAL, |_| 0)
    }
}

/// `pthread_mutex_unlock`.
///
/// # Safety
///
/// `mutex` is live until its state has changed. The next owner may then unmap it, so the wakes use
/// only its address.
pub unsafe fn unlock(mutex: *const Mutex) -> c_int {
    let is_robust = (*mutex).is_robust();
    if is_robust && (*mutex).state.load(Relaxed) & !WAITERS != our_mark() {
        return libc::EPERM;
    }
    // glibc asserts that an open mutex has no owner.
    let is_lost = matches!((*mutex).owner.load(Relaxed), INCONSISTENT | LOST);
    (*mutex).owner.store(if is_lost { LOST } else { 0 }, Relaxed);
    // A wake that another thread owes is made here too. That thread may be waiting for a processor,
    // and ours may end the program next, which would leave a native waiter asleep.
    let awaited = if is_robust { WAITERS } else { AWAITED };
    let quietly = |state| (state & awaited == 0 && OWED_WAKES.load(Relaxed) == 0).then_some(0);
    if (*mutex).state.fetch_update(Release, Relaxed, quietly).is_err() {
        OWED_WAKES.fetch_add(1, Relaxed);
        (*mutex).state.store(0, Release);
        Service::WakeOthers.ask(words![mutex]);
        OWED_WAKES.fetch_sub(1, Relaxed);
        futex::wake(mutex.cast(), 1);
    }
    0
}
