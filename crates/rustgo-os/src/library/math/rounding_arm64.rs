//! `rint`, which follows `fesetround`. Rust's own always rounds to nearest.

use core::arch::asm;

macro_rules! rint {
    ($($name:ident $type:ident $instruction:literal,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(mut x: $type) -> $type {
            // SAFETY: it changes only its operand, and the flags of exceptions.
            unsafe { asm!($instruction, inout(vreg) x, options(nomem, nostack)) };
            x
        }
    )*};
}

rint! {
    rint f64 "frintx {0:d}, {0:d}",
    rintf f32 "frintx {0:s}, {0:s}",
}
