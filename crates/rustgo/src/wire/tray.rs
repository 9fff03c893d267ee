//! The room in each Rust stack's header for one small result.
//!
//! Go copies a result after the call has returned. Memory from the heap then takes a second call
//! to free, whereas Go hands the tray back with one store.

use crate::numbers::TrayMeasure;
use crate::shim::stack_top;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering};

/// A tray that this thread has taken. Whoever ends up with it, Rust or Go, must hand it back.
#[derive(Clone, Copy)]
pub(crate) struct Tray(NonNull<u8>);

impl Tray {
    /// How many bytes it holds.
    pub const SIZE: usize = TrayMeasure::Size as usize;
    /// What stands for a tray where heap memory has its layout.
    pub const LAYOUT: u64 = u64::MAX;

    /// Takes the running stack's tray, unless it still holds a result.
    #[inline(always)]
    pub fn take() -> Option<Tray> {
        let bytes = ptr::with_exposed_provenance_mut(stack_top()? - TrayMeasure::BelowTop as usize);
        // SAFETY: no stack lies at the address 0.
        let tray = Tray(unsafe { NonNull::new_unchecked(bytes) });
        // Only code on this stack sets the flag, so there is no need to swap it. An atomic access would
        // keep the compiler from making a result in the tray rather than in the heap first.
        let taken = tray.taken().as_ptr();
        // SAFETY: each is one aligned access. What the caller writes depends on the branch, and no
        // processor makes a store before the load that it depends on, so Go's reads are over.
        unsafe {
            if taken.read_volatile() != 0 {
                return None;
            }
            taken.write_volatile(1);
        }
        Some(tray)
    }

    /// # Safety
    ///
    /// `bytes` came from [`bytes`](Self::bytes), and are not used again.
    #[inline(always)]
    pub unsafe fn hand_back(bytes: *mut u8) {
        // SAFETY: the caller's promise.
        Tray(unsafe { NonNull::new_unchecked(bytes) }).taken().store(0, Ordering::Release);
    }

    /// Its first byte, which is aligned to 8.
    #[inline(always)]
    pub fn bytes(self) -> *mut u8 {
        self.0.as_ptr()
    }

    #[inline(always)]
    fn taken(self) -> &'static AtomicU64 {
        // SAFETY: the flag is the word before the bytes, and a stack's header is never unmapped.
        unsafe { AtomicU64::from_ptr(self.bytes().cast::<u64>().sub(1)) }
    }
}
