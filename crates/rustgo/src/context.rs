//! Go's `context.Context`.

use crate::Error;
use crate::callback::GoValue;
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

/// A Go `context.Context`. Take it as `&Context`, and poll it in long loops.
///
/// ```
/// #[rustgo::export]
/// pub fn search(ctx: &rustgo::Context, limit: u64) -> Result<Option<u64>, rustgo::Error> {
///     for candidate in 2..limit {
///         ctx.check()?;
///         if limit % candidate == 0 {
///             return Ok(Some(candidate));
///         }
///     }
///     Ok(None)
/// }
/// assert_eq!(search(&rustgo::Context::background(), 91).unwrap(), Some(7));
/// assert!(search(&rustgo::Context::cancelled(), 91).is_err());
/// ```
pub struct Context {
    /// Non-zero once cancelled. Go's lasts only for the call, as does every borrow of a context.
    cancelled: &'static AtomicU32,
    deadline: Option<Instant>,
    /// Its one method returns the Go context's error.
    error: Option<GoValue>,
}

impl Context {
    /// Returns a context that is never cancelled, for calls from Rust.
    pub fn background() -> Context {
        static NEVER: AtomicU32 = AtomicU32::new(0);
        Context { cancelled: &NEVER, deadline: None, error: None }
    }

    /// Returns a context that is already cancelled, for tests.
    pub fn cancelled() -> Context {
        static ALWAYS: AtomicU32 = AtomicU32::new(1);
        Context { cancelled: &ALWAYS, deadline: None, error: None }
    }

    /// Reports whether the context is cancelled or past its deadline. It costs one load.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Acquire) != 0
    }

    /// Like [`is_cancelled`](Self::is_cancelled), for use with `?`.
    ///
    /// # Errors
    ///
    /// Once cancelled, returns the context's own error, such as `context.Canceled`.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(self.error()) } else { Ok(()) }
    }

    /// Returns when the context will be cancelled at the latest, if it has a deadline.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    #[cold]
    fn error(&self) -> Error {
        // SAFETY: Go made the callback with this signature.
        let error = self
            .error
            .as_ref()
            .and_then(|error| unsafe { error.call::<(), Result<(), Error>>(0, ()) }.err());
        error.unwrap_or_else(|| Error::new("context canceled"))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("cancelled", &self.is_cancelled())
            .field("deadline", &self.deadline)
            .finish()
    }
}

// SAFETY: the context is lent for no longer than `'go`, and cannot be cloned.
unsafe impl<'go: 'a, 'a> Type<'go> for &'a Context {
    const SHAPE: Node = Node::Text("context");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: these are what Go's encoder writes, and it keeps the flag alive for the call.
        unsafe {
            let flag =
                std::ptr::with_exposed_provenance::<AtomicU32>(decoder.read::<u64>() as usize);
            let context = flag.as_ref().map_or_else(Context::background, |cancelled| Context {
                cancelled,
                deadline: Option::<Duration>::decode(decoder)
                    .and_then(|left| Instant::now().checked_add(left)),
                error: Some(GoValue::decode(decoder, false)),
            });
            &*decoder.keep(context, None)
        }
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the generator allows a context only as an argument")
    }
}
