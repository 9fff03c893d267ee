//go:build !windows

// void rustgo_call_on_stack(void *argument, void (*function)(void *), void *top)
//
// Calls function(argument) with its frames below top, a multiple of 16. The frame
// pointer, which the function preserves, leads back to the thread's own stack.
// The unwind table says so, for debuggers and backtraces.

#if defined(__x86_64__) || defined(__aarch64__) || __riscv_xlen == 64

#ifdef __APPLE__
#define NAME _rustgo_call_on_stack
	.private_extern NAME
#else
#define NAME rustgo_call_on_stack
	.hidden NAME
	.type NAME, %function
#endif

	.text
	.globl NAME
	.p2align 4
NAME:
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
	retq
#elif defined(__aarch64__)
	stp x29, x30, [sp, #-16]!
	mov x29, sp
	.cfi_def_cfa x29, 16
	.cfi_offset x30, -8
	.cfi_offset x29, -16
	mov sp, x2
	blr x1
	mov sp, x29
	ldp x29, x30, [sp], #16
	ret
#else
	addi sp, sp, -16
	sd ra, 8(sp)
	sd s0, 0(sp)
	addi s0, sp, 16
	.cfi_def_cfa s0, 0
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	mv sp, a2
	jalr a1
	addi sp, s0, -16
	ld ra, 8(sp)
	ld s0, 0(sp)
	addi sp, sp, 16
	ret
#endif
	.cfi_endproc
#ifndef __APPLE__
	.size NAME, . - NAME
#endif

#endif

#ifdef __ELF__
	.section .note.GNU-stack, "", %progbits
#endif
