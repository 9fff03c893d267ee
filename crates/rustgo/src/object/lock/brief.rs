//! The lock as an attempt uses it. That makes no call, so it can wake nobody, and keeps its processor.
//!
//! An attempt takes the lock *briefly*, as a writer even if it only reads. Once an object has been read
//! often enough, Go lets attempts *peek* at it with no lock at all: see `internal/object/peek.go`.

use super::{BIASED, BRIEF, Lock, PEEKABLE, WRITER};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// The reads in a row after which Go is asked for peeks. They take longer than ending those does.
const READS: u16 = 1 << 14;
/// Added to the count once a reader has needed the whole shim. Attempts then only count, so that
/// readers who meet do not keep each other out.
const SHARING: u16 = 1 << 15;

impl Lock {
    /// Takes the lock if nobody else has any use for it. It may fail anyway.
    #[inline(always)]
    pub fn try_brief(&self) -> bool {
        // The compiler would call a function that chooses the instructions.
        #[cfg(target_arch = "aarch64")]
        {
            let failure: u32;
            // SAFETY: it is a weak compare-and-exchange of the state, which acquires.
            unsafe {
                std::arch::asm!(
                    "ldaxr {failure:w}, [{state}]",
                    "cbnz {failure:w}, 2f",
                    "stxr {failure:w}, {taken:w}, [{state}]",
                    "2:",
                    state = in(reg) self.state.as_ptr(),
                    taken = in(reg) WRITER | BRIEF,
                    failure = out(reg) failure,
                    options(nostack, preserves_flags),
                );
            }
            failure == 0
        }
        #[cfg(not(target_arch = "aarch64"))]
        self.state.compare_exchange_weak(0, WRITER | BRIEF, Acquire, Relaxed).is_ok()
    }

    /// The same for a reader, which it counts. A lost update to that count does no harm.
    #[inline(always)]
    pub fn try_brief_read(&self) -> bool {
        let reads = self.reads.load(Relaxed);
        if reads >= READS {
            // This way stays in the attempt even if the method can panic, which rules out the other.
            if reads & READS == 0 {
                self.reads.store(reads + 1, Relaxed);
            }
            return false;
        }
        let is_taken = self.try_brief();
        if is_taken {
            self.reads.store(reads + 1, Relaxed);
        }
        is_taken
    }

    /// Go can only have closed the gate meanwhile, and closes it again.
    #[inline(always)]
    pub fn unlock_brief(&self) {
        self.state.store(0, Release);
    }

    #[inline(always)]
    pub fn note_write(&self) {
        self.reads.store(0, Relaxed);
    }

    /// Whether any attempt may use the object by `&`. It is then open, `Send` and `Sync`.
    #[inline(always)]
    pub fn is_peekable(&self) -> bool {
        self.state.load(Acquire) & PEEKABLE != 0
    }

    /// Notes a reader that is no attempt, and returns whether it is time to ask Go for peeks. It
    /// `counts` if it could use them itself.
    #[inline(always)]
    pub fn wants_peeks(&self, counts: bool) -> bool {
        let reads = self.reads.load(Relaxed);
        let is_due = reads & READS != 0;
        // Readers of a biased lock keep off its cache line.
        let counts = counts && self.state.load(Relaxed) & BIASED == 0;
        if counts || is_due || reads < SHARING {
            self.reads.store((SHARING | reads & !READS) + u16::from(counts), Relaxed);
        }
        is_due
    }
}
