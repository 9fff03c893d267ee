//! Finds the running Rust stack, whose header Go shares.

/// The address just above the stack.
#[cfg(all(feature = "image", not(feature = "cgo")))]
#[inline(always)]
pub(crate) fn stack_top() -> Option<usize> {
    unsafe extern "C" {
        /// To name this also keeps a shim off the goroutine's stack.
        static rustgo_stack_mask: usize;
    }
    let sp: usize;
    // SAFETY: it only reads the stack pointer, and a mask that is written once before any call.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) sp, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) sp, options(pure, nomem, nostack, preserves_flags));
        Some((sp | rustgo_stack_mask) + 1)
    }
}

/// Only an image's stacks have a header.
#[cfg(not(all(feature = "image", not(feature = "cgo"))))]
#[inline(always)]
pub(crate) fn stack_top() -> Option<usize> {
    None
}
