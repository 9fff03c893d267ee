//! What the OS layer supplies to an image. Elsewhere no shim runs, and nothing gets here.

pub use crate::numbers::Service;

/// A call-out. The answer overwrites `unwind` and `arguments`.
#[repr(C)]
pub struct Request {
    pub service: u64,
    pub unwind: u64,
    pub arguments: [u64; 6],
}

/// Room for the OS layer's record of a Rust thread. All zeros is a new thread.
#[cfg(not(feature = "cgo"))]
pub type ThreadState = [u64; 6];

#[cfg(not(feature = "cgo"))]
pub use linked::{rustgo_end_as, rustgo_run_as};

#[cfg(feature = "cgo")]
use crate::cgo as linked;

#[cfg(all(feature = "image", not(feature = "cgo")))]
mod linked {
    unsafe extern "C" {
        pub fn rustgo_call_out(request: *mut super::Request);
        pub fn rustgo_wake(address: *const u32, all: bool);
        pub fn rustgo_run_as(
            thread: *mut super::ThreadState,
            body: unsafe extern "C" fn(*mut ()),
            argument: *mut (),
        );
        pub fn rustgo_end_as(thread: *mut super::ThreadState);
    }

    #[inline(always)]
    pub fn stack_size() -> usize {
        unsafe extern "C" {
            static rustgo_stack_size: usize;
        }
        // SAFETY: it is the OS layer's, and nothing writes it while the program runs.
        unsafe { rustgo_stack_size }
    }
}

#[cfg(not(feature = "image"))]
mod linked {
    pub unsafe fn rustgo_call_out(_: *mut super::Request) {
        unreachable!("Go is called only from a generated package")
    }

    pub unsafe fn rustgo_wake(_: *const u32, _: bool) {}

    pub unsafe fn rustgo_run_as(
        _: *mut super::ThreadState,
        _: unsafe extern "C" fn(*mut ()),
        _: *mut (),
    ) {
        unreachable!("only a shim enters a home")
    }

    pub unsafe fn rustgo_end_as(_: *mut super::ThreadState) {}

    /// That of a thread from `std`.
    pub fn stack_size() -> usize {
        2 << 20
    }
}

/// Pauses this thread until Go has served the request.
///
/// # Safety
///
/// The arguments are what the service expects.
#[inline]
pub unsafe fn call_out(service: Service, arguments: [u64; 6]) -> Request {
    let mut request = Request { service: service as u64, unwind: 0, arguments };
    // SAFETY: the caller's promise.
    unsafe { submit(&mut request) };
    request
}

/// The same for a request that the caller has made.
///
/// # Safety
///
/// As for [`call_out`].
#[inline(always)]
pub unsafe fn submit(request: &mut Request) {
    // SAFETY: the request outlives the call, and the caller vouches for its contents.
    unsafe { linked::rustgo_call_out(request) }
}

/// The bytes that each Rust stack has: the `stack` setting.
#[inline(always)]
pub fn stack_size() -> usize {
    linked::stack_size()
}

/// Wakes all who wait on `word`.
pub fn wake(word: &std::sync::atomic::AtomicU32) {
    // SAFETY: the address only names a queue.
    unsafe { linked::rustgo_wake(word.as_ptr(), true) }
}
