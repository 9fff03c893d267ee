//! A home's thread in an image: thread-locals and an identity, with which any Rust stack can run.

use super::Task;
use crate::host;
use crate::object::claim::{self, Held};
use std::cell::UnsafeCell;
use std::ptr;

/// The OS layer's record of a thread. While the thread runs, it holds that of the stack instead.
pub struct Thread(UnsafeCell<host::ThreadState>);

impl Thread {
    pub fn new() -> Thread {
        Thread(UnsafeCell::default())
    }

    /// Makes it the thread of the home that has `held`.
    ///
    /// # Safety
    ///
    /// It is not running, and `held` lasts for ever.
    pub unsafe fn settle(&self, held: *const Held) {
        // SAFETY: the caller's promise.
        unsafe { self.aside(|| claim::replace_held(held)) };
    }

    /// Runs `body` on the thread.
    ///
    /// # Safety
    ///
    /// It is not running, and `body` does not unwind.
    #[inline(always)]
    pub unsafe fn run<R>(&self, _: &Held, body: impl FnOnce() -> R) -> R {
        // SAFETY: the caller's promise.
        unsafe { self.aside(body) }
    }

    /// Runs `wait` while others may run on the thread. That is the same exchange as entering it.
    ///
    /// # Safety
    ///
    /// The caller alone has the thread as `wait` begins and ends, and `wait` does not unwind.
    #[inline(always)]
    pub unsafe fn aside<R>(&self, wait: impl FnOnce() -> R) -> R {
        // LLVM takes a thread-local's address for a constant within a function. It cannot see
        // through the OS layer, so it never carries one across.
        // SAFETY: the caller's promise.
        unsafe { Task::pass(wait, |start, task| host::rustgo_run_as(self.0.get(), start, task)) }
    }

    /// Waits a moment, from within `aside`.
    pub fn idle() {
        std::thread::sleep(std::time::Duration::from_micros(50));
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // SAFETY: nothing else has the thread. Its destructors must not find the home, which is vacant.
        unsafe {
            self.aside(|| claim::replace_held(ptr::null()));
            host::rustgo_end_as(self.0.get());
        }
    }
}
