//! The Tokio runtime that every export runs inside, with the feature `tokio`.

use std::pin::Pin;
use std::task::{Context, Poll};

#[cfg(all(feature = "tokio", feature = "image"))]
pub use shared::{enter, with_budget};

#[cfg(all(feature = "tokio", feature = "image"))]
mod shared {
    use crate::host::{self, Service};
    use std::cell::Cell;
    use std::sync::OnceLock;
    use tokio::runtime::{Builder, Runtime};

    thread_local! {
        static ENTERED: Cell<bool> = const { Cell::new(false) };
    }

    /// A thread of its own does it, so that nothing of the runtime is in the caller's synctest bubble.
    fn build() -> std::io::Result<Runtime> {
        if cfg!(not(feature = "cgo")) {
            // SAFETY: the service takes no arguments.
            unsafe { host::call_out(Service::ShareThreads, [0; 6]) };
        }
        let builder = std::thread::Builder::new()
            .spawn(|| Builder::new_multi_thread().enable_all().build())?;
        builder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn runtime() -> &'static Runtime {
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        RUNTIME.get_or_init(|| {
            build().unwrap_or_else(|error| panic!("cannot start the Tokio runtime: {error}"))
        })
    }

    /// The thread never leaves again, so that a call pays for one load.
    #[cold]
    #[inline(never)]
    fn enter_for_good() {
        std::mem::forget(runtime().enter());
        ENTERED.set(true);
    }

    /// Makes the shared runtime this Rust thread's current one.
    #[inline(always)]
    pub fn enter() {
        if !ENTERED.get() {
            enter_for_good();
        }
    }

    /// Runs `poll` with the budget of a Tokio task. Once that is spent Tokio's channels and sockets
    /// are pending, so a future that is never idle still returns to Go, which looks at the context.
    #[inline(always)]
    pub fn with_budget<R>(poll: impl FnOnce() -> R) -> R {
        let (mut poll, mut result) = (Some(poll), None);
        run_as_task(&mut || result = poll.take().map(|poll| poll()));
        result.expect("it has run")
    }

    /// Only `block_on` gives out a budget. It never blocks here, as its future is ready at once.
    #[inline(never)]
    fn run_as_task(poll: &mut dyn FnMut()) {
        // In a home, this may be a call from the callback of a poll, and `block_on` does not nest.
        tokio::task::block_in_place(|| runtime().handle().block_on(async { poll() }))
    }
}

/// There is none.
#[cfg(not(all(feature = "tokio", feature = "image")))]
#[inline(always)]
pub fn enter() {}

/// Nor is there a budget.
#[cfg(not(all(feature = "tokio", feature = "image")))]
#[inline(always)]
pub fn with_budget<R>(poll: impl FnOnce() -> R) -> R {
    poll()
}

/// Returns an export's future, with a new budget for each poll.
#[inline(always)]
pub fn budgeted<F: Future>(future: F) -> Budgeted<F> {
    Budgeted(future)
}

/// See [`budgeted`].
pub struct Budgeted<F>(F);

impl<F: Future> Future for Budgeted<F> {
    type Output = F::Output;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: nothing moves the future, and this is `Unpin` only if that is.
        with_budget(|| unsafe { self.map_unchecked_mut(|this| &mut this.0) }.poll(context))
    }
}
