//! Objects: Rust values that Go holds by a handle and uses from many goroutines.

mod cell;
mod claim;
pub mod export;
mod loan;
mod lock;
mod proof;

pub(crate) use cell::Cell;
pub(crate) use claim::lasting::LastingLocks;
pub(crate) use claim::{Claim, closing, fallible, held, with_lock, with_locks};
pub(crate) use loan::{CallLoans, Loans};
pub(crate) use proof::{Tie, Ties};
