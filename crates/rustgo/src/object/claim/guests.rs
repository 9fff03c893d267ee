//! Lets the body of a loop use by `&` an object that is not `Sync`, by making that a guest meanwhile.

use super::{Claim, Home, Locks, holding, lock_all};
use crate::shim::Status;

/// Ends the stay of the guests among some claims.
struct Guests<'a>(&'a [Claim]);

impl Drop for Guests<'_> {
    fn drop(&mut self) {
        // SAFETY: `with_guests` pinned each, in this home.
        self.0
            .iter()
            .filter(|claim| is_guest(claim))
            .for_each(|claim| unsafe { claim.cell().unpin() });
    }
}

fn is_guest(claim: &Claim) -> bool {
    claim.cell != 0 && claim.repeatable && !claim.cell().sync
}

/// [`with_locks`](super::with_locks) for a loop in a home.
///
/// # Safety
///
/// The cells outlive the call.
#[inline(always)]
pub unsafe fn with_guests<R>(claims: &mut [Claim], body: impl FnOnce() -> R) -> Result<R, Status> {
    let mut locks = Locks { claims, count: 0 };
    lock_all(&mut locks)?;
    admit(locks.claims);
    let _guests = Guests(locks.claims);
    Ok(holding(locks.claims, body))
}

/// The claims are locked.
#[inline(never)]
fn admit(claims: &mut [Claim]) {
    let home = Home::current().expect("the call has entered one");
    for claim in claims.iter_mut().filter(|claim| is_guest(claim)) {
        // SAFETY: `lock_all` has checked that it lives nowhere else.
        unsafe { claim.cell().pin(home) };
        if std::mem::take(&mut claim.exclusive) {
            claim.cell().lock.downgrade();
        }
    }
}
