//go:build !windows

// Every architecture that the generator accepts in `cgo-targets` has a branch here.
// The unwind tables are right at each instruction, for profilers and debuggers.

#ifdef __APPLE__
#define NAME _rustgo_call_on_stack
	.private_extern NAME
#else
#define NAME rustgo_call_on_stack
	.hidden NAME
	.type NAME, %function
#endif

// 32-bit ARM has tables of its own kind, except on NetBSD.
#if defined(__arm__) && !defined(__ARM_DWARF_EH__)
#define EHABI(...) __VA_ARGS__
	.cfi_sections .debug_frame
#else
#define EHABI(...)
#endif

// void rustgo_call_on_stack(void *argument, void (*function)(void *), void *top)
//
// Calls function(argument) with its frames below top, a multiple of 16. The frame
// pointer, which the function preserves, leads back to the thread's own stack.
	.text
#if defined(__arm__)
	.arm
#endif
	.globl NAME
	.p2align 4
NAME:
	EHABI(.fnstart)
	.cfi_startproc
#if defined(__x86_64__)
	pushq %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq %rsp, %rbp
	.cfi_def_cfa_register %rbp
	movq %rdx, %rsp
	callq *%rsi
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	retq
#elif defined(__i386__)
	pushl %ebp
	.cfi_def_cfa_offset 8
	.cfi_offset %ebp, -8
	movl %esp, %ebp
	.cfi_def_cfa_register %ebp
	movl 16(%ebp), %esp
	// With the argument, this keeps the stack aligned.
	subl $12, %esp
	pushl 8(%ebp)
	calll *12(%ebp)
	leave
	.cfi_def_cfa %esp, 4
	.cfi_restore %ebp
	retl
#elif defined(__aarch64__)
	stp x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -8
	.cfi_offset x29, -16
	mov x29, sp
	.cfi_def_cfa x29, 16
	mov sp, x2
	blr x1
	mov sp, x29
	.cfi_def_cfa sp, 16
	ldp x29, x30, [sp], #16
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	.cfi_restore x29
	ret
#elif defined(__arm__)
	push {r11, lr}
	EHABI(.save {r11, lr})
	.cfi_def_cfa_offset 8
	.cfi_offset lr, -4
	.cfi_offset r11, -8
	mov r11, sp
	EHABI(.setfp r11, sp)
	.cfi_def_cfa_register r11
	mov sp, r2
	blx r1
	mov sp, r11
	.cfi_def_cfa_register sp
	pop {r11, pc}
#elif __riscv_xlen == 64
	addi sp, sp, -16
	.cfi_def_cfa_offset 16
	sd ra, 8(sp)
	sd s0, 0(sp)
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	addi s0, sp, 16
	.cfi_def_cfa s0, 0
	mv sp, a2
	jalr a1
	addi sp, s0, -16
	.cfi_def_cfa sp, 16
	ld ra, 8(sp)
	ld s0, 0(sp)
	.cfi_restore ra
	.cfi_restore s0
	addi sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
#elif __loongarch_grlen == 64
	// The tables go by number: 1 is ra, 3 is sp and 22 is fp.
	addi.d $sp, $sp, -16
	.cfi_def_cfa_offset 16
	st.d $ra, $sp, 8
	st.d $fp, $sp, 0
	.cfi_offset 1, -8
	.cfi_offset 22, -16
	addi.d $fp, $sp, 16
	.cfi_def_cfa 22, 0
	move $sp, $a2
	jirl $ra, $a1, 0
	addi.d $sp, $fp, -16
	.cfi_def_cfa 3, 16
	ld.d $ra, $sp, 8
	ld.d $fp, $sp, 0
	.cfi_restore 1
	.cfi_restore 22
	addi.d $sp, $sp, 16
	.cfi_def_cfa_offset 0
	jr $ra
#elif defined(__powerpc64__) && _CALL_ELF == 2
	mflr %r0
	std %r0, 16(%r1)
	.cfi_offset lr, 16
	stdu %r1, -48(%r1)
	.cfi_def_cfa_offset 48
	std %r31, 40(%r1)
	.cfi_offset %r31, -8
	std %r2, 24(%r1)
	mr %r31, %r1
	.cfi_def_cfa_register %r31
	// The function writes to its caller's frame, so the new stack starts with one.
	stdu %r1, -32(%r5)
	mr %r1, %r5
	mr %r12, %r4
	mtctr %r12
	bctrl
	mr %r1, %r31
	.cfi_def_cfa_register %r1
	ld %r2, 24(%r1)
	ld %r31, 40(%r1)
	.cfi_restore %r31
	addi %r1, %r1, 48
	.cfi_def_cfa_offset 0
	ld %r0, 16(%r1)
	mtlr %r0
	.cfi_restore lr
	blr
#elif defined(__s390x__)
	stmg %r11, %r15, 88(%r15)
	.cfi_offset %r11, -72
	.cfi_offset %r14, -48
	.cfi_offset %r15, -40
	lgr %r11, %r15
	.cfi_def_cfa_register %r11
	// The function writes to its caller's frame, so the new stack starts with one.
	lay %r15, -160(%r4)
	stg %r11, 0(%r15)
	basr %r14, %r3
	lmg %r11, %r15, 88(%r11)
	.cfi_def_cfa_register %r15
	.cfi_restore %r11
	.cfi_restore %r14
	.cfi_restore %r15
	br %r14
#else
#error "rustgo's cgo backend cannot give Rust a guarded stack on this architecture"
#endif
	.cfi_endproc
	EHABI(.fnend)
#ifndef __APPLE__
	.size NAME, . - NAME
#endif

// void rustgo_call_handler(int number, siginfo_t *info, void *context, handler)
//
// Calls handler(number, info, context), and preserves the registers that C expects
// it to. Go's signal handler overwrites some on these architectures (ppc64 on OpenBSD only).
#if defined(__arm__) || defined(__powerpc64__) || __riscv_xlen == 64 || defined(__s390x__)
	.globl rustgo_call_handler
	.hidden rustgo_call_handler
	.type rustgo_call_handler, %function
	.p2align 4
rustgo_call_handler:
	EHABI(.fnstart)
	.cfi_startproc
#if defined(__arm__)
	// It keeps r4 to r10 itself, and unix.c has nothing in floating-point registers.
	push {r11, lr}
	EHABI(.save {r11, lr})
	.cfi_def_cfa_offset 8
	.cfi_offset lr, -4
	.cfi_offset r11, -8
	blx r3
	pop {r11, pc}
#elif defined(__powerpc64__)
#define KEPT 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	mflr %r0
	std %r0, 16(%r1)
	.cfi_offset lr, 16
	mfcr %r0
	stw %r0, 8(%r1)
	stdu %r1, -320(%r1)
	.cfi_def_cfa_offset 320
	std %r2, 24(%r1)
	.irp n, KEPT
	std \n, 8 * \n - 80(%r1)
	.cfi_offset \n, 8 * \n - 400
	stfd \n, 8 * \n + 64(%r1)
	.cfi_offset 32 + \n, 8 * \n - 256
	.endr
	mr %r12, %r6
	mtctr %r12
	bctrl
	ld %r2, 24(%r1)
	.irp n, KEPT
	ld \n, 8 * \n - 80(%r1)
	lfd \n, 8 * \n + 64(%r1)
	.endr
	addi %r1, %r1, 320
	.cfi_def_cfa_offset 0
	lwz %r0, 8(%r1)
	mtcr %r0
	ld %r0, 16(%r1)
	mtlr %r0
	.cfi_restore lr
	blr
#elif defined(__s390x__)
	stmg %r6, %r15, 48(%r15)
	.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.cfi_offset %r\n, 8 * \n - 160
	.endr
	aghi %r15, -224
	.cfi_def_cfa_offset 384
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	std %f\n, 96 + 8 * \n(%r15)
	.cfi_offset %f\n, 8 * \n - 288
	.endr
	basr %r14, %r5
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	ld %f\n, 96 + 8 * \n(%r15)
	.cfi_restore %f\n
	.endr
	lmg %r6, %r15, 272(%r15)
	.cfi_def_cfa_offset 160
	br %r14
#else
	addi sp, sp, -208
	.cfi_def_cfa_offset 208
	sd ra, 200(sp)
	.cfi_offset ra, -8
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	sd s\n, 8 * \n(sp)
	.cfi_offset s\n, 8 * \n - 208
	fsd fs\n, 96 + 8 * \n(sp)
	.cfi_offset fs\n, 8 * \n - 112
	.endr
	jalr a3
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	ld s\n, 8 * \n(sp)
	.cfi_restore s\n
	fld fs\n, 96 + 8 * \n(sp)
	.cfi_restore fs\n
	.endr
	ld ra, 200(sp)
	.cfi_restore ra
	addi sp, sp, 208
	.cfi_def_cfa_offset 0
	ret
#endif
	.cfi_endproc
	EHABI(.fnend)
	.size rustgo_call_handler, . - rustgo_call_handler
#endif

#ifdef __ELF__
	.section .note.GNU-stack, "", %progbits
#endif
