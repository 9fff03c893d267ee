//! What the processor can do. Routines test these flags and jump: a function pointer would hide
//! their callees from the stack analysis.

use core::ffi::c_ulong;

#[cfg(target_arch = "x86_64")]
pub use amd64::*;

#[cfg(target_arch = "x86_64")]
mod amd64 {
    use core::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv};

    pub const SSE41: u32 = 1;
    pub const AVX2: u32 = 2;
    pub const FMA: u32 = 4;
    /// `rep movsb` and `rep stosb` beat a vector loop on large blocks.
    pub const FAST_STRINGS: u32 = 8;

    /// Written once at start-up. Zero selects code that any processor runs.
    pub static mut FEATURES: u32 = 0;

    /// Whether the processor has `feature`.
    #[inline(always)]
    pub fn has(feature: u32) -> bool {
        // SAFETY: not written after start-up.
        unsafe { FEATURES & feature != 0 }
    }

    /// Sets the flags. Nothing else may be running in the image.
    pub unsafe fn detect() {
        // Each `cpuid` costs tens of microseconds in some virtual machines, so ask only thrice.
        let bit = |word: u32, n: u32| word >> n & 1 != 0;
        let vendor = __cpuid(0);
        let basic = __cpuid(1).ecx;
        let extended = if vendor.eax >= 7 { __cpuid_count(7, 0).ebx } else { 0 };
        let avx = bit(basic, 27) && bit(basic, 28) && _xgetbv(0) & 6 == 6;
        let intel = vendor.ebx == u32::from_le_bytes(*b"Genu");
        let flag = |present: bool, flag: u32| if present { flag } else { 0 };
        FEATURES = flag(bit(basic, 19), SSE41)
            | flag(avx && bit(extended, 5), AVX2)
            | flag(avx && bit(basic, 12), FMA)
            | flag(intel && bit(extended, 9), FAST_STRINGS);
    }
}

/// `AT_HWCAP`, `AT_HWCAP2` and `AT_PAGESZ`. Only arm64 writes them, once, at start-up.
static mut CAPABILITIES: [usize; 3] = [0, 0, crate::kernel::process::PAGE_SIZE];

/// The unit of `mmap`'s addresses and offsets.
pub fn page_size() -> usize {
    // SAFETY: not written after start-up.
    unsafe { CAPABILITIES[2] }
}

/// Asks Go, which knows on every system. Nothing else may be running in the image.
#[cfg(target_arch = "aarch64")]
pub unsafe fn detect() {
    let [first, second, page, ..] = crate::service::Service::Capabilities.ask(&[]);
    CAPABILITIES = [first, second, page];
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getauxval(kind: c_ulong) -> usize {
    match kind {
        libc::AT_HWCAP => CAPABILITIES[0],
        libc::AT_HWCAP2 => CAPABILITIES[1],
        libc::AT_PAGESZ => page_size(),
        _ => 0,
    }
}
