//! The lock of a call with one object, as most methods are. Its claim can stay in registers.

use super::{Claim, WAIT_NOTHING, WAIT_PEEKS, holding, threads};
use crate::object::home::{Stay, Threads};
use crate::shim::{Signature, Status, is_attempt};

/// Releases a claim's lock, also when a panic unwinds.
struct Locked {
    claim: Claim,
    /// Whether only calls in its home can lock the object.
    is_alone: bool,
}

impl Drop for Locked {
    #[inline(always)]
    fn drop(&mut self) {
        match self.is_alone && !self.claim.exclusive {
            true => self.claim.cell().lock.unlock_shared_alone(self.claim.slot),
            false => self.claim.unlock(),
        }
    }
}

/// Runs `body` with the claimed object locked and open.
///
/// # Safety
///
/// The cell outlives the call, and its type suits `threads`. If it is not `Send`, this is its home.
#[inline(always)]
pub unsafe fn with_lock<R>(
    mut claim: Claim,
    threads: Threads,
    body: impl FnOnce() -> R,
) -> Result<R, Status> {
    let mut _locked = None;
    if claim.cell != 0 {
        let is_alone = matches!(threads, Threads::Home) && !claim.cell().send;
        if matches!(threads, Threads::Any) {
            claim.lock()?;
        } else if !(is_alone && claim.cell().lock.try_alone(claim.exclusive)) {
            claim.lock_at_home()?;
        }
        _locked = Some(Locked { claim, is_alone });
        claim.check_open()?;
        if !matches!(threads, Threads::Any) && !claim.cell().sync {
            claim.check_guest()?;
        }
    }
    Ok(holding(&[claim], body))
}

/// The same in an attempt, where `body` makes no call and sees no thread-local. So it needs a home's
/// lock but not its thread. `None` makes the attempt give up.
///
/// # Safety
///
/// The cell outlives the call, and its type suits `threads`.
#[inline(always)]
unsafe fn briefly<R>(claim: Claim, threads: Threads, body: impl FnOnce() -> R) -> Option<R> {
    let cell = claim.cell();
    if claim.repeatable && !matches!(threads, Threads::Home) && cell.lock.is_peekable() {
        return Some(body());
    }
    let is_free = matches!(threads, Threads::Any) || cell.send;
    let home = if is_free { None } else { Some(cell.home()?) };
    let lock = home.map_or(&cell.lock, |home| home.lock());
    if !if is_free && !claim.exclusive { lock.try_brief_read() } else { lock.try_brief() } {
        return None;
    }
    let is_ours = match home {
        // A loop keeps its objects' locks while it is away from the home.
        Some(home) => claim.lives_in(home.address()) && cell.lock.is_unused(),
        None => matches!(threads, Threads::Any) || cell.home().is_none(),
    };
    if !claim.repeatable {
        cell.lock.note_write();
    }
    let outcome = if is_ours && claim.check_open().is_ok() { Some(body()) } else { None };
    lock.unlock_brief();
    outcome
}

/// [`with_objects`](super::with_objects) for an export with one object.
///
/// # Safety
///
/// As there.
#[inline(always)]
#[allow(clippy::redundant_closure)]
pub unsafe fn with_object<S: Signature, R>(
    mut claim: Claim,
    body: impl FnOnce() -> R,
) -> Result<R, Status> {
    if const { matches!(S::THREADS, Threads::Any) } {
        // The type is `Sync`, which the shim then need not look up.
        claim.exclusive = !claim.repeatable;
    }
    // SAFETY: the caller's promise.
    unsafe {
        if const { S::LAYOUT.may_be_brief() && !S::LENDS } && claim.cell != 0 {
            if is_attempt() {
                return briefly(claim, S::THREADS, body).ok_or(claim.retry());
            }
            if claim.repeatable && claim.cell().lock.wants_peeks() {
                return Err(Status::new(Status::WAIT, WAIT_NOTHING | WAIT_PEEKS, 0, claim.cell));
            }
        }
        // Such a call may yet find that its object has become a guest, and is then made again.
        let has_no_home = |claim: &Claim| claim.cell == 0 || matches!(claim.home(), Ok(None));
        match threads::<S>(&[claim]) {
            Threads::Any => with_lock(claim, S::THREADS, body),
            Threads::Guest if has_no_home(&claim) => with_lock(claim, S::THREADS, body),
            // A copy is made only on this way, so the others keep theirs in registers.
            _ => at_home::<S, R>(
                claim,
                #[inline(always)]
                move || body(),
            ),
        }
    }
}

/// The rest of [`with_object`]. It stands apart since an attempt needs its shim's frame to be small.
///
/// # Safety
///
/// As there.
#[inline(never)]
unsafe fn at_home<S: Signature, R>(claim: Claim, body: impl FnOnce() -> R) -> Result<R, Status> {
    // SAFETY: the caller's promise.
    unsafe {
        match Stay::begin(&[claim], threads::<S>(&[claim]))? {
            Some(stay) => stay.run(move || with_lock(claim, S::THREADS, body)),
            None => Err(claim.retry()),
        }
    }
}
