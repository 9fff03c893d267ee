//! Lets a shim tell an attempt from a whole call: see "Attempts" in `docs/architecture.md`.

/// Whether this is the copy of the shim that its stub attempts first.
///
/// Code that has seen `true` reaches the shim's return with no loop and no call, and keeps its
/// processor until then. Or else the attempt gives up, which it does only while it has done nothing
/// that could be noticed, and the shim starts over and sees `false`.
#[inline(always)]
pub(crate) fn is_attempt() -> bool {
    // The generator knows the first instruction, which does nothing, and leaves out the jump after it.
    #[cfg(all(feature = "image", not(feature = "cgo")))]
    // SAFETY: it only jumps to the label.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "nop dword ptr [rax + 0x6f677472]",
            "jmp {}",
            label { return false },
            options(nomem, nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!(
            "movz xzr, #0x7274",
            "b {}",
            label { return false },
            options(nomem, nostack, preserves_flags),
        );
    }
    cfg!(all(feature = "image", not(feature = "cgo")))
}
