//! Functions that are one instruction on arm64, and on all but the oldest amd64 processors.

use core::arch::asm;

use crate::cpu;

macro_rules! rounding {
    ($($name:ident $type:ident $instruction:literal $mode:literal $plain:ident,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(mut x: $type) -> $type {
            if !cpu::has(cpu::SSE41) {
                return libm::$plain(x);
            }
            // SAFETY: the processor has the instruction.
            unsafe { asm!(concat!($instruction, " {0}, {0}, ", $mode), inout(xmm_reg) x, options(nomem, nostack)) };
            x
        }
    )*};
}

rounding! {
    rint f64 "roundsd" 4 rint,
    rintf f32 "roundss" 4 rintf,
    nearbyint f64 "roundsd" 12 rint,
    nearbyintf f32 "roundss" 12 rintf,
    floor f64 "roundsd" 9 floor,
    floorf f32 "roundss" 9 floorf,
    ceil f64 "roundsd" 10 ceil,
    ceilf f32 "roundss" 10 ceilf,
    trunc f64 "roundsd" 11 trunc,
    truncf f32 "roundss" 11 truncf,
}
