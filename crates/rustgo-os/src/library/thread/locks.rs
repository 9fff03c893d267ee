//! POSIX mutexes, condition variables and `pthread_once`. `std` has its own; these are for crates
//! without `std`, and for C. Each fits in glibc's type, and accepts its static initialiser.

use core::ffi::c_int;
use core::sync::atomic::{AtomicI32, AtomicU32, Ordering::*};

use super::gettid;
use super::shared::{self, ROBUST, SHARED};
use crate::kernel::clock;
use crate::kernel::futex;

const OPEN: u32 = 0;
const HELD: u32 = 1;
const AWAITED: u32 = 2;

/// About as many as Go's own mutex makes before it parks.
const SPINS: u32 = 120;

#[repr(C)]
#[derive(Default)]
struct Mutex {
    state: AtomicU32,
    /// How many more times than once the owner holds it.
    depth: AtomicU32,
    owner: AtomicI32,
    unused: u32,
    /// Where `PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP` puts it.
    kind: c_int,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_init(mutex: *mut Mutex, kind: Option<&c_int>) -> c_int {
    let kind = kind.copied().unwrap_or(0);
    // Only a process can be told from another, or be seen to have ended: not one of its threads.
    if kind & !TYPE != 0 && kind & !ROBUST != SHARED {
        return libc::ENOTSUP;
    }
    mutex.write(Mutex { kind, ..Mutex::default() });
    0
}

/// The bits of a mutex's kind that say whether it is recursive or checks for errors.
const TYPE: c_int = 0xf;

impl Mutex {
    /// Its other form, if it is shared with other processes.
    fn shared(&self) -> Option<&shared::Mutex> {
        // SAFETY: both describe a `pthread_mutex_t`, and one of this kind is only used as that.
        (self.kind & SHARED != 0).then(|| unsafe { &*core::ptr::from_ref(self).cast() })
    }

    /// Takes the mutex if its holder lets go within a few microseconds, as most do. To park costs
    /// more, and brings in another goroutine that is likely to want the same mutex.
    fn take_soon(&self) -> bool {
        (0..SPINS).any(|_| {
            core::hint::spin_loop();
            // A waiter that has been woken marks the mutex as awaited again, so none is forgotten.
            self.state.load(Relaxed) == OPEN
                && self.state.compare_exchange(OPEN, HELD, Acquire, Relaxed).is_ok()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_trylock(mutex: &Mutex) -> c_int {
    if let Some(mutex) = mutex.shared() {
        return mutex.try_lock();
    }
    if mutex.state.compare_exchange(OPEN, HELD, Acquire, Relaxed).is_ok() {
        mutex.owner.store(gettid(), Relaxed);
    } else if mutex.kind == libc::PTHREAD_MUTEX_RECURSIVE && mutex.owner.load(Relaxed) == gettid() {
        mutex.depth.fetch_add(1, Relaxed);
    } else {
        return libc::EBUSY;
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_lock(mutex: &Mutex) -> c_int {
    if let Some(mutex) = mutex.shared() {
        return mutex.lock(None);
    }
    if pthread_mutex_trylock(mutex) == 0 {
        return 0;
    }
    if mutex.kind == libc::PTHREAD_MUTEX_ERRORCHECK && mutex.owner.load(Relaxed) == gettid() {
        return libc::EDEADLK;
    }
    if !mutex.take_soon() {
        while mutex.state.swap(AWAITED, Acquire) != OPEN {
            futex::wait(&mutex.state, AWAITED, futex::FOR_EVER);
        }
    }
    mutex.owner.store(gettid(), Relaxed);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_timedlock(mutex: &Mutex, deadline: &libc::timespec) -> c_int {
    if let Some(mutex) = mutex.shared() {
        return mutex.lock(Some(deadline));
    }
    if pthread_mutex_trylock(mutex) == 0 {
        return 0;
    }
    if mutex.kind == libc::PTHREAD_MUTEX_ERRORCHECK && mutex.owner.load(Relaxed) == gettid() {
        return libc::EDEADLK;
    }
    let Ok(deadline) = clock::nanoseconds(deadline) else { return libc::EINVAL };
    // One that gives up leaves the state `AWAITED`, so a wake that it used up is made again.
    while mutex.state.swap(AWAITED, Acquire) != OPEN {
        match deadline.saturating_sub(crate::host::wall_clock()) {
            ..=0 => return libc::ETIMEDOUT,
            left => futex::wait(&mutex.state, AWAITED, left),
        }
    }
    mutex.owner.store(gettid(), Relaxed);
    0
}

/// The next owner may free the mutex before this returns, so it takes no reference.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_unlock(mutex: *const Mutex) -> c_int {
    if (*mutex).kind & SHARED != 0 {
        return shared::unlock(mutex.cast());
    }
    if (*mutex).kind != libc::PTHREAD_MUTEX_NORMAL && (*mutex).owner.load(Relaxed) != gettid() {
        return libc::EPERM;
    }
    if (*mutex).depth.fetch_update(Relaxed, Relaxed, |depth| depth.checked_sub(1)).is_err() {
        (*mutex).owner.store(0, Relaxed);
        if (*mutex).state.swap(OPEN, Release) == AWAITED {
            futex::wake(mutex.cast(), 1);
        }
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_consistent(mutex: &Mutex) -> c_int {
    mutex.shared().map_or(libc::EINVAL, shared::Mutex::make_consistent)
}

#[repr(C)]
struct Condition {
    signals: AtomicU32,
    clock: libc::clockid_t,
    /// Threads that may still read `signals`, plus [`DESTROYING`].
    waiters: AtomicU32,
}

const DESTROYING: u32 = 1 << 31;

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_init(condition: *mut Condition, clock: Option<&c_int>) -> c_int {
    let clock = clock.copied().unwrap_or(0);
    condition.write(Condition { signals: 0.into(), clock, waiters: 0.into() });
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_timedwait(
    condition: &Condition,
    mutex: &Mutex,
    deadline: Option<&libc::timespec>,
) -> c_int {
    let (Ok(deadline), clock) = (deadline.map(clock::nanoseconds).transpose(), condition.clock)
    else {
        return libc::EINVAL;
    };
    let left = || {
        deadline.map_or(futex::FOR_EVER, |deadline| {
            (deadline - clock::now(clock).unwrap_or(deadline)).max(0)
        })
    };
    let seen = condition.signals.load(Relaxed);
    let waiters = condition.waiters.as_ptr();
    condition.waiters.fetch_add(1, Relaxed);
    pthread_mutex_unlock(mutex);
    futex::wait(&condition.signals, seen, left());
    // A wait that reports a timeout must not have used up a signal.
    let signalled = condition.signals.load(Relaxed) != seen;
    if condition.waiters.fetch_sub(1, Release) == DESTROYING + 1 {
        futex::wake(waiters, futex::ALL);
    }
    match pthread_mutex_lock(mutex) {
        0 if !signalled && left() == 0 => libc::ETIMEDOUT,
        outcome => outcome,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_wait(condition: &Condition, mutex: &Mutex) -> c_int {
    pthread_cond_timedwait(condition, mutex, None)
}

/// A condition may be freed right after a broadcast, while its waiters are still leaving.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_destroy(condition: &Condition) -> c_int {
    loop {
        match condition.waiters.fetch_or(DESTROYING, Acquire) | DESTROYING {
            DESTROYING => return 0,
            waiters => futex::wait(&condition.waiters, waiters, futex::FOR_EVER),
        }
    }
}

/// # Safety
///
/// `condition` is live until `signals` has changed. A waiter may then free it, so the wake uses
/// only its address.
unsafe fn signal(condition: *const Condition, most: u32) -> c_int {
    (*condition).signals.fetch_add(1, Relaxed);
    futex::wake(condition.cast(), most);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_signal(condition: *const Condition) -> c_int {
    signal(condition, 1)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_broadcast(condition: *const Condition) -> c_int {
    signal(condition, futex::ALL)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_once(state: &AtomicU32, body: unsafe extern "C" fn()) -> c_int {
    const DONE: u32 = 2;
    loop {
        match state.compare_exchange(OPEN, HELD, Acquire, Acquire) {
            Ok(_) => {
                body();
                state.store(DONE, Release);
                futex::wake(state.as_ptr(), futex::ALL);
            }
            Err(DONE) => return 0,
            Err(_) => futex::wait(state, HELD, futex::FOR_EVER),
        }
    }
}

/// Each kind of attribute object is one `int`: a mutex's kind, or a condition's clock.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutexattr_init(attribute: *mut c_int) -> c_int {
    *attribute = 0;
    0
}

/// Defines the setter and the getter of each part of an attribute object.
macro_rules! parts {
    ($($set:ident, $get:ident: $bits:expr;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $set(attribute: &mut c_int, value: c_int) -> c_int {
            if !(0..=$bits >> $bits.trailing_zeros()).contains(&value) {
                return libc::EINVAL;
            }
            *attribute = *attribute & !$bits | value << $bits.trailing_zeros();
            0
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $get(attribute: &c_int, out: *mut c_int) -> c_int {
            *out = (attribute & $bits) >> $bits.trailing_zeros();
            0
        }
    )*};
}

parts! {
    pthread_mutexattr_settype, pthread_mutexattr_gettype: TYPE;
    pthread_mutexattr_setpshared, pthread_mutexattr_getpshared: SHARED;
    pthread_mutexattr_setrobust, pthread_mutexattr_getrobust: ROBUST;
    pthread_condattr_setclock, pthread_condattr_getclock: TYPE;
}

/// Accepts only 0, the default: private to the process, or with no protocol.
#[unsafe(no_mangle)]
extern "C" fn pthread_condattr_setpshared(_: *mut c_int, value: c_int) -> c_int {
    if value == 0 { 0 } else { libc::ENOTSUP }
}

#[unsafe(no_mangle)]
extern "C" fn pthread_mutex_destroy() -> c_int {
    0
}

aliases! {
    pthread_condattr_init = pthread_mutexattr_init(attribute: *mut c_int) -> c_int;
    pthread_mutexattr_setprotocol = pthread_condattr_setpshared(attribute: *mut c_int, value: c_int) -> c_int;
    pthread_condattr_destroy = pthread_mutex_destroy() -> c_int;
    pthread_mutexattr_destroy = pthread_mutex_destroy() -> c_int;
}
