//! `Range`.

use super::Type;
use crate::record::Node;
use crate::wire::{Decoder, Encoder};
use std::ops::Range;

// SAFETY: it travels as its start and its end.
unsafe impl<'go, T: Type<'go>> Type<'go> for Range<T> {
    const SHAPE: Node = Node::List(&[Node::Text("range"), T::SHAPE]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        unsafe { T::decode(decoder)..T::decode(decoder) }
    }

    fn encode(&self, encoder: &mut Encoder) {
        self.start.encode(encoder);
        self.end.encode(encoder);
    }

    fn give(self, encoder: &mut Encoder) {
        (self.start, self.end).give(encoder);
    }
}
