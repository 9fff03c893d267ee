//! Saving and restoring registers on arm64. No code in an image changes x18 or x28, and x28 is not
//! the same after a call-out as before, so both are left alone.

use super::Registers;

/// The stack pointer's DWARF number.
pub const SP: u16 = 31;
/// Those of the registers that calls preserve: x19 to x27, x29, and d8 to d15.
pub const SAVED: [u16; 18] =
    [19, 20, 21, 22, 23, 24, 25, 26, 27, 29, 72, 73, 74, 75, 76, 77, 78, 79];

/// Defines `$name`, which passes its two arguments and its caller's registers to `$body`.
macro_rules! with_caller {
    ($name:ident, $body:ident) => {
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            // `$body` only reads the registers, so the link register can be reloaded from them.
            core::arch::naked_asm!(
                "mov x9, sp",
                "sub sp, sp, #176",
                "stp x19, x20, [sp]",
                "stp x21, x22, [sp, #16]",
                "stp x23, x24, [sp, #32]",
                "stp x25, x26, [sp, #48]",
                "stp x27, x29, [sp, #64]",
                "stp d8, d9, [sp, #80]",
                "stp d10, d11, [sp, #96]",
                "stp d12, d13, [sp, #112]",
                "stp d14, d15, [sp, #128]",
                "stp x9, x30, [sp, #144]",
                "stp xzr, xzr, [sp, #160]",
                "mov x2, sp",
                "bl {}",
                "ldr x30, [sp, #152]",
                "add sp, sp, #176",
                "ret",
                sym $body,
            )
        }
    };
}
pub(super) use with_caller;

/// Continues in the frame that `registers` describe. They are all read before the stack pointer
/// moves above them.
///
/// # Safety
///
/// That frame is still on this stack, and `pc` is one of its landing pads.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn install(registers: &Registers) -> ! {
    core::arch::naked_asm!(
        "ldp x19, x20, [x0]",
        "ldp x21, x22, [x0, #16]",
        "ldp x23, x24, [x0, #32]",
        "ldp x25, x26, [x0, #48]",
        "ldp x27, x29, [x0, #64]",
        "ldp d8, d9, [x0, #80]",
        "ldp d10, d11, [x0, #96]",
        "ldp d12, d13, [x0, #112]",
        "ldp d14, d15, [x0, #128]",
        "ldp x9, x30, [x0, #144]",
        "ldp x0, x1, [x0, #160]",
        "mov sp, x9",
        "ret",
    )
}
