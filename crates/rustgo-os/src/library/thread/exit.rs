//! Ending a thread from inside its body.

use core::ffi::c_void;

use super::state;
use crate::library::abort;
use crate::library::jump::Point;

/// What a thread from `pthread_create` runs: its own body, with a way to return early.
pub unsafe extern "C" fn start(argument: *mut c_void) -> *mut c_void {
    let thread = (*state()).handle;
    let body = (*thread).own_body.unwrap_unchecked();
    Point::call(&raw mut (*thread).exit, body, argument)
}

/// The last step of the C library's `pthread_exit`.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_end_thread(result: *mut c_void) -> ! {
    let thread = (*state()).handle;
    if thread.is_null() || !(*thread).exit.is_here() {
        abort::stop(format_args!("C code called pthread_exit, in a thread that it did not start"));
    }
    (*thread).exit.resume(result as usize)
}
