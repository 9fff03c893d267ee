//! Hand-written arm64 assembly.

use std::arch::{asm, global_asm};

// Returns 0 if statics, constants and data among the code all read as they should.
// It follows the C convention.
global_asm!(
    r#"
.pushsection .text.calls_reach_statics, "ax"
.globl calls_reach_statics
calls_reach_statics:
    adrp x1, calls_word
    ldr x0, [x1, :lo12:calls_word]
    adrp x17, calls_aligned_word
    add x17, x17, :lo12:calls_aligned_word
    and x2, x17, 255
    ldr x17, [x17]
    add x0, x0, x17
    add x0, x0, x2
    adrp x3, calls_constant
    ldr x3, [x3, :lo12:calls_constant]
    add x0, x0, x3
    ldr w4, 1f
    mov w5, 0x90000000
    sub w4, w4, w5
    add x0, x0, x4
    sub x0, x0, 100 + 20 + 3 + 28
    ret
    // As an instruction this would be an `adrp` of x28.
1:  .word 0x9000001c
.popsection
.pushsection .data.calls_word, "aw"
.balign 8
calls_word: .quad 100
.popsection
.pushsection .data.calls_aligned_word, "aw"
.balign 256
calls_aligned_word: .quad 20
.popsection
.pushsection .rodata.calls_constant, "a"
.balign 8
calls_constant: .quad 3
.popsection
"#
);

// Calls that reach `deep` where only `shallow` is easy to see: through a register that outlined code
// sets, and through a jump table that something points into. All follow the C convention.
global_asm!(
    r#"
.macro cut_table name, pointer
.pushsection .text.\name, "ax"
.globl \name
\name:
    adrp x4, \pointer
    adrp x1, \name\()_cases
    add x1, x1, :lo12:\name\()_cases
    and x2, x0, 3
    adr x3, 1f
    ldrb w2, [x1, x2]
    add x3, x3, x2, lsl 2
    br x3
1:  b {shallow}
    b {deep}
.popsection
.pushsection .rodata.\name, "a"
\name\()_cases: .byte 0, 0, 1, 1
.popsection
.endm
cut_table calls_table_cut_by_code, calls_table_cut_by_code_cases+2
cut_table calls_table_cut_by_data, calls_biased

.pushsection .data.calls_biased, "aw"
calls_biased: .quad calls_table_cut_by_data_cases + 2
.popsection

.macro two_cases name, pointer, first
.pushsection .text.\name, "ax"
.globl \name
\name:
    adrp x4, \pointer
    adrp x1, \name\()_cases + \first
    add x1, x1, :lo12:\name\()_cases + \first
    and x2, x0, 1
    sub x2, x2, \first
    adr x3, 1f
    ldrb w2, [x1, x2]
    add x3, x3, x2, lsl 2
    br x3
1:  b {shallow}
.endm

// The case that is pointed at lies in a function of its own.
two_cases calls_table_with_cold_case, calls_table_with_cold_case_cases+1, 0
calls_cold_case:
    b {deep}
.popsection
.pushsection .rodata.calls_cold_cases, "a"
calls_table_with_cold_case_cases: .byte 0, 1
.popsection

two_cases calls_table_from_middle, calls_biased, 1
    b {deep}
.popsection
.pushsection .rodata.calls_middle, "a"
calls_table_from_middle_cases: .byte 1, 0
.popsection

.pushsection .text.calls_outlined, "ax"
.globl calls_outlined
calls_outlined:
    stp x19, x30, [sp, -16]!
    adrp x19, {shallow}
    add x19, x19, :lo12:{shallow}
    bl calls_choose
    blr x19
    ldp x19, x30, [sp], 16
    ret
calls_choose:
    adrp x19, {deep}
    add x19, x19, :lo12:{deep}
    ret
.popsection
"#,
    shallow = sym crate::frames::shallow,
    deep = sym crate::frames::deep,
);

unsafe extern "C" {
    safe fn calls_reach_statics() -> u64;
}

/// Returns 0 unless some way of reaching a static went wrong.
pub fn reach_statics() -> u64 {
    calls_reach_statics()
}

pub fn has_vectors() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

#[inline(always)]
pub fn clobber() {
    // SAFETY: every register that is written is declared.
    unsafe {
        asm!(
            ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 20, 21, 22, 26, 30",
            r"mov x\number, -1",
            ".endr",
            out("x20") _, out("x21") _, out("x22") _, out("x26") _,
            clobber_abi("C"),
        );
    }
}

/// Moves the stack pointer down by `size`, which is less than a guard, and back.
pub fn allocate_on_stack(size: u64) -> u64 {
    // SAFETY: the stack pointer is restored, and only memory below it is written.
    unsafe {
        asm!("sub sp, sp, {0}", "str xzr, [sp, -16]!", "add sp, sp, 16", "add sp, sp, {0}", in(reg) size)
    };
    size
}
