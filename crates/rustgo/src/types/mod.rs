//! The types that cross to and from Go: one file for each group of rows in `docs/types.md`.

mod address;
mod array;
mod big;
mod constant;
mod fields;
mod flat;
mod interface;
mod map;
mod named;
mod option;
mod range;
mod reference;
mod scalar;
mod sequence;
mod text;
mod time;
mod tuple;

pub use constant::Literal;
pub use fields::{FieldWords, Fields};
pub use flat::Flat;
pub(crate) use flat::to_vec;
pub use interface::{Held, Implementor, Implements, Interface, pointers, trait_threads};
pub use named::{Exported, Newtype, Returned, convert};
pub(crate) use tuple::for_each_tuple;

use crate::record::Node;
use crate::shim::{Output, Refusal};
use crate::wire::{Decoder, Encoder};

/// How an argument reaches Rust.
#[derive(Clone, Copy)]
pub enum Pass {
    /// In one word. Unless it is `checked`, every Go value is a Rust value.
    Word {
        /// Whether [`Type::check`] can refuse it.
        checked: bool,
    },
    /// As a pointer to this many bytes of Go's memory.
    Pointer(usize, Access),
    /// As a pointer to elements of this size, and their number.
    Slice(usize, Access),
    /// As a pointer to a Go object. [`Access::Copied`] closes it.
    Object(Access),
    /// Serialised into the call's buffer.
    Wire,
}

/// What Rust does with the memory or object that an argument points to.
#[derive(Clone, Copy)]
pub enum Access {
    /// Takes its value before the call.
    Copied,
    /// Borrows it with `&`.
    Shared,
    /// Borrows it with `&mut`.
    Exclusive,
}

/// How one of an export's results reaches Go.
#[derive(Clone, Copy)]
pub enum Leaf {
    /// In one word.
    Word,
    /// Through a pointer to a Go variable of this size.
    Pointer(usize),
    /// As the address, length and capacity of a vector, which Go copies and frees.
    Buffer,
    /// As the fields of a struct, each in a word or a buffer.
    Fields(Fields),
    /// As a word that says whether the reference is the first argument. If it is `copied`, what it
    /// refers to is also serialised.
    Reference {
        /// Whether it refers to something other than an object.
        copied: bool,
    },
    /// Serialised into the result's buffer.
    Wire,
}

/// A Rust type that has a Go counterpart.
///
/// What a value borrows from Go lasts for `'go`. The shim ties that to one call, so an export
/// cannot ask for a longer borrow.
///
/// Every type can be serialised. The constants name faster ways, and the shim calls only the
/// methods that they promise.
///
/// # Safety
///
/// The constants are true of the type, and `SHAPE` describes what `decode` and `encode` do.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed between Go and Rust",
    label = "no Go type for this",
    note = "use numbers, `bool`, `char`, strings, paths, times, addresses, arrays, slices, `std`'s collections, ranges, tuples or `Option`",
    note = "a `Result` can only be the whole result: turn an `Option<Result<…>>` around with `transpose`, and `collect` many into one",
    note = "for a type of your own, put `#[rustgo::export]` on its `struct` or `enum` (Go gets a copy), or on its `impl` (Go gets an object)",
    note = "for another crate's type, see whether `rustgo` has a feature for it; or with the feature `serde` use `rustgo::Serde<T>`; or wrap it in a struct of your own, and export that with `via = String`, or an `impl` of it"
)]
pub unsafe trait Type<'go>: Sized {
    /// Describes the type to the generator.
    const SHAPE: Node;
    /// Present if Go lays the type out as Rust does.
    const FLAT: Option<Flat> = None;
    /// How it travels as an argument.
    const PASS: Pass = Flat::pass::<Self>(Self::FLAT, Access::Copied);
    /// How its fields travel instead, if that saves the call its message.
    const FIELDS: Fields = Fields::NONE;
    /// How it travels as one of the results.
    const LEAF: Leaf = Flat::leaf::<Self>(Self::FLAT);
    /// The results that it stands for: several for a tuple.
    const LEAVES: &'static [Leaf] = &[Self::LEAF];
    /// The same when it is the whole result, where an `Option` is unwrapped first.
    const RESULTS: &'static [Leaf] = Self::LEAVES;
    /// Whether it is an object itself, rather than something that is passed as one.
    const OBJECT: bool = false;
    /// Whether it is an `Option`.
    const OPTIONAL: bool = false;
    /// Whether it is a `&mut`, whose changes are copied back.
    const MUTABLE: bool = false;
    /// How to read a constant of it.
    const LITERAL: Literal = Literal::None;

    /// Checks a flat value in Go's memory.
    ///
    /// # Safety
    ///
    /// `value` points to a Go value of this type, which may be aligned only to a word.
    #[inline(always)]
    unsafe fn check_flat(value: *const Self) -> Result<(), Refusal> {
        let _ = value;
        Ok(())
    }

    /// What it refers to, if it is a reference that a method may return again.
    #[inline(always)]
    fn address(&self) -> usize {
        0
    }

    /// Brings a flat value into the range of its Go type.
    #[inline(always)]
    fn saturate(&mut self) {}

    /// Checks an argument that does not travel by wire.
    ///
    /// # Safety
    ///
    /// Go passed `words` as `PASS` says.
    #[inline(always)]
    unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
        // SAFETY: the default `PASS` is a pointer to a flat value.
        unsafe { flat::check_pointer::<Self, false>(words[0]) }
    }

    /// Builds that argument.
    ///
    /// # Safety
    ///
    /// `check` accepted `words`, no `&mut` argument overlaps another, and objects are locked.
    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: the default `PASS` is a pointer to a flat value.
        unsafe { flat::read(words[0]) }
    }

    /// Checks an argument that travels as its fields.
    ///
    /// # Safety
    ///
    /// Go passed `words` as `FIELDS` says.
    unsafe fn check_fields(words: &mut FieldWords) -> Result<(), Refusal> {
        let _ = words;
        unreachable!("the type has no `FIELDS`")
    }

    /// Builds that argument.
    ///
    /// # Safety
    ///
    /// `check_fields` accepted `words`.
    unsafe fn from_fields(words: &mut FieldWords) -> Self {
        let _ = words;
        unreachable!("the type has no `FIELDS`")
    }

    /// Leaves valid Go values in a `&mut` argument.
    ///
    /// # Safety
    ///
    /// As for `from_words`, whose result is no longer in use.
    #[inline(always)]
    unsafe fn give_back(words: [u64; 2]) {
        let _ = words;
    }

    /// Reads a value that Go has checked and serialised.
    ///
    /// # Safety
    ///
    /// The next value has this type, and is not used after the decoder is dropped if it borrows.
    unsafe fn decode(decoder: &mut Decoder) -> Self;

    /// Overwrites what a `MUTABLE` value refers to with what a callback left in its copy.
    ///
    /// # Safety
    ///
    /// As for `decode`.
    unsafe fn refill(&mut self, decoder: &mut Decoder) {
        let _ = decoder;
    }

    /// Serialises a copy. The generator refuses exports that would need this of an object.
    fn encode(&self, encoder: &mut Encoder);

    /// Serialises the value, and hands the objects in it to Go.
    #[inline]
    fn give(self, encoder: &mut Encoder) {
        self.encode(encoder);
    }

    /// Returns the value as `LEAF` says.
    #[inline(always)]
    fn put(self, output: &mut Output) {
        flat::put(self, output);
    }

    /// Returns the value as `LEAVES` says, or all by wire.
    #[inline(always)]
    fn put_leaves<const WIRE: bool>(self, output: &mut Output) {
        if WIRE { self.give(output.wire()) } else { self.put(output) }
    }

    /// Returns the value as `RESULTS` says, or all by wire, unless it is `None`.
    #[inline(always)]
    fn put_results<const WIRE: bool>(self, output: &mut Output) -> bool {
        self.put_leaves::<WIRE>(output);
        true
    }
}
