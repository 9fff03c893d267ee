panics: // none
    ud2

reads_static: // address; mov rax r13; xor edx; ret
    mov rax, [rip + constants]
    xor edx, edx
    ret

asks_host: // none
    mov rax, [rip + constants]
    xor edx, edx
    ret

checks_first: // cmp rdi; JCC?; mov rsi; xor edx; ret
    push rax
    cmp rdi, 8
    jae 2f
    mov [rsi], rdi
    xor edx, edx
    pop rcx
    ret
2:
    call panics

stores_first: // none
    mov [rsi], rdi
    cmp rdi, 8
    jae 2f
    xor edx, edx
    ret
2:
    call panics

may_read_a_device_first: // none
    mov rax, [rdi]
    test rax, rax
    js 2f
    xor edx, edx
    ret
2:
    call panics

indexes_in_an_object: // mov rax rdx; mov rax rax; cmp rdi rax; JCC?; mov rax rax; mov rax rax; xor edx; ret
    mov rax, [rdx]
    mov rax, [rax + 8]
    cmp rdi, [rax + 16]
    jae 2f
    mov rax, [rax]
    mov rax, [rax + 8 * rdi]
    xor edx, edx
    ret
2:
    call panics

follows_a_pointer_in_an_object_first: // none
    mov rax, [rdx]
    mov rax, [rax + 8]
    mov rax, [rax]
    cmp rdi, [rax]
    jae 2f
    xor edx, edx
    ret
2:
    call panics

reads_a_table_first: // address; add rax; cmp rax; JEQ?; xor edx; ret
    lea rax, [rip + constants]
    add rax, rdi
    cmp byte ptr [rax], 0
    je 2f
    xor edx, edx
    ret
2:
    call panics

reads_a_port: // none
    in eax, 8
    xor edx, edx
    ret

stores_on_the_other_path: // test rdi; JNE?; xor edx; ret
    test rdi, rdi
    je 2f
    lock inc qword ptr [rsi]
    call reads_static
2:
    xor edx, edx
    ret

refuses_after_a_store: // xchg rsi; test rdi; JNE; xor edx; ret; label; mov edx; ret!
    xchg [rsi], rdi
    test rdi, rdi
    jne 2f
    xor edx, edx
    ret
2:
    mov edx, 5
    ret

only_refuses: // none
    test rdi, rdi
    js 2f
    call reads_static
    ret
2:
    mov edx, 1
    ret

stores_to_its_frame: // lea r12 r13; mov r12; test rdi; JMI?; xor edx; ret
    push r14
    sub rsp, 16
    lea r14, [rsp + 8]
    mov [r14], rdi
    test rdi, rdi
    js 2f
    xor edx, edx
    add rsp, 16
    pop r14
    ret
2:
    call panics

passes_a_value_through_the_stack: // none
    push rdi
    pop rax
    xor edx, edx
    ret

reads_what_it_popped: // none
    push rbx
    pop rcx
    mov rax, rcx
    xor edx, edx
    ret

has_a_large_frame: // none
    sub rsp, 264
    mov [rsp], rdi
    add rsp, 264
    xor edx, edx
    ret

writes_x15: // none
    movq xmm15, rdi
    xor edx, edx
    ret

sets_the_direction: // none
    std
    cld
    xor edx, edx
    ret

loops: // none
2:
    dec rdi
    jne 2b
    xor edx, edx
    ret

asks: // test rdi; JEQ?; mov eax; xor edx; ret
    nop dword ptr [rax + 0x6f677472]
    jmp 2f
    test rdi, rdi
    je 2f
    mov eax, 1
    xor edx, edx
    ret
2:
    call reads_static
    ret

constants:
    .quad 0
