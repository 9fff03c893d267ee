//! Threads, each of which is a goroutine that makes one long call.

mod attributes;
mod exit;
mod growth;
mod homes;
mod keys;
mod locals;
mod locks;
mod shared;

use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicI32, AtomicU32, Ordering::*};

use crate::kernel::futex;
use crate::library::{heap, jump};
use crate::service::{Service, words};
use crate::stack;

/// What belongs to a Rust thread. All zeros is a thread that has done nothing.
#[repr(C)]
pub struct State {
    /// The block of thread-locals, or null before the first use of one.
    pub locals: *mut u8,
    pub errno: c_int,
    id: c_int,
    /// Null until somebody asks, unless `pthread_create` made the thread.
    handle: *mut Thread,
    destructors: *mut locals::Destructor,
    keys: keys::Values,
}

fn state() -> *mut State {
    // SAFETY: the area is mapped for as long as the stack.
    unsafe { &raw mut (*stack::area()).thread }
}

type Body = unsafe extern "C" fn(*mut c_void) -> *mut c_void;

/// What a `pthread_t` points to.
pub struct Thread {
    body: Option<Body>,
    /// The body's argument, and then its result.
    value: *mut c_void,
    finished: AtomicU32,
    /// The thread itself, and whoever may still join it.
    owners: AtomicU32,
    name: [u8; 16],
    /// What the caller of `pthread_create` gave, and where that returns to.
    own_body: Option<Body>,
    exit: jump::Point,
}

impl Thread {
    fn new(body: Option<Body>, value: *mut c_void) -> *mut Self {
        let (finished, owners, exit) = (0.into(), 2.into(), jump::Point::default());
        heap::boxed(Self { body, value, finished, owners, name: [0; _], own_body: None, exit })
    }
}

/// # Safety
///
/// The caller is one of the thread's `owners`, and does not use it again.
unsafe fn disown(thread: *mut Thread) {
    if (*thread).owners.fetch_sub(1, AcqRel) == 1 {
        heap::free(thread.cast());
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(
    out: *mut *mut Thread,
    attributes: Option<&attributes::Attributes>,
    body: Body,
    argument: *mut c_void,
) -> c_int {
    let thread = Thread::new(Some(exit::start), argument);
    (*thread).own_body = Some(body);
    *out = thread;
    if let Err(error) = Service::Spawn.call(words![thread]) {
        heap::free(thread.cast());
        return error.0;
    }
    if attributes.is_some_and(|attributes| attributes.detached) {
        disown(thread);
    }
    0
}

/// Runs a thread from `pthread_create`. The stack is a pooled one, which is a Rust thread of its
/// own to the calls before and after this one.
///
/// # Safety
///
/// `thread` is one that `pthread_create` gave to Go, and is run only once.
pub unsafe fn run(thread: *mut Thread) {
    let pooled = state().replace(State { handle: thread, ..core::mem::zeroed() });
    if let Some(body) = (*thread).body {
        (*thread).value = body((*thread).value);
    }
    end(pooled);

    (*thread).finished.store(1, Release);
    futex::wake((*thread).finished.as_ptr(), futex::ALL);
    disown(thread);
}

/// Ends the running thread, and goes on as `next`. Returns the handle that it had.
unsafe fn end(next: State) -> *mut Thread {
    locals::run_destructors();
    keys::run_destructors();
    // A key's destructor may have been the first to use a thread-local.
    locals::run_destructors();

    let ended = state().replace(next);
    ended.keys.free();
    heap::free(ended.locals);
    ended.handle
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_join(thread: *mut Thread, result: *mut *mut c_void) -> c_int {
    if thread == (*state()).handle {
        return libc::EDEADLK;
    }
    while (*thread).finished.load(Acquire) == 0 {
        futex::wait(&(*thread).finished, 0, futex::FOR_EVER);
    }
    if !result.is_null() {
        *result = (*thread).value;
    }
    disown(thread);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_detach(thread: *mut Thread) -> c_int {
    disown(thread);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_self() -> *mut Thread {
    let state = state();
    if (*state).handle.is_null() {
        (*state).handle = Thread::new(None, null_mut());
    }
    (*state).handle
}

#[unsafe(no_mangle)]
extern "C" fn pthread_equal(a: *mut Thread, b: *mut Thread) -> c_int {
    (a == b).into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_setname_np(thread: *mut Thread, name: *const c_char) -> c_int {
    let name = CStr::from_ptr(name).to_bytes_with_nul();
    let stored = &mut (*thread).name;
    stored.get_mut(..name.len()).map_or(libc::ERANGE, |stored| {
        stored.copy_from_slice(name);
        0
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_getname_np(
    thread: *mut Thread,
    out: *mut [u8; 16],
    size: usize,
) -> c_int {
    if size < size_of::<[u8; 16]>() {
        return libc::ERANGE;
    }
    *out = (*thread).name;
    0
}

/// Numbers Rust threads. The operating system's thread may change at any call-out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gettid() -> c_int {
    static NEXT: AtomicI32 = AtomicI32::new(1);
    let state = state();
    while (*state).id == 0 {
        (*state).id = NEXT.fetch_add(1, Relaxed) & c_int::MAX;
    }
    (*state).id
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sched_yield() -> c_int {
    Service::Yield.ask(&[]);
    0
}
