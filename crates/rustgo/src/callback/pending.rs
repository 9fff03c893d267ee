//! Calls of a Go value's async methods. Each runs on a goroutine of its own.

use super::GoValue;
use super::signature::{CallbackArguments, CallbackResult};
use crate::flag::{Flag, Raised};
use crate::object;
use crate::wire::{Decoder, Encoder};
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

/// The future of such a call. Dropping it ends the method's context.
pub struct Pending<A: CallbackArguments, R> {
    /// Borrows from `call`, and so comes first.
    returned: Raised<'static>,
    /// Its method 0 replies as the Go method did, and 1 has that run on behalf of the asking call.
    call: GoValue,
    /// The tenure of the call on whose behalf it runs, if that is whichever polls the future.
    tenure: Option<[u64; 2]>,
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
    const HAS_MUTABLE: bool = A::HAS_MUTABLE;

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
        let sent = Sent(arguments.send(&mut encoder));
        // SAFETY: the caller's promise.
        unsafe { Pending::send(value, method, encoder, sent, false) }
    }

    /// The same for a future that borrows nothing, and so may be made to outlive the call.
    ///
    /// # Safety
    ///
    /// As for `start`.
    pub unsafe fn start_alone(value: &GoValue, method: u32, arguments: A) -> Pending<(), R> {
        const {
            assert!(
                !A::HAS_MUTABLE,
                "a `'static` future cannot change a `&mut` argument: give the two one lifetime"
            )
        };
        let mut encoder = Encoder::new();
        arguments.send(&mut encoder);
        // SAFETY: the caller's promise. The reply has nothing for the arguments.
        unsafe { Pending::send(value, method, encoder, Sent(()), true) }
    }

    unsafe fn send(
        value: &GoValue,
        method: u32,
        mut arguments: Encoder,
        sent: Sent<A>,
        alone: bool,
    ) -> Self {
        // SAFETY: Go copies the message, and answers with a flag and the handle that keeps it alive.
        unsafe {
            let (flag, handle) = value.start(method, arguments.message(), alone);
            let (returned, call) = (Flag::at(flag).raised(), GoValue::owning(handle));
            let tenure = (value.is_kept() && !alone).then(object::tenure);
            Pending { returned, call, tenure, sent: Some(sent), result: PhantomData }
        }
    }
}

impl<A: CallbackArguments, R: CallbackResult> Future for Pending<A, R> {
    type Output = R;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<R> {
        if Pin::new(&mut self.returned).poll(context).is_pending() {
            if let Some(last) = self.tenure
                && let now = object::tenure()
                && now[0] != 0
                && now != last
            {
                self.tenure = Some(now);
                // SAFETY: Go takes that method's words as those of a start with no message.
                unsafe { self.call.start(1, 0, false) };
            }
            return Poll::Pending;
        }
        let sent = self.sent.take().expect("a future was polled after it was ready");
        // SAFETY: the reply is that of a method with this signature.
        Poll::Ready(unsafe { self.call.call(0, sent) })
    }
}
