//! `sigset_t`. Libraries fill one to start a thread, and carry on when the mask cannot be set.

use core::ffi::c_int;

use crate::errno::{self, Errno, Result};

/// The first word of the set, which has a bit for each of Linux's 64 signals.
type Set = *mut u64;

fn bit(signal: c_int) -> Result<u64> {
    if (1..=64).contains(&signal) { Ok(1 << (signal - 1)) } else { Err(Errno(libc::EINVAL)) }
}

unsafe fn store(set: Set, bits: Result<u64>) -> c_int {
    errno::int(bits.map(|bits| set.write(bits)).map(|()| 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigemptyset(set: *mut libc::sigset_t) -> c_int {
    set.write_bytes(0, 1);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigfillset(set: *mut libc::sigset_t) -> c_int {
    set.write_bytes(0xff, 1);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigaddset(set: Set, signal: c_int) -> c_int {
    store(set, bit(signal).map(|bit| *set | bit))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigdelset(set: Set, signal: c_int) -> c_int {
    store(set, bit(signal).map(|bit| *set & !bit))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigismember(set: Set, signal: c_int) -> c_int {
    errno::int(bit(signal).map(|bit| usize::from(*set & bit != 0)))
}
