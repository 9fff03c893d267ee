panics: // none
    brk #1

reads_static: // address; ldr x0, [x8]; mov x1, xzr; ret
    .inst 0x90000008 // adrp x8, .
    ldr x0, [x8]
    mov x1, xzr
    ret

asks_host: // none
    ldr x0, [x8]
    mov x1, xzr
    ret

checks_first: // cmp x0, #0x8; BHS?; str x0, [x1]; mov x1, xzr; ret
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    cmp x0, #8
    b.hs 2f
    str x0, [x1]
    mov x1, xzr
    ldp x29, x30, [sp], #16
    ret
2:
    bl panics

stores_first: // none
    stlr x0, [x1]
    cbz x0, 2f
    mov x1, xzr
    ret
2:
    bl panics

may_read_a_device_first: // none
    ldr x0, [x0]
    cbz x0, 2f
    mov x1, xzr
    ret
2:
    bl panics

indexes_in_an_object: // mov x8, x2; ldr x8, [x8]; ldr x8, [x8, #0x8]; ldp x8, x9, [x8]; CBZ R9,?; ldr x0, [x8]; mov x1, xzr; ret
    mov x8, x2
    ldr x8, [x8]
    ldr x8, [x8, #8]
    ldp x8, x9, [x8]
    cbz x9, 2f
    ldr x0, [x8]
    mov x1, xzr
    ret
2:
    bl panics

follows_a_pointer_in_an_object_first: // none
    ldr x8, [x2]
    ldr x8, [x8, #8]
    ldr x8, [x8]
    ldr x0, [x8]
    cbz x0, 2f
    mov x1, xzr
    ret
2:
    bl panics

swaps_first: // none
    .inst 0xf8208022 // swp x0, x2, [x1]
    cbz x0, 2f
    mov x1, xzr
    ret
2:
    bl panics

stores_on_the_other_path: // TBNZ $3, R0,?; mov x1, xzr; ret
    tbz x0, #3, 2f
    stp q0, q1, [x1]
    bl reads_static
2:
    mov x1, xzr
    ret

stores_to_its_frame: // add x19, x25, #0x8; str x0, [x19]; str x1, [x25]; CBZ R0,?; mov x1, xzr; ret
    sub sp, sp, #32
    stp x30, x19, [sp, #16]
    add x19, sp, #8
    str x0, [x19]
    str x1, [sp]
    cbz x0, 2f
    mov x1, xzr
    ldp x30, x19, [sp, #16]
    add sp, sp, #32
    ret
2:
    bl panics

reloads_a_kept_register: // none
    sub sp, sp, #16
    str x0, [sp]
    ldr x19, [sp]
    mov x0, x19
    mov x1, xzr
    add sp, sp, #16
    ret

uses_its_frame_pointer: // add x27, x25, #0x0; sub x0, x27, #0x8; mov x1, xzr; ret
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    sub x0, x29, #8
    mov x1, xzr
    ldp x29, x30, [sp], #16
    ret

stores_its_frame_pointer: // none
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    str x29, [x29]
    mov x1, xzr
    ldp x29, x30, [sp], #16
    ret

uses_the_entry: // none
    mov x26, x0
    mov x1, xzr
    ret

sets_a_mode: // none
    msr fpcr, x0
    mov x1, xzr
    ret

asks: // CBZ R0,?; mov x1, xzr; ret
    movz xzr, #0x7274
    b 2f
    cbz x0, 2f
    mov x1, xzr
    ret
2:
    bl reads_static
    ret

constants:
    .quad 0
