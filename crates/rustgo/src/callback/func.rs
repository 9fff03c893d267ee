//! Go funcs. The macro wraps each in a closure of the signature that the export asks for.

use super::request::{self, Op, Room};
use crate::record::Node;
use crate::shim::GoPanic;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use crate::{Error, object};
use std::marker::PhantomData;

/// A Go func, reader or writer, which any thread may call.
pub struct Callback {
    handle: u64,
    /// Whether Rust owns the handle. If not, Go drops it when the call returns.
    kept: bool,
    /// The objects of the call that lent it. Go refuses a re-entry that would wait for them.
    held: u64,
}

impl Callback {
    /// # Safety
    ///
    /// A handle is next, and unless it is `kept` it is used only during this call.
    pub(crate) unsafe fn decode(decoder: &mut Decoder, kept: bool) -> Callback {
        // SAFETY: the caller's promise.
        Callback {
            handle: unsafe { decoder.read() },
            kept,
            held: if kept { 0 } else { object::held() },
        }
    }

    /// Calls Go. If that panics or exits its goroutine, this unwinds.
    ///
    /// # Safety
    ///
    /// Go made the callback for this signature.
    #[inline]
    pub unsafe fn call<A: CallbackArguments, R: CallbackResult>(&self, arguments: A) -> R {
        let (mut argument_room, mut reply_room) = (Room::uninit(), Room::uninit());
        // SAFETY: the room is declared first, so it outlives the encoder.
        let mut encoder = unsafe { Encoder::within(&mut argument_room) };
        let mut mutables = arguments.send(&mut encoder);
        let held = if self.kept { object::held() } else { self.held };
        // SAFETY: the caller's promise.
        let reply = match unsafe {
            request::exchange(self.handle, Op::Call, encoder.message(), &mut reply_room, held)
        } {
            Ok(reply) => reply,
            Err(panic) => return interrupted(panic),
        };
        let error = (R::FALLIBLE && reply.error != 0).then(|| Error::from_go(reply.error));
        reply.read(self.handle, held, |decoder| {
            // SAFETY: unless Go refused the reply, it holds the `&mut` arguments, and then the
            // results if there is no error. The generator allows no borrow in either.
            unsafe {
                if reply.header().status == 0 {
                    A::refill(&mut mutables, decoder);
                }
                error.and_then(R::fail).unwrap_or_else(|| R::decode(decoder))
            }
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
        if matches!(R::SHAPE, Node::List([Node::Text(_)])) {
            // SAFETY: that is the shape of `()`, which reads nothing.
            return unsafe { R::decode(&mut Decoder::new(std::ptr::null())) };
        }
    }
    panic.resume()
}

impl Drop for Callback {
    #[inline]
    fn drop(&mut self) {
        if self.kept {
            request::release(self.handle);
        }
    }
}

/// The argument that a Go func from `A` to `R` becomes.
pub struct Func<const KEPT: bool, A, R>(pub Callback, PhantomData<fn(A) -> R>);

// SAFETY: it travels as a handle, which Go checks on every use.
unsafe impl<const KEPT: bool, A: Type<'static>, R: CallbackResult> Type<'_> for Func<KEPT, A, R> {
    const SHAPE: Node = Node::List(&[
        Node::Text("func"),
        Node::Int(KEPT as u64),
        A::SHAPE,
        R::SHAPE,
        Node::Int(R::FALLIBLE as u64),
    ]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the macro sets `KEPT` for a `'static` bound.
        Func(unsafe { Callback::decode(decoder, KEPT) }, PhantomData)
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the macro names this type only for arguments")
    }
}

/// What a callback can return.
#[diagnostic::on_unimplemented(
    message = "a Go func cannot return `{Self}`",
    label = "no Go type for this",
    note = "use a type that an export can take, or `Result<T, rustgo::Error>` of one"
)]
pub trait CallbackResult: Sized {
    /// Describes the type without its `Result`.
    const SHAPE: Node;
    /// Whether it is a `Result`.
    const FALLIBLE: bool;

    /// Reads a successful result.
    ///
    /// # Safety
    ///
    /// See [`Type::decode`].
    unsafe fn decode(decoder: &mut Decoder) -> Self;

    /// Makes a failed one, if it can fail.
    fn fail(error: Error) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Type<'static>> CallbackResult for T {
    const SHAPE: Node = T::SHAPE;
    const FALLIBLE: bool = false;

    #[inline(always)]
    unsafe fn decode(decoder: &mut Decoder) -> T {
        // SAFETY: the caller's promise.
        unsafe { T::decode(decoder) }
    }

    #[inline(always)]
    fn fail(_: Error) -> Option<T> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: Type<'static>, E: From<Error>> CallbackResult for Result<T, E> {
    const SHAPE: Node = T::SHAPE;
    const FALLIBLE: bool = true;

    #[inline(always)]
    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        Ok(unsafe { T::decode(decoder) })
    }

    fn fail(error: Error) -> Option<Self> {
        Some(Err(error.into()))
    }
}

/// A callback's arguments, as a tuple.
pub trait CallbackArguments {
    /// Those that are `&mut`, which wait for Go's changes.
    type Mutables;

    /// Serialises them.
    fn send(self, encoder: &mut Encoder) -> Self::Mutables;

    /// Applies Go's changes.
    ///
    /// # Safety
    ///
    /// Those are next.
    unsafe fn refill(mutables: &mut Self::Mutables, decoder: &mut Decoder);
}

#[inline(always)]
fn send<T: Type<'static>>(argument: T, encoder: &mut Encoder) -> Option<T> {
    if const { T::MUTABLE } {
        argument.encode(encoder);
        Some(argument)
    } else {
        argument.give(encoder);
        None
    }
}

macro_rules! arguments {
    ($($type:ident $index:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit)] // for `()`
        impl<$($type: Type<'static>),*> CallbackArguments for ($($type,)*) {
            type Mutables = ($(Option<$type>,)*);

            #[inline(always)]
            fn send(self, encoder: &mut Encoder) -> Self::Mutables {
                ($(send(self.$index, encoder),)*)
            }

            #[inline(always)]
            unsafe fn refill(mutables: &mut Self::Mutables, decoder: &mut Decoder) {
                $(if let Some(argument) = &mut mutables.$index {
                    // SAFETY: the caller's promise.
                    unsafe { argument.refill(decoder) }
                })*
            }
        }
    };
}

crate::types::for_each_tuple!(arguments);
