//! `Option`.

use super::flat::{self, Flat};
use super::{Access, Leaf, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::wire::{Decoder, Encoder};

/// Whether `T` is passed as a Go pointer, whose nil can stand for `None`.
const fn is_pointer<'go, T: Type<'go>>() -> bool {
    !T::OPTIONAL
        && matches!(T::PASS, Pass::Pointer(_, Access::Shared | Access::Exclusive) | Pass::Object(_))
}

// SAFETY: off the wire it is nil, or a pointer that `T` takes, or a pointer to a flat `T`.
unsafe impl<'go, T: Type<'go>> Type<'go> for Option<T> {
    const SHAPE: Node = Node::List(&[Node::Text("option"), T::SHAPE]);
    const PASS: Pass =
        if is_pointer::<T>() { T::PASS } else { Flat::pass::<T>(T::FLAT, Access::Copied) };
    const RESULTS: &'static [Leaf] = T::LEAVES;
    const OPTIONAL: bool = true;

    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: see above.
        unsafe {
            match words[0] {
                0 => Ok(()),
                _ if const { is_pointer::<T>() } => T::check(words),
                word => flat::check_pointer::<T, false>(word),
            }
        }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: see above.
        unsafe {
            match words[0] {
                0 => None,
                _ if const { is_pointer::<T>() } => Some(T::from_words(words)),
                word => Some(flat::read(word)),
            }
        }
    }

    #[inline(always)]
    unsafe fn give_back(words: [u64; 2]) {
        if const { is_pointer::<T>() } && words[0] != 0 {
            // SAFETY: the caller's promise.
            unsafe { T::give_back(words) }
        }
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: a flag says whether a value follows.
        unsafe { decoder.read::<bool>().then(|| T::decode(decoder)) }
    }

    fn encode(&self, encoder: &mut Encoder) {
        self.is_some().encode(encoder);
        if let Some(value) = self {
            value.encode(encoder);
        }
    }

    fn give(self, encoder: &mut Encoder) {
        self.is_some().encode(encoder);
        if let Some(value) = self {
            value.give(encoder);
        }
    }

    #[inline(always)]
    fn put_results<const WIRE: bool>(self, output: &mut Output) -> bool {
        let Some(value) = self else { return false };
        value.put_leaves::<WIRE>(output);
        true
    }
}
