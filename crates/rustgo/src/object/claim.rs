//! Takes all of a call's locks or none, so that calls never deadlock on their order.

mod guests;
pub(super) mod lasting;
pub(super) mod single;
pub(super) mod tenure;

use super::home::{AT_HOME, Home, Stay, Threads};
use super::lock::{Busy, Slot};
use super::{Cell, loan};
use crate::shim::{Reason, Signature, Status};
use crate::types::Access;
use std::ptr;
use tenure::Tenure;

// The details of a wait status.
const WAIT_EXCLUSIVE: u32 = 1;
const WAIT_FALLIBLE: u64 = 2 << 8;
const WAIT_BORROWERS: u32 = 4;
const WAIT_NOTHING: u32 = 8;
const WAIT_PEEKS: u32 = 16;
const WAIT_PATIENT: u64 = 32 << 8;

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
#[repr(C, align(8))]
pub struct Held {
    first: u64,
    count: u64,
    stride: u64,
    /// The address of the home that the call is in, or 0.
    pub(super) home: u64,
    tenure: Tenure,
}

impl Held {
    pub(super) const fn nothing() -> Held {
        Held { first: 0, count: 0, stride: 0, home: 0, tenure: Tenure::new() }
    }

    /// Copies what Go reads.
    pub(super) fn copy(&self) -> Held {
        Held { tenure: Tenure::new(), ..*self }
    }
}

thread_local! {
    static HELD: std::cell::Cell<*const Held> = const { std::cell::Cell::new(ptr::null()) };
}

/// The address of this thread's [`Held`], or 0. In a home, [`AT_HOME`] is added.
#[inline]
pub fn held() -> u64 {
    HELD.get().expose_provenance() as u64 | if home() == 0 { 0 } else { AT_HOME }
}

/// The address of the home that this thread is, or 0.
#[inline]
pub(super) fn home() -> u64 {
    // SAFETY: whoever sets the variable restores it before that `Held` is gone.
    unsafe { HELD.get().as_ref() }.map_or(0, |held| held.home)
}

#[inline]
pub(super) fn replace_held(held: *const Held) -> *const Held {
    HELD.replace(held)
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
        // SAFETY: only unsafe functions lead here, for cells that outlive them.
        unsafe { Cell::at(self.cell) }
    }

    #[inline(always)]
    pub(super) fn refuse(&self, reason: Reason) -> Status {
        reason.with(0).of(self.argument as usize)
    }

    /// Has Go call again once the lock at `address` is free.
    #[inline(always)]
    pub(super) fn wait_for(&self, address: u64) -> Status {
        Status::new(Status::WAIT, WAIT_EXCLUSIVE, self.argument as usize, address)
    }

    /// Has Go call again, since the object has changed homes.
    #[inline(always)]
    pub(super) fn retry(&self) -> Status {
        Status::new(Status::WAIT, WAIT_NOTHING, self.argument as usize, self.cell)
    }

    /// Has Go call again once no loop has the object, if only that can have made it a guest.
    #[inline(always)]
    pub(super) fn wait_for_loop(&self) -> Option<Status> {
        let cell = self.cell();
        (cell.send && cell.lent.allows(false)).then(|| self.wait_for(self.cell))
    }

    /// The object's home. Without a lock, that may be out of date.
    #[inline(always)]
    pub(super) fn home(&self) -> Result<Option<&'static Home>, Status> {
        match (self.cell != 0).then(|| self.cell().home()) {
            Some(None) if !self.cell().send => Err(self.refuse(Reason::Closed)),
            home => Ok(home.flatten()),
        }
    }

    #[inline(always)]
    pub(super) fn lives_in(&self, home: u64) -> bool {
        self.cell().home().is_some_and(|own| own.address() == home)
    }

    /// Whether the object has a home, and this thread is not that.
    #[inline(always)]
    fn lives_elsewhere(&self) -> bool {
        self.cell().home().is_some_and(|own| own.address() != home())
    }

    /// Checks that a locked object did not become a guest after the call chose its home.
    #[inline(always)]
    fn check_guest(&self) -> Result<(), Status> {
        if self.lives_elsewhere() { Err(self.retry()) } else { Ok(()) }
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

    /// [`lock`](Self::lock), for an object that may have a home.
    #[inline(always)]
    fn lock_at_home(&mut self) -> Result<(), Status> {
        // Calls by `&` may overlap on one thread. A guest stays one until this call pauses.
        self.exclusive &= !(self.repeatable && self.lives_in(home()));
        // SAFETY: the cell is this claim's.
        self.lock().map_err(|wait| unsafe { unless_endless(wait, false) })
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

    /// Refuses to lend an object whose `Close` has begun to close its borrowers.
    #[inline(always)]
    pub fn check_lendable(&self) -> Result<(), Status> {
        if self.cell().is_closing() { Err(self.refuse(Reason::Closed)) } else { Ok(()) }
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

/// Turns a wait for a loop that needs this thread's home into a refusal. The call `stays` in its home
/// to wait, or leaves it. Any other status is returned as it is.
///
/// # Safety
///
/// A wait is for a live cell.
#[cold]
#[inline(never)]
pub unsafe fn unless_endless(status: Status, stays: bool) -> Status {
    let Some(home) = Home::current().filter(|_| status.kind() == Status::WAIT) else {
        return status;
    };
    // SAFETY: the caller's promise.
    let cell = unsafe { Cell::at(status.value) };
    let is_endless = home.keeps_loops_out(stays)
        && cell.home().is_some_and(|own| ptr::eq(own, home))
        && cell.lock.is_held_against((status.status >> 8) as u32 & WAIT_EXCLUSIVE != 0);
    if is_endless { Reason::Reentry.with(0).of((status.status >> 32) as usize) } else { status }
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

/// Runs `body` while [`held`] describes `claims`.
#[inline(always)]
fn holding<R>(claims: &[Claim], body: impl FnOnce() -> R) -> R {
    struct Restore<'a>(&'a std::cell::Cell<*const Held>, *const Held, &'a Tenure);
    impl Drop for Restore<'_> {
        #[inline(always)]
        fn drop(&mut self) {
            self.0.set(self.1);
            self.2.end();
        }
    }

    let first = claims.as_ptr().expose_provenance() as u64;
    let (count, stride) = (claims.len() as u64, size_of::<Claim>() as u64);
    let home = if count == 0 { 0 } else { home() };
    let held = Held { first, count, stride, home, tenure: Tenure::new() };
    let _restore = (!claims.is_empty()).then(|| {
        // SAFETY: the variable has no destructor, and the call stays on its Rust thread.
        let current = unsafe { &*HELD.with(ptr::from_ref) };
        Restore(current, current.replace(&raw const held), &held.tenure)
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
            // A callback's result can hold any object.
            if !claim.cell().send && claim.lives_elsewhere() {
                return Err(claim.refuse(Reason::Thread));
            }
            claim.lock_at_home()?;
        }
        locks.count += 1;
        if claim.cell != 0 {
            claim.check_open()?;
            claim.check_guest()?;
        }
    }
    Ok(())
}

/// Where a call of `S` can run. One that may make a guest needs a home.
#[inline(always)]
pub fn threads<S: Signature>(claims: &[Claim]) -> Threads {
    let may_be_guest = |claim: &Claim| claim.cell != 0 && claim.repeatable && claim.exclusive;
    if (S::LENDS || S::LOOPS) && claims.iter().any(may_be_guest) {
        Threads::Home
    } else {
        S::THREADS
    }
}

/// [`with_locks`] for the export `S`, in the home of its objects if they or its results need one.
///
/// # Safety
///
/// The cells outlive the call. `body` captures and returns nothing that is bound to a thread.
#[inline(always)]
pub unsafe fn with_objects<S: Signature, R>(
    claims: &mut [Claim],
    body: impl FnOnce() -> R,
) -> Result<R, Status> {
    // SAFETY: the caller's promise.
    unsafe {
        if const { !matches!(S::THREADS, Threads::Any) }
            && let Some(stay) = Stay::begin(claims, threads::<S>(claims))?
        {
            return stay.run(|| match S::LOOPS {
                true => guests::with_guests(claims, body),
                false => with_locks(claims, body),
            });
        }
        with_locks(claims, body)
    }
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

/// Marks a wait status as that of a call which has nobody to tell of a refusal.
#[cfg_attr(not(feature = "image"), expect(dead_code, reason = "only Go's collector makes one"))]
#[inline(always)]
pub fn patient(wait: Status) -> Status {
    Status { status: wait.status | WAIT_PATIENT, ..wait }
}
