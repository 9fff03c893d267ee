//! The hot routines for arm64. Only the searches read outside their arguments, and then within an
//! aligned vector that holds part of one.

use core::arch::naked_asm;

macro_rules! copy {
    ($($name:ident)*) => {$(
        /// Short blocks are a few overlapping moves, with every load before the first store. Long
        /// ones loop over aligned stores, and deal with both ends in the same way.
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name(to: *mut u8, from: *const u8, size: usize) -> *mut u8 {
            naked_asm!(
                "add x4, x1, x2; add x5, x0, x2",
                "cmp x2, #32; b.hi 5f",
                "cmp x2, #16; b.hs 4f",
                "cmp x2, #4; b.lo 2f",
                // Four words cover 4 to 15 bytes without a branch on which: x3 is 0 or 4.
                "and x3, x2, #8; lsr x3, x3, #1; sub x2, x2, #4; sub x2, x2, x3",
                "ldr w6, [x1]; ldr w7, [x1, x3]; ldr w8, [x1, x2]; ldur w9, [x4, #-4]",
                "str w6, [x0]; str w7, [x0, x3]; str w8, [x0, x2]; stur w9, [x5, #-4]",
                "ret",
                "2: cbz x2, 3f",
                "lsr x3, x2, #1",
                "ldrb w6, [x1]; ldrb w7, [x1, x3]; ldurb w8, [x4, #-1]",
                "strb w6, [x0]; strb w7, [x0, x3]; sturb w8, [x5, #-1]",
                "3: ret",
                "4: ldr q0, [x1]; ldur q1, [x4, #-16]; str q0, [x0]; stur q1, [x5, #-16]",
                "ret",
                "5: ldp q0, q1, [x1]; ldp q6, q7, [x4, #-32]",
                "cmp x2, #64; b.ls 6f",
                "ldp q2, q3, [x1, #32]; ldp q4, q5, [x4, #-64]",
                "cmp x2, #128; b.hi 7f",
                "52: stp q2, q3, [x0, #32]; stp q4, q5, [x5, #-64]",
                "6: stp q0, q1, [x0]; stp q6, q7, [x5, #-32]",
                "ret",
                // Both loops cover what lies between the first and last 64 bytes.
                "7: sub x6, x0, x1; cmp x6, x2; b.lo 8f",
                "add x3, x0, #64; and x3, x3, #-16; sub x1, x3, x6; sub x7, x5, #64",
                "72: ldp q16, q17, [x1]; ldp q18, q19, [x1, #32]; add x1, x1, #64",
                "stp q16, q17, [x3]; stp q18, q19, [x3, #32]; add x3, x3, #64",
                "cmp x3, x7; b.lo 72b",
                "b 52b",
                "8: sub x3, x5, #49; and x3, x3, #-16; sub x1, x3, x6; add x7, x0, #64",
                "82: ldp q18, q19, [x1, #-32]; ldp q16, q17, [x1, #-64]!",
                "stp q18, q19, [x3, #-32]; stp q16, q17, [x3, #-64]!",
                "cmp x3, x7; b.hi 82b",
                "b 52b",
            )
        }
    )*};
}

copy!(memcpy memmove);

#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn memset(to: *mut u8, byte: i32, size: usize) -> *mut u8 {
    naked_asm!(
        "dup v0.16b, w1; add x5, x0, x2",
        "cmp x2, #16; b.hs 4f",
        "cmp x2, #4; b.lo 2f",
        "and x3, x2, #8; lsr x3, x3, #1; sub x4, x5, x3",
        "str s0, [x0]; str s0, [x0, x3]; stur s0, [x4, #-4]; stur s0, [x5, #-4]",
        "ret",
        "2: cbz x2, 3f",
        "lsr x3, x2, #1; strb w1, [x0]; strb w1, [x0, x3]; sturb w1, [x5, #-1]",
        "3: ret",
        "4: cmp x2, #32; b.hi 5f",
        "str q0, [x0]; stur q0, [x5, #-16]",
        "ret",
        "5: stp q0, q0, [x0]; cmp x2, #64; b.ls 8f",
        "add x3, x0, #32; and x3, x3, #-16; sub x7, x5, #64; cmp x3, x7; b.hs 7f",
        "6: stp q0, q0, [x3]; stp q0, q0, [x3, #32]; add x3, x3, #64; cmp x3, x7; b.lo 6b",
        "7: stp q0, q0, [x5, #-64]",
        "8: stp q0, q0, [x5, #-32]",
        "ret",
    )
}

macro_rules! compare {
    ($($name:ident)*) => {$(
        /// Every path ends with the words that decide in x6 and x7, first byte lowest.
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name(a: *const u8, b: *const u8, size: usize) -> i32 {
            naked_asm!(
                "add x4, x0, x2; add x5, x1, x2",
                "cmp x2, #8; b.hs 4f",
                "tbz x2, #2, 2f",
                "ldr w6, [x0]; ldr w7, [x1]; ldur w8, [x4, #-4]; ldur w9, [x5, #-4]",
                "orr x6, x6, x8, lsl #32; orr x7, x7, x9, lsl #32; b 9f",
                "2: cbz x2, 3f",
                "lsr x3, x2, #1; ldrb w6, [x0]; ldrb w7, [x1]",
                "ldrb w8, [x0, x3]; ldrb w9, [x1, x3]; orr x6, x6, x8, lsl #8; orr x7, x7, x9, lsl #8",
                "ldurb w8, [x4, #-1]; ldurb w9, [x5, #-1]",
                "orr x6, x6, x8, lsl #16; orr x7, x7, x9, lsl #16; b 9f",
                "3: mov w0, #0; ret",
                "4: cmp x2, #32; b.ls 6f",
                "5: ldp q0, q1, [x0]; ldp q2, q3, [x1]",
                "eor v0.16b, v0.16b, v2.16b; eor v1.16b, v1.16b, v3.16b; orr v0.16b, v0.16b, v1.16b",
                "umaxp v0.16b, v0.16b, v0.16b; fmov x6, d0; cbnz x6, 6f",
                "add x0, x0, #32; add x1, x1, #32; sub x2, x2, #32; cmp x2, #32; b.hi 5b",
                "6: subs x2, x2, #8; b.ls 8f",
                "ldr x6, [x0], #8; ldr x7, [x1], #8; cmp x6, x7; b.eq 6b",
                "b 9f",
                "8: ldur x6, [x4, #-8]; ldur x7, [x5, #-8]",
                "9: rev x6, x6; rev x7, x7; cmp x6, x7; cset w0, ne; cneg w0, w0, lo",
                "ret",
            )
        }
    )*};
}

compare!(memcmp bcmp);

/// Leaves in x3 the offset of the first byte at x0 that equals those of v0, looking at x2 bytes,
/// at least one. Jumps to label 9 if there is none. Narrowing leaves four bits for each byte.
macro_rules! search {
    () => {
        "and x4, x0, #-16; ldr q1, [x4]; cmeq v1.16b, v1.16b, v0.16b; shrn v1.8b, v1.8h, #4
        fmov x5, d1; lsl x6, x0, #2; lsr x5, x5, x6; mov x3, #0; cbnz x5, 3f
        sub x3, x4, x0
        2: add x3, x3, #16; cmp x3, x2; b.hs 9f
        ldr q1, [x0, x3]; cmeq v1.16b, v1.16b, v0.16b; shrn v1.8b, v1.8h, #4; fmov x5, d1; cbz x5, 2b
        3: rbit x5, x5; clz x5, x5; add x3, x3, x5, lsr #2"
    };
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C" fn memchr(bytes: *const u8, byte: i32, size: usize) -> *const u8 {
    naked_asm!(
        "cbz x2, 9f; dup v0.16b, w1",
        search!(),
        "cmp x3, x2; b.hs 9f",
        "add x0, x0, x3; ret",
        "9: mov x0, #0; ret",
    )
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C" fn strlen(text: *const u8) -> usize {
    naked_asm!("movi v0.16b, #0; mov x2, #-1", search!(), "9: mov x0, x3; ret")
}
