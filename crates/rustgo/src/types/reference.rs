//! References to values and objects, and boxes.

use super::flat::{self, Flat};
use super::{Access, Leaf, Pass, Type};
use crate::object;
use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::wire::{Decoder, Encoder};

const fn pass<'go, T: Type<'go>>(access: Access) -> Pass {
    if T::OBJECT { Pass::Object(access) } else { Flat::pass::<T>(T::FLAT, access) }
}

/// # Safety
///
/// Go passed `word` as [`pass`] says.
#[inline(always)]
unsafe fn check<'go, T: Type<'go>>(word: u64) -> Result<(), Refusal> {
    // SAFETY: it points to an object or a flat value.
    unsafe {
        if const { T::OBJECT } { T::check([word, 0]) } else { flat::check_pointer::<T, true>(word) }
    }
}

/// # Safety
///
/// [`check`] accepted `word`, and an object is locked.
#[inline(always)]
unsafe fn target<'go, T: Type<'go>>(word: u64) -> *mut T {
    // SAFETY: the object is open and holds a `T`.
    if const { T::OBJECT } {
        unsafe { object::Cell::of(word).value() }
    } else {
        flat::address(word)
    }
}

/// # Safety
///
/// A reference to `T` is next.
unsafe fn decode<'go, T: Type<'go>>(
    decoder: &mut Decoder,
    send_back: Option<fn(&T, &mut Encoder)>,
) -> *mut T {
    // SAFETY: an object on the wire is locked, and other values last as long as the decoder.
    unsafe {
        if const { T::OBJECT } {
            object::Cell::at(decoder.read()).value()
        } else {
            let value = T::decode(decoder);
            decoder.keep(value, send_back)
        }
    }
}

#[inline(always)]
fn put<'go, T: Type<'go>>(target: &T, leaf: Leaf, output: &mut Output) {
    if let Leaf::Reference { copied } = leaf {
        let is_receiver = std::ptr::from_ref(target).addr() == output.receiver;
        assert!(
            copied || is_receiver,
            "the only object that a method can return by reference is its receiver"
        );
        output.word(is_receiver.into());
    }
    if const { !T::OBJECT } {
        target.encode(output.wire());
    }
}

// SAFETY: only flat values are borrowed from Go's memory, and nothing for longer than `'go`.
unsafe impl<'go: 'a, 'a, T: Type<'go>> Type<'go> for &'a T {
    const SHAPE: Node = Node::List(&[Node::Text("ref"), T::SHAPE]);
    const PASS: Pass = pass::<T>(Access::Shared);
    const LEAF: Leaf = if T::OBJECT { Leaf::Reference { copied: false } } else { Leaf::Wire };

    #[inline(always)]
    fn address(&self) -> usize {
        std::ptr::from_ref::<T>(self).addr()
    }

    #[inline(always)]
    fn put(self, output: &mut Output) {
        put(self, Self::LEAF, output);
    }

    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the caller's promise.
        unsafe { check::<T>(words[0]) }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: the value is checked, and nothing writes it during the call.
        unsafe { &*target(words[0]) }
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        unsafe { &*decode(decoder, None) }
    }

    fn encode(&self, encoder: &mut Encoder) {
        T::encode(self, encoder);
    }
}

// SAFETY: as for `&T`.
unsafe impl<'go: 'a, 'a, T: Type<'go>> Type<'go> for &'a mut T {
    const SHAPE: Node = Node::List(&[Node::Text("mut"), T::SHAPE]);
    const PASS: Pass = pass::<T>(Access::Exclusive);
    const LEAF: Leaf = Leaf::Reference { copied: !T::OBJECT };
    const MUTABLE: bool = true;

    #[inline(always)]
    fn address(&self) -> usize {
        std::ptr::from_ref::<T>(self).addr()
    }

    #[inline(always)]
    fn put(self, output: &mut Output) {
        put(&*self, Self::LEAF, output);
    }

    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the caller's promise.
        unsafe { check::<T>(words[0]) }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: the value is checked, and nothing else uses it during the call.
        unsafe { &mut *target(words[0]) }
    }

    #[inline(always)]
    unsafe fn give_back(words: [u64; 2]) {
        if const { T::FLAT.is_some() } {
            // SAFETY: the first borrow has ended.
            T::saturate(unsafe { Self::from_words(words) });
        }
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        unsafe { &mut *decode(decoder, Some(T::encode)) }
    }

    unsafe fn refill(&mut self, decoder: &mut Decoder) {
        // SAFETY: the caller's promise.
        **self = unsafe { T::decode(decoder) };
    }

    fn encode(&self, encoder: &mut Encoder) {
        T::encode(self, encoder);
    }
}

// SAFETY: a box travels by wire as what it holds.
unsafe impl<'go, T: Type<'go>> Type<'go> for Box<T> {
    const SHAPE: Node = Node::List(&[Node::Text("box"), T::SHAPE]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        Box::new(unsafe { T::decode(decoder) })
    }

    fn encode(&self, encoder: &mut Encoder) {
        T::encode(self, encoder);
    }

    fn give(self, encoder: &mut Encoder) {
        T::give(*self, encoder);
    }
}
