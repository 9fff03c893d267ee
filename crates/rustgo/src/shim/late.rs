//! Refusals that Rust finds only while it reads a message, as when serde rejects a value.
//!
//! There is no value to go on with, so the reading unwinds. The generator sees to it that no object
//! has been moved by then.

use super::Status;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

struct Late(Status);

/// Refuses `argument`, from inside `Type::decode`.
#[cfg(feature = "serde")]
#[cold]
pub(crate) fn refuse(argument: usize, why: &str) -> ! {
    let refusal = super::Reason::Complaint.with(crate::callback::complain(why));
    resume_unwind(Box::new(Late(refusal.of(argument))))
}

/// Runs `read`, and returns the status of such a refusal.
#[inline(always)]
pub(crate) fn catch_refusal<T>(read: impl FnOnce() -> T) -> Result<T, Status> {
    if !cfg!(feature = "serde") {
        return Ok(read());
    }
    catch_unwind(AssertUnwindSafe(read)).map_err(|payload| match payload.downcast() {
        Ok::<Box<Late>, _>(late) => late.0,
        Err(other) => resume_unwind(other),
    })
}
