//! Saving and restoring registers on amd64.

use super::Registers;

/// The stack pointer's DWARF number.
pub const SP: u16 = 7;
/// Those of the registers that calls preserve: rbx, rbp and r12 to r15.
pub const SAVED: [u16; 6] = [3, 6, 12, 13, 14, 15];

/// Defines `$name`, which passes its two arguments and its caller's registers to `$body`.
macro_rules! with_caller {
    ($name:ident, $body:ident) => {
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            // 88 bytes hold the registers and align the stack.
            core::arch::naked_asm!(
                "sub rsp, 88",
                "mov [rsp], rbx",
                "mov [rsp + 8], rbp",
                "mov [rsp + 16], r12",
                "mov [rsp + 24], r13",
                "mov [rsp + 32], r14",
                "mov [rsp + 40], r15",
                "lea rax, [rsp + 96]",
                "mov [rsp + 48], rax",
                "mov rax, [rsp + 88]",
                "mov [rsp + 56], rax",
                "xor eax, eax",
                "mov [rsp + 64], rax",
                "mov [rsp + 72], rax",
                "mov rdx, rsp",
                "call {}",
                "add rsp, 88",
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
        "mov rbx, [rdi]",
        "mov rbp, [rdi + 8]",
        "mov r12, [rdi + 16]",
        "mov r13, [rdi + 24]",
        "mov r14, [rdi + 32]",
        "mov r15, [rdi + 40]",
        "mov rcx, [rdi + 56]",
        "mov rax, [rdi + 64]",
        "mov rdx, [rdi + 72]",
        "mov rsp, [rdi + 48]",
        "jmp rcx",
    )
}
