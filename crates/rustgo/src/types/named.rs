//! What the macro needs for exported structs and enums.

use super::flat::{self, Flat};
use super::{Access, Leaf, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::wire::{Decoder, Encoder};
use std::fmt::Display;
use std::marker::PhantomData;

/// Marks an exported struct or enum.
pub trait Exported {}

/// The ways of `N`, a struct whose only field is an unnamed `T`. It travels in a word if `T` does.
pub struct Newtype<N, T>(PhantomData<(N, T)>);

impl<'go, N: Type<'go>, T: Type<'go>> Newtype<N, T> {
    const IS_WORD: bool = matches!(T::PASS, Pass::Word { .. }) && !std::mem::needs_drop::<N>();
    /// See [`Type::PASS`].
    pub const PASS: Pass =
        if Self::IS_WORD { T::PASS } else { Flat::pass::<N>(N::FLAT, Access::Copied) };
    /// See [`Type::LEAF`].
    pub const LEAF: Leaf = if Self::IS_WORD { Leaf::Word } else { Flat::leaf::<N>(N::FLAT) };

    /// # Safety
    ///
    /// See [`Type::check`].
    #[inline(always)]
    pub unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the caller's promise.
        unsafe {
            if Self::IS_WORD { T::check(words) } else { flat::check_pointer::<N, false>(words[0]) }
        }
    }

    /// # Safety
    ///
    /// See [`Type::from_words`].
    #[inline(always)]
    pub unsafe fn from_words(words: [u64; 2], wrap: impl FnOnce(T) -> N) -> N {
        // SAFETY: the caller's promise.
        unsafe { if Self::IS_WORD { wrap(T::from_words(words)) } else { flat::read(words[0]) } }
    }

    /// See [`Type::put`].
    #[inline(always)]
    pub fn put(value: N, field: impl FnOnce(&N) -> &T, output: &mut Output) {
        if Self::IS_WORD {
            // SAFETY: nothing in the value has a destructor, and it is not used again.
            unsafe { std::ptr::read(field(&value)) }.put(output);
        } else {
            flat::put(value, output);
        }
    }
}

/// An error that comes back from Go to be formatted. It always travels by wire.
pub struct Returned<T>(pub T);

// SAFETY: what it borrows for longer than `'go` is never freed.
unsafe impl<'go, T: Type<'go>> Type<'go> for Returned<T> {
    const SHAPE: Node = T::SHAPE;

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // An error may hold a `&'static str`, which `Display` is free to keep.
        decoder.allow_static();
        // SAFETY: the caller's promise.
        Returned(unsafe { T::decode(decoder) })
    }

    fn encode(&self, encoder: &mut Encoder) {
        self.0.encode(encoder);
    }
}

/// Makes a type with `via` from what it travels as, or returns the text of the error.
pub fn convert<V, T: TryFrom<V, Error: Display>>(value: V) -> Result<T, String> {
    T::try_from(value).map_err(|error| error.to_string())
}
