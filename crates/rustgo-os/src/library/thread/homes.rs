//! Threads that have no stack of their own. The `rustgo` crate keeps one for each group of objects
//! that are not `Send`, and runs it on the stack of each call.

use core::ffi::c_void;
use core::ptr::swap_nonoverlapping;

use super::{State, end, state};
use crate::library::heap;

// The `rustgo` crate gives it this much room.
const _: () = assert!(size_of::<State>() == size_of::<[u64; 6]>());

/// Runs `body` as `thread`, which meanwhile holds the state of the thread that called.
///
/// # Safety
///
/// The caller alone has `thread` as `body` begins and ends.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_run_as(
    thread: *mut State,
    body: unsafe extern "C" fn(*mut c_void),
    argument: *mut c_void,
) {
    let running = state();
    swap_nonoverlapping(running, thread, 1);
    body(argument);
    swap_nonoverlapping(running, thread, 1);
}

/// Drops the thread-locals of `thread`.
///
/// # Safety
///
/// It is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_end_as(thread: *mut State) {
    let handle = end(state().replace(thread.read()));
    heap::free(handle.cast());
}
