//! Tells a poll that its goroutine is ending, because a callback has called `runtime.Goexit`.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Set in the token of a `Goexit`.
const EXITING: u64 = 1;

/// Counts those of all threads, so that a poll need not reach for a thread-local.
static COUNT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The count after this thread's latest.
    static LATEST: Cell<usize> = const { Cell::new(0) };
}

/// A moment, by the number of `Goexit`s before it.
#[derive(Clone, Copy)]
pub(crate) struct Exits(usize);

impl Exits {
    /// Takes the token with which Go has interrupted a callback.
    #[cold]
    pub(crate) fn note(token: u64) {
        // With the cgo backend the goroutine that ends is never the caller's.
        if cfg!(not(feature = "cgo")) && token & EXITING != 0 {
            LATEST.set(COUNT.fetch_add(1, Relaxed) + 1);
        }
    }

    #[inline(always)]
    pub(super) fn so_far() -> Exits {
        Exits(COUNT.load(Relaxed))
    }

    /// Whether a callback on this thread has called it since.
    #[inline(always)]
    pub(super) fn has_own_since(self) -> bool {
        COUNT.load(Relaxed) != self.0 && LATEST.get() > self.0
    }
}
