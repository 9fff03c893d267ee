//go:build linux || darwin || freebsd

#include "go_asm.h"
#include "textflag.h"
#include "context.h"
#include "context_amd64.h"

// With a literal 0, vet takes restoring the frame pointer for clobbering it.
#define NO_FRAME 0

#define SAVE(register, at) MOVQ register, at(SP)
#define RESTORE(register, at) MOVQ at(SP), register

// EACH names the handler's arguments, and what C expects to be kept. Below them
// are a word for Go's callee, and the Registers.
#define EACH(do) \
	do(DI, 48); do(SI, 56); do(DX, 64); do(BX, 72); do(BP, 80); \
	do(R12, 88); do(R13, 96); do(R14, 104); do(R15, 112)

// interrupt is void handler(int signal, siginfo_t *, ucontext_t *). It calls onInterrupt, and
// then jumps to the next handler with its arguments and stack as they came.
TEXT interrupt<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME
	ADJSP $120
	EACH(SAVE)
	REGISTERS(DX, R8)
	LEAQ  8(SP), AX
	MOVQ  CONTEXT_PC(R8), CX
	MOVQ  CX, Registers_PC(AX)
	MOVQ  CONTEXT_SP(R8), CX
	MOVQ  CX, Registers_SP(AX)
	MOVQ  CONTEXT_BP(R8), CX
	MOVQ  CX, Registers_FP(AX)
	MOVQ  (TLS), CX
	MOVQ  CX, Registers_G(AX)
	LEAQ  noGoroutine<>(SB), R14
	XORPS X15, X15
	MOVQ  ·onInterrupt(SB), DX
	MOVQ  (DX), CX
	CALL  CX
	EACH(RESTORE)
	ADJSP $-120
	LEAQ  ·nextInterrupt(SB), AX
	MOVQ  (AX), AX
	JMP   AX

// These zeros pass any stack check.
GLOBL noGoroutine<>(SB), NOPTR, $32

DATA ·interruptAddress(SB)/8, $interrupt<>(SB)
GLOBL ·interruptAddress(SB), NOPTR, $8
