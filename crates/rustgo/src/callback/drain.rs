//! Streams that an export returns.

use super::sequence::offer;
use super::{Yield, YieldFailure};
use crate::runtime::with_budget;
use crate::shim::{ErrorWays, Outcome};
use crate::types::Type;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// A stream's `poll_next`. The macro supplies it, so that this crate needs no trait for streams.
type Next<S, T> = fn(Pin<&mut S>, &mut Context<'_>) -> Poll<Option<T>>;

/// A future that runs a Go loop over a stream.
pub struct Drain<S, T: Outcome> {
    stream: S,
    next: Next<S, T>,
    body: Yield<T>,
    failed: YieldFailure,
    ways: ErrorWays<T::Error>,
}

// SAFETY: the other fields are handles and functions. No item is kept from one poll to the next.
unsafe impl<S: Send, T: Outcome> Send for Drain<S, T> {}

impl<S, T: Outcome> Drain<S, T> {
    /// Takes what [`drain`](super::drain) does.
    #[inline(always)]
    pub fn new(
        stream: S,
        next: Next<S, T>,
        mut body: Yield<T>,
        mut failed: YieldFailure,
        ways: ErrorWays<T::Error>,
    ) -> Self {
        body.0.between_items();
        failed.iter_mut().for_each(|failed| failed.0.between_items());
        Drain { stream, next, body, failed, ways }
    }
}

impl<S, T: Outcome<Value: Type<'static>>> Future for Drain<S, T> {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        // SAFETY: nothing moves the stream, and this is `Unpin` only if the stream is.
        let Drain { stream, next, body, failed, ways } = unsafe { self.get_unchecked_mut() };
        // SAFETY: as above.
        let mut stream = unsafe { Pin::new_unchecked(stream) };
        while ready!(with_budget(|| next(stream.as_mut(), context)))
            .is_some_and(|item| offer(item, body, failed, ways))
        {}
        Poll::Ready(())
    }
}
