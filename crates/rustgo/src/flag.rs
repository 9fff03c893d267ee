//! A word in Go's heap that Go raises once, and that futures can wait for.

use crate::numbers::FlagBit;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

const RAISED: u32 = FlagBit::Raised as u32;
const AWAITED: u32 = FlagBit::Awaited as u32;

/// The waiting futures, by their flag's address and their ticket. Go names only the address, so it
/// needs no Rust memory to stay in place, and a late notice is at worst a needless wake.
static WAKERS: Mutex<BTreeMap<(usize, u64), Waker>> = Mutex::new(BTreeMap::new());

fn wakers() -> MutexGuard<'static, BTreeMap<(usize, u64), Waker>> {
    WAKERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[repr(transparent)]
pub struct Flag(AtomicU32);

impl Flag {
    pub const fn new(raised: bool) -> Flag {
        Flag(AtomicU32::new(if raised { RAISED } else { 0 }))
    }

    /// # Safety
    ///
    /// `address` is that of a flag, and Go keeps it for as long as the result is used.
    pub unsafe fn at(address: u64) -> &'static Flag {
        // SAFETY: the caller's promise.
        unsafe { &*std::ptr::with_exposed_provenance(address as usize) }
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Acquire) & RAISED != 0
    }

    pub fn raised(&self) -> Raised<'_> {
        Raised { flag: self, ticket: None }
    }
}

/// A future that is ready once a flag is raised.
pub struct Raised<'a> {
    flag: &'a Flag,
    ticket: Option<(usize, u64)>,
}

impl Future for Raised<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        let flag = self.flag;
        if flag.is_raised() {
            return Poll::Ready(());
        }
        let new_ticket = || (flag.0.as_ptr().addr(), TICKETS.fetch_add(1, Relaxed));
        // A waker's code is anybody's, so it never runs under the lock.
        let (ticket, waker) =
            (*self.ticket.get_or_insert_with(new_ticket), context.waker().clone());
        let _replaced = wakers().insert(ticket, waker);
        // Go raises the flag and then looks for this bit, so one of us sees the other.
        if flag.0.fetch_or(AWAITED, AcqRel) & RAISED == 0 { Poll::Pending } else { Poll::Ready(()) }
    }
}

impl Drop for Raised<'_> {
    fn drop(&mut self) {
        let _removed = self.ticket.and_then(|ticket| wakers().remove(&ticket));
    }
}

/// Wakes the futures that wait for the flag at `address`, which Go has raised.
#[cfg(feature = "image")]
#[unsafe(no_mangle)]
extern "C" fn rustgo_notify(address: u64) -> crate::shim::Status {
    let tickets = (address as usize, 0)..=(address as usize, u64::MAX);
    let due: Vec<_> = wakers().extract_if(tickets, |_, _| true).collect();
    for (_, waker) in due {
        // No Go caller waits for this panic. It has been printed.
        if let Err(payload) = std::panic::catch_unwind(|| waker.wake()) {
            crate::shim::drop_payload(payload);
        }
    }
    crate::shim::Status::done(0)
}
