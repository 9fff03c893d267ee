leaf: // 0 bytes
    ret

frame: // 32 bytes
    push rbx
    sub rsp, 24
    add rsp, 24
    pop rbx
    ret

deeper_branch: // 64 bytes
    test edi, edi
    je 2f
    sub rsp, 64
    add rsp, 64
2:
    ret

calls_at_two_depths: // 64 bytes
    push rax
    call frame
    sub rsp, 16
    call frame
    add rsp, 24
    ret

tail_call: // 32 bytes
    push rax
    pop rax
    jmp frame

calls_known_address: // 48 bytes
    push rax
    lea rax, [rip + frame]
    call rax
    pop rax
    ret

aligns: // 135 bytes
    push rbp
    mov rbp, rsp
    and rsp, -64
    sub rsp, 64
    leave
    ret

loops: // 0 bytes, unbounded
2:
    dec edi
    jne 2b
    ret

repeats: // 0 bytes, unbounded
    rep movsb
    ret

jumps_back_once: // 0 bytes
    jmp 3f
2:
    ret
3:
    jmp 2b

calls_a_loop: // 0 bytes, unbounded
    jmp loops

reads_static: // 0 bytes, statics
    nop
    ret

asks_host: // asks_host uses the heap, thread-locals or the operating system
    nop
    ret

core__panic: // core::panic raises a panic
2:
    jmp 2b

may_panic: // may_panic > core::panic raises a panic
    test edi, edi
    je 2f
    ret
2:
    push rax
    call core__panic

recurses: // recurses > recurses is recursive, unbounded
    push rax
    call recurses
    pop rax
    ret

alloca: // alloca moves the stack pointer by an amount that is not known, unbounded
    sub rsp, rdi
    add rsp, rdi
    ret

grows_in_a_loop: // grows_in_a_loop moves the stack pointer by an amount that is not known, unbounded
2:
    push rax
    dec edi
    jne 2b
    ud2

unbalanced: // unbalanced returns with the stack pointer moved, unbounded
    push rax
    ret

leaves_its_frame: // leaves_its_frame jumps into another function with its frame in place, unbounded
    push rax
    jmp leaf

calls_pointer: // calls_pointer calls through a pointer, unbounded
    call rdi
    ret

address_lost_in_call: // address_lost_in_call calls through a pointer, unbounded
    lea rax, [rip + leaf]
    call leaf
    call rax
    ret

two_addresses: // two_addresses jumps through a pointer, unbounded
    lea rax, [rip + leaf]
    je 2f
    lea rax, [rip + frame]
2:
    jmp rax

strange: // strange has an instruction that is not understood, unbounded
    int 0x80

switch: // 48 bytes
    lea rcx, [rip + table]
    movsxd rax, dword ptr [rcx + 4*rdi]
    add rax, rcx
    jmp rax
.Lfirst:
    ret
.Llast:
    sub rsp, 48
    add rsp, 48
    ret

switch_that_leaves: // switch_that_leaves jumps through a table that is not understood, unbounded
    lea rcx, [rip + wild_table]
    movsxd rax, dword ptr [rcx + 4*rdi]
    add rax, rcx
    jmp rax
.Linside:
    ret

constants:
    .long 0
table:
    .long .Lfirst - table, .Llast - table
wild_table:
    .long .Linside - wild_table, frame - wild_table
