//! The borrows between objects, as they are counted while the program runs.
//!
//! A *loan* is one borrow of an object, its *lender*. While a cell has loans, calls that Rust's rules
//! forbid are refused, and Go neither drops its value nor frees the cell.

use super::home::Home;
use super::{Cell, Tie};
use crate::shim::{Reason, Refusal};
use crate::types::Access;
use std::cell::RefCell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Set while the loans come from a `&mut`.
const EXCLUSIVE: u32 = 1;
const ONE: u32 = 2;

/// The loans of one lender. It is 0 when there are none, which `internal/object` looks for.
#[derive(Default)]
#[repr(transparent)]
pub struct Lent(AtomicU32);

impl Lent {
    /// Whether Rust's rules let a call have the object meanwhile. The lock is held.
    #[inline(always)]
    pub fn allows(&self, shared: bool) -> bool {
        let loans = self.0.load(Acquire);
        loans == 0 || shared && loans & EXCLUSIVE == 0
    }

    fn add(&self, kind: u32) {
        // As for an `Arc`, the count could overflow only after memory has run out many times over.
        if self.0.fetch_update(Relaxed, Relaxed, |loans| (loans | kind).checked_add(ONE)).is_err() {
            std::process::abort();
        }
    }

    fn remove(&self) {
        let less = |loans| Some(if loans < 2 * ONE { 0 } else { loans - ONE });
        let _ = self.0.fetch_update(Release, Relaxed, less);
    }
}

/// The refusal of a call on a lender.
#[inline(always)]
pub fn borrowed(cell: u64) -> Refusal {
    Reason::Borrowed.with(cell)
}

/// One loan from each of some cells, which ends when this is dropped.
#[derive(Default)]
pub struct Loans {
    cells: Vec<u64>,
    /// Those that are not `Sync`, and so are guests of the home that these loans belong to.
    guests: Vec<u64>,
    /// The words of the new borrowers that have copies, until Go is sure to get them.
    unsent: RefCell<Vec<u64>>,
}

impl Loans {
    /// The addresses of the lenders' cells.
    pub(super) fn cells(&self) -> &[u64] {
        &self.cells
    }

    /// # Safety
    ///
    /// The cell has a loan already, or is locked as `kind` needs and allows it.
    unsafe fn add(&mut self, cell: u64, kind: u32) {
        if !self.cells.contains(&cell) {
            self.cells.push(cell);
            // SAFETY: a cell that is lent or locked is alive.
            unsafe { Cell::at(cell) }.lent.add(kind);
        }
    }

    /// Keeps a lender in the home that the running thread is.
    ///
    /// # Safety
    ///
    /// As for [`Cell::pin`], and this has a loan from it.
    unsafe fn add_guest(&mut self, cell: u64) {
        let home = Home::current().expect("a call that may make a guest has a home");
        if !self.guests.contains(&cell) {
            self.guests.push(cell);
            // SAFETY: the caller's promise.
            unsafe { Cell::at(cell).pin(home) };
        }
    }

    fn inherit(&mut self, others: &Loans) {
        // SAFETY: `others` holds a loan from each, whose kind stays. If it has guests, it is used
        // only in their home.
        unsafe {
            others.cells.iter().for_each(|&cell| self.add(cell, 0));
            others.guests.iter().for_each(|&cell| self.add_guest(cell));
        }
    }

    /// Whether they must stay in a home.
    pub(super) fn have_guests(&self) -> bool {
        !self.guests.is_empty()
    }

    /// Has a new borrower closed when this is dropped, as it is if the rest of the result panics.
    ///
    /// # Safety
    ///
    /// `word` is from [`Cell::create`], and reaches Go only after [`Self::keep_borrowers`].
    pub(super) unsafe fn note_borrower(&self, word: u64) {
        self.unsent.borrow_mut().push(word);
    }

    /// Leaves the new borrowers to Go.
    pub(crate) fn keep_borrowers(&self) {
        self.unsent.borrow_mut().clear();
    }

    /// The loans of a new borrower.
    pub(super) fn copy(&self) -> Loans {
        let mut copy = Loans::default();
        copy.inherit(self);
        copy
    }
}

impl Drop for Loans {
    fn drop(&mut self) {
        // SAFETY: nothing else has those words.
        self.unsent.get_mut().drain(..).for_each(|word| unsafe { Cell::discard(word) });
        // SAFETY: Go keeps a cell until its last loan has ended. Loans with guests stay in their home.
        unsafe {
            self.guests.iter().for_each(|&cell| Cell::at(cell).unpin());
            self.cells.iter().for_each(|&cell| Cell::at(cell).lent.remove());
        }
    }
}

/// The loans that last for one call.
#[derive(Default)]
pub struct CallLoans {
    /// Those that each borrowing object in the result gets.
    pub(crate) of_result: Loans,
    /// Those of the objects that are passed by value, which the export may use until it returns.
    of_arguments: Loans,
}

impl CallLoans {
    /// Takes note of an argument. `tie` is `None` if the result holds no borrowing object.
    ///
    /// # Safety
    ///
    /// The cell is open, and locked as `access` needs and allows it.
    #[inline(never)]
    pub(crate) unsafe fn note(&mut self, cell: &Cell, access: Access, tie: Option<Tie>) {
        // SAFETY: the caller's promise.
        if let Some(own) = unsafe { cell.loans() } {
            if matches!(access, Access::Copied) {
                self.of_arguments.inherit(own);
            }
            if tie.is_some_and(|tie| tie.inner) {
                self.of_result.inherit(own);
            }
        }
        let kind = match access {
            Access::Shared => 0,
            Access::Exclusive => EXCLUSIVE,
            Access::Copied => return,
        };
        if tie.is_some_and(|tie| tie.object) {
            let address = std::ptr::from_ref(cell).expose_provenance() as u64;
            // SAFETY: the caller's promise.
            unsafe { self.of_result.add(address, kind) };
            if kind != EXCLUSIVE && !cell.sync {
                // SAFETY: the call has checked that it lives nowhere else.
                unsafe { self.of_result.add_guest(address) };
            }
        }
    }
}
