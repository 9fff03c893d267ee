// calls_reach_statics returns a bit for each check that failed. It follows the C
// convention, and must not run twice at once.

.macro expect bit, value
    cmp rax, \value
    setne cl
    movzx ecx, cl
    shl rcx, \bit
    or rdx, rcx
.endm

.macro reach word, pointer, bit
    // A form that Go's assembler has.
    mov qword ptr [rip + \word], 1000
    add qword ptr [rip + \word], 1
    mov rax, [rip + \word]
    expect \bit, 1001
    // A 16-bit immediate takes a veneer, which must keep the flags and the red zone.
    mov qword ptr [rsp - 8], 77
    stc
    adc word ptr [rip + \word], 1000
    mov rax, [rip + \word]
    add rax, [rsp - 8]
    expect \bit + 1, 2079
    // An immediate after a form that has none.
    imul rax, [rip + \word], 3
    expect \bit + 2, 6006
    // The registers that a veneer would take first.
    mov rsi, rdx
    mov eax, 2
    mul qword ptr [rip + \word]
    mov rdx, rsi
    expect \bit + 3, 4004
    push qword ptr [rip + \word]
    pop rax
    expect \bit + 4, 2002
    call qword ptr [rip + \pointer]
    expect \bit + 5, 55
    call 8f
    jmp 9f
8:  jmp qword ptr [rip + \pointer]
9:  expect \bit + 6, 55
    pxor xmm0, xmm0
    pinsrw xmm0, word ptr [rip + \word], 1
    movq rax, xmm0
    expect \bit + 7, 2002 << 16
.endm

.pushsection .text.calls_reach_statics, "ax"
.globl calls_reach_statics
calls_reach_statics:
    xor edx, edx
    reach calls_word, calls_pointer, 0
    reach calls_aligned_word, calls_aligned_pointer, 8
    // An aligned constant is read from a copy, but has one address.
    pxor xmm0, xmm0
    paddq xmm0, [rip + calls_constant + 16]
    movq rax, xmm0
    imul rcx, [rip + calls_constant], 100
    add rax, rcx
    expect 16, 703
    lea rax, [rip + calls_constant]
    and eax, 255
    expect 17, 0
    mov ecx, 64
    xor eax, eax
    bt [rip + calls_constant], rcx
    setc al
    expect 18, 1
    mov rax, rdx
    ret

    // These never run. The generator compares what Go assembles for each with the original.
.irp register, eax, ecx, edx, ebx, ebp, esi, edi, r8d, r12d, r13d, rax, r12, r15, ax, r9w
.irp operation, add, or, adc, sbb, and, sub, xor, cmp, mov, xchg, test
    \operation [rip + calls_word], \register
    \operation \register, [rip + calls_word]
.endr
    lea \register, [rip + calls_word]
    imul \register, [rip + calls_word]
    lock cmpxchg [rip + calls_word], \register
    lock xadd [rip + calls_word], \register
    movzx \register, byte ptr [rip + calls_word]
    movsx \register, byte ptr [rip + calls_word]
    cmovne \register, [rip + calls_word]
.endr
.irp register, al, cl, dl, bl, ah, ch, dh, bh, sil, r12b
.irp operation, add, or, adc, sbb, and, sub, xor, cmp, mov, xchg
    \operation [rip + calls_word], \register
    \operation \register, [rip + calls_word]
.endr
    lock cmpxchg [rip + calls_word], \register
.endr
.irp register, rax, rbp, r8, r12
    movzx \register, word ptr [rip + calls_word]
    movsx \register, word ptr [rip + calls_word]
    movsxd \register, dword ptr [rip + calls_word]
.endr
.irp size, byte, word, dword, qword
.irp operation, add, or, adc, sbb, and, sub, xor, cmp, mov, test
    \operation \size ptr [rip + calls_word], 0
    \operation \size ptr [rip + calls_word], -128
.endr
.irp operation, inc, dec, neg, not, div, shl
    \operation \size ptr [rip + calls_word]
.endr
.endr
.irp operation, add, cmp, mov, test
    \operation dword ptr [rip + calls_word], 0x12345678
    \operation qword ptr [rip + calls_word], -0x12345678
.endr
.irp register, xmm0, xmm4, xmm7, xmm12
.irp operation, movups, movaps, movdqa, movdqu, movsd, movq, vmovups, vmovaps, vmovdqa, vmovdqu
    \operation [rip + calls_word], \register
    \operation \register, [rip + calls_word]
.endr
    pshufb \register, [rip + calls_word]
    palignr \register, [rip + calls_word], 3
    roundsd \register, [rip + calls_word], 9
    vpbroadcastq \register, [rip + calls_word]
.endr
    vmovups zmm20, [rip + calls_word]
    vmovaps zmm20, [rip + calls_constant]
    lock cmpxchg16b [rip + calls_word]
    prefetcht0 [rip + calls_word]
    ud2

calls_fifty_five:
    mov eax, 55
    ret
.popsection

.pushsection .data.calls_word, "aw"
.balign 16
calls_word: .quad 0
calls_pointer: .quad calls_fifty_five
.popsection

.pushsection .data.calls_aligned_word, "aw"
.balign 256
calls_aligned_word: .quad 0
calls_aligned_pointer: .quad calls_fifty_five
.popsection

.pushsection .rodata.calls_constant, "a"
.balign 256
calls_constant: .quad 7, 1, 3, 0, 0, 0, 0, 0
.popsection
