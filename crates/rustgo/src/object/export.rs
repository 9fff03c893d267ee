//! What the macro needs to make an object type, and the entries that all object types share.

use super::Cell;
use crate::shim::Refusal;
use crate::wire::Decoder;

/// Marks the type of an exported `impl` block. Each block of a type has another `RANK`.
pub trait Block<const RANK: u32> {}

/// How many of the ranks that were asked about have a [`Block`].
pub const fn count(mut answers: &[bool]) -> u32 {
    let mut count = 0;
    while let [first, rest @ ..] = answers {
        count += *first as u32;
        answers = rest;
    }
    count
}

/// Lets a constant choose between two types.
pub struct If<const CONDITION: bool>;

/// See [`If`].
pub trait Choose<Then, Else> {
    /// The chosen type.
    type Type;
}

impl<Then, Else> Choose<Then, Else> for If<true> {
    type Type = Then;
}

impl<Then, Else> Choose<Then, Else> for If<false> {
    type Type = Else;
}

/// Returns the word for a new object. Goroutines share it, so `T` must be `Send`.
#[inline]
pub fn create<T: Send + 'static>(value: T, sync: bool) -> u64 {
    Cell::create(value, sync)
}

/// See [`Type::check`](crate::types::Type::check).
///
/// # Safety
///
/// `object` is nil or a live Go object.
#[inline(always)]
pub unsafe fn check(object: u64) -> Result<(), Refusal> {
    // SAFETY: the caller's promise.
    unsafe { Cell::check(object) }
}

/// Closes an object that is an argument, and returns its value.
///
/// # Safety
///
/// `object` is an open Go object of type `T`, locked exclusively.
#[inline]
pub unsafe fn take<T>(object: u64) -> T {
    // SAFETY: the caller's promise.
    unsafe { Cell::of(object).take() }
}

/// Like [`take`], for the next value on the wire.
///
/// # Safety
///
/// That is such an object.
pub unsafe fn decode<T>(decoder: &mut Decoder) -> T {
    // SAFETY: the caller's promise.
    unsafe { Cell::at(decoder.read()).take() }
}

#[cfg(feature = "image")]
mod entries {
    use super::Cell;
    use crate::object::{Claim, fallible, with_lock};
    use crate::shim::{Status, catch, drop_payload};
    use crate::types::Access;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    /// `Close`, for a type without its own. Its one result is a refusal's status, or 0.
    ///
    /// # Safety
    ///
    /// `object` is nil or a live Go object.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn rustgo_close(object: u64) -> Status {
        // SAFETY: the caller's promise, and the value is dropped under the exclusive lock.
        let close = || unsafe {
            Cell::check(object).map_err(|refusal| refusal.of(0))?;
            let cell = Cell::of(object);
            with_lock(Claim::new(cell, Access::Copied, 0), || cell.close())
        };
        catch(|| match close() {
            Ok(()) => Status::done(0),
            Err(status) if status.kind() == Status::REFUSED => Status::done(status.status),
            Err(wait) => fallible(wait),
        })
    }

    /// Drops the value of an object that Go has collected. There is no caller to tell of a panic.
    ///
    /// # Safety
    ///
    /// `cell` is the address of a cell that nothing else can reach.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn rustgo_release(cell: u64) -> Status {
        // SAFETY: the caller's promise.
        let cell = unsafe { Cell::at(cell) };
        // SAFETY: nothing else can reach the value.
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| unsafe { cell.close() })) {
            drop_payload(payload);
        }
        Status::done(0)
    }
}
