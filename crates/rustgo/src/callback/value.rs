//! A Go value with methods, which is what every func, stream and context is to Rust.

use super::request::{self, Room};
use super::signature::{CallbackArguments, CallbackResult, by_word};
use crate::shim::{GoPanic, late};
use crate::wire::{Decoder, Encoder};
use crate::{Error, object};

/// A handle to a Go value, whose methods any thread may call by their numbers.
pub struct GoValue {
    handle: u64,
    /// Whether Rust owns the handle. If not, Go drops it when the call returns.
    kept: bool,
    /// The objects of the call that lent it. Go refuses a re-entry that would wait for them.
    held: u64,
}

impl GoValue {
    /// # Safety
    ///
    /// A handle is next, and unless it is `kept` it is used only during this call.
    pub(crate) unsafe fn decode(decoder: &mut Decoder, kept: bool) -> GoValue {
        // SAFETY: the caller's promise.
        GoValue {
            handle: unsafe { decoder.read() },
            kept,
            held: if kept { 0 } else { object::held() },
        }
    }

    /// # Safety
    ///
    /// Go never drops `handle`.
    #[cfg(all(feature = "image", any(feature = "log", feature = "tracing")))]
    pub(crate) unsafe fn lasting(handle: u64) -> GoValue {
        GoValue { handle, kept: false, held: object::held() }
    }

    /// # Safety
    ///
    /// Go has given `handle` to Rust.
    pub(crate) unsafe fn owning(handle: u64) -> GoValue {
        GoValue { handle, kept: true, held: 0 }
    }

    /// Notes that this lent value is the body of a loop, during which a home is free for others.
    #[inline(always)]
    pub(super) fn between_items(&mut self) {
        if self.held & object::home::AT_HOME != 0 {
            self.held |= object::home::BETWEEN_ITEMS;
        }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.kept
    }

    /// Starts an async method, and returns Go's two words. If it runs `alone`, it may outlive the call.
    ///
    /// # Safety
    ///
    /// Go serves that method so, and it takes the message.
    pub(super) unsafe fn start(&self, method: u32, message: u64, alone: bool) -> (u64, u64) {
        // Go learns by itself when a call that lent a value ends.
        let (held, tenure) = match (self.kept, alone) {
            (false, _) => (self.held, 0),
            (true, false) => (object::held(), object::tenure()[0]),
            (true, true) => (0, 0),
        };
        let words = [message, 0, tenure];
        // SAFETY: the caller's promise.
        let answer = unsafe { request::call_by_word(self.handle, method, words, held) };
        answer.unwrap_or_else(|panic| panic.resume())
    }

    /// Calls Go. If that panics or exits its goroutine, this unwinds.
    ///
    /// # Safety
    ///
    /// Go serves that method, with this signature.
    #[inline]
    pub unsafe fn call<A: CallbackArguments, R: CallbackResult>(
        &self,
        method: u32,
        arguments: A,
    ) -> R {
        let held = self.held();
        // SAFETY: the caller's promise.
        unsafe {
            if const { by_word::<A, R>() } {
                self.call_by_word(method, arguments, held)
            } else {
                self.call_by_wire(method, arguments, held)
            }
        }
    }

    #[inline(always)]
    unsafe fn call_by_word<A: CallbackArguments, R: CallbackResult>(
        &self,
        method: u32,
        arguments: A,
        held: u64,
    ) -> R {
        // SAFETY: the caller's promise.
        let (word, mut error) =
            match unsafe { request::call_by_word(self.handle, method, arguments.words(), held) } {
                Ok(answer) => answer,
                Err(panic) => return interrupted(panic),
            };
        if !R::FALLIBLE || error == 0 {
            // SAFETY: the result travels by word.
            match unsafe { R::from_word(word) } {
                Ok(result) => return result,
                Err(refusal) if R::FALLIBLE => error = request::refusal(self.handle, refusal.of(0)),
                Err(refusal) => request::settle(self.handle, refusal.of(0), held),
            }
        }
        R::fail(Error::from_go(error)).expect("Go panics when it cannot return a refusal")
    }

    #[inline(always)]
    fn held(&self) -> u64 {
        let mut held = self.held;
        if self.kept {
            // Without this LLVM finds the thread-local first, in case it is needed, and that is a call.
            std::hint::black_box(());
            held = object::held();
        }
        held
    }

    #[inline(always)]
    unsafe fn call_by_wire<A: CallbackArguments, R: CallbackResult>(
        &self,
        method: u32,
        arguments: A,
        held: u64,
    ) -> R {
        let (mut argument_room, mut reply_room) = (Room::uninit(), Room::uninit());
        // SAFETY: the room is declared first, so it outlives the encoder.
        let mut encoder = unsafe { Encoder::within(&mut argument_room) };
        let mut mutables = arguments.send(&mut encoder);
        // SAFETY: the caller's promise.
        let reply = match unsafe {
            request::exchange(
                self.handle,
                request::call(method),
                encoder.message(),
                &mut reply_room,
                held,
            )
        } {
            Ok(reply) => reply,
            Err(panic) => return interrupted(panic),
        };
        let error = (R::FALLIBLE && reply.error != 0).then(|| Error::from_go(reply.error));
        let read = |decoder: &mut Decoder| {
            // SAFETY: unless Go refused the reply, it holds the `&mut` arguments, and then the
            // results if there is no error. The generator allows no borrow in either.
            unsafe {
                if reply.header().status == 0 {
                    A::refill(&mut mutables, decoder);
                }
                error.and_then(R::fail).unwrap_or_else(|| R::decode(decoder))
            }
        };
        late::catch_refusal(|| reply.read(self.handle, held, read)).unwrap_or_else(|status| {
            if !R::FALLIBLE {
                request::settle(self.handle, status, held);
            }
            let error = Error::from_go(request::refusal(self.handle, status));
            R::fail(error).expect("Go panics when it cannot return a refusal")
        })
    }
}

/// Unwinds with a Go panic. In a destructor that runs for an earlier panic that would abort the
/// program, so there the second one is dropped if the callback has any other way to end.
#[cold]
fn interrupted<R: CallbackResult>(panic: GoPanic) -> R {
    if std::thread::panicking() {
        if let Some(failure) = R::fail(Error::new("a Go callback panicked")) {
            return failure;
        }
        if R::UNIT {
            // SAFETY: `()` reads nothing.
            return unsafe { R::decode(&mut Decoder::new(std::ptr::null())) };
        }
    }
    panic.resume()
}

impl Drop for GoValue {
    #[inline]
    fn drop(&mut self) {
        if self.kept {
            request::release(self.handle);
        }
    }
}
