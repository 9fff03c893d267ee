//! `Result`, and the message that carries an error or a refusal to Go's `error` result.

use super::{Output, Status};
use crate::record::Node;
use crate::types::{Leaf, Type};
use crate::wire::Encoder;
use std::convert::Infallible;
use std::fmt::Display;
use std::io::ErrorKind;

/// What an export can return: any [`Type`], or a `Result` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed between Go and Rust",
    label = "no Go type for this",
    note = "use numbers, `bool`, `char`, strings, paths, times, addresses, arrays, slices, `std`'s collections, ranges, tuples or `Option`, alone or in a `Result` whose error implements `Display`",
    note = "a `Result` can only be the whole result: turn an `Option<Result<…>>` around with `transpose`, and `collect` many into one",
    note = "for a type of your own, put `#[rustgo::export]` on its `struct` or `enum` (Go gets a copy), or on its `impl` (Go gets an object)",
    note = "for another crate's type, see whether `rustgo` has a feature for it; or with the feature `serde` use `rustgo::Serde<T>`; or wrap it in a struct of your own, and export that with `via = String`, or an `impl` of it"
)]
pub trait Outcome {
    /// The type without its `Result`.
    type Value;
    /// The type of its errors.
    type Error: Display;
    /// The result of a loop over such items: one that can hold a refusal if they can be errors.
    type End: Outcome;
    /// That result, after a loop.
    const END: Self::End;
    /// Describes `Value`.
    const SHAPE: Node;
    /// How `Value` travels.
    const LEAVES: &'static [Leaf];
    /// Whether `Value` is an `Option`.
    const OPTIONAL: bool;
    /// Whether it is a `Result`.
    const FALLIBLE: bool;

    /// Tells a value from an error.
    fn into_result(self) -> Result<Self::Value, Self::Error>;

    /// See [`Type::put_results`].
    fn put<const WIRE: bool>(value: Self::Value, output: &mut Output) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: Type<'static>> Outcome for T {
    type Value = T;
    type Error = Infallible;
    type End = ();
    const END: () = ();
    const SHAPE: Node = T::SHAPE;
    const LEAVES: &'static [Leaf] = T::RESULTS;
    const OPTIONAL: bool = T::OPTIONAL;
    const FALLIBLE: bool = false;

    #[inline(always)]
    fn into_result(self) -> Result<T, Infallible> {
        Ok(self)
    }

    #[inline(always)]
    fn put<const WIRE: bool>(value: T, output: &mut Output) -> bool {
        value.put_results::<WIRE>(output)
    }
}

impl<T: Type<'static>, E: Display> Outcome for Result<T, E> {
    type Value = T;
    type Error = E;
    type End = Result<(), Infallible>;
    const END: Self::End = Ok(());
    const SHAPE: Node = T::SHAPE;
    const LEAVES: &'static [Leaf] = T::RESULTS;
    const OPTIONAL: bool = T::OPTIONAL;
    const FALLIBLE: bool = true;

    #[inline(always)]
    fn into_result(self) -> Self {
        self
    }

    #[inline(always)]
    fn put<const WIRE: bool>(value: T, output: &mut Output) -> bool {
        value.put_results::<WIRE>(output)
    }
}

/// What only the macro can find out about an error type.
pub struct ErrorWays<E> {
    /// Serialises an error of an exported type, and drops any other.
    pub give: fn(E, &mut Encoder),
    /// The kind of the `io::Error` that it is, or has among its sources.
    pub kind: fn(&E) -> Option<ErrorKind>,
}

/// Returns a message of a zero, the error's text, its value if exported, the Go errors in it, and
/// the kind of the `io::Error` in it.
#[cold]
#[inline(never)]
pub(crate) fn error_message<E: Display>(error: E, ways: &ErrorWays<E>) -> u64 {
    let ErrorWays { give, kind } = ways;
    let kind = kind(&error);
    let mut encoder = Encoder::new();
    encoder.prefer_tray();
    0u64.encode(&mut encoder);
    let causes = crate::error::causes(|| {
        error.to_string().encode(&mut encoder);
        give(error, &mut encoder);
    });
    causes.encode(&mut encoder);
    kind.map_or(0, crate::error::number_of).encode(&mut encoder);
    encoder.into_message()
}

/// Returns a message of a refusal's status and value.
#[cold]
#[inline(never)]
pub(super) fn refusal(refusal: Status) -> u64 {
    let mut encoder = Encoder::new();
    [refusal.status, refusal.value].encode(&mut encoder);
    encoder.into_message()
}
