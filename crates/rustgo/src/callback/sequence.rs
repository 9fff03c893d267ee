//! Iterators, in both directions.

use super::{Func, GoValue, Method};
use crate::record::Node;
use crate::shim::{ErrorWays, Outcome, error_message};
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::marker::PhantomData;

/// The argument that a Go `iter.Seq` becomes. Its one method returns the next item.
pub struct Sequence<const KEPT: bool, T>(GoValue, PhantomData<fn() -> T>);

/// The tuple keeps an item that is one from being spread over several results.
type Next<T> = Option<(T,)>;

// SAFETY: it travels as a handle, which Go checks on every use.
unsafe impl<const KEPT: bool, T: Type<'static>> Type<'_> for Sequence<KEPT, T> {
    const SHAPE: Node =
        Node::List(&[Node::Text("sequence"), Node::Int(KEPT as u64), Method::<(), Next<T>>::SHAPE]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the macro sets `KEPT` for a `'static` bound.
        Sequence(unsafe { GoValue::decode(decoder, KEPT) }, PhantomData)
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the macro names this type only for arguments")
    }
}

impl<const KEPT: bool, T: Type<'static>> Iterator for Sequence<KEPT, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        // SAFETY: that is the signature in its shape.
        unsafe { self.0.call::<(), Next<T>>(0, ()) }.map(|(item,)| item)
    }
}

/// The body of a Go loop over items of type `T`. It returns whether to go on.
pub type Yield<T> = Func<false, (<T as Outcome>::Value,), bool>;

/// The same for the errors among them, as failure words. Go passes none if there can be none.
pub type YieldFailure = Option<Func<false, (u64,), bool>>;

/// Runs a Go loop over `items`.
#[inline(always)]
pub fn drain<T: Outcome<Value: Type<'static>>>(
    items: impl Iterator<Item = T>,
    mut body: Yield<T>,
    mut failed: YieldFailure,
    ways: ErrorWays<T::Error>,
) {
    body.0.between_items();
    failed.iter_mut().for_each(|failed| failed.0.between_items());
    for item in items {
        if !offer(item, &body, &failed, &ways) {
            break;
        }
    }
}

/// Gives the loop one item, and returns whether it goes on.
#[inline(always)]
pub(super) fn offer<T: Outcome<Value: Type<'static>>>(
    item: T,
    body: &Yield<T>,
    failed: &YieldFailure,
    ways: &ErrorWays<T::Error>,
) -> bool {
    // SAFETY: Go made each func from the shape of its type.
    unsafe {
        match (item.into_result(), failed) {
            (Ok(value), _) => body.0.call(0, (value,)),
            (Err(error), Some(failed)) => failed.0.call(0, (error_message(error, ways),)),
            (Err(_), None) => unreachable!("Go takes the errors of items that can have them"),
        }
    }
}
