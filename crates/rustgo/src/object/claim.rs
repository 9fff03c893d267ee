//! Takes all of a call's locks or none, so that calls never deadlock on their order.

pub(super) mod lasting;

use super::lock::{Busy, Slot};
use super::{Cell, loan};
use crate::shim::{Reason, Status};
use crate::types::Access;
use std::ptr;

// The details of a wait status.
const WAIT_EXCLUSIVE: u32 = 1;
const WAIT_FALLIBLE: u64 = 2 << 8;
const WAIT_BORROWERS: u32 = 4;

/// A call's need for one object. Go reads the first two fields to detect re-entry.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Claim {
    /// The cell's address, or 0 for no claim.
    cell: u64,
    /// Whether the lock is needed for writing.
    exclusive: bool,
    /// Whether the argument is `&`, so that the object may appear again.
    repeatable: bool,
    argument: u32,
    slot: Option<&'static Slot>,
}

/// The claims of the call that a thread is in, as Go reads them.
#[repr(C)]
struct Held {
    first: u64,
    count: u64,
    stride: u64,
}

thread_local! {
    static HELD: std::cell::Cell<*const Held> = const { std::cell::Cell::new(ptr::null()) };
}

/// The address of this thread's [`Held`], or 0.
#[inline]
pub fn held() -> u64 {
    HELD.get().expose_provenance() as u64
}

impl Claim {
    pub const NONE: Claim =
        Claim { cell: 0, exclusive: false, repeatable: true, argument: 0, slot: None };

    #[inline(always)]
    pub fn new(cell: &Cell, access: Access, argument: usize) -> Claim {
        let repeatable = matches!(access, Access::Shared);
        let exclusive = !repeatable || !cell.sync;
        let cell = ptr::from_ref(cell).expose_provenance() as u64;
        // SAFETY: it is a reference. Saying so lets a method skip the tests for no claim.
        unsafe { std::hint::assert_unchecked(cell != 0) };
        Claim { cell, exclusive, repeatable, argument: argument as u32, slot: None }
    }

    #[inline(always)]
    fn cell(&self) -> &Cell {
        // SAFETY: only `with_locks` and `with_lock` get here, for cells that outlive them.
        unsafe { Cell::at(self.cell) }
    }

    #[inline(always)]
    fn lock(&mut self) -> Result<(), Status> {
        let lock = &self.cell().lock;
        let taken =
            if self.exclusive { lock.try_exclusive().map(|()| None) } else { lock.try_shared() };
        let detail = WAIT_EXCLUSIVE * u32::from(self.exclusive);
        self.slot = taken
            .map_err(|Busy| Status::new(Status::WAIT, detail, self.argument as usize, self.cell))?;
        Ok(())
    }

    #[inline(always)]
    fn check_open(&self) -> Result<(), Status> {
        // SAFETY: this follows `lock`.
        let closed = unsafe { self.cell().value::<()>() }.is_null();
        let refusal = match closed {
            true => Reason::Closed.with(0),
            false if self.cell().lent.allows(self.repeatable) => return Ok(()),
            false => loan::borrowed(self.cell),
        };
        Err(refusal.of(self.argument as usize))
    }

    #[inline(always)]
    fn unlock(&self) {
        let lock = &self.cell().lock;
        if self.exclusive { lock.unlock_exclusive() } else { lock.unlock_shared(self.slot) }
    }

    /// Returns `others` and the claims that end a message: each a cell's address, and an argument's
    /// index above a bit that is set unless it is `&`.
    ///
    /// # Safety
    ///
    /// `count` of those lie before `end`.
    #[inline(never)]
    pub unsafe fn read(others: &[Claim], end: *const u8, count: usize) -> Vec<Claim> {
        let listed = (0..count).map(|index| {
            // SAFETY: the caller's promise.
            let (cell, usage) = unsafe {
                let [cell, usage] = end.cast::<[u64; 2]>().sub(count - index).read_unaligned();
                (Cell::at(cell), usage)
            };
            // Only a direct argument is checked for what it could come to borrow.
            assert!(!cell.borrows, "the generator allows no borrowing object in a message");
            Claim::new(
                cell,
                if usage & 1 == 0 { Access::Shared } else { Access::Exclusive },
                (usage >> 1) as usize,
            )
        });
        others.iter().copied().chain(listed).collect()
    }
}

/// Refuses an object that appears twice, unless both are `&`; then it leaves one claim.
fn merge(claims: &mut [Claim]) -> Result<(), Status> {
    claims.sort_unstable_by_key(|claim| (claim.cell, claim.argument));
    for index in (1..claims.len()).rev() {
        let (first, second) = (claims[index - 1], claims[index]);
        if first.cell == second.cell && first.cell != 0 {
            if !first.repeatable || !second.repeatable {
                return Err(Reason::Twice.with(first.argument.into()).of(second.argument as usize));
            }
            claims[index].cell = 0;
        }
    }
    Ok(())
}

/// Releases the locks of the first `count` claims, also when a panic unwinds.
struct Locks<'a> {
    claims: &'a mut [Claim],
    count: usize,
}

impl Drop for Locks<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.claims.iter().take(self.count).filter(|claim| claim.cell != 0).for_each(Claim::unlock);
    }
}

/// The same for one claim, which can stay in registers.
struct OneLock(Claim);

impl Drop for OneLock {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.unlock();
    }
}

/// Runs `body` while [`held`] describes `claims`.
#[inline(always)]
fn holding<R>(claims: &[Claim], body: impl FnOnce() -> R) -> R {
    struct Restore<'a>(&'a std::cell::Cell<*const Held>, *const Held);
    impl Drop for Restore<'_> {
        #[inline(always)]
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }

    let first = claims.as_ptr().expose_provenance() as u64;
    let held = Held { first, count: claims.len() as u64, stride: size_of::<Claim>() as u64 };
    let _restore = (!claims.is_empty()).then(|| {
        // SAFETY: the variable has no destructor, and the call stays on its Rust thread.
        let current = unsafe { &*HELD.with(ptr::from_ref) };
        Restore(current, current.replace(&raw const held))
    });
    body()
}

/// Runs `body` with every claimed object locked and open.
///
/// # Safety
///
/// The cells outlive the call.
#[inline(always)]
pub unsafe fn with_locks<R>(claims: &mut [Claim], body: impl FnOnce() -> R) -> Result<R, Status> {
    let mut locks = Locks { claims, count: 0 };
    if !locks.claims.is_empty() {
        lock_all(&mut locks)?;
    }
    Ok(holding(locks.claims, body))
}

#[inline(never)]
fn lock_all(locks: &mut Locks) -> Result<(), Status> {
    merge(locks.claims)?;
    for claim in &mut *locks.claims {
        if claim.cell != 0 {
            claim.lock()?;
        }
        locks.count += 1;
        if claim.cell != 0 {
            claim.check_open()?;
        }
    }
    Ok(())
}

/// [`with_locks`] for a method's usual case.
///
/// # Safety
///
/// The cell outlives the call.
#[inline(always)]
pub unsafe fn with_lock<R>(mut claim: Claim, body: impl FnOnce() -> R) -> Result<R, Status> {
    let mut _lock = None;
    if claim.cell != 0 {
        claim.lock()?;
        _lock = Some(OneLock(claim));
        claim.check_open()?;
    }
    Ok(holding(&[claim], body))
}

/// Turns the refusal to close a lender into a request that Go close its borrowers, and call again.
#[inline(always)]
pub fn closing(refusal: Status) -> Status {
    match refusal == loan::borrowed(refusal.value).of(0) {
        true => Status::new(Status::WAIT, WAIT_BORROWERS, 0, refusal.value),
        false => refusal,
    }
}

/// Marks a wait status as that of an export with an `error` result, where Go puts a refusal.
#[inline(always)]
pub fn fallible(wait: Status) -> Status {
    Status { status: wait.status | WAIT_FALLIBLE, ..wait }
}
