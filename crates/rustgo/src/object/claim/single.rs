//! The lock of a call with one object, as most methods are. Its claim can stay in registers.

use super::{Claim, WAIT_NOTHING, WAIT_PEEKS, holding, threads};
use crate::object::home::{Stay, Threads};
use crate::object::lock::{Note, Slot};
use crate::shim::{Signature, Status, is_attempt};
use std::mem::ManuallyDrop;

/// How a call has its object.
#[derive(Clone, Copy)]
enum Hold {
    Nothing,
    Locked,
    /// Only calls in its home can lock it.
    Alone,
    Noted(Note),
}

/// Releases a claim's lock, also when a panic unwinds.
struct Locked(Claim, Hold);

impl Locked {
    #[inline(always)]
    fn unlock(claim: Claim, hold: Hold) {
        match hold {
            Hold::Nothing => {}
            Hold::Noted(note) => note.end(&claim.cell().lock),
            Hold::Alone if !claim.exclusive => claim.cell().lock.unlock_shared_alone(claim.slot),
            Hold::Locked | Hold::Alone => claim.unlock(),
        }
    }

    /// Runs `body`, and unlocks. The compiler would not inline a drop that does as much.
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        let result = holding(&[self.0], body);
        let this = ManuallyDrop::new(self);
        Locked::unlock(this.0, this.1);
        result
    }
}

impl Drop for Locked {
    #[inline(always)]
    fn drop(&mut self) {
        // It takes words, so that the claim need not be in memory.
        #[cold]
        #[inline(never)]
        fn unlock(cell: u64, exclusive: bool, slot: Option<&'static Slot>, hold: Hold) {
            Locked::unlock(Claim { cell, exclusive, slot, ..Claim::NONE }, hold);
        }
        unlock(self.0.cell, self.0.exclusive, self.0.slot, self.1);
    }
}

/// Locks the claimed object, and checks that it is open.
///
/// # Safety
///
/// The cell outlives the result, and its type suits `threads`. If it is not `Send`, this is its home.
#[inline(always)]
unsafe fn lock(mut claim: Claim, threads: Threads) -> Result<Locked, Status> {
    if claim.cell == 0 {
        return Ok(Locked(claim, Hold::Nothing));
    }
    let is_alone = matches!(threads, Threads::Home) && !claim.cell().send;
    if matches!(threads, Threads::Any) {
        claim.lock()?;
    } else if !(is_alone && claim.cell().lock.try_alone(claim.exclusive)) {
        claim.lock_at_home()?;
    }
    let locked = Locked(claim, if is_alone { Hold::Alone } else { Hold::Locked });
    claim.check_open()?;
    if !matches!(threads, Threads::Any) && !claim.cell().sync {
        claim.check_guest()?;
    }
    Ok(locked)
}

/// Runs `body` with the claimed object locked and open.
///
/// # Safety
///
/// As for [`lock`].
#[inline(always)]
pub unsafe fn with_lock<R>(
    claim: Claim,
    threads: Threads,
    body: impl FnOnce() -> R,
) -> Result<R, Status> {
    // SAFETY: the caller's promise.
    Ok(unsafe { lock(claim, threads) }?.run(body))
}

/// [`lock`] for `&` of an object that is `Send` and `Sync`, which a note may stand for.
///
/// # Safety
///
/// The cell outlives the result.
#[inline(always)]
unsafe fn read(claim: Claim, may_be_brief: bool) -> Result<Locked, Status> {
    let note = Note::own();
    if let Some(note) = note
        && note.begin(&claim.cell().lock)
    {
        return Ok(Locked(claim, Hold::Noted(note)));
    }
    if (may_be_brief || note.is_some()) && claim.cell().lock.wants_peeks(note.is_some()) {
        return Err(ask_for_peeks(claim));
    }
    // SAFETY: the caller's promise.
    unsafe { lock(claim, Threads::Any) }
}

#[inline(always)]
fn ask_for_peeks(claim: Claim) -> Status {
    Status::new(Status::WAIT, WAIT_NOTHING | WAIT_PEEKS, 0, claim.cell)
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
        if const { S::LAYOUT.may_be_brief() && !S::LENDS } && claim.cell != 0 && is_attempt() {
            return briefly(claim, S::THREADS, body).ok_or(claim.retry());
        }
        let may_be_brief = const { S::LAYOUT.may_be_brief() };
        let only_reads = !S::LENDS && claim.cell != 0 && claim.repeatable;
        if const { matches!(S::THREADS, Threads::Any) && !S::LENDS && !S::LOOPS } {
            let locked =
                if only_reads { read(claim, may_be_brief) } else { lock(claim, Threads::Any) };
            return Ok(locked?.run(body));
        }
        if only_reads && may_be_brief && claim.cell().lock.wants_peeks(false) {
            return Err(ask_for_peeks(claim));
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
