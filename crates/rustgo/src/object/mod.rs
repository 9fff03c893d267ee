//! Objects: Rust values that Go holds by a handle and uses from many goroutines.

mod cell;
mod claim;
pub mod export;
pub(crate) mod home;
mod loan;
mod lock;
mod proof;

pub(crate) use cell::Cell;
pub(crate) use claim::lasting::LastingLocks;
pub(crate) use claim::single::with_object;
pub(crate) use claim::tenure::tenure;
pub(crate) use claim::{
    Claim, closing, fallible, held, threads, unless_endless, with_locks, with_objects,
};
pub(crate) use home::{Stay, Threads};
pub(crate) use loan::{CallLoans, Loans};
pub(crate) use proof::{Tie, Ties, holds_borrower};
