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

// The same sums twice: with x28, which the generator must replace, and with x27. Both follow the C
// convention. All other registers hold values too, so that each stand-in must be put back.
global_asm!(
    r#"
.macro each_register operation, last
.irp number, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 19, 20, 21, 22, 23, 24, 25, 26
    \operation x\number, \last
.endr
.endm
.macro seed register, last
    add \last, \last, 77
    eor \register, x0, \last
.endm
.macro stir register, last
    adcs \register, \register, \last
    eor \last, \register, \last, ror 28
    mov x27, x27
.endm

.macro juggle name, last, half
.pushsection .text.\name, "ax"
.globl \name
\name:
    stp x19, x20, [sp, -96]!
    stp x21, x22, [sp, 16]
    stp x23, x24, [sp, 32]
    stp x25, x26, [sp, 48]
    stp x30, \last, [sp, 64]
    subs \last, x0, 1
    each_register seed, \last
1:  each_register stir, \last
    // A branch on the register, into the middle of a run.
    tbz \last, 28, 2f
    add \half, \half, w2
    add x3, x3, x4
2:  add x5, x5, x3
    str \last, [sp, 80]
    // A call that changes it and puts it back.
    bl 5f
    add x6, x6, \last
    add \last, sp, 72
    ldr x1, [\last, 8]!
    ldr \last, [\last]
    and x1, x1, 3
    add x7, x7, x1
    mov \last, x1
3:  cbz \last, 4f
    sub \last, \last, 1
    adc x8, x8, \last
    b 3b
4:  ldr \last, [sp, 80]
    sub x0, x0, 1
    cbnz x0, 1b
    each_register stir, \last
    mov x0, \last
    ldp x30, \last, [sp, 64]
    ldp x25, x26, [sp, 48]
    ldp x23, x24, [sp, 32]
    ldp x21, x22, [sp, 16]
    ldp x19, x20, [sp], 96
    ret
5:  str \last, [sp, -16]!
    mul \last, x9, x10
    madd x11, \last, \last, \last
    ldr \last, [sp], 16
    ret
.popsection
.endm
juggle calls_juggle_x28, x28, w28
juggle calls_juggle_x27, x27, w27
"#
);

unsafe extern "C" {
    safe fn calls_reach_statics() -> u64;
    safe fn calls_juggle_x28(rounds: u64) -> u64;
    safe fn calls_juggle_x27(rounds: u64) -> u64;
}

/// The results of the same sums with Go's register and without it.
pub fn juggle(rounds: u64) -> (u64, u64) {
    (calls_juggle_x28(rounds), calls_juggle_x27(rounds))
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
