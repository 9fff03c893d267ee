//! Handlers for the end of the process and for `fork`, and the numbers of signals.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::*};

use crate::library::heap;

/// One from `atexit` ignores its argument.
type Function = unsafe extern "C" fn(*mut c_void);

/// Never freed, so that a thread may read one that another has taken.
struct Handler {
    older: *mut Handler,
    function: Function,
    argument: *mut c_void,
}

static NEWEST: AtomicPtr<Handler> = AtomicPtr::new(null_mut());

#[unsafe(no_mangle)]
unsafe extern "C" fn __cxa_atexit(function: Function, argument: *mut c_void) -> c_int {
    let handler = heap::boxed(Handler { older: null_mut(), function, argument });
    let _ = NEWEST.fetch_update(Release, Relaxed, |older| {
        (*handler).older = older;
        Some(handler)
    });
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn atexit(function: Function) -> c_int {
    __cxa_atexit(function, null_mut())
}

/// Runs each handler once, newest first, with those that they register. Only `exit` does: a Go
/// program that ends by itself tells nobody.
///
/// # Safety
///
/// The process is about to end.
pub unsafe fn run_at_exit() {
    while let Ok(taken) = NEWEST.fetch_update(AcqRel, Acquire, |next| Some(next.as_ref()?.older)) {
        ((*taken).function)((*taken).argument);
    }
}

/// An image never forks, so the handlers would never run.
#[unsafe(no_mangle)]
extern "C" fn pthread_atfork() -> c_int {
    0
}

/// The first of glibc's real-time signals.
#[unsafe(no_mangle)]
extern "C" fn __libc_current_sigrtmin() -> c_int {
    34
}

/// The last, by which Tokio sizes a table even if it never installs a handler.
#[unsafe(no_mangle)]
extern "C" fn __libc_current_sigrtmax() -> c_int {
    64
}
