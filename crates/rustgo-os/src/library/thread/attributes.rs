//! `pthread_attr_t`. Every stack has the size of the `stack` setting, so a size that a thread asks
//! for is only remembered. A thread that needs more overflows, with a message that names the setting.

use core::ffi::c_int;

use crate::stack;

/// What a `pthread_attr_t` holds.
pub struct Attributes {
    pub detached: bool,
    stack_top: usize,
    stack_size: usize,
}

const _: () = assert!(size_of::<Attributes>() <= size_of::<libc::pthread_attr_t>());

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_attr_init(out: *mut Attributes) -> c_int {
    out.write(Attributes { detached: false, stack_top: 0, stack_size: stack::size() });
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_destroy() -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_setstacksize(attributes: &mut Attributes, size: usize) -> c_int {
    attributes.stack_size = size;
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_setdetachstate(attributes: &mut Attributes, state: c_int) -> c_int {
    attributes.detached = state == libc::PTHREAD_CREATE_DETACHED;
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_attr_getdetachstate(
    attributes: &Attributes,
    out: *mut c_int,
) -> c_int {
    *out = attributes.detached.into();
    0
}

// Every stack has a guard, and Go schedules all threads alike: these wishes change nothing.
aliases! {
    pthread_attr_setguardsize = pthread_attr_destroy() -> c_int;
    pthread_attr_setinheritsched = pthread_attr_destroy() -> c_int;
    pthread_attr_setschedparam = pthread_attr_destroy() -> c_int;
    pthread_attr_setschedpolicy = pthread_attr_destroy() -> c_int;
    pthread_attr_setscope = pthread_attr_destroy() -> c_int;
}

/// Describes the caller's own stack, without its guard.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_getattr_np(thread: *mut super::Thread, out: *mut Attributes) -> c_int {
    if thread != super::pthread_self() {
        return libc::ENOSYS;
    }
    pthread_attr_init(out);
    (*out).stack_top = stack::top();
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_attr_getstack(
    attributes: &Attributes,
    low: *mut usize,
    size: *mut usize,
) -> c_int {
    *low = attributes.stack_top.saturating_sub(attributes.stack_size);
    pthread_attr_getstacksize(attributes, size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_attr_getstacksize(attributes: &Attributes, size: *mut usize) -> c_int {
    *size = attributes.stack_size;
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_attr_getguardsize(_: &Attributes, size: *mut usize) -> c_int {
    *size = crate::kernel::process::PAGE_SIZE;
    0
}
