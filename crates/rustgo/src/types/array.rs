//! Arrays, slices and vectors.

use super::flat::{self, Flat};
use super::{Access, Leaf, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::wire::{Decoder, Encoder};

pub(super) fn encode_all<'go, T: Type<'go>>(values: &[T], encoder: &mut Encoder) {
    if const { Flat::is_raw(T::FLAT) } {
        // SAFETY: flat values have no padding.
        unsafe { encoder.write_raw(values) };
    } else {
        values.iter().for_each(|value| value.encode(encoder));
    }
}

pub(super) fn encode_slice<'go, T: Type<'go>>(values: &[T], encoder: &mut Encoder) {
    encoder.length(values.len());
    encode_all(values, encoder);
}

#[inline(always)]
pub(super) fn put_slice<'go, T: Type<'go>>(values: &[T], output: &mut Output) {
    if const { Flat::is_raw(T::FLAT) } {
        output.copied_buffer(values);
    } else if const { T::FLAT.is_some() } {
        // SAFETY: `T` is flat.
        unsafe { flat::to_vec(values) }.put(output);
    } else {
        encode_slice(values, output.wire());
    }
}

// SAFETY: Go lays out an array of flat elements as Rust does.
unsafe impl<'go, T: Type<'go>, const N: usize> Type<'go> for [T; N] {
    const SHAPE: Node = Node::List(&[Node::Text("array"), Node::Int(N as u64), T::SHAPE]);
    const FLAT: Option<Flat> = Flat::array(T::FLAT, N);

    #[inline(always)]
    unsafe fn check_flat(value: *const Self) -> Result<(), Refusal> {
        // SAFETY: the elements are flat too.
        unsafe { flat::check_all::<T, false>(value) }
    }

    #[inline(always)]
    fn saturate(&mut self) {
        flat::saturate_all(self);
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: `N` elements follow, and flat ones are written as they lie in memory.
        unsafe {
            if const { T::FLAT.is_some() } {
                decoder.read()
            } else {
                std::array::from_fn(|_| T::decode(decoder))
            }
        }
    }

    fn encode(&self, encoder: &mut Encoder) {
        encode_all(self, encoder);
    }

    fn give(self, encoder: &mut Encoder) {
        if const { T::FLAT.is_some() } {
            self.encode(encoder);
        } else {
            self.into_iter().for_each(|value| value.give(encoder));
        }
    }
}

// SAFETY: only flat elements are read in Go's memory.
unsafe impl<'go, T: Type<'go>> Type<'go> for Vec<T> {
    const SHAPE: Node = Node::List(&[Node::Text("vec"), T::SHAPE]);
    const PASS: Pass = Flat::pass_slice::<T>(T::FLAT, Access::Copied);
    const LEAF: Leaf = Flat::leaf_slice(T::FLAT);

    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the words are a Go slice of flat elements.
        unsafe { flat::check_all::<T, false>(flat::elements(words)) }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: the words are a Go slice of flat, checked elements.
        unsafe { flat::to_vec(flat::elements(words)) }
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: a length and that many elements follow, flat ones as they lie in memory.
        unsafe {
            let length = decoder.length();
            let mut values = Vec::<T>::with_capacity(length);
            if const { T::FLAT.is_some() } {
                let size = length * size_of::<T>();
                values
                    .as_mut_ptr()
                    .cast::<u8>()
                    .copy_from_nonoverlapping(decoder.advance(size), size);
                values.set_len(length);
            } else {
                values.extend((0..length).map(|_| T::decode(decoder)));
            }
            values
        }
    }

    fn encode(&self, encoder: &mut Encoder) {
        encode_slice(self, encoder);
    }

    fn give(self, encoder: &mut Encoder) {
        if const { T::FLAT.is_some() } {
            self.encode(encoder);
        } else {
            encoder.length(self.len());
            self.into_iter().for_each(|value| value.give(encoder));
        }
    }

    #[inline(always)]
    fn put(mut self, output: &mut Output) {
        if const { T::FLAT.is_some() } {
            flat::saturate_all(&mut self);
            output.buffer(self);
        } else {
            self.give(output.wire());
        }
    }
}

// SAFETY: only flat elements are borrowed from Go's memory, and for no longer than `'go`.
unsafe impl<'go: 'a, 'a, T: Type<'go>> Type<'go> for &'a [T] {
    const SHAPE: Node = Node::List(&[Node::Text("slice"), T::SHAPE]);
    const PASS: Pass = Flat::pass_slice::<T>(T::FLAT, Access::Shared);
    const LEAF: Leaf = Flat::leaf_slice(T::FLAT);

    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the words are a Go slice of flat elements.
        unsafe { flat::check_all::<T, true>(flat::elements(words)) }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: the elements are checked, and nothing writes them during the call.
        unsafe { &*flat::elements(words) }
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the elements last as long as the decoder. Its bytes are not aligned.
        unsafe {
            if const { T::FLAT.is_some() && align_of::<T>() == 1 } && decoder.can_lend() {
                let length = decoder.length();
                std::slice::from_raw_parts(decoder.advance(length * size_of::<T>()).cast(), length)
            } else {
                let values = Vec::<T>::decode(decoder);
                &*decoder.keep(values, None)
            }
        }
    }

    fn encode(&self, encoder: &mut Encoder) {
        encode_slice(self, encoder);
    }

    #[inline(always)]
    fn put(self, output: &mut Output) {
        put_slice(self, output);
    }
}

// SAFETY: as for `&[T]`.
unsafe impl<'go: 'a, 'a, T: Type<'go>> Type<'go> for &'a mut [T] {
    const SHAPE: Node = Node::List(&[Node::Text("mut slice"), T::SHAPE]);
    const PASS: Pass = Flat::pass_slice::<T>(T::FLAT, Access::Exclusive);
    const LEAF: Leaf = Flat::leaf_slice(T::FLAT);
    const MUTABLE: bool = true;

    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the words are a Go slice of flat elements.
        unsafe { flat::check_all::<T, true>(flat::elements(words)) }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: the elements are checked, and nothing else uses them during the call.
        unsafe { &mut *flat::elements(words) }
    }

    #[inline(always)]
    unsafe fn give_back(words: [u64; 2]) {
        // SAFETY: the first borrow has ended.
        flat::saturate_all(unsafe { Self::from_words(words) });
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the elements last as long as the decoder.
        unsafe {
            let values = Vec::<T>::decode(decoder);
            &mut *decoder.keep(values, Some(Vec::<T>::encode))
        }
    }

    unsafe fn refill(&mut self, decoder: &mut Decoder) {
        // SAFETY: Go sends back the slice that it was given, whose length it cannot change.
        let mut values = unsafe { Vec::<T>::decode(decoder) };
        self.swap_with_slice(&mut values);
    }

    fn encode(&self, encoder: &mut Encoder) {
        encode_slice(self, encoder);
    }

    #[inline(always)]
    fn put(self, output: &mut Output) {
        put_slice(self, output);
    }
}

// SAFETY: it is a transparent struct around its 16 bytes, which may be any.
#[cfg(feature = "uuid")]
unsafe impl Type<'_> for uuid::Uuid {
    const SHAPE: Node = <[u8; 16]>::SHAPE;
    const FLAT: Option<Flat> = <[u8; 16]>::FLAT;

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        Self::from_bytes(unsafe { decoder.read() })
    }

    fn encode(&self, encoder: &mut Encoder) {
        self.as_bytes().encode(encoder);
    }
}
