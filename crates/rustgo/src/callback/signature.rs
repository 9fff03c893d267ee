//! The arguments and results of a Go func or method.

use crate::Error;
use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::types::{Pass, Type};
use crate::wire::{Decoder, Encoder};
use std::marker::PhantomData;

/// The signature of a method that takes the tuple `A` and returns `R`.
pub struct Method<A, R>(PhantomData<fn(A) -> R>);

impl<A: Type<'static> + CallbackArguments, R: CallbackResult> Method<A, R> {
    /// Describes it to the generator.
    pub const SHAPE: Node = Node::List(&[
        A::SHAPE,
        R::SHAPE,
        Node::Int(R::FALLIBLE as u64),
        Node::Int(by_word::<A, R>() as u64),
    ]);
}

/// Whether a callback's values fit the request itself, so that it needs no message.
pub(super) const fn by_word<A: CallbackArguments, R: CallbackResult>() -> bool {
    A::BY_WORD && R::BY_WORD
}

const fn is_word<T: Type<'static>>() -> bool {
    matches!(T::PASS, Pass::Word { .. })
}

/// # Safety
///
/// `T` is `()`, or is passed in a word.
#[inline(always)]
unsafe fn from_word<T: Type<'static>>(word: u64) -> Result<T, Refusal> {
    // SAFETY: the caller's promise. `()` reads nothing.
    unsafe {
        if const { is_word::<T>() } {
            T::check([word, 0]).map(|()| T::from_words([word, 0]))
        } else {
            Ok(T::decode(&mut Decoder::new(std::ptr::null())))
        }
    }
}

/// What a callback can return.
#[diagnostic::on_unimplemented(
    message = "a Go func cannot return `{Self}`",
    label = "no Go type for this",
    note = "use a type that an export can take, or `Result<T, rustgo::Error>` of one",
    note = "in place of an iterator, a reader or a closure, return a `Vec`, or a `Box<dyn …>` of an exported trait"
)]
pub trait CallbackResult: Sized {
    /// Describes the type without its `Result`.
    const SHAPE: Node;
    /// Whether it is a `Result`.
    const FALLIBLE: bool;
    /// Whether it is `()`, that aside.
    const UNIT: bool;
    /// Whether it is nothing, or fits a word.
    const BY_WORD: bool;

    /// Checks and builds a successful result.
    ///
    /// # Safety
    ///
    /// It travels `BY_WORD`.
    unsafe fn from_word(word: u64) -> Result<Self, Refusal>;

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
    const UNIT: bool = T::LEAVES.is_empty();
    const BY_WORD: bool = is_word::<T>() || T::LEAVES.is_empty();

    #[inline(always)]
    unsafe fn from_word(word: u64) -> Result<Self, Refusal> {
        // SAFETY: the caller's promise.
        unsafe { from_word(word) }
    }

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
    const UNIT: bool = T::LEAVES.is_empty();
    const BY_WORD: bool = is_word::<T>() || T::LEAVES.is_empty();

    #[inline(always)]
    unsafe fn from_word(word: u64) -> Result<Self, Refusal> {
        // SAFETY: the caller's promise.
        unsafe { from_word(word) }.map(Ok)
    }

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

    /// Whether they are at most three, and each fits a word.
    const BY_WORD: bool;
    /// Whether one is a `&mut`.
    const HAS_MUTABLE: bool;

    /// Returns them as words, if so.
    fn words(self) -> [u64; 3];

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
            const BY_WORD: bool = true $(&& $index < 3 && is_word::<$type>())*;
            const HAS_MUTABLE: bool = false $(|| $type::MUTABLE)*;

            #[inline(always)]
            fn words(self) -> [u64; 3] {
                Output::collect(|output| { $(self.$index.put(output);)* })
            }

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
