//! A reader-writer lock that never blocks: a call that cannot have it goes back to Go to wait.
//!
//! Readers count themselves in the state word. Cores that share an object would fight over that
//! word, so once readers have met often enough the lock becomes *biased*: they announce themselves
//! in slots of their own instead. A writer ends the bias, and turns those readers into counted ones.

mod brief;
mod note;

pub use note::Note;

use crate::host;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicUsize};

// The bits of the state. `internal/lock` reads them, and sets `SLEEPER` and `GATE`.
const WRITER: u32 = 1;
/// Go wants to be woken when the lock is free.
const SLEEPER: u32 = 2;
/// A call has waited long, so no new one may get in before it.
const GATE: u32 = 4;
const BIASED: u32 = 8;
const READER: u32 = 16;
const READERS: u32 = BRIEF - READER;
/// The writer is an attempt, which wakes nobody.
const BRIEF: u32 = 1 << 29;
/// Go keeps writers out while it allows peeks or ends them.
const FROZEN: u32 = 1 << 30;
/// Attempts, and calls that leave a note, may read with no lock. Only Go sets and clears it.
const PEEKABLE: u32 = 1 << 31;

/// How often readers meet before the lock becomes biased. It pays for a writer's walk of the slots.
const MEETINGS: u16 = 128;
const SLOT_BITS: u32 = 8;

/// Holds 0, or the address of a lock that a reader holds. It is odd once a writer has counted that
/// reader.
#[repr(align(64))]
pub struct Slot(AtomicUsize);

static SLOTS: [Slot; 1 << SLOT_BITS] = [const { Slot(AtomicUsize::new(0)) }; 1 << SLOT_BITS];

/// The slot of the stack that this runs on. Now and then two share one, which only costs time.
#[inline(always)]
fn own_slot() -> &'static Slot {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    let stack = (local.as_ptr().addr() >> 16) as u64;
    &SLOTS[(stack.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize]
}

#[repr(C)]
#[derive(Default)]
pub struct Lock {
    state: AtomicU32,
    meetings: AtomicU16,
    /// Those that could have been peeks, since the last writer.
    reads: AtomicU16,
}

/// The lock is not free.
pub struct Busy;

impl Lock {
    /// A lock that is held for writing.
    pub fn taken() -> Lock {
        Lock { state: AtomicU32::new(WRITER), ..Lock::default() }
    }

    #[inline(always)]
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Whether a holder, and not only a gate, is in the way of a writer or of a reader.
    pub fn is_held_against(&self, exclusive: bool) -> bool {
        let state = self.state.load(Relaxed);
        state & WRITER != 0 || exclusive && state & READERS != 0
    }

    /// Takes the lock for reading. Pass the result to `unlock_shared`.
    #[inline(always)]
    pub fn try_shared(&self) -> Result<Option<&'static Slot>, Busy> {
        let state = self.state.load(Relaxed);
        if state & !PEEKABLE == 0
            && self.state.compare_exchange(state, state + READER, Acquire, Relaxed).is_ok()
        {
            return Ok(None);
        }
        if state & BIASED != 0 {
            let slot = own_slot();
            if slot.0.compare_exchange(0, self.address(), SeqCst, Relaxed).is_ok() {
                // Either this sees the end of the bias, or the writer that ended it sees the slot.
                if self.state.load(SeqCst) & (BIASED | GATE) == BIASED {
                    return Ok(Some(slot));
                }
                self.unlock_shared(Some(slot));
            }
        }
        self.join_readers().map(|()| None)
    }

    #[inline(never)]
    fn join_readers(&self) -> Result<(), Busy> {
        let join = |state| (state & (WRITER | GATE) == 0).then_some(state + READER);
        let before = self.state.fetch_update(Acquire, Relaxed, join).map_err(|_| Busy)?;
        // A lost update to this count does no harm.
        let meetings = self.meetings.load(Relaxed) + 1;
        self.meetings.store(meetings % MEETINGS, Relaxed);
        if meetings == MEETINGS && before & (BIASED | SLEEPER) == 0 {
            let _ = self.state.fetch_update(SeqCst, Relaxed, |state| {
                (state & WRITER == 0).then_some(state | BIASED)
            });
        }
        Ok(())
    }

    #[inline(always)]
    pub fn unlock_shared(&self, slot: Option<&Slot>) {
        if let Some(slot) = slot
            && slot.0.swap(0, SeqCst) == self.address()
        {
            return;
        }
        if self.state.fetch_sub(READER, Release) & (READERS | SLEEPER | WRITER) == READER | SLEEPER
        {
            self.wake();
        }
    }

    /// Takes the lock for writing.
    #[inline(always)]
    pub fn try_exclusive(&self) -> Result<(), Busy> {
        if !self.try_unused() {
            self.displace_readers()?;
        }
        self.note_write();
        Ok(())
    }

    /// The same, if nobody else has any use for it.
    #[inline(always)]
    pub fn try_unused(&self) -> bool {
        self.state.compare_exchange(0, WRITER, Acquire, Relaxed).is_ok()
    }

    /// Makes the writer a reader.
    pub fn downgrade(&self) {
        self.state.fetch_add(READER - WRITER, Release);
    }

    #[inline(always)]
    pub fn is_unused(&self) -> bool {
        self.state.load(Relaxed) == 0
    }

    /// Takes a lock that no other call can take meanwhile, if it is unused.
    #[inline(always)]
    pub fn try_alone(&self, exclusive: bool) -> bool {
        let is_unused = self.is_unused();
        if is_unused {
            self.state.store(if exclusive { WRITER } else { READER }, Relaxed);
        }
        is_unused
    }

    /// [`unlock_shared`](Self::unlock_shared) for such a lock.
    #[inline(always)]
    pub fn unlock_shared_alone(&self, slot: Option<&Slot>) {
        if slot.is_none() && self.state.load(Relaxed) == READER {
            self.state.store(0, Release);
        } else {
            self.unlock_shared(slot);
        }
    }

    #[inline(never)]
    fn displace_readers(&self) -> Result<(), Busy> {
        let enter = |state| {
            let free = state & (WRITER | GATE | FROZEN | PEEKABLE) == 0
                && (state < READER || state & BIASED != 0);
            free.then_some(state & !BIASED | WRITER)
        };
        if self.state.fetch_update(SeqCst, Relaxed, enter).map_err(|_| Busy)? & BIASED == 0 {
            return Ok(());
        }
        for Slot(slot) in &SLOTS {
            if slot.load(SeqCst) == self.address() {
                // Count the reader first, as it takes itself off as soon as it sees the mark.
                self.state.fetch_add(READER, SeqCst);
                if slot
                    .compare_exchange(self.address(), self.address() | 1, SeqCst, SeqCst)
                    .is_err()
                {
                    self.state.fetch_sub(READER, SeqCst);
                }
            }
        }
        if self.state.load(SeqCst) < READER {
            return Ok(());
        }
        self.unlock_exclusive();
        Err(Busy)
    }

    #[inline(always)]
    pub fn unlock_exclusive(&self) {
        // Only Go can change the word in between. A sleeper that is lost so wakes by its time limit.
        if self.state.load(Relaxed) == WRITER {
            self.state.store(0, Release);
        } else if self.state.fetch_sub(WRITER, Release) & SLEEPER != 0 {
            self.wake();
        }
    }

    /// Tells a call that waits in Go that the object is closed, though the lock is not free yet.
    #[inline(always)]
    pub fn announce_closing(&self) {
        if self.state.load(Relaxed) & SLEEPER != 0 {
            self.wake();
        }
    }

    #[cold]
    #[inline(never)]
    fn wake(&self) {
        self.state.fetch_and(!SLEEPER, Release);
        host::wake(&self.state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn biased() -> Lock {
        let lock = Lock::default();
        let first = lock.try_shared().ok().unwrap();
        for _ in 0..MEETINGS {
            lock.unlock_shared(lock.try_shared().ok().unwrap());
        }
        lock.unlock_shared(first);
        assert_eq!(lock.state.load(Relaxed), BIASED);
        lock
    }

    #[test]
    fn a_writer_waits_for_a_reader_in_a_slot() {
        let lock = biased();
        // Another test's thread may be in this stack's slot.
        let slot = loop {
            match lock.try_shared().ok().unwrap() {
                None => lock.unlock_shared(None),
                slot => break slot,
            }
        };
        assert!(lock.try_exclusive().is_err());
        assert_eq!(lock.state.load(Relaxed), READER);
        lock.unlock_shared(slot);
        assert!(lock.try_exclusive().is_ok());
        assert!(lock.try_shared().is_err());
    }

    #[test]
    fn writers_exclude_everyone_while_the_bias_comes_and_goes() {
        let (lock, inside) = (biased(), AtomicU32::new(0));
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for round in 0..200_000 {
                        if round % 1000 == 999 {
                            if lock.try_exclusive().is_ok() {
                                assert_eq!(inside.fetch_add(1000, SeqCst), 0);
                                assert_eq!(inside.fetch_sub(1000, SeqCst), 1000);
                                lock.unlock_exclusive();
                            }
                        } else if let Ok(slot) = lock.try_shared() {
                            assert!(inside.fetch_add(1, SeqCst) < 1000);
                            assert!(inside.fetch_sub(1, SeqCst) < 1000);
                            lock.unlock_shared(slot);
                        }
                    }
                });
            }
        });
        assert_eq!(lock.state.load(Relaxed) & !BIASED, 0);
    }
}
