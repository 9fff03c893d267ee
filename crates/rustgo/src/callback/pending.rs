//! Calls of a Go value's async methods. Each runs on a goroutine of its own.

use super::GoValue;
use super::signature::{CallbackArguments, CallbackResult};
use crate::flag::{Flag, Raised};
use crate::wire::{Decoder, Encoder};
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// The future of such a call. Dropping it ends the method's context.
pub struct Pending<A: CallbackArguments, R> {
    /// Borrows from `call`, and so comes first.
    returned: Raised<'static>,
    /// Its one method replies as the Go method did.
    call: GoValue,
    sent: Option<Sent<A>>,
    result: PhantomData<fn() -> R>,
}

// SAFETY: of the arguments it keeps only some, as they are.
unsafe impl<A: CallbackArguments + Send, R> Send for Pending<A, R> {}

impl<A: CallbackArguments, R> Unpin for Pending<A, R> {}

/// What is left of the arguments: those that wait for Go's changes.
struct Sent<A: CallbackArguments>(A::Mutables);

impl<A: CallbackArguments> CallbackArguments for Sent<A> {
    type Mutables = A::Mutables;
    const BY_WORD: bool = false;

    fn words(self) -> [u64; 3] {
        unreachable!("they do not travel by word")
    }

    fn send(self, _: &mut Encoder) -> A::Mutables {
        self.0
    }

    unsafe fn refill(mutables: &mut A::Mutables, decoder: &mut Decoder) {
        // SAFETY: the caller's promise.
        unsafe { A::refill(mutables, decoder) }
    }
}

impl<A: CallbackArguments, R> Pending<A, R> {
    /// Has Go start the method.
    ///
    /// # Safety
    ///
    /// Go serves that method as an async one, with this signature.
    pub unsafe fn start(value: &GoValue, method: u32, arguments: A) -> Self {
        let mut encoder = Encoder::new();
        let sent = Some(Sent(arguments.send(&mut encoder)));
        // SAFETY: Go copies the message, and answers with a flag and the handle that keeps it alive.
        unsafe {
            let (flag, handle) = value.start(method, encoder.message());
            let (returned, call) = (Flag::at(flag).raised(), GoValue::owning(handle));
            Pending { returned, call, sent, result: PhantomData }
        }
    }
}

impl<A: CallbackArguments, R: CallbackResult> Future for Pending<A, R> {
    type Output = R;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<R> {
        ready!(Pin::new(&mut self.returned).poll(context));
        let sent = self.sent.take().expect("a future was polled after it was ready");
        // SAFETY: the reply is that of a method with this signature.
        Poll::Ready(unsafe { self.call.call(0, sent) })
    }
}
