//! The Tokio runtime that every export runs inside, with the feature `tokio`.

/// Makes the shared runtime this Rust thread's current one.
#[cfg(all(feature = "tokio", feature = "image"))]
#[inline(always)]
pub fn enter() {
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

    /// The thread never leaves again, so that a call pays for one load.
    #[cold]
    #[inline(never)]
    fn enter_for_good() {
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        let runtime = RUNTIME.get_or_init(|| {
            build().unwrap_or_else(|error| panic!("cannot start the Tokio runtime: {error}"))
        });
        std::mem::forget(runtime.enter());
        ENTERED.set(true);
    }

    if !ENTERED.get() {
        enter_for_good();
    }
}

/// There is none.
#[cfg(not(all(feature = "tokio", feature = "image")))]
#[inline(always)]
pub fn enter() {}
