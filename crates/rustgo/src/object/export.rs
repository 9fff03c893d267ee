//! What the macro needs to make an object type, and the entries that all object types share.

use super::Cell;
pub use super::home::Threads;
pub use super::proof::{Argument, Keep, Supply, Tie, Ties, Way};
use crate::shim::Refusal;
use crate::wire::{Decoder, Encoder};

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

/// Returns the word for a new object.
///
/// # Safety
///
/// `send` and `sync` are true of `T`.
#[inline]
pub unsafe fn create<T: 'static>(value: T, send: bool, sync: bool) -> u64 {
    // SAFETY: it borrows nothing.
    unsafe { Cell::create(value, send, sync, None) }
}

/// Like [`create`], for an object that borrows.
///
/// # Safety
///
/// As there, and the value is part of the result that `encoder` is for.
pub unsafe fn create_borrower<T>(value: T, send: bool, sync: bool, encoder: &Encoder) -> u64 {
    // SAFETY: only `Call::finish` sets the pointer, to loans that outlive its encoder.
    let loans = unsafe { encoder.loans.as_ref() };
    let loans = loans.expect("the generator allows a borrowing object only in a plain result");
    // SAFETY: the export's proof shows that its result borrows nothing else. `Call::finish` ends
    // by keeping the borrowers.
    unsafe {
        let word = Cell::create(value, send, sync, Some(loans));
        loans.note_borrower(word);
        word
    }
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
    use crate::object::claim::{patient, single::with_lock};
    use crate::object::home::Stay;
    use crate::object::{Claim, Threads, closing, fallible};
    use crate::shim::{Status, catch, drop_payload};
    use crate::types::Access;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    /// Drops a cell's value under its lock, on its thread.
    #[inline(always)]
    fn close_cell(cell: &Cell) -> Result<(), Status> {
        let claim = Claim::new(cell, Access::Copied, 0);
        // SAFETY: the cell outlives this, and the claim is exclusive.
        unsafe {
            match Stay::begin(&[claim], Threads::Guest)? {
                Some(stay) => stay.run(move || with_lock(claim, Threads::Guest, || cell.close())),
                None => with_lock(claim, Threads::Guest, || cell.close()),
            }
        }
    }

    /// `Close`, for a type without its own. Its one result is a refusal's status, or 0.
    ///
    /// # Safety
    ///
    /// `object` is nil or a live Go object.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn rustgo_close(object: u64) -> Status {
        // SAFETY: the caller's promise.
        unsafe {
            if Cell::check(object).is_ok() && Cell::of(object).try_close_plain() {
                return Status::done(0);
            }
            close_any(object)
        }
    }

    /// # Safety
    ///
    /// As for [`rustgo_close`].
    #[inline(never)]
    unsafe fn close_any(object: u64) -> Status {
        // SAFETY: the caller's promise.
        let close = || unsafe {
            Cell::check(object).map_err(|refusal| refusal.of(0))?;
            close_cell(Cell::of(object))
        };
        catch(|| match close().map_err(closing) {
            Ok(()) => Status::done(0),
            Err(status) if status.kind() == Status::REFUSED => Status::done(status.status),
            Err(wait) => fallible(wait),
        })
    }

    /// Added to a cell's address when its lender is being closed, whose caller is told of a panic.
    const ANNOUNCED: u64 = 1;

    /// Drops the value of an object that Go has collected, or whose lender it closes. One that is
    /// locked or lent is left alone, and Go tries again. Even a collected one can be in a call, whose
    /// callback has overwritten the only copy.
    ///
    /// # Safety
    ///
    /// The word is the address of a live cell.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn rustgo_release(word: u64) -> Status {
        // SAFETY: the caller's promise.
        let cell = unsafe { Cell::at(word & !ANNOUNCED) };
        let release = || match close_cell(cell) {
            // A collected object waits its turn at a busy home.
            Err(wait)
                if word & ANNOUNCED == 0 && wait.kind() == Status::WAIT && wait.value != word =>
            {
                patient(wait)
            }
            _ => Status::done(0),
        };
        if word & ANNOUNCED != 0 {
            return catch(release);
        }
        catch_unwind(AssertUnwindSafe(release)).unwrap_or_else(|payload| {
            drop_payload(payload);
            Status::done(0)
        })
    }
}
