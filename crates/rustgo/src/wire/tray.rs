//! The room in each Rust stack's header for one small result.
//!
//! Go copies a result after the call has returned. Memory from the heap then takes a second call
//! to free, whereas Go hands the tray back with one store.

use crate::numbers::TrayMeasure;
use std::ptr::NonNull;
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
        let tray = Tray(NonNull::new(own_bytes())?);
        // Only code on this stack sets the flag, so there is no need to swap it.
        if tray.taken().load(Ordering::Acquire) != 0 {
            return None;
        }
        tray.taken().store(1, Ordering::Relaxed);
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

#[cfg(all(feature = "image", not(feature = "cgo")))]
#[inline(always)]
fn own_bytes() -> *mut u8 {
    unsafe extern "C" {
        /// To name this also keeps a shim off the goroutine's stack.
        static rustgo_stack_mask: usize;
    }
    let sp: usize;
    // SAFETY: it only reads the stack pointer, and a mask that is written once before any call.
    let top = unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) sp, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) sp, options(pure, nomem, nostack, preserves_flags));
        (sp | rustgo_stack_mask) + 1
    };
    let bytes = top - TrayMeasure::BelowTop as usize;
    // SAFETY: no stack lies at the address 0.
    unsafe { std::hint::assert_unchecked(bytes != 0) };
    std::ptr::with_exposed_provenance_mut(bytes)
}

/// Only an image's stacks have a header.
#[cfg(not(all(feature = "image", not(feature = "cgo"))))]
#[inline(always)]
fn own_bytes() -> *mut u8 {
    std::ptr::null_mut()
}
