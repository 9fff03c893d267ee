//! Takes all of a call's locks or none, so that calls never deadlock on their order.

use super::Cell;
use super::lock::{Busy, Slot};
use crate::shim::{Reason, Status};
use crate::types::Access;
use std::ptr;

// The details of a wait status.
const WAIT_EXCLUSIVE: u32 = 1;
const WAIT_FALLIBLE: u64 = 2 << 8;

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
        Claim { cell, exclusive, repeatable, argument: argument as u32, slot: None }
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
#[inline(never)]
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
        for claim in self.claims.iter().take(self.count).filter(|claim| claim.cell != 0) {
            // SAFETY: the cell outlives the call.
            let lock = unsafe { &Cell::at(claim.cell).lock };
            if claim.exclusive { lock.unlock_exclusive() } else { lock.unlock_shared(claim.slot) }
        }
    }
}

/// Restores what [`held`] returned before the call.
struct Restore<'a>(&'a std::cell::Cell<*const Held>, *const Held);

impl Drop for Restore<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

/// Runs `body` with every claimed object locked and open.
///
/// # Safety
///
/// The cells outlive the call.
#[inline(always)]
pub unsafe fn with_locks<R>(claims: &mut [Claim], body: impl FnOnce() -> R) -> Result<R, Status> {
    let mut cells = claims.iter().filter(|claim| claim.cell != 0);
    let repeats = match (cells.next(), cells.next(), cells.next()) {
        (_, _, Some(_)) => true,
        (Some(first), Some(second), _) => first.cell == second.cell,
        _ => false,
    };
    if repeats {
        merge(claims)?;
    }

    let mut locks = Locks { claims, count: 0 };
    while let Some(claim) = locks.claims.get_mut(locks.count) {
        let Claim { cell: address, exclusive, argument, .. } = *claim;
        if address == 0 {
            locks.count += 1;
            continue;
        }
        // SAFETY: the caller's promise.
        let cell = unsafe { Cell::at(address) };
        match if exclusive {
            cell.lock.try_exclusive().map(|()| None)
        } else {
            cell.lock.try_shared()
        } {
            Ok(slot) => claim.slot = slot,
            Err(Busy) => {
                return Err(Status::new(
                    Status::WAIT,
                    WAIT_EXCLUSIVE * u32::from(exclusive),
                    argument as usize,
                    address,
                ));
            }
        }
        locks.count += 1;
        // SAFETY: the lock is held.
        if unsafe { cell.value::<()>() }.is_null() {
            return Err(Reason::Closed.with(0).of(argument as usize));
        }
    }

    let first = locks.claims.as_ptr().expose_provenance() as u64;
    let held = Held { first, count: locks.count as u64, stride: size_of::<Claim>() as u64 };
    let _restore = (locks.count > 0).then(|| {
        // SAFETY: the variable has no destructor, and the call stays on its Rust thread.
        let current = unsafe { &*HELD.with(ptr::from_ref) };
        Restore(current, current.replace(&raw const held))
    });
    Ok(body())
}

/// Marks a wait status as that of an export with an `error` result, where Go puts a refusal.
#[inline(always)]
pub fn fallible(wait: Status) -> Status {
    Status { status: wait.status | WAIT_FALLIBLE, ..wait }
}
