//! What happens to a home while its call waits for Go.
//!
//! During a callback the call keeps the lock, and the callback's own calls come in as *visitors*.
//! It goes on only when they have left, so the thread's calls nest as on one stack. Between two
//! items of an iterator none of the user's Rust code is in progress, so there it leaves altogether.

use super::Home;
use crate::callback::may_enter;
use crate::host::{self, Request};
use crate::object::claim::{self, Held};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Added to the address of a [`Held`] whose call is in a home.
pub const AT_HOME: u64 = 1;
/// Added to that as well for the body of a Go loop.
pub const BETWEEN_ITEMS: u64 = 2;

/// Added to the home of a loop that has left it, but is still on top of its thread's stack.
const NESTED: u64 = 1;

/// Makes a call-out of the service *callback*.
///
/// # Safety
///
/// As for [`host::submit`]. The last argument is the address of a live [`Held`], plus [`AT_HOME`].
#[cold]
#[inline(never)]
pub unsafe fn pause(request: &mut Request) {
    let tagged = request.arguments[5];
    let mut ask = |held| {
        request.arguments[5] = held;
        // SAFETY: the caller's promise.
        unsafe { host::submit(request) }
    };
    let address = tagged & !(AT_HOME | BETWEEN_ITEMS);
    // SAFETY: the caller's promise.
    let mut held = unsafe { &*ptr::with_exposed_provenance::<Held>(address as usize) }.copy();
    // On a thread that the call has started, the home is still running.
    let Some(home) = Home::current().filter(|home| home.address() == held.home) else {
        return ask(address);
    };
    let leaves = tagged & BETWEEN_ITEMS != 0;
    if leaves {
        held.home = if cfg!(feature = "cgo") { held.home | NESTED } else { 0 };
    }
    // No other pause in progress has this address.
    let token = (&raw const held).expose_provenance() as u64;
    let wait =
        || if leaves { home.away(|| ask(token)) } else { home.receive(token, || ask(token)) };
    let outer = claim::replace_held(&home.held);
    // SAFETY: this is the home's thread, and `wait` does not unwind.
    unsafe { home.thread().aside(wait) };
    claim::replace_held(outer);
}

impl Home {
    /// Lets visitors in during `wait`.
    fn receive(&self, token: u64, wait: impl FnOnce()) {
        let own = self.token.take();
        self.pause.store(token, Release);
        wait();
        while self.pause.compare_exchange(token, 0, Acquire, Relaxed).is_err() {
            // The visitor came from a callback on another thread, which is rare.
            super::Thread::idle();
        }
        self.token.set(own);
    }

    /// Leaves during `wait`.
    fn away(&self, wait: impl FnOnce()) {
        self.add_member();
        self.loops.update(|count| count + 1);
        self.step_out();
        wait();
        while self.lock.try_exclusive().is_err() && !self.try_visit(true) {}
        self.loops.update(|count| count - 1);
        self.remove_member();
    }

    /// Whether a loop cannot go on while the call inside waits, so that its objects stay locked.
    /// A call leaves to wait, unless it `stays`. But a visitor's leaving does not free the home.
    pub(in crate::object) fn keeps_loops_out(&self, stays: bool) -> bool {
        self.loops.get() != 0 && (stays || self.token.get() != 0)
    }

    /// Comes in if the call inside waits for this one. If not, and `waits`, it returns when the
    /// home may be free.
    #[cold]
    #[inline(never)]
    pub(super) fn try_visit(&self, waits: bool) -> bool {
        let token = self.pause.load(Relaxed);
        let is_let_in = (token != 0 || waits) && may_enter(self.address(), token, waits);
        let is_in = is_let_in
            && token != 0
            && self.pause.compare_exchange(token, 0, Acquire, Relaxed).is_ok();
        if is_in {
            self.token.set(token);
        }
        is_in
    }

    #[inline(always)]
    pub(super) fn end_visit(&self) {
        self.pause.store(self.token.take(), Release);
    }
}
