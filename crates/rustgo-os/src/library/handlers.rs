//! Handlers for the end of the process, and for `fork`.

use core::ffi::c_int;

/// An image never forks, so the handlers would never run.
#[unsafe(no_mangle)]
extern "C" fn pthread_atfork() -> c_int {
    0
}

/// Go programs end without running handlers.
#[unsafe(no_mangle)]
extern "C" fn atexit() -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_atexit() -> c_int {
    0
}
