//! Stacks that grow on demand. The linker puts these in place of the `psm` crate's assembly, on
//! which `stacker` builds.
//!
//! The runtime and this layer find their records from the stack pointer, so code cannot run on the
//! memory that psm offers. It runs on another of the runtime's stacks, as the same Rust thread.

use core::ffi::c_void;
use core::ptr::null_mut;

use super::{State, Thread, pthread_join, state};
use crate::library::abort;
use crate::service::{Service, words};
use crate::stack;

struct Job {
    callback: unsafe extern "C" fn(usize, usize),
    arguments: [usize; 2],
    offered_top: usize,
    /// The waiting thread's state, which the job uses and gives back.
    state: State,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_rust_psm_on_stack(
    data: usize,
    result: usize,
    callback: unsafe extern "C" fn(usize, usize),
    offered_top: usize,
) {
    // psm passes no size, but stacker has just made exactly this memory writable.
    let (start, length) = (*stack::area()).protected;
    let asked = if start.wrapping_add(length) == offered_top { length } else { 0 };
    // The room that stacker then computes is never more than the real one.
    let offered_top = offered_top - asked.saturating_sub(stack::size());
    let mut job = Job { callback, arguments: [data, result], offered_top, state: state().read() };
    let thread = Thread::new(Some(work), (&raw mut job).cast());
    if Service::Spawn.call(words![thread, true, asked]).is_err() {
        abort::stop(format_args!("Rust cannot have another stack to grow into"));
    }
    pthread_join(thread, null_mut());
    state().write(job.state);
}

/// # Safety
///
/// `job` is a [`Job`] whose thread does nothing but wait for this one.
unsafe extern "C" fn work(job: *mut c_void) -> *mut c_void {
    let job: &mut Job = &mut *job.cast();
    core::ptr::swap(state(), &mut job.state);
    (*stack::area()).offered_top = job.offered_top;
    (job.callback)(job.arguments[0], job.arguments[1]);
    (*stack::area()).offered_top = 0;
    core::ptr::swap(state(), &mut job.state);
    null_mut()
}

/// Where the stack pointer would be in the offered memory, which `stacker` compares with the start
/// of that. The real stack may be smaller, so once half of it is used this reports no room at all.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_rust_psm_stack_pointer() -> usize {
    let here = 0u8;
    let sp = core::hint::black_box(&raw const here) as usize;
    match ((*stack::area()).offered_top, stack::top() - sp) {
        (0, _) => sp,
        (_, used) if used > stack::size() / 2 => 0,
        (offered_top, used) => offered_top.saturating_sub(used),
    }
}

/// Stacks grow downwards. With this too replaced, none of psm's assembly is left in the image.
#[unsafe(no_mangle)]
extern "C" fn __wrap_rust_psm_stack_direction() -> u8 {
    2
}
