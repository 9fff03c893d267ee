//! Objects: Rust values that Go holds by a handle and uses from many goroutines.

mod cell;
mod claim;
pub mod export;
mod lock;

pub(crate) use cell::Cell;
pub(crate) use claim::{Claim, fallible, held, with_lock, with_locks};
