//! Reads a peekable object with no atomic operation, in a call that is more than an attempt.
//!
//! Such a call may lose its processor, so to stop the world does not end it. It therefore leaves a
//! *note* in its stack's header. Once the world has stopped, Go counts as a reader each call whose
//! note it still finds: see `internal/object/peek.go`.

use super::Lock;
use crate::numbers::HeaderField;
use crate::shim::stack_top;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicUsize, compiler_fence, fence};

/// The header of the running stack, whose call had its processor when this was made.
#[derive(Clone, Copy)]
pub struct Note(NonNull<u8>);

impl Note {
    #[inline(always)]
    pub fn own() -> Option<Note> {
        let header =
            ptr::with_exposed_provenance_mut(stack_top()? - HeaderField::BelowTop as usize);
        // SAFETY: no stack lies at the address 0.
        let note = Note(unsafe { NonNull::new_unchecked(header) });
        note.has_kept_processor().then_some(note)
    }

    #[inline(always)]
    fn word(self, field: HeaderField) -> &'static AtomicUsize {
        // SAFETY: the field is a word, and a header is never unmapped.
        unsafe { self.0.add(field as usize).cast().as_ref() }
    }

    /// Whether the call has had its processor from its start, through all that comes before this.
    #[inline(always)]
    fn has_kept_processor(self) -> bool {
        // A call loses it only on its own thread, which first marks the stack busy until the end.
        compiler_fence(SeqCst);
        // SAFETY: as in `word`.
        let busy = unsafe { self.0.add(HeaderField::Busy as usize).cast::<AtomicU32>().as_ref() };
        busy.load(Relaxed) == 0
    }

    /// Takes `lock` for reading if it is peekable. Pass it to `end` then.
    #[inline(always)]
    pub fn begin(self, lock: &Lock) -> bool {
        if !lock.is_peekable() {
            return false;
        }
        self.word(HeaderField::Note).store(lock.address(), Relaxed);
        // The world has then not stopped since the look at the lock, and whoever stops it sees the note.
        let is_in_time = self.has_kept_processor();
        if !is_in_time {
            self.end_late(lock);
        }
        is_in_time
    }

    #[inline(always)]
    pub fn end(self, lock: &Lock) {
        self.word(HeaderField::Note).store(0, Release);
        if !self.has_kept_processor() {
            self.end_late(lock);
        }
    }

    /// Ends a read that Go may have counted.
    #[cold]
    #[inline(never)]
    fn end_late(self, lock: &Lock) {
        self.word(HeaderField::Note).store(0, Release);
        // Either this sees that Go has counted it, or Go sees that the note is gone.
        fence(SeqCst);
        let counted = self.word(HeaderField::Counted);
        if counted.compare_exchange(lock.address(), 0, SeqCst, SeqCst).is_ok() {
            lock.unlock_shared(None);
        }
    }
}
