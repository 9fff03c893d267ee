//! Asks whether a type has a trait, without requiring it.
//!
//! An inherent item hides a trait's item of the same name, but only where its bounds hold. That
//! works for concrete types alone, so it is the macro that asks, with [`Fallback`] in scope.

use crate::object::export::Block;
use crate::record::Node;
use crate::types::{Exported, Type};
use crate::wire::Encoder;
use std::fmt::Display;
use std::marker::PhantomData;

/// The questions about `T`.
pub struct Probe<T, const RANK: u32 = 0>(PhantomData<T>);

/// The answers for a type that lacks the trait.
pub trait Fallback {
    /// Whether it is an exported struct or enum.
    const EXPORTED: bool = false;
    /// Whether it has an exported `impl` block of that rank.
    const BLOCK: bool = false;
    /// Whether it is `Sync`.
    const SYNC: bool = false;
    /// Whether it implements `Drop` itself.
    const DROPS: bool = false;
    /// Describes its error type, if it is a `Result` and that is exported.
    const ERROR: Node = Node::NONE;

    /// Serialises such an error, and drops any other.
    fn give_error<E>(_: E, _: &mut Encoder) {}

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

impl<T: Display> Probe<T> {
    /// See [`Fallback`].
    pub fn display(value: &T) -> String {
        value.to_string()
    }
}
