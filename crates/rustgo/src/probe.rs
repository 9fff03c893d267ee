//! Asks whether a type has a trait, without requiring it.
//!
//! An inherent item hides a trait's item of the same name, but only where its bounds hold. That
//! works for concrete types alone, so it is the macro that asks, with [`Fallback`] in scope.

use crate::object::export::Block;
use crate::record::Node;
use crate::types::{Exported, Type};
use crate::wire::Encoder;
use std::error::Error;
use std::fmt::Display;
use std::io;
use std::marker::PhantomData;
use std::ops::Deref;

/// The questions about `T`.
pub struct Probe<T, const RANK: u32 = 0>(PhantomData<T>);

/// The answers for a type that lacks the trait.
pub trait Fallback {
    /// Whether it is an exported struct or enum.
    const EXPORTED: bool = false;
    /// Whether it has an exported `impl` block of that rank.
    const BLOCK: bool = false;
    /// Whether it is `Send`.
    const SEND: bool = false;
    /// Whether it is `Sync`.
    const SYNC: bool = false;
    /// Whether it implements `Drop` itself.
    const DROPS: bool = false;
    /// Describes its error type, if it is a `Result` and that is exported.
    const ERROR: Node = Node::NONE;

    /// Serialises such an error, and drops any other.
    fn give_error<E>(_: E, _: &mut Encoder) {}

    /// The kind of the `io::Error` in such an error, if it implements `Error`.
    fn kind<E>(_: &E) -> Option<io::ErrorKind> {
        None
    }

    /// The same for a pointer to a `dyn Error`, such as a `Box` or `anyhow`'s.
    fn kind_behind<E>(_: &E) -> Option<io::ErrorKind> {
        None
    }

    /// Formats it, if it implements `Display`.
    fn display<V>(_: &V) -> String {
        String::new()
    }
}

impl<T, const RANK: u32> Fallback for Probe<T, RANK> {}

impl<T: Exported> Probe<T> {
    /// See [`Fallback`].
    pub const EXPORTED: bool = true;
}

impl<T: Block<RANK>, const RANK: u32> Probe<T, RANK> {
    /// See [`Fallback`].
    pub const BLOCK: bool = true;
}

impl<T: Send> Probe<T> {
    /// See [`Fallback`].
    pub const SEND: bool = true;
}

impl<T: Sync> Probe<T> {
    /// See [`Fallback`].
    pub const SYNC: bool = true;
}

#[expect(drop_bounds, reason = "the question is whether fields can be moved out")]
impl<T: Drop> Probe<T> {
    /// See [`Fallback`].
    pub const DROPS: bool = true;
}

impl<T, E: Exported + Type<'static>> Probe<Result<T, E>> {
    /// See [`Fallback`].
    pub const ERROR: Node = E::SHAPE;

    /// See [`Fallback`].
    pub fn give_error(error: E, encoder: &mut Encoder) {
        error.give(encoder);
    }
}

impl<T, E: Error> Probe<Result<T, E>> {
    /// See [`Fallback`].
    pub fn kind(error: &E) -> Option<io::ErrorKind> {
        io_kind(error)
    }
}

impl<T, E: Deref<Target: DynError>> Probe<Result<T, E>> {
    /// See [`Fallback`].
    pub fn kind_behind(error: &E) -> Option<io::ErrorKind> {
        io_kind(error.as_dyn())
    }
}

/// `dyn Error`, with or without `Send` and `Sync`.
pub trait DynError {
    fn as_dyn(&self) -> &dyn Error;
}

macro_rules! dyn_error {
    ($($type:ty),*) => {$(
        impl DynError for $type {
            fn as_dyn(&self) -> &dyn Error {
                self
            }
        }
    )*};
}

dyn_error!(dyn Error + '_, dyn Error + Send + '_, dyn Error + Send + Sync + '_);

fn io_kind(error: &dyn Error) -> Option<io::ErrorKind> {
    // SAFETY: the longer bound is used only to ask whether the type is `io::Error`, which has no
    // lifetime, and for its sources, which are `'static` anyway. Asking for it of every error type
    // would refuse those that borrow.
    let error = unsafe { std::mem::transmute::<&dyn Error, &(dyn Error + 'static)>(error) };
    // A chain of sources can be a cycle.
    let chain = std::iter::successors(Some(error), |&error| error.source()).take(100);
    let mut kinds = chain.filter_map(|error| error.downcast_ref()).map(io::Error::kind);
    kinds.find(|kind| *kind != io::ErrorKind::Other)
}

impl<T: Display> Probe<T> {
    /// See [`Fallback`].
    pub fn display(value: &T) -> String {
        value.to_string()
    }
}
