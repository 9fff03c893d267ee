//! Hand-written amd64 assembly.

use std::arch::{asm, global_asm};

global_asm!(include_str!("amd64.s"));

unsafe extern "C" {
    safe fn calls_reach_statics() -> u64;
}

/// Returns a bit for each way of reaching a static that went wrong.
pub fn reach_statics() -> u64 {
    calls_reach_statics()
}

pub fn has_vectors() -> bool {
    is_x86_feature_detected!("avx2")
}

#[inline(always)]
pub fn clobber() {
    // SAFETY: every register that is written is declared.
    unsafe {
        asm!(
            ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15",
            r"mov \register, -1",
            ".endr",
            "pcmpeqb xmm15, xmm15",
            out("r12") _, out("r13") _, out("r14") _, out("r15") _,
            clobber_abi("C"),
        );
    }
}

/// Moves the stack pointer down by `size`, which is less than a guard, and back.
pub fn allocate_on_stack(size: u64) -> u64 {
    // SAFETY: the stack pointer is restored, and only memory below the red zone is written.
    unsafe { asm!("sub rsp, {0}", "mov byte ptr [rsp - 200], 1", "add rsp, {0}", in(reg) size) };
    size
}
