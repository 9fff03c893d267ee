//! The other sequences, which travel as a `Vec` or a slice does.

use super::array::{encode_all, encode_slice, put_slice};
use super::{Leaf, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::wire::{Decoder, Encoder};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

/// The items of a [`Type`] that arrives as a `$like`, and is made from one with `into`.
macro_rules! arrives_as {
    ($like:ty) => {
        const PASS: Pass = <$like as Type<'go>>::PASS;
        const LEAF: Leaf = <$like as Type<'go>>::LEAF;

        #[inline(always)]
        unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
            // SAFETY: the caller's promise, as `PASS` is the same.
            unsafe { <$like as Type<'go>>::check(words) }
        }

        #[inline(always)]
        unsafe fn from_words(words: [u64; 2]) -> Self {
            // SAFETY: the caller's promise, as `check` is the same.
            unsafe { <$like as Type<'go>>::from_words(words) }.into()
        }

        unsafe fn decode(decoder: &mut Decoder) -> Self {
            // SAFETY: the caller's promise.
            unsafe { <$like as Type<'go>>::decode(decoder) }.into()
        }
    };
}

/// The items of one that leaves as a `Vec`.
macro_rules! leaves_as_vec {
    () => {
        fn give(self, encoder: &mut Encoder) {
            Vec::from(self).give(encoder);
        }

        #[inline(always)]
        fn put(self, output: &mut Output) {
            Vec::from(self).put(output);
        }
    };
}

/// The items of one whose elements can only be copied.
macro_rules! leaves_as_slice {
    () => {
        fn encode(&self, encoder: &mut Encoder) {
            encode_slice(self, encoder);
        }

        #[inline(always)]
        fn put(self, output: &mut Output) {
            put_slice(&self, output);
        }
    };
}

// SAFETY: it travels as a `Vec`.
unsafe impl<'go, T: Type<'go>> Type<'go> for VecDeque<T> {
    const SHAPE: Node = Vec::<T>::SHAPE;
    arrives_as!(Vec<T>);
    leaves_as_vec!();

    fn encode(&self, encoder: &mut Encoder) {
        let (front, back) = self.as_slices();
        encoder.length(self.len());
        encode_all(front, encoder);
        encode_all(back, encoder);
    }
}

// SAFETY: it travels as a `Vec`.
unsafe impl<'go, T: Type<'go>> Type<'go> for Box<[T]> {
    const SHAPE: Node = Vec::<T>::SHAPE;
    arrives_as!(Vec<T>);
    leaves_as_vec!();

    fn encode(&self, encoder: &mut Encoder) {
        encode_slice(self, encoder);
    }
}

// SAFETY: it travels as a `Vec`. The generator refuses objects in it, which could not be moved out.
unsafe impl<'go, T: Type<'go>> Type<'go> for Arc<[T]> {
    const SHAPE: Node = Node::List(&[Node::Text("counted slice"), T::SHAPE]);
    arrives_as!(Vec<T>);
    leaves_as_slice!();
}

// SAFETY: it travels as a slice.
unsafe impl<'go: 'a, 'a, T: Type<'go> + Clone> Type<'go> for Cow<'a, [T]> {
    const SHAPE: Node = <&'a [T] as Type<'go>>::SHAPE;
    arrives_as!(&'a [T]);
    leaves_as_slice!();
}

// SAFETY: it travels as a `Vec`.
#[cfg(feature = "bytes")]
unsafe impl<'go> Type<'go> for bytes::Bytes {
    const SHAPE: Node = Vec::<u8>::SHAPE;
    arrives_as!(Vec<u8>);
    leaves_as_slice!();
}
