//! The futex, on which `std` and parking_lot build every lock.

use core::ffi::c_int;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::errno::{Errno, Result};
use crate::host;
use crate::kernel::clock;
use crate::service::{Service, words};

/// A wait without a limit.
pub const FOR_EVER: i64 = -1;

/// The number with which [`wake`] leaves nobody asleep.
pub const ALL: u32 = i32::MAX as u32;

/// Waits while `word` holds `value`, for at most `nanoseconds`. It may return early.
pub fn wait(word: &AtomicU32, value: u32, nanoseconds: i64) {
    expires(word, value, nanoseconds);
}

/// [`wait`], which reports whether the time ran out by Go's clock. It does not spin: that would cost
/// more than parking, and hold up the goroutine that the caller has just woken.
fn expires(word: &AtomicU32, value: u32, nanoseconds: i64) -> bool {
    // SAFETY: `word` outlives the call-out.
    unsafe { Service::Wait.ask(words![word.as_ptr(), value, nanoseconds])[0] != 0 }
}

/// Wakes `most` of the waiters on a word, which may be gone by now. Returns how many it is sure
/// of. It may call out, so no heap lock may be held.
pub fn wake(address: *const u32, most: u32) -> usize {
    if (host::table().awaited)(address) == 0 {
        return 0;
    }
    // SAFETY: the address only names a queue.
    let [declined, woken, ..] = unsafe { Service::Wake.ask(words![address, most]) };
    if declined == 0 {
        return woken;
    }
    (host::table().wake)(address, (most > 1).into());
    0
}

/// [`wake`] for the `rustgo` crate.
#[unsafe(no_mangle)]
extern "C" fn rustgo_wake(address: *const u32, all: bool) {
    wake(address, if all { ALL } else { 1 });
}

/// The `futex` system call. A bit set is taken to match all, which at worst wakes too many.
pub unsafe fn call(
    address: *mut u32,
    op: c_int,
    value: u32,
    limit: *const libc::timespec,
) -> Result<usize> {
    let command = op & !(libc::FUTEX_PRIVATE_FLAG | libc::FUTEX_CLOCK_REALTIME);
    match command {
        // `std` takes 0 to mean "perhaps nobody", as it must on the BSDs.
        libc::FUTEX_WAKE => Ok(wake(address, value.clamp(1, ALL))),
        libc::FUTEX_WAKE_BITSET => Ok(wake(address, ALL)),
        libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET => {
            let word = AtomicU32::from_ptr(address);
            if word.load(Relaxed) != value {
                return Err(Errno(libc::EAGAIN));
            }
            let Some(limit) = limit.as_ref() else {
                wait(word, value, FOR_EVER);
                return Ok(0);
            };
            let wall = op & libc::FUTEX_CLOCK_REALTIME != 0;
            let now = || {
                if wall { host::wall_clock() } else { host::monotonic_clock() }
            };
            let start = if command == libc::FUTEX_WAIT { now() } else { 0 };
            let deadline = clock::nanoseconds(limit)?.saturating_add(start);
            // Go's timers may follow another clock.
            while let left @ 1.. = deadline - now() {
                if !expires(word, value, left) {
                    return Ok(0);
                }
            }
            Err(Errno(libc::ETIMEDOUT))
        }
        _ => Err(Errno(libc::ENOSYS)),
    }
}
