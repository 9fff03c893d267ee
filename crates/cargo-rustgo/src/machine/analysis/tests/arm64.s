leaf: // 0 bytes
    ret

frame: // 32 bytes
    stp x29, x30, [sp, #-16]!
    sub sp, sp, #16
    add sp, sp, #16
    ldp x29, x30, [sp], #16
    ret

deeper_branch: // 4096 bytes
    cbz x0, 2f
    sub sp, sp, #1, lsl #12
    add sp, sp, #1, lsl #12
2:
    ret

calls_at_two_depths: // 64 bytes
    str x30, [sp, #-16]!
    bl frame
    sub sp, sp, #16
    bl frame
    add sp, sp, #16
    ldr x30, [sp], #16
    ret

tail_call: // 32 bytes
    sub sp, sp, #16
    add sp, sp, #16
    b frame

calls_known_address: // 48 bytes
    str x30, [sp, #-16]!
    adr x8, frame
    blr x8
    ldr x30, [sp], #16
    ret

aligns: // 143 bytes
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    sub x9, sp, #64
    and sp, x9, #-64
    mov sp, x29
    ldp x29, x30, [sp], #16
    ret

loops: // 0 bytes, unbounded
2:
    subs x0, x0, #1
    b.ne 2b
    ret

jumps_back_once: // 0 bytes
    b 3f
2:
    ret
3:
    b 2b

calls_a_loop: // 0 bytes, unbounded
    b loops

reads_static: // 0 bytes, statics
    nop
    ret

asks_host: // asks_host uses the heap, thread-locals or the operating system
    nop
    ret

core__panic: // core::panic raises a panic
2:
    b 2b

may_panic: // may_panic > core::panic raises a panic
    cbz x0, 2f
    ret
2:
    str x30, [sp, #-16]!
    bl core__panic

recurses: // recurses > recurses is recursive, unbounded
    str x30, [sp, #-16]!
    bl recurses
    ldr x30, [sp], #16
    ret

alloca: // alloca moves the stack pointer by an amount that is not known, unbounded
    sub sp, sp, x0
    add sp, sp, x0
    ret

grows_in_a_loop: // grows_in_a_loop moves the stack pointer by an amount that is not known, unbounded
2:
    sub sp, sp, #16
    cbnz x0, 2b
    brk #1

unbalanced: // unbalanced returns with the stack pointer moved, unbounded
    sub sp, sp, #16
    ret

leaves_its_frame: // leaves_its_frame jumps into another function with its frame in place, unbounded
    sub sp, sp, #16
    b leaf

calls_pointer: // calls_pointer calls through a pointer, unbounded
    blr x0
    ret

address_lost_in_call: // address_lost_in_call calls through a pointer, unbounded
    adr x8, leaf
    bl leaf
    blr x8
    ret

two_addresses: // two_addresses jumps through a pointer, unbounded
    adr x8, leaf
    cbz x0, 2f
    adr x8, frame
2:
    br x8

strange: // strange has an instruction that is not understood, unbounded
    ret x1

switch: // 48 bytes
    adr x9, table
    adr x10, .Lfirst
    ldrb w11, [x9, x0]
    add x10, x10, x11, lsl #2
    br x10
.Lfirst:
    ret
.Llast:
    sub sp, sp, #48
    add sp, sp, #48
    ret

switch_that_leaves: // switch_that_leaves jumps through a table that is not understood, unbounded
    adr x9, wild_table
    adr x10, .Linside
    ldrb w11, [x9, x0]
    add x10, x10, x11, lsl #2
    br x10
.Linside:
    ret

constants:
    .long 0
table:
    .byte 0, (.Llast - .Lfirst) / 4, 0, 0
wild_table:
    .byte 0, 200
