//! Go funcs. The macro wraps each in a closure of the signature that the export asks for.

use super::GoValue;
use super::signature::{CallbackArguments, CallbackResult, Method};
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::marker::PhantomData;

/// The argument that a Go func from `A` to `R` becomes. Calling it is its method 0.
pub struct Func<const KEPT: bool, A, R>(pub GoValue, PhantomData<fn(A) -> R>);

// SAFETY: it travels as a handle, which Go checks on every use.
unsafe impl<const KEPT: bool, A: Type<'static> + CallbackArguments, R: CallbackResult> Type<'_>
    for Func<KEPT, A, R>
{
    const SHAPE: Node =
        Node::List(&[Node::Text("func"), Node::Int(KEPT as u64), Method::<A, R>::SHAPE]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the macro sets `KEPT` for a `'static` bound.
        Func(unsafe { GoValue::decode(decoder, KEPT) }, PhantomData)
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the macro names this type only for arguments")
    }
}
