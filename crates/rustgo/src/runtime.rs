//! The Tokio runtime that every export runs inside, with the feature `tokio`.

/// Makes the shared runtime this Rust thread's current one.
#[cfg(all(feature = "tokio", feature = "image"))]
#[inline(always)]
pub fn enter() {
    use std::cell::Cell;
    use std::sync::OnceLock;
    use tokio::runtime::{Builder, Runtime};

    thread_local! {
        static ENTERED: Cell<bool> = const { Cell::new(false) };
    }

    /// The thread never leaves again, so that a call pays for one load.
    #[cold]
    #[inline(never)]
    fn enter_for_good() {
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        let runtime = RUNTIME.get_or_init(|| {
            let built = Builder::new_multi_thread().enable_all().build();
            built.unwrap_or_else(|error| panic!("cannot start the Tokio runtime: {error}"))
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
