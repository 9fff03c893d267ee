//! The futex, on which `std` and parking_lot build every lock.

use core::ffi::c_int;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::errno::{Errno, Result};
use crate::host;
use crate::kernel::clock;
use crate::service::{Service, words};

/// A wait without a limit.
pub const FOR_EVER: i64 = -1;

/// A couple of microseconds: less than it costs to sleep and be woken.
const SPINS: u32 = 64;

/// Waits while `word` holds `value`, for at most `nanoseconds`. It may return early.
pub fn wait(word: &AtomicU32, value: u32, nanoseconds: i64) {
    for _ in 0..SPINS {
        if word.load(Relaxed) != value {
            return;
        }
        core::hint::spin_loop();
    }
    // SAFETY: `word` outlives the call-out.
    unsafe { Service::Wait.ask(words![word.as_ptr(), value, nanoseconds]) };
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
        libc::FUTEX_WAKE | libc::FUTEX_WAKE_BITSET => {
            host::rustgo_wake(address, value > 1 || command == libc::FUTEX_WAKE_BITSET);
            // The host does not count. `std` takes 0 to mean "perhaps nobody", as it must on the BSDs.
            Ok(0)
        }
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
            if let left @ 1.. = deadline - now() {
                wait(word, value, left);
            }
            let timed_out = word.load(Relaxed) == value && now() >= deadline;
            if timed_out { Err(Errno(libc::ETIMEDOUT)) } else { Ok(0) }
        }
        _ => Err(Errno(libc::ENOSYS)),
    }
}
